"""Files that are read whole, compressed or not."""

import lzma
import zipfile
import zlib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from kb_loaders import File
from kgvqa.config import describe
from kgvqa.errors import KgvqaError

MOST_CHARACTERS = 250_000_000
_Shape = TypeVar("_Shape")


class Record(BaseModel):
    """Ids are text, however a file writes them."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


def read_text(path: Path) -> str:
    try:
        with File(path).text() as file:
            text = file.read(MOST_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise KgvqaError(f"{path} is not UTF-8 text") from None
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise KgvqaError(f"{path} is cut short or damaged: {error}") from None
    if len(text) > MOST_CHARACTERS:
        raise KgvqaError(f"{path} is too large: the limit is {MOST_CHARACTERS:,} characters")
    return text


def read_json(path: Path, shape: type[_Shape], description: str) -> _Shape:
    try:
        return TypeAdapter(shape).validate_json(read_text(path))
    except ValidationError as error:
        raise KgvqaError(f"{path} is not {description}: {describe(error)}") from None
