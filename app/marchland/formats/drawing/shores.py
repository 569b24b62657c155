"""Giving each province the coasts that the drawing says it has, by means that can be seen."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.atlas.borders import borders_of
from marchland.atlas.coasts import Coast, coasts
from marchland.atlas.model import Map
from marchland.atlas.shapes import line_of
from marchland.board import Terrain
from marchland.formats.drawing.regions import Region
from marchland.formats.drawing.waterways import (
    along,
    with_canals,
    with_islands_tied,
    with_named_coasts,
    with_strait,
    with_straits,
)
from marchland.formats.imported import Note

CoastMarks = Mapping[str, BaseGeometry]


def settle_coasts(map: Map, regions: Sequence[Region], typical: float) -> tuple[Map, list[Note]]:
    lands = [region for region in regions if region.terrain is Terrain.LAND]
    marks = {region.id: own for region in lands if len(own := _marks(region)) > 1}
    # A drawing that marks coasts, or places every unit, would have said so if a province had two.
    complete = bool(marks) or 3 * sum(bool(region.units) for region in regions) > len(regions)
    notes = []
    for region in lands:
        map = with_islands_tied(map, region.id, typical)
    for id in marks:
        map = _with_marked_straits(map, id, marks)
    for region in lands if complete else ():
        map = map if region.id in marks else with_straits(map, region.id, set(marks), typical)
    for region in lands:
        id = region.id
        if id in marks:
            map = with_named_coasts(map, id, marks[id], partial(_misfit, marks[id]), region.units)
            if lost := sorted(marks[id].keys() - {coast.name for coast in coasts(map, id)}):
                message = f"The drawing marks coasts of {region.name} that its shore does not show apart"
                notes.append(Note(f"{message}: {', '.join(lost)}.", (id,)))
        elif len(found := coasts(map, id)) > 1 and not complete:
            message = f"{region.name} has {len(found)} separate coasts. If it should have one, draw a canal."
            notes.append(Note(message, (id,), found[0].point))
        elif len(found) > 1:
            map = with_canals(map, id, found)
    notes += [
        Note(f"{map.provinces[id].name} has one coast in the drawing, so it is given a canal.", (id,), point)
        for id, point in {canal.province: canal.path[0] for canal in map.canals}.items()
    ]
    return map, notes


def _marks(region: Region) -> CoastMarks:
    """Where the two differ, a table of units' places is kept up better than the shapes for clicks."""
    placed = {
        coast: region.coasts.get(coast, shapely.Point(at)) for coast, at in region.units.items() if coast
    }
    return placed if len(placed) >= len(region.coasts) else region.coasts


def _with_marked_straits(map: Map, id: str, marks: Mapping[str, CoastMarks]) -> Map:
    """A coast that is marked where there is no sea faces a river or a sound: the border there is a strait."""
    for mark in marks[id].values():
        found = coasts(map, id)
        if len(found) >= len(marks[id]):
            break
        if any(coast.lines.distance(mark) < math.sqrt(mark.area) / 20 for coast in found) or not mark.area:
            continue
        near = mark.buffer(math.sqrt(mark.area) / 20)
        shared = {
            other: sum(line_of(arc).intersection(near).length for arc in arcs)
            for other, arcs in borders_of(map, id).items()
            if map.provinces[other].terrain is Terrain.LAND and other not in marks
        }
        if other := max(shared, key=shared.__getitem__, default=None):
            tried = with_strait(map, id, other)
            map = tried if len(coasts(tried, id)) > len(found) else map
    return map


def _misfit(marks: CoastMarks, coast: Coast, name: str) -> float:
    """How far a coast is from a mark. Long stretches of shore choose first."""
    return float(shapely.distance(along(coast, 12), marks[name]).mean() + 1) / coast.lines.length
