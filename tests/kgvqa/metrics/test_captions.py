import math
import os
import shutil
import sys
from pathlib import Path

import pytest

from kgvqa.metrics.captions import METRICS, Caption, SpiceSetup, caption_scores
from kgvqa.metrics.java import Unavailable, running
from kgvqa.metrics.tokens import built_in_tokens, stanford_tokens

SENTENCES = ["a man holds a red racket", "two dogs sleep on the sofa", "snow covers the tall trees"]
AWKWARD = 'zzz ||| qqq\nwww\r\u2028\x85\x0c \ud800 <a b="'
# Awkward and empty rows come first, so that any shift would spoil the perfect ones.
CAPTIONS = [Caption(text, (SENTENCES[0],)) for text in (AWKWARD, "", '">')] + [Caption(s, (s,)) for s in SENTENCES]
GROUPS = {"wrong": [0, 1, 2], "perfect": [3, 4, 5], "none": []}


@pytest.fixture
def java(require):
    require(shutil.which("java"), "needs Java")
    return shutil.which("java")


def test_both_tokenizers_agree(java):
    sentences = [
        "She's wearing a T-shirt, isn't she?",
        'The sign says "STOP" (in red).',
        "He cannot pay $1,000.50 at 10:30; it's 50% off!",
        "The dogs' bowls and/or Mr. Smith's U.S. flag...",
        "",
        "it is a <unk> at five o'clock",
    ]
    assert stanford_tokens(sentences, java) == [built_in_tokens(sentence) for sentence in sentences]
    assert built_in_tokens(sentences[0]) == "she 's wearing a t-shirt is n't she"


def test_without_java_three_metrics_run_and_two_say_why_not(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    captions = [Caption("A b c d.", ("a b c d e",)), Caption("", ("v w x y z",))]
    result = caption_scores(captions, {"all": [0, 1]}, METRICS, SpiceSetup(corenlp=tmp_path))
    assert result.tokenizer == "built-in"
    assert list(result.scores["all"]) == ["BLEU-4", "ROUGE-L", "CIDEr-D"]
    assert result.scores["all"]["BLEU-4"] == pytest.approx(100 * math.exp(1 - 10 / 4))
    assert result.scores["all"]["ROUGE-L"] == pytest.approx(50 * 2.44 * 0.8 / (0.8 + 1.44))
    assert result.unavailable["METEOR"] == "needs Java on the PATH"
    assert "Java 8 or 11" in result.unavailable["SPICE"]
    assert f"stanford-corenlp-3.6.0-models.jar in {tmp_path}" in result.unavailable["SPICE"]


def test_without_the_extra_every_metric_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pycocoevalcap", None)
    result = caption_scores(CAPTIONS, GROUPS, METRICS, SpiceSetup())
    assert ["kgvqa[explanations]" in lack for lack in result.unavailable.values()] == [True] * 5


def test_no_text_shifts_the_rows(java):
    result = caption_scores(CAPTIONS, GROUPS, ["BLEU-4", "ROUGE-L", "CIDEr-D", "METEOR"], SpiceSetup())
    assert (result.tokenizer, result.unavailable, list(result.scores)) == ("stanford", {}, ["wrong", "perfect"])
    assert result.scores["perfect"] == pytest.approx({"BLEU-4": 100, "ROUGE-L": 100, "CIDEr-D": 1000, "METEOR": 100})
    assert max(result.scores["wrong"].values()) < 15


def test_spice(require):
    paths = [os.environ.get(name) for name in ("KGVQA_SPICE_JAVA", "KGVQA_CORENLP")]
    require(all(paths), "needs KGVQA_SPICE_JAVA and KGVQA_CORENLP: see docs/scoring.md")
    result = caption_scores(CAPTIONS, GROUPS, ["SPICE"], SpiceSetup(*map(Path, paths)))
    assert result.unavailable == {}
    assert result.scores == {"wrong": {"SPICE": 0}, "perfect": {"SPICE": 100}}


def test_a_program_that_dies_gives_its_cause(java):
    with pytest.raises(Unavailable, match="NoSuchClass"), running(java, ["NoSuchClass"], seconds=60) as program:
        program.ask("anything")


@pytest.fixture
def stuck_java(tmp_path):
    """Prints its process id, and then neither answers nor ends."""
    (tmp_path / "java").write_text("#!/bin/sh\necho $$\nexec sleep 600\n")
    (tmp_path / "java").chmod(0o755)
    return str(tmp_path / "java")


def test_a_program_that_hangs_is_stopped(stuck_java):
    with pytest.raises(Unavailable, match="stopped after"), running(stuck_java, [], seconds=0.2) as program:
        program.rest()


def test_an_interruption_leaves_no_program_behind(stuck_java):
    with pytest.raises(KeyboardInterrupt), running(stuck_java, [], seconds=600) as program:
        [process] = program.ask("")
        raise KeyboardInterrupt
    with pytest.raises(ProcessLookupError):
        os.kill(int(process), 0)
