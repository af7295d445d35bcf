"""What an experiment needs of a data set."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kgvqa.datasets.example import Asked, Gold
from kgvqa.experiments.attempt import Attempt
from kgvqa.runs.record import Outcome
from kgvqa.store import FactStore


@dataclass(frozen=True)
class Labels:
    answers: Mapping[str, float]
    """Each accepted answer's credit."""
    gold: Gold | None = None


class Task(ABC):
    name: str
    scorer: str
    splits: Sequence[int | None]
    default_config: str

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @abstractmethod
    def questions(self, part: str, split: int | None) -> list[Asked]:
        """`part` is "train" or "test"."""

    @abstractmethod
    def photo(self, image: str) -> Path: ...

    @abstractmethod
    def store(self, address: str | None) -> FactStore: ...

    @abstractmethod
    def labels(self, questions: Sequence[Asked]) -> list[Labels]: ...

    @abstractmethod
    def judge(self, attempts: Sequence[Attempt], training: Sequence[Asked]) -> list[Outcome]:
        """`training` holds the questions that the model was trained on."""

    @abstractmethod
    def describe(self) -> str:
        """How these files differ from the official release, as far as counting can tell."""
