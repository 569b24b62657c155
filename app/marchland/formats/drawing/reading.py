"""The steps from a drawing to a map."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from marchland import limits
from marchland.atlas.index import index_of
from marchland.atlas.model import Layout, Map
from marchland.atlas.validate import first_fault
from marchland.board import Setup
from marchland.errors import MarchlandError
from marchland.formats import own_pictures
from marchland.formats.drawing.assembling import (
    artwork_of,
    corner_notes,
    facts_of,
    layout_of,
    page_of,
    title_of,
)
from marchland.formats.drawing.colours import Swatch
from marchland.formats.drawing.coverage import fitting_tolerance
from marchland.formats.drawing.ground import account_for_bare_ground, lay_out, visible_parts
from marchland.formats.drawing.ids import give_ids
from marchland.formats.drawing.islands import with_islands_joined
from marchland.formats.drawing.layers import layers_of, named_layers, province_layers
from marchland.formats.drawing.lettering import read_lettering, stray_names
from marchland.formats.drawing.markers import read_markers
from marchland.formats.drawing.open_water import page_water, with_seas
from marchland.formats.drawing.regions import Region, regions_of, typical_width
from marchland.formats.drawing.scenery import set_scenery_aside
from marchland.formats.drawing.shores import settle_coasts
from marchland.formats.drawing.superseded import border_lines, flat_ground, game_captions
from marchland.formats.drawing.terrain import read_terrain
from marchland.formats.imported import Imported, ImportOptions, Note
from marchland.formats.svgpath import check_overlaps
from marchland.formats.svgshapes import Drawing
from marchland.world.survey import Progress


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
    regions = with_islands_joined(regions)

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
    notes += doubts + corner_notes(map, corners) + stray_names(map, drawing, redrawn)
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
