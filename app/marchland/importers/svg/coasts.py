"""Giving each province the coasts that a drawing marks, by adding straits and canals."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain
from marchland.importers.coasts import (
    add_canals,
    add_short_straits,
    add_strait,
    join_islands,
    name_coasts,
    points_along,
)
from marchland.importers.result import Note
from marchland.importers.svg.regions import Region
from marchland.mapmodel import edits
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.coasts import Coast, coasts
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import line_of, polygons

CoastMarks = Mapping[str, BaseGeometry]


def fit_coasts(map: Map, regions: Sequence[Region], typical: float) -> tuple[Map, list[Note]]:
    """Join or name the separate coasts of each land province."""
    lands = [region for region in regions if region.terrain is Terrain.LAND]
    marks = {region.id: own for region in lands if len(own := _coast_markers(region)) > 1}
    # A drawing that marks coasts, or places every unit, would have said so if a province had two.
    placed = [region for region in regions if region.units]
    complete = bool(marks) or (3 * len(placed) > len(regions) and not all(region.centre for region in placed))
    notes = []
    for region in lands:
        map = join_islands(map, region.id, typical)
    for id in marks:
        map = _add_marked_straits(map, id, marks)
    for region in lands if complete else ():
        map = map if region.id in marks else add_short_straits(map, region.id, set(marks), typical)
    for region in lands:
        id = region.id
        if id in marks:
            map = name_coasts(map, id, marks[id], partial(_distance_to_marker, marks[id]), region.units)
            if lost := sorted(marks[id].keys() - {coast.name for coast in coasts(map, id)}):
                message = f"The drawing marks coasts of {region.name} that are not separate on its shore"
                notes.append(Note(f"{message}: {', '.join(lost)}.", (id,)))
        elif len(found := coasts(map, id)) > 1 and len(region.coasts) == 1:
            ((name, mark),) = region.coasts.items()
            map = edits.name_coast(map, id, min(found, key=lambda c: c.lines.distance(mark)).name, name)
        elif len(found) > 1 and not (complete or _water_links(region, found, typical)):
            message = f"{region.name} has {len(found)} separate coasts. If it should have one, draw a canal."
            notes.append(Note(message, (id,), found[0].point))
        elif len(found) > 1:
            map = add_canals(map, id, found)
    notes += [
        Note(f"{map.provinces[id].name} has one coast in the drawing, so a canal was added.", (id,), point)
        for id, point in {canal.province: canal.path[0] for canal in map.canals}.items()
    ]
    return map, notes


def _water_links(region: Region, found: Sequence[Coast], typical: float) -> bool:
    """Whether a channel is drawn through a province from one of its coasts to another."""
    channels = polygons(region.water)
    return any(sum(coast.lines.dwithin(water, typical / 30) for coast in found) > 1 for water in channels)


def _coast_markers(region: Region) -> CoastMarks:
    """Return where each coast is marked. Unit positions are more often right than click shapes."""
    placed = {
        coast: region.coasts.get(coast, shapely.Point(at)) for coast, at in region.units.items() if coast
    }
    return placed if len(placed) >= len(region.coasts) else region.coasts


def _add_marked_straits(map: Map, id: str, marks: Mapping[str, CoastMarks]) -> Map:
    """Add a strait for each coast that is marked along a land border, as Spain's are at Gibraltar."""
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
            tried = add_strait(map, id, other)
            map = tried if len(coasts(tried, id)) > len(found) else map
    return map


def _distance_to_marker(marks: CoastMarks, coast: Coast, name: str) -> float:
    """Return how far a coast is from a marker, weighted so that long coasts choose first."""
    return float(shapely.distance(points_along(coast, 12), marks[name]).mean() + 1) / coast.lines.length
