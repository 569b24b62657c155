"""Naming an imported province's two coasts as players do."""

import math
from dataclasses import replace
from itertools import permutations

from marchland.mapmodel.coasts import CARDINAL, CoastFinder, bearings
from marchland.mapmodel.model import Layout, Map

_OPPOSITE = 0.45
"""Players prefer north and south, or east and west. This is added to the two coasts' cosines."""


def with_players_coast_names(map: Map) -> Map:
    """Name the coasts that the source left unnamed, where the nearest compass points would be odd."""
    finder, layouts = CoastFinder(map), dict(map.layouts)
    for id in map.provinces:
        layout = layouts.get(id, Layout())
        if layout.coast_names or len(found := finder.coasts(id)) != 2:
            continue
        names = names_for(*bearings(map, id, found))
        if names != tuple(coast.name for coast in found):
            points = (coast.point for coast in found)
            layouts[id] = replace(layout, coast_names=tuple(sorted(zip(names, points, strict=True))))
    return replace(map, layouts=layouts)


def names_for(first: float, second: float) -> tuple[str, str]:
    """Name two coasts, given their directions in radians, clockwise from the east."""

    def fit(names: tuple[str, str]) -> float:
        one, other = (CARDINAL[name] for name in names)
        facing = math.cos(first - math.radians(one)) + math.cos(second - math.radians(other))
        return facing + _OPPOSITE * (abs(one - other) == 180)

    return max(permutations(CARDINAL, 2), key=fit)
