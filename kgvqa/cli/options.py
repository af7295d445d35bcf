"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

StoreOption = Annotated[
    str | None,
    typer.Option(
        "--store",
        envvar="KGVQA_STORE",
        help="An SQLite file, or a neo4j:// or bolt:// address. Default: your own store, with the starter facts.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ModelOption = Annotated[Path | None, typer.Option(help="A checkpoint folder. Default: the shipped one.")]
ConfigOption = Annotated[str | None, typer.Option(help="A config's name or file, to see photos with other models.")]
SourcesOption = Annotated[list[str] | None, typer.Option(help="Use only this source's facts. May be repeated.")]
ReaderOption = Annotated[
    str | None, typer.Option(help="A language or vision-language model, by name or folder, whose answers join in.")
]
