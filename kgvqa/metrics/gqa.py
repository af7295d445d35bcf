"""The scores of GQA, GQA-OOD and GQA-REX, in percent. Predictions are by question id, and a missing one is wrong."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from kgvqa.datasets.gqa import GoldRegions, Question
from kgvqa.perception.percept import Box
from kgvqa.text.linking import singular

SCORER = "gqa-rex 1"

_NOT_IN_EXPLANATIONS = frozenset({"yes", "no", "color", "material", "shape"})
# Cells of a 4 by 4 grid. No space follows them in the published scorer, so "@1" is also found in "@12".
_OTHER_WORDINGS = {
    "wooden": ["wood "],
    "metallic": ["metal "],
    "left": [f"@{cell}" for cell in (1, 2, 5, 6, 9, 10, 13, 14)],
    "right": [f"@{cell}" for cell in (3, 4, 7, 8, 11, 12, 15, 16)],
}


@dataclass(frozen=True)
class Prediction:
    answer: str = ""
    explanation: str = ""
    boxes: tuple[Box, ...] = ()
    """Of the regions that the explanation points at, in pixels."""


Predictions = Mapping[str, Prediction]
_MISSING = Prediction()


def accuracy(predictions: Predictions, questions: Sequence[Question]) -> dict[str, float]:
    return _scores(accuracy=_hits(predictions, questions))


def ood_accuracy(predictions: Predictions, head: Sequence[Question], tail: Sequence[Question]) -> dict[str, float]:
    heads, tails = _hits(predictions, head), _hits(predictions, tail)
    return _scores(ood_all=heads + tails if heads and tails else [], ood_head=heads, ood_tail=tails)


def consistency(predictions: Predictions, questions: Sequence[Question]) -> dict[str, float]:
    """How often an explanation holds the predicted answer, right or wrong."""
    judged = [predictions.get(q.id, _MISSING) for q in questions if q.answer not in _NOT_IN_EXPLANATIONS]
    return _scores(consistency=[_is_consistent(said.answer, said.explanation) for said in judged])


def attribute_recall(predictions: Predictions, wanted: Mapping[str, Iterable[tuple[str, str]]]) -> dict[str, float]:
    """For each category, how many of its wanted attributes are found in the explanations, as substrings."""
    hits = defaultdict(list)
    for id, attributes in wanted.items():
        for category, attribute in attributes:
            hits[f"recall_{category}"].append(attribute in predictions.get(id, _MISSING).explanation)
    return _scores(**dict(sorted(hits.items())))


def grounding(predictions: Predictions, gold: Mapping[str, GoldRegions]) -> dict[str, float]:
    """The pixel overlap of the cited and the gold boxes, over its bound. Papers count only the last gold box."""
    last, union = [], []
    for id, regions in gold.items():
        cited = _painted(predictions.get(id, _MISSING).boxes, regions.size)
        last.append(_overlap(cited, _painted(regions.boxes[-1:], regions.size)) / regions.bound)
        union.append(_overlap(cited, _painted(regions.boxes, regions.size)) / regions.bound)
    forms = {"grounding_last_object": last, "grounding_full_union": union}
    return {name: round(100 * fmean(values), 2) for name, values in forms.items() if values}


def _scores(**outcomes: Sequence[bool]) -> dict[str, float]:
    """A score that no question counts towards is left out."""
    return {name: round(100 * fmean(hits), 2) for name, hits in outcomes.items() if hits}


def _hits(predictions: Predictions, questions: Sequence[Question]) -> list[bool]:
    return [q.id in predictions and predictions[q.id].answer == q.answer for q in questions]


def _is_consistent(answer: str, explanation: str) -> bool:
    wordings = [f"{answer} ", f"{singular(answer)} ", *_OTHER_WORDINGS.get(answer, [])]
    return bool(answer) and any(wording in f"{explanation} " for wording in wordings)


def _painted(boxes: Iterable[Box], size: tuple[int, int]) -> np.ndarray:
    mask = np.zeros(size, dtype=bool)
    for box in boxes:
        x1, y1, x2, y2 = (max(int(corner), 0) for corner in box)
        mask[x1:x2, y1:y2] = True
    return mask


def _overlap(first: np.ndarray, second: np.ndarray) -> float:
    return int(np.count_nonzero(first & second)) / max(int(np.count_nonzero(first | second)), 1)
