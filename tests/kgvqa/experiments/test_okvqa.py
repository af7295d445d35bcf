"""Training from answers alone, on a small data set in OK-VQA's layout."""

import json
import shutil
from random import Random

import pytest
import yaml
from PIL import Image
from typer.testing import CliRunner

from kb_loaders import Fact
from kgvqa import Engine
from kgvqa.cli import app
from kgvqa.perception.files import write_percepts
from kgvqa.perception.percept import Percept, Tag
from kgvqa.picture import draw_answer
from kgvqa.runs.reading import read_runs
from kgvqa.store import open_store

FOODS = {"cow": "grass", "panda": "bamboo", "monkey": "banana", "bee": "nectar", "cat": "fish"}
SOUNDS = {"cow": "moo", "panda": "squeak", "monkey": "screech", "bee": "buzz", "cat": "meow"}
"""In no fact."""
CONFIG = {
    "vocabulary": {"members": 1},
    "model": {"heads": None},
    "training": {"practice_questions": 0, "percept_dropout": False, "validation_share": 0.2, "ranker": {"epochs": 10}},
}


def command(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def seeing(animal, image=""):
    return Percept(image, tags=(Tag(animal),))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, random, percepts = tmp_path_factory.mktemp("okvqa"), Random(0), []
    for part, images in (("train2014", range(60)), ("val2014", range(100, 110))):
        questions, annotations = [], []
        for image in images:
            animal = random.choice(list(FOODS))
            percepts.append(seeing(animal, f"COCO_{part}_{image:012}.jpg"))
            for kind, text, answers in (("a", "What does it eat?", FOODS), ("b", "What sound does it make?", SOUNDS)):
                ids, given = {"question_id": f"{image}{kind}", "image_id": image}, answers[animal]
                questions.append(ids | {"question": text})
                annotations.append(
                    ids | {"question_type": kind, "answers": [{"answer": given, "raw_answer": given}] * 10}
                )
        labels = {"question_types": {"a": "Food", "b": "Sounds"}, "annotations": annotations}
        (folder / f"OpenEnded_mscoco_{part}_questions.json").write_text(json.dumps({"questions": questions}))
        (folder / f"mscoco_{part}_annotations.json").write_text(json.dumps(labels))
    write_percepts(folder / "percepts.jsonl", percepts)
    (folder / "small.yaml").write_text(yaml.dump(CONFIG))
    with open_store(folder / "facts.db") as store:
        store.add(Fact(animal, "Eats", food) for animal, food in (FOODS | {"koala": "eucalyptus"}).items())
    return folder


def benchmark(data, out, *options, store="facts.db"):
    system = () if "--model" in options else ("--config", data / "small.yaml")
    return command("benchmark", "okvqa", "--data", data, "--out", out, "--store", data / store, *system, *options)


@pytest.fixture(scope="module")
def run(data, tmp_path_factory):
    benchmark(data, folder := tmp_path_factory.mktemp("run"))
    return folder


@pytest.fixture(scope="module")
def engine(data, run):
    return Engine.load(data / "facts.db", run)


def test_it_scores_by_category_and_rescoring_gives_the_same(data, run):
    ((results,),) = [one.results for one in read_runs(run)]
    assert results.scores["accuracy"] == 100
    assert results.scores["accuracy_facts_alone"] == 50
    assert {name: group.questions for name, group in results.breakdowns["category"].items()} == {
        "Food": 10,
        "Sounds": 10,
    }
    rescored = command("score", "okvqa", run / "test-predictions.jsonl", "--data", data, "--json")
    assert json.loads(rescored.stdout)["accuracy"] == 100


def test_an_answer_cites_its_fact_or_says_that_it_has_none(engine):
    eats, sounds = engine.ask_many([(seeing("cow"), "What does it eat?"), (seeing("cow"), "What sound does it make?")])
    assert (eats.answer, eats.fact.head) == ("grass", "cow")
    assert (sounds.answer, sounds.fact, sounds.regions) == ("moo", None, ())
    assert "No stored fact supports this answer" in sounds.explanation
    assert draw_answer(Image.new("RGB", (9, 9)), "What sound does it make?", sounds).size[0]


def test_an_entity_that_was_no_training_answer_is_a_candidate(engine):
    (reasoning,) = engine.reason([(seeing("koala"), "What does it eat?")])
    option = reasoning.options.names.index("eucalyptus")
    assert reasoning.options.proposers_of(option) == ["facts"]
    assert reasoning.blended[option] > 0


def test_an_empty_store_leaves_the_training_answers(data, tmp_path):
    benchmark(data, tmp_path, store="empty.db")
    ((results,),) = [one.results for one in read_runs(tmp_path)]
    assert (results.scores["accuracy"], results.scores["cites_a_fact"]) == (100, 0)
    assert "; 0 facts" in results.setup.data
    untrained = Engine.load(data / "facts.db", tmp_path).ask(seeing("cow"), "What does it eat?")
    assert (untrained.answer, untrained.fact) == ("grass", None)


def test_deleting_the_test_annotations_changes_no_prediction(data, run, tmp_path):
    blind = shutil.copytree(data, tmp_path / "blind")
    (blind / "mscoco_val2014_annotations.json").unlink()
    benchmark(blind, tmp_path / "run")
    assert (tmp_path / "run/test-predictions.jsonl").read_text() == (run / "test-predictions.jsonl").read_text()
    assert not (tmp_path / "run/test-results.json").exists()


def test_a_reader_is_weighed_on_held_out_images_and_scored_alone_too(data, run, tmp_path):
    benchmark(data, tmp_path, "--model", run, "--reader", "google/flan-t5-small")
    ((results,),) = [one.results for one in read_runs(tmp_path)]
    assert results.scores["accuracy_reader_alone"] < results.scores["accuracy"] == 100
    assert Engine.load(data / "facts.db", tmp_path).checkpoint.manifest.blend["reader"].weight < 0.3
