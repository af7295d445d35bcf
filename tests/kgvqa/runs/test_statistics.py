from math import sqrt
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgvqa.runs.bootstrap import Estimate, resample
from kgvqa.runs.page import Axis
from kgvqa.runs.ranking import Ranking, critical_difference


def width(score):
    estimate = score.estimate()
    return estimate.high - estimate.low


@pytest.fixture
def half_right(outcome):
    return [outcome(number, number % 2) for number in range(400)]


def test_the_interval_of_independent_questions_is_the_binomial_one(half_right):
    score = resample([half_right])["top_1"]
    assert (score.value, width(score)) == (50, pytest.approx(2 * 1.96 * 50 / sqrt(400), rel=0.08))


def test_neither_more_questions_on_an_image_nor_a_repeated_split_add_certainty(half_right):
    alone = resample([half_right])["top_1"].estimate()
    for splits in ([half_right * 4], [half_right] * 5):
        assert vars(resample(splits)["top_1"].estimate()) == pytest.approx(vars(alone))


def test_differences_are_paired_whatever_the_order(half_right, outcome):
    first = resample([half_right])["top_1"]
    assert (resample([Random(0).sample(half_right, 400)])["top_1"] - first).estimate() == Estimate(0, 0, 0)
    better = resample([[outcome(number, number % 2 or number < 20) for number in range(400)]])["top_1"]
    assert 0 < (better - first).estimate().low < 2.5 < width(first)


def test_the_resampled_scores_are_the_recorded_ones(write, outcome):
    rare = outcome(0, scores={"top_1": 1, "recall": 0.5}, weights={"recall": 2})
    splits = [[rare, outcome(1, False, scores={"top_1": 0, "recall": 1}), outcome(2)], [outcome(3)]]
    first, second = (write("run", outcomes, split).scores for split, outcomes in enumerate(splits))
    scores = resample(splits)
    assert scores["top_1"].value == pytest.approx((first["top_1"] + second["top_1"]) / 2)
    assert scores["recall"].estimate() == Estimate(pytest.approx(first["recall"]), 50, 100)


def test_critical_differences_match_the_published_quantiles():
    assert round(critical_difference(5, 4), 2) == 3.05
    for systems, quantile in enumerate((1.960, 2.344, 2.569, 2.728, 2.850), start=2):
        assert critical_difference(systems, 1) == pytest.approx(quantile * sqrt(systems * (systems + 1) / 6), rel=1e-3)


def test_a_steady_order_tells_only_the_ends_apart_in_four_blocks():
    ranking = Ranking.of({name: [score] * 4 for score, name in enumerate("edcba")})
    assert (ranking.ranks, ranking.statistic) == ({"a": 1, "b": 2, "c": 3, "d": 4, "e": 5}, pytest.approx(16))
    assert (ranking.differences(), ranking.cliques()) == ([("a", "e")], [(1, 4), (2, 5)])


def test_ties_share_their_rank():
    assert Ranking.of({"a": [2, 2], "b": [2, 1], "c": [0, 0]}).ranks == {"a": 1.25, "b": 1.75, "c": 3}
    tied = Ranking.of(dict.fromkeys("abc", (70, 71)))
    assert (tied.p, tied.differences(), tied.cliques()) == (1, [], [(2, 2)])


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-10_000, 10_000).map(lambda number: number / 100), min_size=1))
def test_an_axis_takes_in_its_values(values):
    axis = Axis.over(values)
    assert 2 <= len(axis.ticks) <= 8
    assert all(0 <= float(axis.at(value).rstrip("%")) <= 100 for value in values)
