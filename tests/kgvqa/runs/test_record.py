import json

import pytest

from kgvqa import KgvqaError
from kgvqa.runs.reading import read_runs
from kgvqa.runs.record import Stage
from kgvqa.runs.summary import summary_tables


def test_a_run_reads_back_as_it_was_written(write, outcome, tmp_path):
    outcomes = (outcome(0, question="Line\nbreak\u2028 and 猫?"), outcome(1, False, answer=None, groups={"a": "b"}))
    results = write("run", outcomes)
    (run,) = read_runs(tmp_path / "run")
    assert (run.results, run.records[0].outcomes) == ([results], outcomes)
    assert (tmp_path / "run" / "test-predictions.jsonl").read_text() == '{"id": "q0"}\n{"id": "q1"}\n'
    assert {"python", "torch"} < set(run.setup.versions)


def test_a_score_is_the_mean_over_what_has_it(write, outcome):
    first = outcome(0, scores={"top_1": 1, "fact": 1, "recall": 1 / 3}, weights={"recall": 3})
    results = write("run", [first, outcome(1, False, scores={"top_1": 0, "recall": 1})])
    assert results.scores == {"top_1": 50, "fact": 100, "recall": 50}
    assert (results.headline, results.lost[Stage.RANKED_WRONG], results.lost[Stage.NOT_SEEN]) == ("top_1", 1, 0)


def test_calibration_error_weighs_each_bin_by_its_questions(write, outcome):
    sure = [outcome(number, number > 0, confidence=1) for number in range(4)]
    results = write("run", [*sure, outcome(4, confidence=0)])
    assert results.calibration_error == pytest.approx(0.8 * 0.25 + 0.2 * 1)
    assert [(bin.number, bin.questions) for bin in results.reliability] == [(0, 1), (14, 4)]
    assert write("run", [outcome(0, confidence=None)]).calibration_error is None


def test_splits_are_averaged_and_their_groups_pooled(write, outcome):
    rights = [[True], [True, False, False, False]]
    splits = [[outcome(n, right, groups={"relation": "IsA"}) for n, right in enumerate(split)] for split in rights]
    scores, lost, relations = summary_tables([write("run", outcomes, n) for n, outcomes in enumerate(splits)])
    assert scores.header == ["fvqa test", "split 0", "split 1", "mean", "std"]
    assert ["top 1", "100.00", "25.00", "62.50", "53.03"] in scores.rows
    assert ["ranked wrong", "3", "60.00"] in lost.rows
    assert relations.rows == [["IsA", "5", "40.00"]]


def test_parts_are_never_averaged(write, outcome):
    (scores,) = summary_tables([write("run", [outcome(0)], dataset="gqa", part=part) for part in ("val", "testdev")])
    assert scores.header == ["gqa", "val", "testdev"]


def test_runs_are_found_in_splits_and_in_an_ablations_variants(write, outcome, tmp_path):
    for name, split, part in [("a", 1, "test"), ("a", 0, "test"), ("a", 0, "validation"), ("b", None, "test")]:
        write(name, [outcome(0)], split, part=part)
    found = [(run.folder.name, run.setup.part, [r.setup.split for r in run.results]) for run in read_runs(tmp_path)]
    assert found == [("a", "test", [0, 1]), ("a", "validation", [0]), ("b", "test", [None])]
    assert [run.folder for run in read_runs(tmp_path / "a" / "split-1")] == [tmp_path / "a" / "split-1"]


def test_splits_of_different_systems_are_not_one_run(write, outcome, tmp_path):
    write("run", [outcome(0)], 0)
    write("run", [outcome(0)], 1, config={"layers": 0})
    with pytest.raises(KgvqaError, match="differ in their config"):
        read_runs(tmp_path / "run")


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("results.json", lambda text: text[:50], "is damaged"),
        ("results.json", lambda _: "[]", "does not say what format"),
        ("results.json", lambda _: '{"format": 3}', "needs a newer kgvqa"),
        ("results.json", lambda _: '{"format": 1}', "run the benchmark again"),
        ("results.json", lambda text: json.dumps(json.loads(text) | {"scores": {}}), "is damaged: scores"),
        ("results.json", lambda text: text.replace('"test"', '"../test"'), "is damaged: setup.part"),
        ("outcomes.jsonl", lambda text: text.splitlines()[0], "not the file that the results"),
    ],
)
def test_damage_is_named(write, outcome, tmp_path, name, change, cause):
    write("run", [outcome(0), outcome(1)])
    path = tmp_path / "run" / f"test-{name}"
    path.write_text(change(path.read_text()))
    with pytest.raises(KgvqaError, match=cause):
        assert read_runs(tmp_path / "run")[0].records[0].outcomes


def test_line_ends_and_a_macs_hidden_files_are_no_damage(write, outcome, tmp_path):
    write("run", [outcome(0), outcome(1)])
    for path in list((tmp_path / "run").iterdir()):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
        path.with_name(f"._{path.name}").write_bytes(b"\0\5")
    assert len(read_runs(tmp_path / "run")[0].records[0].outcomes) == 2
