"""BLEU-4, ROUGE-L, CIDEr-D, METEOR and SPICE, times 100, by the COCO caption evaluation's own code."""

import json
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from statistics import fmean
from typing import Any

from kgvqa.errors import KgvqaError
from kgvqa.metrics.java import Unavailable, coco_folder, find_java, major_version, running
from kgvqa.metrics.prediction_fields import field_named
from kgvqa.metrics.tokens import built_in_tokens, stanford_tokens

_CORENLP_JARS = ("stanford-corenlp-3.6.0.jar", "stanford-corenlp-3.6.0-models.jar")
_NEWEST_SPICE_JAVA = 14  # SPICE writes its results with the JavaScript engine, which Java 15 removed


@dataclass(frozen=True)
class Caption:
    text: str
    references: tuple[str, ...]


@dataclass(frozen=True)
class SpiceSetup:
    java: Path | None = None
    corenlp: Path | None = None
    """The folder of CoreNLP's jars."""


@dataclass(frozen=True)
class CaptionScores:
    tokenizer: str
    """Either "stanford" or "built-in"."""
    scores: dict[str, dict[str, float]]
    """By group, then by metric."""
    unavailable: dict[str, str]
    """What each metric that did not run lacks."""


_Groups = Sequence[Sequence[int]]
_Metric = Callable[[Sequence[Caption], _Groups, SpiceSetup], list[float]]


def caption_scores(
    captions: Sequence[Caption], groups: Mapping[str, Sequence[int]], metrics: Iterable[str], spice: SpiceSetup
) -> CaptionScores:
    """Each group, given by its positions in `captions`, is scored as a corpus of its own. An empty one is left out."""
    groups = {name: members for name, members in groups.items() if members}
    tokenizer, captions = _tokenised(captions, spice)
    result = CaptionScores(tokenizer, {name: {} for name in groups}, {})
    for metric in metrics:
        try:
            for name, score in zip(groups, METRICS[metric](captions, list(groups.values()), spice), strict=True):
                result.scores[name][metric] = 100 * float(score)
        except Unavailable as error:
            result.unavailable[metric] = str(error)
    return result


def metric_named(name: str) -> str:
    """As people write it: "bleu", "BLEU4" or "bleu-4"."""
    families = {metric.partition("-")[0]: metric for metric in METRICS}
    if not (metric := field_named(METRICS, name) or families.get(field_named(families, name) or "")):
        raise KgvqaError(f"there is no metric {name!r}: choose from {', '.join(METRICS)}")
    return metric


def _any_java(spice: SpiceSetup) -> str:
    if not (java := find_java() or find_java(spice.java)):
        raise Unavailable("needs Java on the PATH")
    return java


def _tokenised(captions: Sequence[Caption], spice: SpiceSetup) -> tuple[str, list[Caption]]:
    sentences = [sentence for caption in captions for sentence in (caption.text, *caption.references)]
    name, tokens = "built-in", map(built_in_tokens, sentences)
    with suppress(Unavailable):
        name, tokens = "stanford", map(str, stanford_tokens(sentences, _any_java(spice)))
    return name, [Caption(next(tokens), tuple(next(tokens) for _ in caption.references)) for caption in captions]


def _in_python(module: str, compute: Callable[[Any, dict, dict], float]) -> _Metric:
    def metric(captions: Sequence[Caption], groups: _Groups, _: SpiceSetup) -> list[float]:
        coco_folder()
        scorer = getattr(import_module(f"pycocoevalcap.{module}.{module}"), module.title())()
        return [
            compute(
                scorer, {at: list(captions[at].references) for at in group}, {at: [captions[at].text] for at in group}
            )
            for group in groups
        ]

    return metric


def _meteor(captions: Sequence[Caption], groups: _Groups, spice: SpiceSetup) -> list[float]:
    jar = coco_folder() / "meteor" / "meteor-1.5.jar"
    arguments = ["-Xmx2G", "-jar", str(jar), "-", "-", "-stdio", "-l", "en", "-norm"]
    with running(_any_java(spice), arguments, seconds=300 + len(captions) / 5) as meteor:
        counts = [meteor.ask(_meteor_line("SCORE", [*one.references, one.text]))[0] for one in captions]
        # It replies with each sentence's score, and then the corpus's.
        replies = (meteor.ask(_meteor_line("EVAL", [counts[at] for at in group]), len(group) + 1) for group in groups)
        return [float(lines[-1]) for lines in replies]


def _meteor_line(command: str, fields: Iterable[str]) -> str:
    """METEOR ends a field at any bar."""
    return " ||| ".join([command, *(field.replace("|", " ") for field in fields)])


def _spice(captions: Sequence[Caption], groups: _Groups, setup: SpiceSetup) -> list[float]:
    java, jars = _spice_parts(setup)
    items = [{"image_id": at, "test": one.text, "refs": one.references} for at, one in enumerate(captions)]
    with tempfile.TemporaryDirectory() as folder:
        given, results = Path(folder, "sentences.json"), Path(folder, "results.json")
        given.write_text(json.dumps(items), encoding="utf-8")
        program = ["-Xmx8G", "-cp", os.pathsep.join(map(str, jars)), "edu.anu.spice.SpiceScorer"]
        with running(java, [*program, given, "-out", results, "-silent"], seconds=600 + 2 * len(items)) as spice:
            spice.rest()
            scores = {item["image_id"]: item["scores"]["All"]["f"] or 0 for item in json.loads(results.read_bytes())}
    return [fmean(scores[at] for at in group) for group in groups]


def _spice_parts(setup: SpiceSetup) -> tuple[str, list[Path]]:
    """The Java and the jars, or all that is lacking at once."""
    home = coco_folder() / "spice"
    jars = [(setup.corenlp or home / "lib") / name for name in _CORENLP_JARS]
    lacks = []
    if not (java := find_java(setup.java)):
        lacks.append(f"Java 8 or 11 (--spice-java; {setup.java or 'the PATH'} has no Java)")
    elif (version := major_version(java)) > _NEWEST_SPICE_JAVA:
        lacks.append(f"Java 8 or 11 (--spice-java; {java} is Java {version})")
    if absent := [jar.name for jar in jars if not jar.is_file()]:
        lacks.append(f"{' and '.join(absent)} in {setup.corenlp or 'a folder'} (--corenlp)")
    if lacks or not java:
        raise Unavailable(f"needs {', and '.join(lacks)}: see docs/scoring.md")
    return java, [home / "spice-1.0.jar", *jars]


METRICS: dict[str, _Metric] = {
    "BLEU-4": _in_python("bleu", lambda bleu, *corpus: bleu.compute_score(*corpus, verbose=0)[0][3]),
    "ROUGE-L": _in_python("rouge", lambda rouge, *corpus: rouge.compute_score(*corpus)[0]),
    "CIDEr-D": _in_python("cider", lambda cider, *corpus: cider.compute_score(*corpus)[0]),
    "METEOR": _meteor,
    "SPICE": _spice,
}
