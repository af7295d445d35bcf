import json
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from kgvqa import KgvqaError
from kgvqa.cli import app


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def report(*arguments):
    return CliRunner().invoke(app, ["report", *arguments], catch_exceptions=False).stdout


def rows(markdown):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in markdown.splitlines() if line[:2] == "| "]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(write, outcome):
    def with_right_answers(name, right, splits=(0, 1), questions=20, **setup):
        outcomes = [outcome(n, n < right, groups={"relation": f"R{n}"}) for n in range(questions)]
        for split in splits:
            write(name, outcomes, split, **{"system": Path(name).name} | setup)

    return with_right_answers


def test_runs_are_measured_against_the_first_and_ranked(run):
    for name, right in (("a", 5), ("b", 20), ("c", 10)):
        run(f"all/{name}", right)
    table = report("all/c", "all")
    c, a, b = rows(table)[2:5]
    assert (c[:2], c[3], a[3][:6], b[2]) == (["c", "50.00 ± 0.00"], "-", "-25.00", "100.00 to 100.00")
    assert rows(table)[-3:] == [["b", "1.00"], ["c", "2.00"], ["a", "3.00"]]
    assert "too few blocks" in table and "not independent" in table
    assert Path("kgvqa-report.md").read_text(encoding="utf-8").endswith(table)
    page = Page(Path("kgvqa-report.html").read_text(encoding="utf-8"))
    shown = ("misses: ranked wrong", "critical difference", "Reliability", "largest 15 of 20", "kgvqa benchmark", "abc")
    assert [text for text in shown if text not in page.text] == []
    assert all(address.startswith("#") for address in page.addresses)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"part": "validation"}, "## FVQA validation"),
        ({"scorer": "top-k 2"}, "the scorers differ"),
        ({"questions": 19}, "the questions differ"),
        ({"splits": [0]}, "the splits differ"),
    ],
)
def test_unlike_runs_are_kept_apart(run, change, said):
    run("a", 5)
    run("b", 6)
    run("c", 7, **change)
    table = report("a", "b", "c")
    assert said in table and "No Friedman test" in table
    assert [row[0] for row in rows(table) if row[0][0] != "-"] == ["run", "a", "b", "run", "c"]


def test_systems_are_ranked_across_data_sets_but_never_on_validation_and_test_together(run):
    for right, name in enumerate("abc"):
        run(f"fvqa/{name}", right)
        run(f"fvqa/{name}", right, splits=[0], part="validation")
        run(f"okvqa/{name}", right, splits=[None], dataset="okvqa")
    run("partial", 9, splits=[0])
    table = report("fvqa", "okvqa", "partial")
    assert "Ranks on FVQA test, splits 0, 1; OK-VQA test" in table
    assert table.count("Friedman test of") == table.count("3 runs over 3 blocks") == 1


def test_runs_of_one_system_are_named_by_their_folders(run):
    run("full/run", 9)
    run("empty/run", 5, hashes={"facts": "other"})
    table = report("full/run", "empty/run")
    assert [row[0] for row in rows(table)[2:]] == ["full/run", "empty/run"]
    assert "not all have the same facts" in table


def test_a_run_with_no_confidence_stage_or_group_is_reported(write, outcome):
    write("run", [outcome(0, False, confidence=None, lost=None, answer=None)])
    assert rows(report("run"))[2] == ["kgvqa", "0.00", "0.00 to 0.00"]
    page = Page(Path("kgvqa-report.html").read_text(encoding="utf-8"))
    assert "Question 0?" in page.text and "svg" not in page.tags


def test_sorting_the_keys_of_the_results_changes_no_table(write, outcome):
    write("run", [outcome(0, scores={"top_1": 0, "fact_accuracy": 1})])
    before, path = report("run"), Path("run/test-results.json")
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True))
    assert report("run") == before


def test_users_text_stays_text(write, outcome):
    text = '"><script>1</script> ![a](http://b) | `c` *d* &lt; \\ {{7*7}}'
    said = {"question": text, "gold": (text,), "answer": text, "fact": text, "gold_fact": text, "id": text}
    outcomes = [outcome(0, False, **said, groups={text: text}, scores={text: 0})]
    for name in "abc":
        for split in (0, 1):
            setup = {"dataset": text, "scorer": text, "data": f"\n# {text}\x1b[2J", "config": {text: text}}
            write(name, outcomes, split, system=name + text, command=text, hashes={text: text}, **setup)
    table = report("a", "b", "c")
    assert "\x1b" not in table
    for html in (MarkdownIt().enable("table").render(table), Path("kgvqa-report.html").read_text(encoding="utf-8")):
        page = Page(html)
        assert f"b{text}" in page.text and not page.tags & {"script", "img", "em", "code"}


@pytest.mark.parametrize("name", ["notes.html", "notes.md"])
def test_only_a_report_is_replaced(run, name):
    run("run", 5)
    assert report("run") == report("run")
    Path(name).write_text("mine")
    with pytest.raises(KgvqaError, match="is not a report"):
        report("run", "--out", "notes.html")
    assert [path.read_text() for path in Path().glob("notes.*")] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["."], "holds no benchmark results"), (["absent"], "not a folder"), ([".", "--out", "a.md"], "an .html file")],
)
def test_slips_are_named(arguments, cause):
    with pytest.raises(KgvqaError, match=cause):
        report(*arguments)


def test_a_report_needs_no_torch(run):
    run("run", 5)
    code = "import sys, kgvqa.cli as cli; cli.app(standalone_mode=False); sys.exit('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, "report", "run"]).startswith(b"## FVQA")
