"""Supporting facts for questions that came with answers alone, such as OK-VQA's."""

from dataclasses import replace

import numpy as np

from kb_loaders import Fact
from kgvqa.datasets.example import Gold
from kgvqa.retrieval.index import FactIndex
from kgvqa.text.linking import link_key
from kgvqa.training.lessons import Lesson

_LEAST_SUPPORT = 0.15
_SEEN = 0.3
"""What being in the photo is worth, against the other end's accounting for the whole question."""


def with_likeliest_fact(lesson: Lesson, index: FactIndex) -> Lesson:
    """Guesses the fact that joins an accepted answer to the question or the photo. Without one, it is to decline."""
    example, question, ids = lesson.example, lesson.question, index.entities.ids
    known = {ids[key]: answer for answer in example.answers if (key := link_key(answer)) in ids}
    if example.gold or not known:
        return lesson
    facts = index.facts_about(np.array(list(known)))
    ends = index.ends[facts]
    credit = sum((ends == entity) * example.answers[answer] for entity, answer in known.items())
    others = ends[:, ::-1].ravel()
    shared = index.entities.overlap(others, question.stems)
    asked = (
        shared
        @ question.weights
        * shared.sum(1).clip(max=index.entities.lengths[others])
        / index.entities.lengths[others]
    )
    seen = np.isin(ends, [ids[key] for key in lesson.scene.concepts if key in ids])
    support = (asked.reshape(-1, 2) + _SEEN * seen[:, ::-1]) * (ends != ends[:, ::-1])
    fitting = index.relations.vectors[index.relation[facts]] @ question.focus
    scores = credit * (support >= _LEAST_SUPPORT) * (1 + support + 0.5 * fitting[:, None])
    if not scores.any():
        return lesson
    row, end = divmod(int(scores.argmax()), 2)
    gold = Gold(known[int(ends[row, end])], Fact(*index.names(facts[row])), end, bool(seen[row, end]))
    return replace(lesson, example=replace(example, gold=gold))
