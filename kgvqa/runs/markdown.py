"""A comparison as Markdown, padded so that it also reads well in a terminal."""

import re

from rich.cells import cell_len

from kgvqa.runs import findings
from kgvqa.runs.comparison import Comparison
from kgvqa.runs.summary import Table

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def markdown(comparison: Comparison) -> str:
    sections = [_section(findings.leaders(c), findings.cohort_notes(c, comparison)) for c in comparison.cohorts]
    sections.append(findings.METHOD)
    sections += [_section(findings.mean_ranks(contest), findings.verdict(contest)) for contest in comparison.contests]
    if not comparison.contests:
        sections.append(findings.TOO_FEW)
    return "\n\n".join(sections) + "\n"


def _section(table: Table, notes: list[str]) -> str:
    header, *rows = ([_text(cell) for cell in row] for row in (table.header, *table.rows))
    widths = [max(map(cell_len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *(":".rjust(width, "-") for width in widths[1:])]
    lines = [_line(row, widths) for row in (header, rule, *rows)]
    return "\n".join([f"## {_text(table.title)}", "", *lines, "", *(f"- {_text(note)}" for note in notes)])


def _line(cells: list[str], widths: list[int]) -> str:
    pads = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
    padded = [cells[0] + pads[0], *(pad + cell for pad, cell in zip(pads[1:], cells[1:], strict=True))]
    return f"| {' | '.join(padded)} |"


def _text(text: str) -> str:
    """On one line, and with nothing that Markdown would act on."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
