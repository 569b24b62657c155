"""Importing an SVG drawing that has a shape for each province."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from marchland import limits
from marchland.board import Setup, Terrain
from marchland.errors import MarchlandError
from marchland.formats import file_types
from marchland.formats.svg.paths import check_overlaps
from marchland.formats.svg.shapes import Drawing, Node
from marchland.importers.coverage import estimate_tolerance, typical_width
from marchland.importers.result import Imported, ImportOptions, Note
from marchland.importers.svg.arcs import build_arcs, handle_uncovered_areas, visible_parts
from marchland.importers.svg.arrows import read_arrows
from marchland.importers.svg.artwork import artwork_of, border_lines, game_captions, plain_fills
from marchland.importers.svg.callouts import follow_leaders, plates
from marchland.importers.svg.channels import join_channels
from marchland.importers.svg.coast_labels import mark_coasts, take_coast_labels
from marchland.importers.svg.coasts import fit_coasts
from marchland.importers.svg.colours import ColourSampler
from marchland.importers.svg.comparison import picture_notes, province_notes, unshaped_notes
from marchland.importers.svg.decorations import named_symbols
from marchland.importers.svg.ids import assign_ids
from marchland.importers.svg.labels import possible_names, read_labels, stray_name_notes
from marchland.importers.svg.layer_choice import named_layers, province_layers
from marchland.importers.svg.layers import layers_of
from marchland.importers.svg.lettering import find_texts
from marchland.importers.svg.map_parts import page_of, province_for, title_of, with_layouts
from marchland.importers.svg.markers import read_markers
from marchland.importers.svg.regions import Region, join_grouped_islands, join_namesakes, regions_of
from marchland.importers.svg.scenery import isolation_notes, mark_scenery
from marchland.importers.svg.seas import add_sea_regions, background_water, plain_lines
from marchland.importers.svg.splitting import share_stacked_shapes, split_by_names
from marchland.importers.svg.terrain import read_terrain
from marchland.importers.svg.text import Text
from marchland.importers.topology import corner_notes
from marchland.mapgen.inputs import Progress
from marchland.mapmodel.index import index_of
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import on_grid
from marchland.mapmodel.validate import validation_error

_TINT = 0.7
"""A shape that is less opaque than this, and covers others, only colours them."""


class NoProvincesError(MarchlandError):
    """The drawing has no shapes that could be provinces."""


class DrawingImporter:
    """The steps that decide ids, coasts and links from a drawing alone. `VariantImporter` overrides them."""

    has_only_the_drawing = True
    """Whether names and links must be read from the drawing, with no variant's files to give them."""
    _impassable: Sequence[BaseGeometry] = ()

    def identify(self, seen: Mapping[Region, BaseGeometry], tolerance: float) -> list[Note]:
        """Decide which regions are provinces, and give them ids."""
        self._impassable = [shape for region, shape in seen.items() if region.terrain is Terrain.IMPASSABLE]
        return mark_scenery(seen, tolerance) + assign_ids(list(seen))

    def finish(self, map: Map, regions: Sequence[Region], typical: float) -> tuple[Map, list[Note]]:
        """Set the coasts and links of a map that has its arcs."""
        map, area_notes = handle_uncovered_areas(map, typical, self._impassable)
        map, coast_notes = fit_coasts(map, regions, typical)
        return map, area_notes + coast_notes


