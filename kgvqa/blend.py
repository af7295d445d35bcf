"""One ranked list of answers, with calibrated confidences, from those who propose them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from pydantic import Field, PositiveFloat
from scipy.optimize import minimize
from scipy.special import softmax

from kgvqa.settings import Settings
from kgvqa.text.linking import link_key, words
from kgvqa.text.terms import stem

_INFLECTED = re.compile(r"(?:ing|ed)\b", re.IGNORECASE)
_JUDGED = 3
"""How many of each proposer's best answers a fit looks at."""
_UNFITTED_READER = 0.3


class Proposer(StrEnum):
    FACTS = "facts"
    VOCABULARY = "vocabulary"
    READER = "reader"


class Share(Settings):
    weight: float = Field(default=1, ge=0, le=1)
    """What the weights leave of 1 is the chance that the answer was never proposed."""
    sharpness: PositiveFloat = 1
    """The power that a proposer's probabilities are raised to, before they are normalised again."""


Blend = dict[Proposer, Share]


@dataclass(frozen=True, eq=False)
class Options:
    """One question's distinct answers. The fact graph's entities come first, in their own order."""

    names: list[str]
    probabilities: dict[Proposer, np.ndarray]
    """What each leaves of 1 is its probability that none of them is right."""

    @classmethod
    def of(
        cls, keys: Sequence[str], confidences: np.ndarray, proposed: Mapping[Proposer, Mapping[str, float]]
    ) -> "Options":
        """`keys` are the entities' link keys. "Surfing" joins "surf", and is spelled as the training answers are."""
        names, places = list(keys), {key: number for number, key in enumerate(keys)}
        by_stems = {_stems(keys[number]): number for number in confidences.argsort().tolist()} if proposed else {}
        cells = {Proposer.FACTS: (list(range(len(keys))), confidences.tolist())}
        for proposer, answers in proposed.items():
            numbers: list[int] = []
            for answer in answers:
                number = by_stems.get(_stems(answer), len(names))
                if number < len(names) and not _INFLECTED.search(f"{answer} {names[number]}"):
                    number = len(names)  # "alcoholic" is not "alcohol"
                number = places.setdefault(link_key(answer), number)
                if number == len(names):
                    names.append(answer)
                    by_stems[_stems(answer)] = number
                elif proposer is Proposer.VOCABULARY and number not in numbers:
                    names[number] = answer
                numbers.append(number)
            cells[proposer] = numbers, list(answers.values())
        return cls(names, {name: np.bincount(np.array(n, int), p, len(names)) for name, (n, p) in cells.items()})

    def proposers_of(self, option: int) -> list[Proposer]:
        return [proposer for proposer, values in self.probabilities.items() if values[option] > 0]

    def confidences(self, blend: Blend) -> np.ndarray:
        shares = [(blend[proposer], values) for proposer, values in self.probabilities.items()]
        return np.sum([share.weight * _sharpened(values, share.sharpness) for share, values in shares], 0)


def _stems(name: str) -> tuple[str, ...]:
    return tuple(map(stem, words(link_key(name))))


def _sharpened(probabilities: np.ndarray, power: float) -> np.ndarray:
    """Over the last axis."""
    powers, rest = probabilities**power, (1 - probabilities.sum(-1, keepdims=True)).clip(min=0) ** power
    return powers / (powers.sum(-1, keepdims=True) + rest)


def with_reader(blend: Blend) -> Blend:
    """For a reader that the checkpoint was not calibrated with."""
    others = {name: share for name, share in blend.items() if name is not Proposer.READER}
    scaled = {name: s.model_copy(update={"weight": s.weight * (1 - _UNFITTED_READER)}) for name, s in others.items()}
    return scaled | {Proposer.READER: Share(weight=_UNFITTED_READER)}


def fit_blend(held_out: Sequence[tuple[Options, Mapping[str, float]]]) -> Blend:
    """The shares under which a confidence best foretells its answer's credit, which is from 0 to 1."""
    proposers, width = list(held_out[0][0].probabilities), max(len(options.names) for options, _ in held_out)
    probabilities, credits = np.zeros((len(proposers), len(held_out), width)), np.zeros((len(held_out), width))
    for row, (options, answers) in enumerate(held_out):
        credit = {link_key(answer): value for answer, value in sorted(answers.items(), key=lambda item: item[1])}
        credits[row, : len(options.names)] = [credit.get(link_key(name), 0) for name in options.names]
        probabilities[:, row, : len(options.names)] = list(options.probabilities.values())
    judged = (((-probabilities).argsort(2).argsort(2) < _JUDGED) & (probabilities > 0)).any(0)
    heard = probabilities.any((1, 2))

    def shares(parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logits, log_powers = parameters.reshape(2, -1)
        return softmax([0, *np.where(heard, 3 + logits, -np.inf)])[1:], np.exp(log_powers)

    def loss(parameters: np.ndarray) -> float:
        blended = sum(w * _sharpened(p, power) for p, w, power in zip(probabilities, *shares(parameters), strict=True))
        expected, credit = np.asarray(blended)[judged].clip(1e-6, 1 - 1e-6), credits[judged]
        # The penalty keeps a handful of held-out questions from moving anything far.
        return -(credit @ np.log(expected) + (1 - credit) @ np.log1p(-expected)) + 0.5 * parameters @ parameters

    weights, powers = shares(minimize(loss, np.zeros(2 * len(proposers)), method="L-BFGS-B").x)
    return {
        proposer: Share(weight=round(float(weight), 4), sharpness=round(float(power), 4))
        for proposer, weight, power in zip(proposers, weights, powers, strict=True)
    }
