import json
import os

import pytest

from tests.scored_data import EXPLAINED, write_fvqa, write_okvqa, write_vqax

NO_JAVA = os.environ | {"PATH": "", "KGVQA_SPICE_JAVA": ""}


@pytest.fixture
def score(kgvqa, tmp_path):
    def run(dataset, predictions, *options):
        {"okvqa": write_okvqa, "fvqa": write_fvqa, "vqax": write_vqax}[dataset](tmp_path)
        (path := tmp_path / "predictions.json").write_text(json.dumps(predictions))
        return kgvqa("score", dataset, path, "--data", tmp_path, *options, env=NO_JAVA)

    return run


def figures(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(("scorer", "accuracy"), [("exact", 7.5), ("official", 22.5), ("stemmed", 70)])
def test_okvqa_scorers(score, scorer, accuracy):
    found = figures(score("okvqa", {10: "Dogs.", 20: "two", 30: "racing", 40: "cloth"}, "--scorer", scorer, "--json"))
    assert (found["scorer"], found["version"], found["field"]) == (scorer, 1, "answer")
    assert found["accuracy"] == pytest.approx(accuracy)


def test_the_denominator_never_shrinks(score):
    found = figures(score("okvqa", {10: "dog", 99: "cat"}, "--json"))
    assert [found[name] for name in ("accuracy", "questions", "missing", "unknown")] == [25, 4, 3, 1]
    assert found["categories"] == {
        "Animals": {"questions": 2, "accuracy": 50},
        "Sports": {"questions": 2, "accuracy": 0},
    }
    printed = score("okvqa", {10: "dog"})
    assert 'accuracy 25.000000 (scorer official 1, field "answer")' in printed.stdout
    assert "The ceiling is 25.00" in printed.stderr


def test_fvqa_finds_its_split_and_scores_candidates(score):
    found = figures(score("fvqa", {0: ["a knife"], 1: ["knife", "cut bread"]}, "--json"))
    assert (found["split"], found["missing"]) == (0, 1)
    thirds = [found[name] * 3 / 100 for name in ("accuracy", "top_1_strict", "top_3", "top_3_strict")]
    assert thirds == pytest.approx([1, 1, 2, 1])
    single = figures(score("fvqa", {2: "knife"}, "--split", 1, "--json"))
    assert single["top_1"] == 50 and "top_3" not in single


def test_vqax_reads_answers_and_explanations_apart_or_joined(score):
    said = {"1": ("yes", EXPLAINED["1"][1][0]), "2": ("puppy", "zzz"), "3": ("golf", "zzz")}
    apart = [{"id": id, "answer": answer, "explanation": why} for id, (answer, why) in said.items()]
    joined = [{"image_id": id, "caption": f"the answer is {a}, because {why}"} for id, (a, why) in said.items()]
    found = figures(score("vqax", apart, "--json"))
    assert figures(score("vqax", joined, "--json")) == found
    assert [found[name] * 3 for name in ("accuracy", "any_annotator", "commonest")] == pytest.approx([160, 200, 100])
    rouge = {group: row["ROUGE-L"] for group, row in found["explanations"]["scores"].items()}
    assert rouge == pytest.approx({"all": 100 / 3, "right": 100})
    lenient = figures(score("vqax", apart, "--right", "any_annotator", "--json"))
    assert lenient["explanations"]["scores"]["right"]["ROUGE-L"] == pytest.approx(50)

    alone = figures(score("vqax", [{"image_id": id, "caption": why} for id, (_, why) in said.items()], "--json"))
    assert alone["accuracy"] is None
    assert alone["explanations"]["scores"] == {"all": found["explanations"]["scores"]["all"]}


def test_a_metric_that_was_asked_for_and_cannot_run_is_a_failure(score):
    result = score("vqax", {1: "yes because of the snow"}, "--metric", "bleu", "--metric", "meteor")
    assert result.returncode == 1
    assert "BLEU-4" in result.stdout and "built-in tokenizer" in result.stdout
    assert "METEOR needs Java" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("okvqa", {1: "dog"}), "no prediction is for one of these 4 questions"),
        (("okvqa", [{"id": 10, "caption": "a dog"}]), "none of the predictions has an answer"),
        (("okvqa", {10: "dog"}, "--scorer", "best"), "choose from official, exact, stemmed"),
        (("okvqa", {10: "dog"}, "--split", 1), "--split is for fvqa"),
        (("fvqa", {2: "knife"}), "splits 0 and 1: say which to score with --split"),
        (("fvqa", {0: "knife", 3: "knife"}), "no one split"),
        (("vqax", {1: "yes"}, "--scorer", "stemmed"), "only OK-VQA's answers are stemmed"),
        (("vqax", {1: "yes"}, "--part", "val"), "has no vqaX_val.json"),
    ],
)
def test_errors_are_one_line(score, arguments, message):
    result = score(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


def test_published_predictions_get_their_published_scores(kgvqa, real_data):
    def scored(dataset, name, *options):
        folder = real_data / dataset
        return figures(kgvqa("score", dataset, folder / "predictions" / name, "--data", folder, "--json", *options))

    assert round(scored("okvqa", "pica_captions_tags.json", "--scorer", "exact")["accuracy"], 6) == 47.934998
    nlx_gpt = scored("vqax", "vqaX_p_full_unfiltered.json", "--metric", "BLEU-4")
    assert round(nlx_gpt["explanations"]["scores"]["all"]["BLEU-4"], 1) == 25.6
