"""VQA-X (Park et al., CVPR 2018), in the files that NLX-GPT publishes: `vqaX_test.json` and its siblings."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from kgvqa.datasets.reading import Record, read_json
from kgvqa.errors import KgvqaError

_PARTS = ("train", "val", "test")


@dataclass(frozen=True)
class Explained:
    answers: tuple[str, ...]
    explanations: tuple[str, ...]


class _Answer(Record):
    answer: str


class _Question(Record):
    answers: list[_Answer] = Field(min_length=1)
    explanation: list[Annotated[str, Field(pattern=r"\w")]] = Field(min_length=1)


def vqax_gold(folder: Path, part: str) -> dict[str, Explained]:
    """By question id."""
    if part not in _PARTS:
        raise KgvqaError(f"VQA-X has the parts {', '.join(_PARTS)}, not {part!r}")
    if not (path := folder / f"vqaX_{part}.json").is_file():
        raise KgvqaError(f"{folder} is not a VQA-X folder: it has no {path.name}")
    return {
        id: Explained(tuple(given.answer for given in record.answers), tuple(record.explanation))
        for id, record in read_json(path, dict[str, _Question], "a file of VQA-X").items()
    }
