from random import Random

import pytest

from marchland.lab import statistics


def test_wilsons_interval():
    assert statistics.share_interval(10, 100) == pytest.approx((0.1, 0.05523, 0.17437), abs=1e-5)
    assert statistics.share_interval(0, 20) == pytest.approx((0, 0, 0.16113), abs=1e-5)
    assert statistics.share_interval(20, 20).high == 1


def test_students_interval():
    values = [2, 4, 4, 4, 5, 5, 7, 9]
    assert statistics.mean_interval(sum(values), sum(v * v for v in values), 8, 34) == pytest.approx(
        (5, 3.2125, 6.7875), 1e-4
    )
    assert statistics.mean_interval(7, 49, 1, 34) == (7, 0, 34)


def test_holms_correction():
    p_values = statistics.holm({"a": 0.01, "b": 0.04, "c": 0.03, "d": 0.005})
    assert p_values == pytest.approx({"a": 0.03, "b": 0.06, "c": 0.06, "d": 0.02})


def test_a_difference_of_shares_agrees_with_fishers_exact_test():
    from scipy.special import comb

    exact = 2 * sum(comb(100, k) * comb(100, 32 - k) for k in range(11)) / comb(200, 32)
    assert statistics.difference_test([1] * 10 + [0] * 90, [1] * 22 + [0] * 78) == pytest.approx(
        exact, rel=0.1
    )


def test_a_few_games_prove_nothing():
    assert statistics.difference_test([3, 3], [9, 9]) > statistics.SIGNIFICANCE
    assert statistics.difference_test([], [1]) == statistics.difference_test([4, 4], [4, 4]) == 1
    assert min(chance for _, chance in statistics.fair_share_test([[1] + [0] * 6])) > statistics.SIGNIFICANCE


def test_rare_wins_raise_few_false_alarms():
    random, alarms = Random(1), 0
    for _ in range(300):
        games = [[power == victor for power in range(12)] for victor in random.choices(range(12), k=10)]
        p_values = statistics.holm(
            {n: chance for n, (_, chance) in enumerate(statistics.fair_share_test(games))}
        )
        alarms += min(p_values.values()) < statistics.SIGNIFICANCE
    assert alarms <= 15
