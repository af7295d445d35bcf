"""Sentences as the caption metrics see them: Penn Treebank tokens in lower case, without punctuation."""

import re
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from kgvqa.metrics.java import coco_folder, running

# Brackets are not here: the standard code looks for "-LRB-" in text that it has put in lower case.
_PUNCTUATION = frozenset({"''", "'", "``", "`", ".", "?", "!", ",", ":", "-", "--", "...", ";"})
_OPEN_TAG = re.compile(r"<(?!/?\w+>)")

_PLAIN_MARKS = str.maketrans(
    {"\u2018": "'", "\u2019": "'", "\ufffd": " "} | dict.fromkeys('"\u201c\u201d\u2013\u2014\u2026', " ")
)
_BRACKETS = {"(": "-lrb-", ")": "-rrb-", "[": "-lsb-", "]": "-rsb-", "{": "-lcb-", "}": "-rcb-"}
_TWO_WORDS = re.compile(r"\b(can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b)|[a-z]+(?=n't\b))")
_TOKEN = re.compile(
    r"""
      </?\w+> | n't\b | '(?:s|m|d|re|ve|ll|em|n'?|[2-9]0s)(?!\w) | [?!]{2,}
    | (?:[a-z]\.){2,}(?![a-z]) | (?:mrs?|ms|dr|st|mt|jr|etc|vs|inc|co|ave|ft)\.(?![a-z])
    | (?:\d*(?:[.,:]\d+)+|(?:[odl]'(?=\w\w))?\w+(?:\.[a-z]\w*)*)(?:[-/]\w+)*
    | \S
    """,
    re.VERBOSE,
)


def stanford_tokens(sentences: Sequence[str], java: str) -> list[str]:
    jar = coco_folder() / "tokenizer" / "stanford-corenlp-3.4.1.jar"
    with tempfile.TemporaryDirectory() as folder:
        # It takes many characters for line ends, and reads an unclosed tag on into the next sentence.
        text = "".join(_OPEN_TAG.sub("< ", " ".join(sentence.split())) + "\n" for sentence in sentences)
        (path := Path(folder, "sentences")).write_text(text, encoding="utf-8", errors="replace")
        arguments: list[str | Path] = [
            "-cp",
            jar,
            "edu.stanford.nlp.process.PTBTokenizer",
            "-preserveLines",
            "-lowerCase",
            path,
        ]
        with running(java, arguments, seconds=300) as program:
            lines = program.rest().split("\n")[:-1]
            return [_joined(line.rstrip().split(" ")) for _, line in zip(sentences, lines, strict=True)]


def built_in_tokens(sentence: str) -> str:
    """Needs no Java, and nearly always agrees with Stanford's on plain English."""
    text = _TWO_WORDS.sub(r"\1 ", sentence.lower().translate(_PLAIN_MARKS))
    return _joined(_BRACKETS.get(token, token) for token in _TOKEN.findall(text))


def _joined(tokens: Iterable[str]) -> str:
    return " ".join(token for token in tokens if token not in _PUNCTUATION)
