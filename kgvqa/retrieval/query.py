from typing import NamedTuple

from kgvqa.retrieval.intent import Intent
from kgvqa.retrieval.precedents import Recollection
from kgvqa.retrieval.question import Question
from kgvqa.retrieval.scene import Scene


class Query(NamedTuple):
    """All that facts are matched against."""

    question: Question
    scene: Scene
    intent: Intent
    recollection: Recollection
