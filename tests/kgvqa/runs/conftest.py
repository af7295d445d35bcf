from dataclasses import replace

import pytest

from kgvqa.runs.record import Outcome, Setup, Stage, write_run

SETUP = Setup("fvqa", "kgvqa", None, "test", "top-k 1", {}, 0, {"facts": "abc"}, "made up", 1.5, "kgvqa benchmark")


@pytest.fixture
def outcome():
    def make(number, right=True, **fields):
        usual = {"id": f"q{number}", "image": f"{number}.jpg", "question": f"Question {number}?", "gold": ("cat",)}
        said = {"answer": "cat" if right else "dog", "lost": None if right else Stage.RANKED_WRONG}
        return Outcome(**usual | said | {"confidence": 0.5, "scores": {"top_1": right}} | fields)

    return make


@pytest.fixture
def write(tmp_path):
    def run(name, outcomes, split=None, **setup):
        folder = tmp_path / name / ("" if split is None else f"split-{split}")
        return write_run(folder, replace(SETUP, split=split, **setup), [{"id": o.id} for o in outcomes], outcomes)

    return run