def import_shapes(
    drawing: Drawing, options: ImportOptions, progress: Progress, importer: DrawingImporter
) -> Imported:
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
        raise NoProvincesError(f"{drawing.source}: {_why_no_provinces(drawing)}")
    sampler = ColourSampler(drawing, grid)
    if water := background_water(layers, regions, grid):
        regions = add_sea_regions(water, regions, grid)
    is_ours = file_types.is_own_export(drawing.root.element)
    guesses = importer.has_only_the_drawing and not is_ours
    texts, notes = find_texts(drawing, layers, regions, grid, recognise=guesses)
    texts, coast_labels = take_coast_labels(texts, regions)
    regions, redrawn = _fit_to_names(drawing, regions, possible_names(texts), grid)
    redrawn += read_markers(drawing, layers, regions, texts, grid)
    names = read_labels(texts, regions)
    redrawn += [piece.node for piece in named_symbols({p: p.area for layer in chosen for p in layer.ground})]
    regions = join_namesakes(join_grouped_islands(regions))

    progress(0.3, "Telling sea from land")
    waters = read_terrain(seen := visible_parts(regions), sampler)
    if any(region.pieces[0].invisible or region.pieces[0].unfilled for region in regions):
        seen = visible_parts(regions)  # Their order depends on their terrain.
    typical = typical_width(seen.values())
    lands = [shape for region, shape in seen.items() if water not in region.pieces]
    tolerance = estimate_tolerance(lands or list(seen.values()), typical, on_water=water is not None)
    if options.tolerance is not None:
        tolerance = min(options.tolerance * grid, typical)
    elif is_ours:
        tolerance = 0
    shown, seen = seen, join_channels(seen, tolerance, typical)
    regions = [region for region in regions if region in seen or region not in shown]
    notes += importer.identify(seen, tolerance)

    progress(0.5, "Closing gaps")
    arcs, corners = build_arcs(seen, size, waters, tolerance, typical)
    kept = [region for region in seen if region.is_province and region.id in index_of(arcs).by_outline]
    provinces = {region.id: province_for(region) for region in sorted(kept, key=lambda region: region.id)}
    map = Map(size, arcs, provinces, Setup(title=title_of(drawing)), grid)

    progress(0.8, "Finding the coasts")
    mark_coasts(map, kept, coast_labels)
    redrawn += [node for text in (*coast_labels, *(t for r in kept for t in r.texts)) for node in text.nodes]
    map, coast_notes = importer.finish(with_layouts(map, kept), kept, typical)
    notes += coast_notes + corner_notes(map, corners) + stray_name_notes(map, texts, names)
    notes += [_hidden_note(r) for r in regions if r.is_province and r not in kept and not _is_tint(r)]
    lines = border_lines(list(drawing.shapes()), map, max(tolerance, 2) / 2)
    if guesses:
        own = {shape for region in regions for piece in region.pieces for shape in piece.shapes}
        map, arrows, arrow_notes = read_arrows(map, drawing, {*own, *lines, *redrawn}, typical)
        redrawn += arrows
        notes += arrow_notes + province_notes(map, drawing, regions, waters, {*lines, *arrows})
        notes += [*unshaped_notes(map, regions, typical), *isolation_notes(map, kept, typical)]
    if not is_ours:
        notes += picture_notes(map, drawing, sampler, typical)
    if fault := validation_error(map):
        raise MarchlandError(
            f"{drawing.source}: its shapes do not make a valid map: {fault}; try another tolerance"
        )
    used = replace(options, layers=tuple(layer.name for layer in chosen), tolerance=tolerance / grid)
    if file_types.description(drawing.root.element) == file_types.OWN_PICTURE:
        notes.append(
            Note("This is a picture of a map. Its powers, arrows and rules are in the map's own file.")
        )
    else:
        redrawn += plain_fills(kept, chosen, layers, map) + game_captions(drawing) + lines
        map = replace(map, artwork=(artwork_of(drawing, redrawn, size),))
    return Imported(map, tuple(notes), used, tuple(dict.fromkeys(layer.name for layer in layers)))


def _fit_to_names(
    drawing: Drawing, regions: Sequence[Region], names: Sequence[Text], grid: int
) -> tuple[list[Region], list[Node]]:
    """Split and drop regions as the names show. Also returns the plates and lines that only serve names."""
    share_stacked_shapes(regions)
    lines, backing = plain_lines(drawing), plates(regions, names)
    regions = [region for region in regions if region not in backing]
    leaders = follow_leaders(regions, names, lines, grid)
    regions = split_by_names(regions, names, lines, grid)
    return regions, leaders + [region.pieces[0].node for region in backing]


def _hidden_note(region: Region) -> Note:
    name, at = region.name or region.source_id or "A shape", on_grid(region.shape.point_on_surface())
    return Note(f"{name} is hidden under other shapes, so it was left out.", at=at)


def _is_tint(region: Region) -> bool:
    paint = region.pieces[0].shapes[0].paint()
    return bool(paint and 0 < paint.opacity < _TINT)


def _is_line_drawing(drawing: Drawing, regions: Sequence[Region]) -> bool:
    """Whether the shapes that were found are only the markers on a drawing of open lines."""
    shapes = [region.shape for region in regions]
    room = shapely.box(*shapely.total_bounds(shapes)).area / len(shapes)
    loose = sum((line[0] != line[-1]).any() for shape in drawing.shapes() for line in shape.lines)
    if typical_width(shapes) ** 2 >= room / 30 or loose <= len(shapes) / 4:
        return False
    named = [region.shape for region in regions if region.keys]
    adjoining = (
        {a for a, b in shapely.STRtree(named).query(named, "intersects").T.tolist() if a != b}
        if named
        else ()
    )
    return 2 * len(adjoining) <= len(shapes)


def _why_no_provinces(drawing: Drawing) -> str:
    lines = sum(len(shape.lines) for shape in drawing.shapes())
    if lines > 10:
        found = "loose lines"
    elif any(node.tag == "image" for node in drawing.root.walk()):
        return "found a picture made of pixels; import the PNG or JPEG file itself, to have it traced"
    else:
        found = "fewer than two shapes"
    return f"found {found}; a map needs a closed shape for each province, or lines that enclose them"
