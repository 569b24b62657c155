"""The steps from a drawing to a map."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import PurePath

import shapely
from lxml import etree
from shapely.geometry.base import BaseGeometry

from marchland import limits
from marchland.atlas.borders import borders_of
from marchland.atlas.index import index_of
from marchland.atlas.model import Artwork, Layout, Map, Point, Projection
from marchland.atlas.shapes import outline, unit_size
from marchland.atlas.validate import MAX_PAGE_STEPS, first_fault
from marchland.board import Province, Setup, Terrain
from marchland.errors import MarchlandError
from marchland.formats import own_pictures
from marchland.formats.drawing import tidy, words
from marchland.formats.drawing.artwork import picture
from marchland.formats.drawing.colours import Swatch
from marchland.formats.drawing.coverage import fitting_tolerance
from marchland.formats.drawing.ground import account_for_bare_ground, lay_out, visible_parts
from marchland.formats.drawing.layers import layers_of, named_layers, province_layers
from marchland.formats.drawing.lettering import give_ids, read_lettering
from marchland.formats.drawing.markers import read_markers
from marchland.formats.drawing.open_water import page_water, with_seas
from marchland.formats.drawing.regions import Note, Region, regions_of, typical_width
from marchland.formats.drawing.scenery import set_scenery_aside
from marchland.formats.drawing.shores import settle_coasts
from marchland.formats.drawing.superseded import border_lines, flat_ground, game_captions
from marchland.formats.drawing.terrain import read_terrain
from marchland.formats.svgpath import check_overlaps
from marchland.formats.svgshapes import Drawing, Node
from marchland.world.survey import Progress as Progress
from marchland.world.survey import Wishes

_LEAST_STEPS = 7000
"""Along the page's longer side, so that rounding to the grid never shows."""
_CLEARANCE = 1.0
"""In unit widths: a unit that stands nearer to a centre than this crowds or covers it."""
_EACH_A_PROVINCE = Wishes(provinces=None)


class Source(StrEnum):
    SHAPES = "a drawing with shapes"
    LINES = "a line drawing"
    PICTURE = "a picture"
    VARIANT = "a variant's files"
    GEOJSON = "GeoJSON"


@dataclass(frozen=True)
class ImportOptions:
    layers: tuple[str, ...] = ()
    """The names or ids of the layers that hold the provinces. With none, they are found."""
    tolerance: float | None = None
    """The widest gap to close, in the drawing's own units. With None, it is measured."""
    variant: str | None = None
    """Which of a jDip file's variants to take. With None, the first."""
    wishes: Wishes = _EACH_A_PROVINCE
    """What to make of GeoJSON."""
    projection: Projection | None = None


@dataclass(frozen=True)
class Imported:
    map: Map
    notes: tuple[Note, ...] = ()
    options: ImportOptions = ImportOptions()
    """As they were given or chosen."""
    layers: tuple[str, ...] = ()
    """Every layer that could be chosen."""
    kind: Source = Source.SHAPES
    variants: tuple[str, ...] = ()
    """Every variant that could be chosen."""


class NoShapes(MarchlandError):
    """A drawing has no shapes that could be provinces."""


class Reading:
    """What is decided about the regions of a drawing that comes alone. A variant's files overrule it."""

    def identify(self, seen: Mapping[Region, BaseGeometry], tolerance: float) -> list[Note]:
        """Say which regions are provinces, and give them ids."""
        return set_scenery_aside(seen, tolerance) + give_ids(list(seen))

    def finish(self, map: Map, regions: Sequence[Region], typical: float) -> tuple[Map, list[Note]]:
        """Settle the coasts and links of a map whose ground is laid."""
        map, guesses = account_for_bare_ground(map, typical)
        map, doubts = settle_coasts(map, regions, typical)
        return map, guesses + doubts


