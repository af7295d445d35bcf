"""OK-VQA v1.1 (Marino et al., CVPR 2019), in the layout of its official release."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import Field

from kgvqa.datasets.example import Asked
from kgvqa.datasets.reading import Record, read_json
from kgvqa.errors import KgvqaError, UnlabelledError

_COCO_PARTS = {"train": "train2014", "test": "val2014"}


@dataclass(frozen=True)
class Annotation:
    """A question's labels: for training and scoring, and never an input to answering."""

    answers: tuple[str, ...]
    """One for each annotator, stemmed by the data set's authors. Scores are against these."""
    raw_answers: tuple[str, ...]
    category: str


class _Question(Record):
    question_id: str
    image_id: int
    question: str


class _Questions(Record):
    questions: list[_Question] = Field(min_length=1)


class _Answer(Record):
    answer: str
    raw_answer: str


class _Annotation(Record):
    question_id: str
    question_type: str
    answers: list[_Answer] = Field(min_length=1)


class _Annotations(Record):
    question_types: dict[str, str] = Field(default_factory=dict)
    annotations: list[_Annotation]


_Shape = TypeVar("_Shape", bound=Record)


class Okvqa:
    """A part is "train" or "test" (COCO's val2014). Each file is read when it is first needed, zipped or not."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise KgvqaError(f"{folder} is not a folder")
        self.folder = folder
        self._questions: dict[str, list[Asked]] = {}
        self._annotations: dict[str, dict[str, Annotation]] = {}

    def part(self, name: str) -> list[Asked]:
        if name not in _COCO_PARTS:
            raise KgvqaError(f"OK-VQA has the parts train and test, not {name!r}")
        if name not in self._questions:
            coco = _COCO_PARTS[name]
            records = self._read(f"OpenEnded_mscoco_{coco}_questions", _Questions).questions
            self._questions[name] = [
                Asked(record.question_id, f"COCO_{coco}_{record.image_id:012}.jpg", record.question)
                for record in records
            ]
        return list(self._questions[name])

    def photo(self, image: str) -> Path:
        """Where the photo belongs, whether or not it has been downloaded."""
        return self.folder / _coco_part(image) / image

    def gold(self, questions: Iterable[Asked]) -> list[Annotation]:
        """Opens the annotations of these questions' part only."""
        try:
            return [self._annotations_of(_coco_part(asked.image))[asked.id] for asked in questions]
        except KeyError as error:
            raise UnlabelledError(f"the annotations in {self.folder} lack the question {error}") from None

    def _annotations_of(self, coco: str) -> dict[str, Annotation]:
        if coco not in self._annotations:
            release = self._read(f"mscoco_{coco}_annotations", _Annotations)
            self._annotations[coco] = {
                record.question_id: Annotation(
                    tuple(given.answer for given in record.answers),
                    tuple(given.raw_answer for given in record.answers),
                    release.question_types.get(record.question_type, record.question_type),
                )
                for record in release.annotations
            }
        return self._annotations[coco]

    def _read(self, stem: str, shape: type[_Shape]) -> _Shape:
        # Where both are kept, the file without a version in its name may be v1.0.
        names = [f"{stem}{version}.json{packed}" for version in ("_v1.1", "") for packed in ("", ".zip")]
        if not (path := next((self.folder / name for name in names if (self.folder / name).is_file()), None)):
            if shape is _Annotations:
                raise UnlabelledError(f"{self.folder} has no {stem}.json")
            raise KgvqaError(f"{self.folder} is not an OK-VQA folder: it has no {stem}.json")
        return read_json(path, shape, "a file of OK-VQA v1.1")


def _coco_part(image: str) -> str:
    return image.removeprefix("COCO_").partition("_")[0]
