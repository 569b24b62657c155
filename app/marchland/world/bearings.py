"""Telling apart the provinces that share a name, by north, south, east and west."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from shapely import Polygon

BEARINGS = {
    "North": (0, -1),
    "South": (0, 1),
    "East": (1, 0),
    "West": (-1, 0),
    "Central": (0, 0),
    "North-East": (0.8, -0.8),
    "North-West": (-0.8, -0.8),
    "South-East": (0.8, 0.8),
    "South-West": (-0.8, 0.8),
}


def without_bearing(name: str) -> str:
    first, _, rest = name.partition(" ")
    return rest if rest and first.removesuffix("ern") in BEARINGS else name


def has_bearing(name: str) -> bool:
    return name.startswith(tuple(BEARINGS))


def told_apart(names: list[str], shapes: list[Polygon], taken: Sequence[str] = ()) -> list[str]:
    """Those that share a name get a bearing before it, and failing that a number after it."""
    told = list(names)
    # A place may be called North China already.
    own = {name for name in names if names.count(name) == 1}
    for name, bearers in Counter(names).items():
        if bearers > 1:
            sharing = [i for i, each in enumerate(names) if each == name]
            whole = sum(shapes[i].area for i in sharing)
            for i, bearing in _bearings([shapes[i] for i in sharing], name, own):
                # A mainland is not renamed for the sake of its islands.
                if shapes[sharing[i]].area < 0.72 * whole:
                    told[sharing[i]] = _with_bearing(bearing, name)
    seen = {name.upper() for name in taken}
    for i, name in enumerate(told):
        told[i] = next(n for k in count(1) if (n := name if k == 1 else f"{name} {k}").upper() not in seen)
        seen.add(told[i].upper())
    return told


def _bearings(shapes: list[Polygon], name: str, taken: Collection[str]) -> list[tuple[int, str]]:
    places = shapely.get_coordinates(shapely.centroid(shapes))
    places -= places.mean(axis=0)
    places /= max(np.hypot(*places.T).max(), 1)
    words = list(BEARINGS)[: 4 if len(shapes) == 2 else 5 if len(shapes) < 5 else None]
    if any(_with_bearing(word, name) in taken for word in words):
        words = [word for word in BEARINGS if _with_bearing(word, name) not in taken] or words
    misfit = ((places[:, None] - np.array([BEARINGS[word] for word in words])) ** 2).sum(axis=-1)
    return [(int(i), words[j]) for i, j in zip(*linear_sum_assignment(misfit), strict=True)]


def _with_bearing(bearing: str, name: str) -> str:
    side, _, ocean = name.removesuffix(" Ocean").partition(" ")
    if (
        name.endswith(" Ocean")
        and side in ("North", "South")
        and bearing in ("East", "West", "North", "South")
    ):
        return (
            f"{side}-{bearing} {ocean}"
            if bearing in ("East", "West")
            else f"{'Far ' if bearing == side else 'Mid-'}{side} {ocean}"
        )
    if bearing != "Central" and has_bearing(name):
        bearing += "ern"
    return f"{bearing} {name.removesuffix(' Ocean') if name.count(' ') > 1 else name}"
