"""What went with each answer in training. `visible` [cues, training questions] says which questions to count."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from kgvqa.open_answers.vocabulary.arrays import Columns, pick, split_like
from kgvqa.open_answers.vocabulary.memory import Memory
from kgvqa.text.terms import is_content, stem, terms

_PRIOR_QUESTIONS = 20
"""A word or label counts as if it had also been in this many questions with the usual answers."""


class _Postings:
    """Which training questions have each key."""

    def __init__(self, keys: Sequence[Collection[str]]) -> None:
        self._columns = Columns(chain.from_iterable(keys))
        self._questions = self._columns.mark(keys).T.tocsr()

    def find(self, keys: Sequence[Collection[str]], visible: np.ndarray) -> sparse.csr_array:
        """[every key of every cue, training questions]"""
        found = self._columns.mark([key] for row in keys for key in row) @ self._questions
        cue_of_cell = _owners(keys).repeat(np.diff(found.indptr))
        found.data *= visible[cue_of_cell, found.indices]
        return found


class Associations:
    """How much likelier an answer was when a word, or a label, was there: pointwise mutual information."""

    def __init__(self, keys: Sequence[Collection[str]], given: sparse.csr_array) -> None:
        self._postings, self._given = _Postings(keys), given

    def strongest_and_mean(
        self, keys: Sequence[Collection[str]], visible: np.ndarray, candidates: np.ndarray, prior: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Over each cue's keys. `prior` is the share of all questions that had each candidate."""
        found, cue = self._postings.find(keys, visible), _owners(keys)
        together, alone = pick(found @ self._given, candidates[cue]), found.sum(1)[:, None]
        information = split_like(np.log((together / prior[cue] + _PRIOR_QUESTIONS) / (alone + _PRIOR_QUESTIONS)), keys)
        return (
            np.stack([rows.max(0, initial=0) for rows in information]),
            np.stack([rows.sum(0) / max(len(rows), 1) for rows in information]),
        )


class Copying:
    """How often a word with some neighbour was itself the answer, as those beside "or" are in "hot or cold?"."""

    def __init__(self, memory: Memory, reach: int) -> None:
        self._reach = reach
        slots = [self._slots(wording.words) for wording in memory.wordings]
        answered = [{term for answer in given for term in terms(answer)} for given in memory.accuracies]
        self._seen = _Postings([list(row) for row in slots])
        self._copied = _Postings(
            [[slot for slot, term in row.items() if term in said] for row, said in zip(slots, answered, strict=True)]
        )

    def rates(self, questions: Sequence[list[str]], visible: np.ndarray) -> list[dict[str, float]]:
        """For the stem of each content word of each question, the rate of its better slot."""
        slots = [self._slots(words) for words in questions]
        copied, seen = (postings.find(slots, visible).sum(1) for postings in (self._copied, self._seen))
        rates = split_like((copied + 0.2) / (seen + 10), slots)
        return [
            {term: rate for rate, term in sorted(zip(row_rates, row.values(), strict=True))}
            for row_rates, row in zip(rates, slots, strict=True)
        ]

    def _slots(self, words: list[str]) -> dict[str, str]:
        """Such as "_ or" and "or _", each with the stem that fills it."""
        edge = [""] * self._reach
        return {
            slot: stem(word)
            for before, word, after in zip(edge + words, words, (words + edge)[self._reach :], strict=False)
            if is_content(word)
            for slot in (f"{before} _", f"_ {after}")
        }


def _owners(keys: Sequence[Collection[str]]) -> np.ndarray:
    return np.arange(len(keys)).repeat([len(row) for row in keys])
