"""How much of a figure may be luck: confidence intervals, and tests of a difference."""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import TypeVar

from marchland.lab.figures import Estimate

K = TypeVar("K")

RISK = 0.05
"""How often an interval may miss, and how often a fair map or an unchanged one may be reported otherwise."""
_NORMAL = NormalDist()
_Z = _NORMAL.inv_cdf(1 - RISK / 2)


def share(count: int, games: int) -> Estimate:
    """Wilson's interval, which holds for shares near 0 and 1 too."""
    if not games:
        return Estimate(0.0, 0.0, 1.0)
    middle = (count + _Z**2 / 2) / (games + _Z**2)
    half = _Z * sqrt(count * (games - count) / games + _Z**2 / 4) / (games + _Z**2)
    return Estimate(count / games, middle - half if count else 0.0, middle + half if count < games else 1.0)


def mean(total: int, squares: int, games: int, most: int) -> Estimate:
    """Student's interval for whole numbers from 0 to `most`, given their sum and the sum of their squares."""
    from scipy.special import stdtrit  # Slow to load, and the workers never need it.

    value = total / games if games else 0.0
    if games < 2:
        return Estimate(value, 0.0, max(value, float(most)))
    error = sqrt((squares * games - total**2) / (games - 1)) / games
    half = float(stdtrit(games - 1, 1 - RISK / 2)) * error
    return Estimate(value, max(0.0, value - half), min(max(value, float(most)), value + half))


def edges(games: Sequence[Sequence[int]]) -> list[tuple[float, float]]:
    """For each power, how far its scores lie from an equal share, and how often luck alone does as much.

    On a fair map a power is as likely to have got any of the scores of a game as its own.
    """
    moments = [_moments(scores) for scores in games]
    expected, variance, third = (sum(moment[n] for moment in moments) for n in range(3))
    gaps = (sum(scores) - expected for scores in zip(*games, strict=True))
    return [(gap, _tails(gap, variance, third)) for gap in gaps]


def differ(before: Sequence[int], after: Sequence[int]) -> float:
    """How often two means lie so far apart when all the games are dealt between them at random."""
    n, m = len(before), len(after)
    if not n or not m or n + m < 3:
        return 1.0
    middle, variance, third = _moments([*before, *after])
    weight = n * m / (n + m - 1)
    return _tails(sum(before) - n * middle, weight * variance, weight * third * (m - n) / (n + m - 2))


def adjusted(chances: Mapping[K, float]) -> dict[K, float]:
    """Holm's allowance for many tests: if all are luck, none falls below `RISK` but that often."""
    worst, result = 0.0, {}
    for rank, key in enumerate(sorted(chances, key=chances.__getitem__)):
        worst = result[key] = max(worst, min(1.0, chances[key] * (len(chances) - rank)))
    return result


def _moments(values: Sequence[int]) -> tuple[float, float, float]:
    middle = fmean(values)
    gaps = [value - middle for value in values]
    return middle, sum(gap * gap for gap in gaps) / len(gaps), sum(gap**3 for gap in gaps) / len(gaps)


def _tails(gap: float, variance: float, third: float) -> float:
    """The two-sided chance that a sum of whole numbers lies so far from its mean.

    Rare wins have a long tail, where a normal curve would cry wolf. A gamma curve of the same skew does not.
    """
    from scipy.special import gammaincc

    if variance < 1e-9 or abs(gap) <= 0.5:
        return 1.0
    z = (abs(gap) - 0.5) / sqrt(variance)
    skew = (third if gap > 0 else -third) / variance**1.5
    if skew < 0.01:
        return 2 * _NORMAL.cdf(-z)
    shape = 4 / skew**2
    return min(1.0, 2 * max(_NORMAL.cdf(-z), float(gammaincc(shape, shape + z * sqrt(shape)))))
