"""Intervals, sample sizes, the draw, and an audit's estimates."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, hypergeom

from scope_rules.measuring.figures import Answer, figures_of
from scope_rules.measuring.sampling import Stratum, Urn, findings_of, sample_size
from scope_rules.measuring.shares import share, share_of_population


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 300), st.integers(0, 300))
def test_the_interval_is_wilsons(right, wrong):
    found = share([True] * (right + 1) + [False] * wrong)
    assert (found.low, found.high) == pytest.approx(binomtest(found.count, found.of).proportion_ci(method="wilson"))


def test_the_exact_interval_covers_the_truth_as_often_as_it_claims():
    intervals = [share_of_population(count, 12, 60, 0.9) for count in range(13)]
    for true in range(61):
        chances = hypergeom.pmf(range(13), 60, true, 12)
        assert sum(p for p, each in zip(chances, intervals, strict=True) if each.low <= true / 60 <= each.high) >= 0.9
    assert intervals[6].high - intervals[6].low < 0.5
    assert (whole := share_of_population(7, 10, 10, 0.95)).low == whole.high == 0.7


@pytest.mark.parametrize(
    ("margin", "population", "size"),
    [(0.05, None, 385), (0.0439, 1_845_592, 499), (0.05, 1000, 278), (0.05, 8, 8), (0.05, 0, 0)],
)
def test_sample_size(margin, population, size):
    assert sample_size(margin, 0.95, population) == size


def drawn(seed, names):
    urn = Urn(seed, 10)
    for name in names:
        urn.add(name, name)
    return urn.draw(10)


def test_the_draw_depends_on_the_seed_alone_and_favours_none():
    names = [str(number) for number in range(100)]
    assert drawn(1, names) == drawn(1, random.Random(0).sample(names, 100)) != drawn(2, names)
    all_draws = [name for seed in range(400) for name in drawn(seed, names)]
    assert all(15 < all_draws.count(name) < 70 for name in names)


def test_the_estimate_scales_up_from_the_sample():
    """With the rates and counts of one vendor's last crawl in GPO's pilot, which found about a tenth."""
    accepted = Stratum(83_229, ["in"] * 420 + ["out"] * 80)
    rejected = Stratum(1_845_592, ["out"] * 350 + ["in"] * 140 + ["part"] * 10)
    found = findings_of(accepted, rejected, 0.95)
    assert (found.accepted_right.low, found.accepted_right.high) == pytest.approx((0.805, 0.871), abs=0.002)
    assert found.missed_publications.low < found.missed_publications.value == pytest.approx(516_766, abs=1)
    assert found.recall.low < found.recall.value == pytest.approx(0.112, abs=0.001) and found.recall.high < 0.14


def test_nothing_is_estimated_from_nothing():
    found = findings_of(Stratum(50, ["in"]), Stratum(50, []), 0.95)
    assert (found.missed_publications, found.recall, found.accuracy, found.rejected_right.value) == (None,) * 4


def test_figures_keep_borderline_and_special_documents_apart():
    answers = [Answer("in", "part", True), Answer("in", "out"), Answer("out", "in", True), Answer("out", "special")]
    found = figures_of([*answers, Answer("special", "in"), Answer("in", "out", borderline=True)])
    shares = found.precision, found.recall, found.others_rejected, found.sure_right, found.special_found, found.right
    assert [(each.count, each.of) for each in shares] == [(1, 2), (1, 2), (0, 2), (1, 2), (0, 1), (1, 6)]
