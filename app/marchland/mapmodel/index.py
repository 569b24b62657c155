"""Finding arcs by ground, province, node or position.

The sets of arcs that an index returns are the keys of the map model's caches. Each index is made by updating
the last one, so whatever an edit did not touch keeps its key and its cached results.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, wraps
from itertools import chain
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from marchland.mapmodel.model import Arc, Ground, Map, Point

Arcs = frozenset[Arc]
Bounds = tuple[float, float, float, float]
NO_ARCS: Arcs = frozenset()
_P = ParamSpec("_P")
_T = TypeVar("_T")
CACHED_PARTS = 2**14
"""How many per-province results a cache keeps: a few versions of each province of the largest map."""

_Key = TypeVar("_Key", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Index:
    arcs: Arcs = NO_ARCS
    by_ground: Mapping[Ground, Arcs] = field(default_factory=dict)
    by_outline: Mapping[str, Arcs] = field(default_factory=dict)
    """For each province, the arcs that have it on one side only."""
    by_node: Mapping[Point, Arcs] = field(default_factory=dict)

    def updated(self, arcs: Arcs) -> "Index":
        gone, new = self.arcs - arcs, arcs - self.arcs
        if len(gone) > len(arcs):
            return Index().updated(arcs)
        return Index(
            arcs,
            _regrouped(self.by_ground, gone, new, lambda arc: (arc.left, arc.right)),
            _regrouped(self.by_outline, gone, new, _outlined),
            _regrouped(self.by_node, gone, new, lambda arc: arc.ends),
        )

    def within(self, bounds: Bounds) -> list[Arc]:
        """The arcs whose bounding boxes meet `bounds`."""
        arcs, boxes = self._boxes
        return sorted_arcs(arcs[i] for i in boxes_meeting(boxes, bounds))

    @cached_property
    def _boxes(self) -> tuple[list[Arc], NDArray[np.int32]]:
        arcs = list(self.arcs)
        edges = chain.from_iterable([arc.bounds for arc in arcs])
        return arcs, np.fromiter(edges, dtype=np.int32, count=4 * len(arcs)).reshape(-1, 4)


def sorted_arcs(arcs: Iterable[Arc]) -> list[Arc]:
    """Sort arcs, so that results do not depend on a set's order, which differs from run to run."""
    return sorted(arcs, key=lambda arc: arc.packed)


def provinces_beside(arcs: Iterable[Arc]) -> set[str]:
    """The provinces on either side of any of the arcs."""
    return {side.province for arc in arcs for side in (arc.left, arc.right)} - {""}


def boxes_meeting(boxes: NDArray[np.integer[Any]], bounds: Bounds) -> list[int]:
    """Which rows of (x0, y0, x1, y1) meet `bounds`."""
    x0, y0, x1, y1 = bounds
    meets = (boxes[:, 0] <= x1) & (boxes[:, 1] <= y1) & (boxes[:, 2] >= x0) & (boxes[:, 3] >= y0)
    rows: list[int] = np.flatnonzero(meets).tolist()
    return rows


def _outlined(arc: Arc) -> list[str]:
    sides = arc.left.province, arc.right.province
    return [] if sides[0] == sides[1] else [side for side in sides if side]


def _regrouped(
    groups: Mapping[_Key, Arcs], gone: Arcs, new: Arcs, keys: Callable[[Arc], Iterable[_Key]]
) -> dict[_Key, Arcs]:
    added: dict[_Key, list[Arc]] = defaultdict(list, {key: [] for arc in gone for key in keys(arc)})
    for arc in new:
        for key in keys(arc):
            added[key].append(arc)
    result = dict(groups)
    for key, arcs in added.items():
        if members := (groups.get(key, NO_ARCS) - gone).union(arcs):
            result[key] = members
        else:
            del result[key]
    return result


_latest = Index()


@lru_cache(maxsize=8)
def index_of(arcs: Arcs) -> Index:
    global _latest
    _latest = index = _latest.updated(arcs)
    return index


def cached_for_map(make: Callable[Concatenate[Map, _P], _T]) -> Callable[Concatenate[Map, _P], _T]:
    """Keep a function's last two results. A map cannot be hashed, so it must be the same object."""
    recent: list[tuple[Map, object, _T]] = []

    @wraps(make)
    def cached(map: Map, /, *args: _P.args, **options: _P.kwargs) -> _T:
        for known, given, result in recent[:]:
            if known is map and given == (args, options):
                return result
        result = make(map, *args, **options)
        recent[:] = [(map, (args, options), result), *recent[:1]]
        return result

    return cached
