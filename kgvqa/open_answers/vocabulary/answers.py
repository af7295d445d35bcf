"""The training answers: who gave them, what they mean and how they are spelt."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from kgvqa.open_answers.vocabulary.arrays import Columns, unit
from kgvqa.open_answers.vocabulary.memory import Memory
from kgvqa.text.terms import terms


class Answers:
    def __init__(self, memory: Memory) -> None:
        self.columns = Columns(memory.answers)
        self.accuracy = self.columns.weigh(memory.accuracies)
        """[training questions, answers]"""
        self.given = self.accuracy.sign()
        self._centre = memory.answer_vectors.mean(0)
        self.vectors = self.centred(memory.answer_vectors)
        self.lengths = np.array([len(answer.split()) for answer in memory.answers], np.float32)

        self.terms = [terms(answer) or [answer] for answer in memory.answers]
        self._term_columns = Columns(chain.from_iterable(self.terms))
        self._term_shares = self._term_columns.weigh([dict.fromkeys(row, 1 / len(row)) for row in self.terms]).T.tocsr()
        self._name_columns = Columns(map(_name, memory.answers))
        self._names = self._name_columns.mark([_name(answer)] for answer in memory.answers).T.tocsr()

    def centred(self, vectors: np.ndarray) -> np.ndarray:
        """Without what all short texts have in common, so that cosines tell them apart."""
        return unit(vectors - self._centre)

    def mean_over_terms(self, weights: Sequence[Mapping[str, float]]) -> np.ndarray:
        """[rows, answers]: the mean weight that the row gives the answer's terms."""
        return (self._term_columns.weigh(weights) @ self._term_shares).toarray()

    def share_among(self, stems: Iterable[Iterable[str]]) -> np.ndarray:
        """[rows, answers]: the share of the answer's terms that the row has."""
        return self.mean_over_terms([dict.fromkeys(row, 1.0) for row in stems])

    def named_by(self, names: Iterable[Iterable[str]]) -> np.ndarray:
        """[rows, answers]: whether one of the row's names has just the answer's terms."""
        return (self._name_columns.mark(map(_name, row) for row in names) @ self._names).toarray()


def _name(text: str) -> str:
    return " ".join(terms(text)) or text
