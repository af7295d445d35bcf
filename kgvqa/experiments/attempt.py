from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kgvqa.answer import Answer
from kgvqa.datasets.example import Asked
from kgvqa.perception.percept import Percept
from kgvqa.runs.record import Outcome, Stage

if TYPE_CHECKING:
    from kgvqa.retrieval.index import FactIndex


@dataclass(frozen=True)
class Attempt:
    """One question as the engine answered it, with what it takes to say where a miss was lost."""

    asked: Asked
    percept: Percept
    answer: Answer
    concepts: frozenset[str]
    """What was seen, as link keys."""
    index: "FactIndex"
    facts: np.ndarray
    """The candidate facts, as ids in `index`."""
    options: list[str]
    """Every answer that was considered."""
    baselines: dict[str, list[str]]
    """The best answers of lesser systems, by a name such as "without_question"."""

    def outcome(
        self,
        gold: Sequence[str],
        scores: Mapping[str, float],
        groups: dict[str, str],
        lost: Stage | None,
        gold_fact: str | None = None,
    ) -> Outcome:
        asked, fact = self.asked, self.answer.fact
        first = next(iter(self.answer.candidates), None)
        return Outcome(
            id=asked.id,
            image=asked.image,
            question=asked.question,
            gold=tuple(gold),
            answer=first.answer if first else None,
            confidence=first.confidence if first else 0,
            scores={name: float(value) for name, value in scores.items()},
            groups=groups,
            lost=lost,
            fact=f"{fact.head} | {fact.relation} | {fact.tail}" if fact else None,
            gold_fact=gold_fact,
        )
