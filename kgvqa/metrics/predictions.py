"""Any system's predictions, from its file."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgvqa.answer import FORMAT
from kgvqa.datasets.reading import read_text
from kgvqa.errors import KgvqaError
from kgvqa.metrics.prediction_fields import answer_fields, explanation_fields, field_named, id_field, only
from kgvqa.metrics.prediction_records import records

LONGEST_TEXT = 10_000
_WHOLE_FLOAT = re.compile(r"([0-9]+)\.0+")


@dataclass(frozen=True)
class Predicted:
    answers: tuple[str, ...] = ()
    """The best first."""
    explanation: str = ""


def read_predictions(
    path: Path, answer_field: str | None = None, explanation_field: str | None = None
) -> dict[str, Predicted]:
    """By question id. The fields are recognised by their names unless they are given."""
    text = read_text(path)
    found: dict[str, Predicted] = {}
    try:
        for where, record in records(text) if text.strip() else ():
            try:
                id, predicted = _id(record), _predicted(record, answer_field, explanation_field)
            except KgvqaError as error:
                raise KgvqaError(f"{where}: {error}") from None
            if found.setdefault(id, predicted) != predicted:
                raise KgvqaError(f"{where}: question {id:.40} already has a different prediction")
    except KgvqaError as error:
        raise KgvqaError(f"{path}: {error}") from None
    if not found:
        raise KgvqaError(f"{path} has no predictions")
    return found


def _id(record: dict[str, Any]) -> str:
    field = id_field(record)
    if field is None or not isinstance(id := record[field], str) or not (id := id.strip()):
        raise KgvqaError("it has no question_id")
    return match[1] if (match := _WHOLE_FLOAT.fullmatch(id)) else id


def _predicted(record: dict[str, Any], answer_field: str | None, explanation_field: str | None) -> Predicted:
    if answer_field is None and _is_ours(record):
        return Predicted(_our_answers(record), _text(record.get("explanation") or ""))
    answer = _chosen(record, answer_field) or only(answer_fields(record), "answer") or field_named(record, "text")
    explanation = _chosen(record, explanation_field) or only(explanation_fields(record), "explanation")
    ranking = None if answer_field else field_named(record, "candidates")
    if not (answer or ranking or (explanation := explanation or field_named(record, "caption"))):
        raise KgvqaError(f"none of {', '.join(record):.200} is plainly the answer: say which with --answer-field")
    answers = [text for field in (answer, ranking) if field for text in _texts(record[field])]
    return Predicted(tuple(dict.fromkeys(answers)), _text((explanation and record[explanation]) or ""))


def _chosen(record: dict[str, Any], name: str | None) -> str | None:
    if name is None:
        return None
    if (field := name if name in record else field_named(record, name)) is None:
        raise KgvqaError(f"it has no field {name!r}, only {', '.join(record):.200}")
    return field


def _is_ours(record: dict[str, Any]) -> bool:
    candidates = record.get("candidates")
    return isinstance(candidates, list) and bool(candidates) and all(isinstance(one, dict) for one in candidates)


def _our_answers(record: dict[str, Any]) -> tuple[str, ...]:
    """As in a benchmark, the candidates count even where the engine declined to answer."""
    if isinstance(format := record.get("format"), str) and format.isdecimal() and float(format) > FORMAT:
        raise KgvqaError(f"it is in format {format:.20}, from a newer kgvqa: upgrade to score it")
    return tuple(_text(candidate.get("answer")) for candidate in record["candidates"])


def _texts(value: Any) -> list[str]:
    return [_text(one) for one in (value if isinstance(value, list) else [value]) if one is not None]


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise KgvqaError(f"{value!r:.40} should be text")
    if len(value) > LONGEST_TEXT:
        raise KgvqaError(f"a text has {len(value):,} characters; the limit is {LONGEST_TEXT:,}")
    return value