def read_drawing(drawing: Drawing, options: ImportOptions, progress: Progress, reading: Reading) -> Imported:
    progress(0.1, "Finding the provinces")
    grid, size = page_of(drawing)
    layers = layers_of(drawing)
    chosen = (
        named_layers(layers, options.layers, drawing.source) if options.layers else province_layers(layers)
    )
    check_overlaps([piece.area for layer in chosen for piece in layer.pieces], drawing.source)
    regions = regions_of(chosen, layers, grid) if chosen else []
    limits.check(len(regions), limits.PROVINCES, "provinces", drawing.source)
    if len(regions) < 2 or _is_line_drawing(drawing, regions):
        raise NoShapes(f"{drawing.source}: {_why_no_provinces(drawing)}")
    swatch = Swatch(drawing, grid)
    if water := page_water(layers, regions, grid):
        regions = with_seas(water, regions, grid)
    redrawn = read_markers(drawing, layers, regions, grid) + read_lettering(drawing, layers, regions, grid)

    progress(0.3, "Telling sea from land")
    waters = read_terrain(seen := visible_parts(regions), swatch)
    if any(region.pieces[0].unseen or region.pieces[0].unfilled for region in regions):
        seen = visible_parts(regions)  # Their order depends on their terrain.
    typical = typical_width(seen.values())
    lands = [shape for region, shape in seen.items() if water not in region.pieces]
    tolerance = fitting_tolerance(lands or list(seen.values()), typical, on_water=water is not None)
    if options.tolerance is not None:
        tolerance = min(options.tolerance * grid, typical)
    elif own_pictures.is_exact(drawing.root.element):
        tolerance = 0
    notes = reading.identify(seen, tolerance)

    progress(0.5, "Closing gaps")
    arcs, corners = lay_out(seen, size, waters, tolerance, typical)
    kept = [region for region in seen if region.playable and region.id in index_of(arcs).by_outline]
    provinces = {region.id: facts_of(region) for region in sorted(kept, key=lambda region: region.id)}
    map = Map(size, arcs, provinces, Setup(title=title_of(drawing)), grid)

    progress(0.8, "Following the coasts")
    layouts = {region.id: layout for region in kept if (layout := layout_of(map, region)) != Layout()}
    map, doubts = reading.finish(replace(map, layouts=layouts), kept, typical)
    notes += doubts + corner_notes(map, corners)
    notes += [
        Note(f"The shape {region.name or region.pieces[0].node.element.get('id', '')} is hidden by others.")
        for region in regions
        if region.playable and region not in kept
    ]
    if fault := first_fault(map):
        raise MarchlandError(
            f"{drawing.source}: its shapes make no whole map: {fault}; try another tolerance"
        )
    used = replace(options, layers=tuple(layer.name for layer in chosen), tolerance=tolerance / grid)
    if own_pictures.description(drawing.root.element) == own_pictures.PICTURE:
        notes.append(
            Note("This is a picture of a map. Its powers, arrows and rules are in the map's own file.")
        )
    else:
        redrawn += flat_ground(kept, chosen, layers, map) + game_captions(drawing)
        redrawn += border_lines(list(drawing.shapes()), map, max(tolerance, 2) / 2)
        map = replace(map, artwork=(artwork_of(drawing, redrawn, size),))
    return Imported(map, tuple(notes), used, tuple(dict.fromkeys(layer.name for layer in layers)))


def page_of(drawing: Drawing) -> tuple[int, Point]:
    longer = max(drawing.size)
    if not _LEAST_STEPS / MAX_PAGE_STEPS < longer < MAX_PAGE_STEPS or min(drawing.size) < longer / 1000:
        raise MarchlandError(
            f"{drawing.source}: a page of {drawing.size[0]:g} by {drawing.size[1]:g} cannot hold a map"
        )
    grid = 10 ** max(0, math.ceil(math.log10(_LEAST_STEPS / longer)))
    return grid, (round(drawing.size[0] * grid), round(drawing.size[1] * grid))


def _is_line_drawing(drawing: Drawing, regions: Sequence[Region]) -> bool:
    """Whether the shapes that were found are only the markers on a drawing of open lines."""
    shapes = [region.shape for region in regions]
    room = shapely.box(*shapely.total_bounds(shapes)).area / len(shapes)
    loose = sum((line[0] != line[-1]).any() for shape in drawing.shapes() for line in shape.lines)
    return bool(typical_width(shapes) ** 2 < room / 30 and loose > len(shapes) / 4)


def _why_no_provinces(drawing: Drawing) -> str:
    lines = sum(len(shape.lines) for shape in drawing.shapes())
    if lines > 10:
        found = "loose lines"
    elif any(node.tag == "image" for node in drawing.root.walk()):
        return "found a picture made of pixels; import the PNG or JPEG file itself, to have it traced"
    else:
        found = "fewer than two shapes"
    return f"found {found}; a map needs a closed shape for each province, or lines that enclose them"


def title_of(drawing: Drawing) -> str:
    title = " ".join((drawing.root.element.findtext("{*}title") or "").split())
    meant = title and not words.words(title) <= words.BACKDROP | {"artboard", "untitled", "page"}
    path = PurePath(drawing.source)
    return title if meant else (path.stem.lower() == "map" and path.parent.name) or path.stem


def facts_of(region: Region) -> Province:
    centre = bool(region.centre) and region.terrain is not Terrain.IMPASSABLE
    return Province(region.id, region.name, region.terrain, supply_centre=centre)


def layout_of(map: Map, region: Region) -> Layout:
    """The drawing's places, where they are inside the province and a unit does not cover the centre.

    Names are placed anew: lettered at another size, they would run into each other where they stood.
    """
    shape = outline(map, region.id)
    unit, centre = (
        point if point and shapely.contains_xy(shape, *point) else None
        for point in (region.units.get(""), region.centre)
    )
    if unit and centre and math.dist(unit, centre) < _CLEARANCE * unit_size(map):
        unit = None
    return Layout(unit=unit, centre=centre)


def corner_notes(map: Map, corners: Sequence[tidy.Corner]) -> list[Note]:
    notes = {}
    for left, right, point in corners:
        pair = left.province, right.province
        if (
            set(pair) <= map.provinces.keys()
            and pair[0] != pair[1]
            and pair[1] not in borders_of(map, pair[0])
        ):
            first, second = (map.provinces[id].name for id in pair)
            notes[pair] = Note(f"{first} and {second} barely touch, so they have no border.", pair, point)
    return list(notes.values())


def artwork_of(drawing: Drawing, redrawn: Sequence[Node], size: Point) -> Artwork:
    data = etree.tostring(picture(drawing, {node.element for node in redrawn}), encoding="utf-8")
    return Artwork(PurePath(drawing.source).name, data, "image/svg+xml", (0, 0, *size))
