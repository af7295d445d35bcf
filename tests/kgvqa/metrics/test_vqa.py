from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgvqa.datasets.okvqa import Okvqa
from kgvqa.metrics.stemming import Stemmer
from kgvqa.metrics.vqa import EXACT, OFFICIAL, soft_accuracy, vqa_scorer
from tests.scored_data import write_okvqa


def test_agreement_among_ten():
    assert [soft_accuracy(matches, 10) for matches in range(6)] == [0, 0.3, 0.6, 0.9, 1, 1]


@given(st.lists(st.sampled_from("xy"), min_size=1, max_size=12))
def test_it_is_the_mean_over_leaving_one_out(answers):
    others = [answers[:at] + answers[at + 1 :] for at in range(len(answers))]
    assert EXACT.against("x", answers) == pytest.approx(fmean(min(1, rest.count("x") / 3) for rest in others))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" The\tDogs.\n", "dogs"),
        ("Two", "2"),
        ("none", "0"),
        ("eleven", "eleven"),
        ("t-shirt", "t shirt"),
        ("t-shirt - red", "tshirt red"),
        ("1,000 t-shirts", "1000 tshirts"),
        ("red,blue", "red blue"),
        ("3.5 ft.", "3.5 ft"),
        ("10:30", "10:30"),
        ("dont", "don't"),
        ("couldnt've", "couldn't've"),
        ("couldntve", "couldntve"),
        ("im", "im"),
        ("shed", "shed"),
        ("somebody'd", "somebodyd"),
        ("x" + "." * 33, "x."),
    ],
)
def test_official_normalisation(text, expected):
    assert OFFICIAL.normalise(text) == expected


def test_references_lose_only_punctuation_and_only_when_they_differ():
    assert OFFICIAL.against("t-shirt", ["t-shirt"] * 9 + ["top"]) == 1
    assert OFFICIAL.against("t-shirt", ["t-shirt"] * 10) == 0
    assert OFFICIAL.against("two", ["two"] * 9 + ["2"]) == 0.3


def test_stemmed_learns_from_training_alone(tmp_path):
    (write_okvqa(tmp_path) / "mscoco_val2014_annotations.json").unlink()
    scorer = vqa_scorer("stemmed", Okvqa(tmp_path))
    assert [scorer.normalise(text) for text in ("The Clothes.", "racing cars")] == ["cloth", "race car"]


@pytest.mark.parametrize(
    ("answer", "stemmed"),
    [
        ("tall ceiling", "tall ceiling"),
        ("nuzzling", "nuzzle"),
        ("stopping", "stop"),
        ("leaking pipes", "leak pipe"),
        ("cat's toys", "cat toy"),
        ("years", "year"),
        ("20 years", "20 years"),
        ("king", "king"),
    ],
)
def test_stemming(answer, stemmed):
    assert Stemmer([("ceiling", "ceiling"), ("nuzzle", "nuzzle"), ("5 years", "5 years")])(answer) == stemmed


def test_stemming_reproduces_the_release(real_data):
    data = Okvqa(real_data / "okvqa")
    stem = vqa_scorer("stemmed", data).normalise
    gold = data.gold(data.part("test"))
    assert fmean(stem(raw) == answer for g in gold for raw, answer in zip(g.raw_answers, g.answers, strict=True)) > 0.99
