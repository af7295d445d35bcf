"""`kgvqa train` and `kgvqa benchmark`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgvqa.cli.console import note, print_table, printable
from kgvqa.cli.options import ReaderOption

if TYPE_CHECKING:
    from kgvqa.experiments.task import Task
    from kgvqa.runs.record import Results
    from kgvqa.training.fcgc_cod.experiment import GqaExperiment

DataOption = Annotated[Path, typer.Option(help="The data set's folder, as it was downloaded.")]
PerceptsOption = Annotated[
    Path | None,
    typer.Option(help="Default: the data folder's percepts.jsonl or else its photos; for GQA, its *obj36.tsv files."),
]
FactsOption = Annotated[
    str | None,
    typer.Option("--store", help="Read the facts from this store. Default: FVQA's own file; for OK-VQA, your store."),
]


class Dataset(StrEnum):
    FVQA = "fvqa"
    OKVQA = "okvqa"
    GQA = "gqa"


def train(
    config: Annotated[str, typer.Argument(help="A YAML file, or the name of a config that ships, such as kgvqa.")],
    data: DataOption,
    out: Annotated[Path, typer.Option(help="The checkpoint folder. Give it again to resume.")],
    split: Annotated[int | None, typer.Option(min=0, max=4, help="FVQA's split to train on. Default: 0.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Train on every question, test halves included.")] = False,
    exclude: Annotated[Path | None, typer.Option(help="Leave out the images that this folder has photos of.")] = None,
    percepts: PerceptsOption = None,
    store: FactsOption = None,
) -> None:
    """Train a model on FVQA or OK-VQA, whichever the folder holds, or an fcgc-cod on GQA."""
    from kgvqa.config import FcgcCodConfig, load_any_config

    settings = load_any_config(config)
    if isinstance(settings, FcgcCodConfig):
        _refuse(Dataset.GQA, split=split, all=everything or None, exclude=exclude, store=store)
        _gqa(data, percepts).train(settings, out)
        note(f"The checkpoint is in {out}: score it with kgvqa benchmark gqa --model.")
        return
    task = _task(Dataset.OKVQA if any(data.glob("*mscoco_*2014*")) else Dataset.FVQA, data, split)
    questions = task.questions("train", split) + (task.questions("test", split) if everything else [])
    excluded = {photo.name for photo in exclude.iterdir()} if exclude else set()
    if exclude and excluded.isdisjoint(asked.image for asked in questions):
        raise typer.BadParameter("it has no photo of these questions", param_hint="--exclude")
    from kgvqa.experiments.experiment import Experiment

    with task.store(store) as facts:
        Experiment(task, facts, percepts).train(settings, [q for q in questions if q.image not in excluded], out)
    note(f"The checkpoint is in {out}: use it with --model.")


def benchmark(
    dataset: Annotated[Dataset, typer.Argument()],
    data: DataOption,
    out: Annotated[
        Path, typer.Option(help="The folder for checkpoints, predictions and results. Give it again to resume.")
    ],
    config: Annotated[
        str | None, typer.Option(help="The system to train. Default: kgvqa, okvqa or fcgc-cod, by the data set.")
    ] = None,
    split: Annotated[int | None, typer.Option(min=0, max=4, help="One of FVQA's. Default: all five.")] = None,
    validation: Annotated[
        bool, typer.Option("--validation", help="Score held-out training images, not the test half.")
    ] = False,
    model: Annotated[Path | None, typer.Option(help="Score this checkpoint, and train nothing.")] = None,
    reader: ReaderOption = None,
    percepts: PerceptsOption = None,
    store: FactsOption = None,
    about: Annotated[str, typer.Option("--note", help="Words to record with the results, such as stand-ins.")] = "",
) -> None:
    """Train and score: on each split of FVQA, on OK-VQA, or on GQA's val and testdev questions."""
    from kgvqa.config import FcgcCodConfig, load_config, load_config_of

    if model and config:
        raise typer.BadParameter("a checkpoint has its own config", param_hint="--config")
    if dataset is Dataset.GQA:
        _refuse(dataset, split=split, store=store, reader=reader, note=about or None)
        network = model or load_config_of(FcgcCodConfig, config or "fcgc-cod")
        _print(_gqa(data, percepts).benchmark(network, validation, out, Path(config).stem if config else None))
        return
    task = _task(dataset, data, split)
    if model and split is None and len(task.splits) > 1:
        raise typer.BadParameter("say which split the checkpoint was trained on", param_hint="--split")
    name = (model.resolve().name if model else Path(config or task.default_config).stem) + "+reader" * bool(reader)
    settings = load_config(config or task.default_config).with_reader(reader)
    from kgvqa.checkpoint import Checkpoint
    from kgvqa.experiments.experiment import Experiment

    system, results = Checkpoint.load(model).with_reader(reader) if model else settings, []
    with task.store(store) as facts:
        experiment = Experiment(task, facts, percepts, about)
        for number in task.splits if split is None else [split]:
            results.append(experiment.benchmark(system, name, number, out, validation=validation))
    _print([result for result in results if result])


def _task(dataset: Dataset, data: Path, split: int | None) -> "Task":
    from kgvqa.experiments.fvqa import FvqaTask
    from kgvqa.experiments.okvqa import OkvqaTask

    if dataset is Dataset.FVQA:
        return FvqaTask(data)
    _refuse(dataset, split=split)
    return OkvqaTask(data)


def _gqa(data: Path, percepts: Path | None) -> "GqaExperiment":
    from kgvqa.datasets.gqa import Gqa

    gqa = Gqa(data)
    from kgvqa.training.fcgc_cod.experiment import GqaExperiment

    return GqaExperiment(gqa, percepts)


def _refuse(dataset: Dataset, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise typer.BadParameter(f"it does not apply to {dataset}", param_hint=f"--{name}")


def _print(results: list["Results"]) -> None:
    from kgvqa.runs.summary import summary_tables

    if results:
        print(f"Data: {printable(results[0].setup.data)}")
        for table in summary_tables(results):
            print(f"\n{table.title}")
            print_table(table.header, table.rows)
