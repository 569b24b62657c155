"""Touching up the places where a player could misread a made map."""

import contextlib
from collections.abc import Iterator

import shapely

from marchland.atlas import edits
from marchland.atlas.check import Problem
from marchland.atlas.check.ground import ground_problems
from marchland.atlas.derive import derive
from marchland.atlas.edits import Over
from marchland.atlas.model import Ground, Map
from marchland.atlas.shapes import ground_at, outline, unit_size
from marchland.world.survey import Progress

_TURNS = 2
_RADII = (0.17, 0.26, 0.4, 0.6)
"""Of the dabs that are tried, in widths of a unit."""


def mended(map: Map, progress: Progress) -> Map:
    """Each problem gets the smallest dab that cures it, if there is one."""
    problems = _problems(map)
    for turn in range(_TURNS):
        for done, problem in enumerate(found := problems):
            progress((turn + done / len(found)) / _TURNS, "Tidying the corners")
            if problem in problems:
                map, problems = _dabbed(map, problem, problems)
    return map


def _dabbed(map: Map, problem: Problem, problems: list[Problem]) -> tuple[Map, list[Problem]]:
    """Failing a cure, it is exchanged for another problem, which the next turn may cure."""
    exchange = None
    for touched in _attempts(map, problem):
        if len(touched.provinces) == len(map.provinces):
            if len(left := _problems(touched)) < len(problems):
                return touched, left
            if len(left) == len(problems) and all(other.provinces != problem.provinces for other in left):
                exchange = exchange or (touched, left)
    return exchange or (map, problems)


def _problems(map: Map) -> list[Problem]:
    found = ground_problems(map, derive(map))
    return sorted(found, key=lambda problem: (problem.code, problem.provinces, problem.at or (0, 0)))


def _attempts(map: Map, problem: Problem) -> Iterator[Map]:
    if problem.at and problem.code != "sliver":
        place = (float(problem.at[0]), float(problem.at[1]))
        grounds = [Ground(id) for id in problem.provinces]
        if problem.code == "near-miss":
            gap = shapely.shortest_line(*(outline(map, id) for id in problem.provinces)).centroid
            place = gap.x, gap.y
            grounds.insert(0, ground_at(map, place))
        for radius in _RADII:
            # A dab that moves no shore is the less seen.
            for moves_shore in (False, True):
                for ground in grounds:
                    own = Over.WATER if edits.is_water(map, ground) else Over.LAND
                    with contextlib.suppress(edits.EditRefused):
                        over = Over.ALL if moves_shore else own
                        yield edits.push(map, ground, [place], radius * unit_size(map), over)
    for fix in problem.fixes:
        with contextlib.suppress(edits.EditRefused):
            yield fix.apply(map)
