"""Confidence intervals and p-values. scipy.stats is imported where it is used, as it takes a second to load.

The p-values approximate permutation tests by a Pearson III curve with the same three moments. Rare wins have
a long tail, so a normal curve gives false alarms; and `scipy.stats.permutation_test` takes 2.5 s on 1,000
games, for each of a comparison's 36 tests.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import sqrt
from statistics import NormalDist
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from marchland.lab.results import Estimate

K = TypeVar("K")
_Floats = NDArray[np.float64]

SIGNIFICANCE = 0.05
"""How often an interval may miss, and how often a fair or unchanged map may be reported otherwise."""
_Z = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2)


def share_interval(count: int, games: int) -> Estimate:
    """Wilson's interval. `scipy.stats.binomtest` takes 0.9 ms for one, and each progress report needs 175."""
    if not games:
        return Estimate(0.0, 0.0, 1.0)
    middle = (count + _Z**2 / 2) / (games + _Z**2)
    half = _Z * sqrt(count * (games - count) / games + _Z**2 / 4) / (games + _Z**2)
    return Estimate(count / games, middle - half if count else 0.0, middle + half if count < games else 1.0)


def mean_interval(total: int, squares: int, games: int, most: int) -> Estimate:
    """Student's interval for whole numbers from 0 to `most`, given their sum and the sum of their squares."""
    value = total / games if games else 0.0
    if games < 2:
        return Estimate(value, 0.0, max(value, float(most)))
    half = _critical_t(games) * sqrt((squares * games - total**2) / (games - 1)) / games
    return Estimate(value, max(0.0, value - half), min(max(value, float(most)), value + half))


def fair_share_test(games: Sequence[Sequence[int]]) -> list[tuple[float, float]]:
    """For each power, how far its total score is from an equal share, and the p-value of that gap.

    On a fair map, the scores of each game could be shuffled among the powers.
    """
    if not games:
        return []
    scores = np.array(games, float)
    deviations = scores - scores.mean(axis=1, keepdims=True)
    gaps, (variance, third) = deviations.sum(axis=0), ((deviations**n).mean(axis=1).sum() for n in (2, 3))
    return list(zip(gaps.tolist(), _p_values(gaps, variance, third).tolist(), strict=True))


def difference_test(before: Sequence[int], after: Sequence[int]) -> float:
    """The p-value of the gap between two means. If nothing changed, games could be shuffled between them."""
    n, m = len(before), len(after)
    if not n or not m or n + m < 3:
        return 1.0
    scores = np.array([*before, *after], float)
    deviations, weight = scores - scores.mean(), n * m / (n + m - 1)
    variance, third = (weight * (deviations**power).mean() for power in (2, 3))
    return _p_values(deviations[:n].sum(keepdims=True), variance, third * (m - n) / (n + m - 2)).item()


def holm(p_values: Mapping[K, float]) -> dict[K, float]:
    """The p-values with Holm's correction for multiple tests, which scipy does not have."""
    worst, result = 0.0, {}
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        worst = result[key] = max(worst, min(1.0, p_values[key] * (len(p_values) - rank)))
    return result


@lru_cache
def _critical_t(games: int) -> float:
    from scipy import stats

    return float(stats.t.ppf(1 - SIGNIFICANCE / 2, games - 1))


def _p_values(gaps: _Floats, variance: float, third: float) -> _Floats:
    """Two-sided, for sums of whole numbers that lie so far from their mean. At least the normal one."""
    if variance < 1e-9 or (abs(gaps) <= 0.5).all():
        return np.ones_like(gaps)
    from scipy import stats

    z, skew = (abs(gaps) - 0.5) / sqrt(variance), np.sign(gaps) * third / variance**1.5
    tail: _Floats = np.maximum(stats.norm.sf(z), stats.pearson3.sf(z, np.maximum(skew, 0)))
    return np.minimum(2 * tail, 1)
