"""Telling provinces from the lakes, islands and margins that are only scenery."""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean, median

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.board import Terrain, province_of
from marchland.importers.result import Note
from marchland.importers.svg import naming
from marchland.importers.svg.colours import matches_any
from marchland.importers.svg.regions import Region
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import on_grid, outline

_NEARLY_ALL = 0.85
_MAX_NOTES = 12
_MANY = 20
"""With fewer regions than this, a small one is more likely a province than a detail of the coast."""
_KINDS = naming.WATER | {"island", "islands", "islet", "islets"}
"""An id such as `island3` says what a shape is, and does not name it."""


def mark_scenery(seen: Mapping[Region, BaseGeometry], tolerance: float) -> list[Note]:
    """Mark the regions that are not provinces, with a note for each large one that was a guess."""
    regions, typical = list(seen), median(shape.area for shape in seen.values())
    tree = shapely.STRtree(list(seen.values()))

    def beside(region: Region, terrain: Terrain) -> list[Region]:
        near = (regions[i] for i in tree.query(seen[region], "dwithin", tolerance))
        return [other for other in near if other is not region and other.terrain is terrain]

    def nearly_all(have: Callable[[Region], bool]) -> bool:
        weights = [min(1, math.sqrt(shape.area / typical)) for shape in seen.values()]
        return fmean([have(region) for region in regions], weights) > _NEARLY_ALL

    labelled = nearly_all(_has_label_or_centre)
    seas = [region for region in regions if region.terrain is Terrain.SEA and seen[region].area > typical]

    def is_named(region: Region) -> bool:
        is_kind = labelled and bool(naming.words(region.source_id) & _KINDS) and seas != [region]
        return _has_label_or_centre(region) or (bool(region.source_id) and not is_kind)

    units_placed = fmean(bool(region.units or region.centre) for region in seen) > _NEARLY_ALL
    names_given, notes = nearly_all(is_named), []
    colours = {region.colour for region in regions if is_named(region)}
    for region, shape in seen.items():
        words, message = naming.words(f"{region.source_id} {region.name}"), ""
        name = region.name or naming.id_to_words(region.source_id) or region.abbreviation
        is_lake = region.terrain is Terrain.SEA and words & naming.LAKES and words - naming.LAKES
        if words & naming.IMPASSABLE:
            region.is_province = False
        elif region.terrain is Terrain.IMPASSABLE:
            region.is_province = bool(region.keys and beside(region, Terrain.LAND))
        elif region.pieces[0].layer.is_click_layer:
            region.is_province = bool(region.keys)
        elif units_placed and not (region.units or region.centre):
            # The position may have been forgotten. Land that adjoins the rest may also be a Switzerland.
            is_likely = is_named(region) and shape.area > typical / 4 and bool(beside(region, region.terrain))
            region.is_province = is_likely and region.terrain is Terrain.SEA
            if is_likely and not region.is_province:
                message = f"{name} has no unit position, so it became scenery."
        elif is_lake and shape.area < typical and not (_is_in_play(region) or beside(region, Terrain.SEA)):
            region.is_province, message = (
                False,
                f"{name} touches no sea, so it became a lake, not a province.",
            )
        elif not is_named(region):
            neighbours = beside(region, region.terrain)
            if names_given:
                # A name may have been forgotten, but not on an island, a lake, or ground of its own colour.
                usual = matches_any(region.colour, colours) or 2 * len(colours) > len(regions)
                joined = any(map(is_named, neighbours)) or len(regions) < _MANY
                region.is_province = shape.area > typical / 4 and joined and usual
            elif not neighbours and len(regions) >= _MANY:
                region.is_province = shape.area > typical / (2 if region.terrain is Terrain.SEA else 8)
            if not region.is_province and shape.area > typical / 4:
                what, kind = ("Water", "a lake") if region.terrain is Terrain.SEA else ("Land", "scenery")
                message = f"{what} with no name became {kind}, not a province."
        if message:
            notes.append(Note(message, at=on_grid(shape.point_on_surface())))
    return notes


def _has_label_or_centre(region: Region) -> bool:
    return bool(region.name or region.abbreviation or region.centre)


def isolation_notes(map: Map, regions: Sequence[Region], typical: float) -> list[Note]:
    """Ask about each named island, lake or enclave, unless a centre, a unit or an arrow puts it in play."""
    sizes = {id: outline(map, id).area for id, p in map.provinces.items() if p.terrain is Terrain.SEA}
    reached = {province_of(end) for arrow in map.arrows for end in (arrow.start, arrow.end)}
    canals, largest, notes = {canal.province for canal in map.canals}, max(sizes.values(), default=0), []
    for region in regions:
        if not region.is_named or _is_in_play(region) or region.id in reached:
            continue
        around = borders_of(map, region.id).keys()
        if region.terrain is Terrain.SEA:
            is_alone = around.isdisjoint({*sizes, *canals}) and sizes[region.id] < largest / 2
            what = "touches no other sea" * is_alone
        elif around <= sizes.keys():
            what = "is an island with no supply centre" * bool(around)
        else:
            is_alone = len(around) == 1 and region.shape.area < typical**2 / 4
            what = "is small, and has only one neighbour" * is_alone
        if what and region.terrain is not Terrain.IMPASSABLE:
            notes.append(Note(f"{region.name} {what}. Is it a province, or only scenery?", (region.id,)))
    if len(notes) <= _MAX_NOTES:
        return notes
    ids = tuple(note.provinces[0] for note in notes)
    what = f"{map.provinces[ids[0]].name} and {len(ids) - 1} other islands or lakes have no supply centre"
    return [Note(f"{what}. Are they all provinces?", ids)]


def _is_in_play(region: Region) -> bool:
    return bool(region.centre or region.units or region.pieces[0].layer.is_click_layer)
