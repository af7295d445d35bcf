"""The first cut: from the whole store to a pool of facts with one end near the photo or near the question."""

from collections.abc import Iterator, Sequence

import numpy as np

from kgvqa.retrieval.index import FactIndex
from kgvqa.retrieval.query import Query
from kgvqa.retrieval.question import Question
from kgvqa.retrieval.ranking import best
from kgvqa.retrieval.scene import CAPTION, PLACE, REGION, TAG, Scene

Neighbours = tuple[np.ndarray, np.ndarray]
"""Cosines and entity ids."""

_NEAR_A_CONCEPT = 8
_NEAR_THE_QUESTION = 1000
_QUESTION_SEEDS = 100
_FETCHED_PER_KEPT = 5
_TRUST = {REGION: 1.0, TAG: 1.0, PLACE: 0.8, CAPTION: 0.6}
_REMEMBERED_CONCEPTS = 100_000


def agrees(index: FactIndex, question: Question, facts: np.ndarray) -> np.ndarray:
    """A negated fact never answers a positive question, nor a positive fact a negated one."""
    agreeing = question.polarity * index.polarity[index.relation[facts]] >= 0
    return agreeing | np.isin(index.ends[facts], index.negated_entities).any(1) if question.polarity < 0 else agreeing


def admissible(index: FactIndex, question: Question, facts: np.ndarray) -> np.ndarray:
    """Those that agree with the question. If none does, the others can still be shown as the nearest."""
    agreeing = agrees(index, question, facts)
    return facts[agreeing] if agreeing.any() else facts


def entities_asked_about(index: FactIndex, questions: Sequence[Question]) -> Iterator[np.ndarray]:
    """For each question, a score for every entity, by meaning and by shared words. Most are zero."""
    entities = index.entities
    nearest = entities.nearest(np.stack([question.focus for question in questions]), _NEAR_THE_QUESTION)
    for question, cosines, near in zip(questions, *nearest, strict=True):
        asked = np.zeros(len(entities), np.float32)
        asked[near] = 1.5 * (cosines - 0.25).clip(min=0)
        for stem, weight in zip(question.stems, question.weights, strict=True):
            ids = entities.containing(stem)
            asked[ids] += 0.5 * weight + 0.3 * weight / question.weights.max() / entities.lengths[ids]
        yield asked


class MatchPool:
    """Scores one end of each fact against the photo and the other against the question, in both directions."""

    def __init__(self, index: FactIndex, size: int) -> None:
        self._index, self._size = index, size
        self._near_concept: dict[str, Neighbours] = {}

    def __call__(self, queries: Sequence[Query]) -> list[np.ndarray]:
        """For each question, fact ids, the most promising first."""
        near = self._search_concepts([query.scene for query in queries])
        asked = entities_asked_about(self._index, [query.question for query in queries])
        return [self._pool(q, *self._seen(q.scene, q.question, near), a) for q, a in zip(queries, asked, strict=True)]

    def _search_concepts(self, scenes: Sequence[Scene]) -> dict[str, Neighbours]:
        if len(self._near_concept) > _REMEMBERED_CONCEPTS:
            self._near_concept = {}
        known = self._near_concept
        new = {
            key: scene.vectors[row] for scene in scenes for row, key in enumerate(scene.concepts) if key not in known
        }
        found = self._index.entities.nearest(np.array(list(new.values())), _NEAR_A_CONCEPT)
        known.update(zip(new, zip(*found, strict=True), strict=True))
        return known

    def _seen(self, scene: Scene, question: Question, near: dict[str, Neighbours]) -> tuple[np.ndarray, np.ndarray]:
        """For every entity, how surely it is in the photo, and that again where the question refers to it."""
        seen, meant = np.zeros((2, len(self._index.entities)), np.float32)
        strengths = (scene.evidence**0.25 * [_TRUST[kind] for kind in range(4)]).max(1)
        for key, strength, called in zip(scene.concepts, strengths, scene.called, strict=True):
            cosines, ids = near[key]
            seen[ids] = np.maximum(seen[ids], strength * cosines.clip(min=0) ** 3)
            if key in self._index.entities.ids and not called.isdisjoint(question.stems):
                meant[self._index.entities.ids[key]] = strength
        return seen, meant

    def _pool(self, query: Query, seen: np.ndarray, meant: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """The weights are rounded from a fit, for recall, to the training half of FVQA's split 0."""
        question, _, intent, recollection = query
        index, relations = self._index, self._index.relations.vectors
        mentioned, (often_seen, often_known) = np.flatnonzero(asked), recollection.expected()
        seeds = np.flatnonzero((seen > 0) | (often_seen > 0.2)), mentioned[best(asked[mentioned], _QUESTION_SEEDS)]
        facts = admissible(index, question, index.facts_about(np.concatenate(seeds)))

        def weight(if_answer_is_seen: float, if_not: float) -> float:
            return intent.answer_is_seen * if_answer_is_seen + (1 - intent.answer_is_seen) * if_not

        in_photo = 0.8 * seen + weight(0.3, 1) * meant + weight(0, 0.3) * asked + 1.5 * often_seen
        in_facts = weight(1.5, 0.1) * asked + 0.4 * seen + weight(0.5, 1.2) * often_known
        of_relation = weight(1.2, 2.4) * intent.relation_odds(relations) + 1.2 * (relations @ question.focus)
        head_is_seen = weight(intent.answer_is_head, 1 - intent.answer_is_head)
        # [facts, 2]: either end may be the one in the photo.
        ends = index.ends[facts]
        scores = (in_photo - 0.1 * index.log_degree)[ends] + (in_facts - 0.07 * index.log_degree)[ends[:, ::-1]]
        scores += of_relation[index.relation[facts], None] + 0.8 * np.array([head_is_seen, 1 - head_is_seen])

        # Only the better ones are worth fetching vectors for.
        rows = best(np.maximum(*scores.T), _FETCHED_PER_KEPT * self._size)
        entities, ends = np.unique(ends[rows], return_inverse=True)
        mix = np.array([[weight(1, 0), weight(0, 1)], [weight(0, 1), weight(1, 0)]], np.float32)
        as_seen, as_known = (mix @ intent.ends @ index.entities.vectors[entities].T)[:, ends.reshape(-1, 2)]
        scores = scores[rows] + weight(1, 2.6) * as_seen + 1.7 * as_known[:, ::-1]
        return facts[rows[best(np.maximum(*scores.T), self._size)]]
