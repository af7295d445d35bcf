"""What speaks for each shortlisted answer, besides the ridge. Each feature is an array of [cues, candidates]."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kgvqa.open_answers.vocabulary.answers import Answers
from kgvqa.open_answers.vocabulary.arrays import Rarity, cosines, pick
from kgvqa.open_answers.vocabulary.counts import Associations, Copying
from kgvqa.open_answers.vocabulary.cue import Cue
from kgvqa.open_answers.vocabulary.facts import FactTables
from kgvqa.open_answers.vocabulary.memory import Memory
from kgvqa.open_answers.vocabulary.ridge import Points
from kgvqa.text.terms import importance, stem, terms

_SAME_MEANING = 0.85


class Listed(NamedTuple):
    """Some cues and their candidates."""

    cues: Sequence[Cue]
    points: Points
    label_vectors: list[np.ndarray]
    visible: np.ndarray
    """[cues, training questions]: those that the cue may learn from."""
    candidates: np.ndarray
    frequency: np.ndarray
    """How many visible questions were given each candidate, and at least one."""
    expected: np.ndarray
    """The ridge's guess at the answer's vector."""


class Describer:
    def __init__(self, memory: Memory, answers: Answers, label_rarity: Rarity) -> None:
        self._size, self._answers, self._label_rarity = len(memory), answers, label_rarity
        self._term_rarity = Rarity([list(map(stem, wording.content)) for wording in memory.wordings])
        self._by_word = Associations([wording.content for wording in memory.wordings], answers.given)
        self._by_label = Associations([wording.labels for wording in memory.wordings], answers.given)
        self._copying = [Copying(memory, reach) for reach in (1, 2)]

    def features(self, listed: Listed, facts: FactTables) -> list[np.ndarray]:
        return [
            *self._from_spelling(listed),
            *self._from_meaning(listed),
            *self._from_counts(listed),
            *self._from_facts(listed, facts),
        ]

    def _from_spelling(self, listed: Listed) -> Iterator[np.ndarray]:
        yield self._answers.lengths[listed.candidates]
        label_terms = (terms(" ".join(cue.wording.labels)) for cue in listed.cues)
        yield pick(self._answers.share_among(label_terms), listed.candidates)

    def _from_meaning(self, listed: Listed) -> Iterator[np.ndarray]:
        candidates = self._answers.vectors[listed.candidates]
        yield from _likeness(listed, candidates)
        for items in ([cue.question.word_vectors for cue in listed.cues], listed.label_vectors):
            alike = [self._answers.centred(rows) @ own.T for rows, own in zip(items, candidates, strict=True)]
            # The nearest word or label, and the nearest that is not the answer itself.
            yield np.stack([rows.max(0, initial=0) for rows in alike])
            yield np.stack([rows.max(0, initial=0, where=rows < _SAME_MEANING) for rows in alike])

    def _from_counts(self, listed: Listed) -> Iterator[np.ndarray]:
        yield np.log(listed.frequency)
        words, content, labels = zip(*(cue.wording for cue in listed.cues), strict=True)
        for associations, keys in ((self._by_word, content), (self._by_label, labels)):
            yield from associations.strongest_and_mean(
                keys, listed.visible, listed.candidates, listed.frequency / self._size
            )
        for copying in self._copying:
            yield pick(self._answers.mean_over_terms(copying.rates(words, listed.visible)), listed.candidates)

    def _from_facts(self, listed: Listed, facts: FactTables) -> Iterator[np.ndarray]:
        for weigh in (self._question_terms, self._label_terms):
            weights = list(map(weigh, listed.cues))
            yield np.log1p(pick(facts.kinds_among(weights), listed.candidates))
            yield np.log1p(pick(facts.mentioned_with(weights), listed.candidates))
        yield np.log1p(facts.mentions[listed.candidates])
        yield from _likeness(listed, facts.profiles[listed.candidates])

    def _question_terms(self, cue: Cue) -> dict[str, float]:
        return {stem(word): importance(word) * self._term_rarity(stem(word)) for word in cue.question.content}

    def _label_terms(self, cue: Cue) -> dict[str, float]:
        weights: dict[str, float] = {}
        for label in cue.wording.labels:
            for term in (stems := terms(label)):
                weights[term] = weights.get(term, 0) + self._label_rarity(label) / len(stems)
        return weights


def _likeness(listed: Listed, vectors: np.ndarray) -> list[np.ndarray]:
    return [cosines(query, vectors) for query in (listed.expected, listed.points.question, listed.points.scene)]
