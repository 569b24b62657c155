"""Importing an SVG drawing that has border lines instead of shapes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely
from shapely import LineString, Polygon

from marchland import limits
from marchland.board import Province, Setup, Terrain
from marchland.formats import file_types
from marchland.formats.svg.shapes import Drawing
from marchland.importers import topology
from marchland.importers.coverage import typical_width
from marchland.importers.lineart.lines import (
    LooseEnd,
    Strokes,
    borders_in,
    chosen_layers,
    close_gaps,
    count_open_lines,
    estimate_tolerance,
    strokes_of,
)
from marchland.importers.lineart.terrain import mark_scenery, read_terrain
from marchland.importers.result import Imported, ImportOptions, Note, Source
from marchland.importers.sea_guessing import guess_seas
from marchland.importers.svg import naming
from marchland.importers.svg.artwork import artwork_of
from marchland.importers.svg.coast_labels import mark_coasts, take_coast_labels
from marchland.importers.svg.coasts import fit_coasts
from marchland.importers.svg.colours import ColourSampler
from marchland.importers.svg.comparison import picture_notes
from marchland.importers.svg.ids import assign_ids
from marchland.importers.svg.importer import DrawingImporter, NoProvincesError, import_shapes
from marchland.importers.svg.labels import read_labels, stray_name_notes
from marchland.importers.svg.layers import layers_of
from marchland.importers.svg.lettering import find_texts
from marchland.importers.svg.map_parts import page_of, province_for, title_of, with_layouts
from marchland.importers.svg.markers import read_markers
from marchland.importers.svg.regions import Region
from marchland.importers.svg.seas import with_page_colour
from marchland.importers.topology import corner_notes
from marchland.mapgen.inputs import Progress
from marchland.mapmodel.build import arcs_from_shapes
from marchland.mapmodel.index import index_of
from marchland.mapmodel.model import SCENERY, Ground, Map
from marchland.mapmodel.naming import placeholder
from marchland.mapmodel.shapes import ground_at, on_grid, outline

# As fractions of a typical province's width.
_SLIVER = 0.06
_SHORTEST_BORDER = 0.02

_OWN_LETTERING = ("names", "ornaments")
"""These layers of an exported picture hold half of its points, and nothing that an import needs."""


def import_drawing(drawing: Drawing, options: ImportOptions, progress: Progress) -> Imported:
    """Import a drawing's shapes, or its lines if the shapes are only a few islands among them."""
    if file_types.description(drawing.root.element) == file_types.OWN_PICTURE:
        for node in drawing.root.walk():
            node.children = [
                child for child in node.children if child.element.get("id") not in _OWN_LETTERING
            ]
    strokes = strokes_of(drawing := with_page_colour(drawing))
    loose = {name: count for name, nodes in strokes.items() if (count := count_open_lines(nodes))}
    if options.layers and _mostly_loose(options.layers, strokes, loose):
        return _import_lines(drawing, strokes, options, progress)
    try:
        from_shapes = import_shapes(drawing, options, progress, DrawingImporter())
    except NoProvincesError:
        is_compound = any(len(borders_in(shape)) > 1 for shapes in strokes.values() for shape in shapes)
        if options.layers or not (loose or is_compound):
            raise
        return _import_lines(drawing, strokes, options, progress)
    if not options.layers and _is_sparse(from_shapes.map, sum(loose.values())):
        try:
            from_lines = _import_lines(drawing, strokes, options, progress)
        except NoProvincesError:
            return from_shapes
        if len(from_lines.map.provinces) > 1.5 * len(from_shapes.map.provinces):
            return from_lines
    return replace(from_shapes, layers=tuple(dict.fromkeys([*from_shapes.layers, *loose])))


def _is_sparse(map: Map, loose: int) -> bool:
    if loose < len(map.provinces):
        return False
    land = sum(outline(map, id).area for id, each in map.provinces.items() if each.terrain is not Terrain.SEA)
    return len(map.provinces) < 10 or land < math.prod(map.size) / 10


def _mostly_loose(names: Sequence[str], strokes: Strokes, loose: dict[str, int]) -> bool:
    wanted = {naming.key(name) for name in names}
    chosen = [name for name in strokes if naming.key(name) in wanted]
    return 2 * sum(loose.get(name, 0) for name in chosen) > sum(len(strokes[name]) for name in chosen)


def _import_lines(drawing: Drawing, strokes: Strokes, options: ImportOptions, progress: Progress) -> Imported:
    progress(0.2, "Closing gaps")
    grid, size = page_of(drawing)
    page, chosen = shapely.box(0, 0, *size), chosen_layers(strokes, options.layers, drawing.source)
    shapes = [shape for name in chosen for shape in strokes[name]]
    shapes = [shape for shape in shapes if not shape.hidden] or shapes
    lines = [
        LineString(LineString(line * grid).simplify(1).coords)
        for shape in shapes
        for line in borders_in(shape)
    ]
    if len(lines) > limits.LOOSE_LINES:
        raise NoProvincesError(
            f"{drawing.source}: has {len(lines):,} loose lines; the limit is {limits.LOOSE_LINES:,}"
        )
    if options.tolerance is None:
        tolerance = estimate_tolerance(lines, page)
    else:
        tolerance = min(options.tolerance * grid, max(size) / 10)
    faces, loose_ends = close_gaps(lines, page, tolerance)
    regions = [Region([], face) for face in _remove_slivers(faces, tolerance)]
    if len(regions) < 2:
        raise NoProvincesError(
            f"{drawing.source}: found loose lines that enclose nothing, with gaps of up to "
            f"{tolerance / grid:.3g} closed; join them up, or try a larger tolerance"
        )

    progress(0.6, "Reading the names")
    sampler = ColourSampler(drawing, grid)
    typical, layers = typical_width(region.shape for region in regions), layers_of(drawing)
    texts, notes = find_texts(drawing, layers, regions, grid)
    texts, coast_labels = take_coast_labels(texts, regions)
    read_markers(drawing, layers, regions, texts, grid)
    names = read_labels(texts, regions)
    are_marked = read_terrain(drawing, regions, sampler, grid)
    lakes = mark_scenery(regions, typical)
    named = [region for region in regions if region.is_province and region.is_named]
    notes += assign_ids(named)
    provinces = {region.id: province_for(region) for region in named}
    for region in regions:
        if region.is_province and not region.id:
            new = replace(placeholder(region.terrain, provinces), supply_centre=bool(region.centre))
            region.id, provinces[new.id] = new.id, new

    progress(0.8, "Laying out the borders")
    arcs = arcs_from_shapes(size, _assign_faces(faces, regions), SCENERY)
    arcs, corners = topology.collapse_short_borders(arcs, _SHORTEST_BORDER * typical, ())
    provinces = {id: provinces[id] for id in sorted(provinces) if id in index_of(arcs).by_outline}
    reference = replace(artwork_of(drawing, [], size), opacity=0.25, reference=True, visible=False)
    map = Map(size, arcs, provinces, Setup(title=title_of(drawing)), grid, artwork=(reference,))
    map = with_layouts(map, regions)
    map, guesses = (map, []) if are_marked else guess_seas(map)
    if not (are_marked or guesses):
        guesses = [Note("The drawing does not mark its seas, so only areas named like seas became sea.")]
    notes += [*_loose_end_notes(map, loose_ends), *guesses, *lakes, *corner_notes(map, corners)]
    mark_coasts(map, kept := [region for region in regions if region.id in provinces], coast_labels)
    map, coast_notes = fit_coasts(map, [region for region in kept if region.coasts], typical)
    notes += coast_notes + stray_name_notes(map, texts, names)
    notes += picture_notes(map, drawing, sampler, typical)
    used = replace(options, layers=tuple(chosen), tolerance=tolerance / grid)
    return Imported(map, tuple(notes), used, tuple(strokes), Source.LINES)


def _remove_slivers(faces: Sequence[Polygon], tolerance: float) -> list[Polygon]:
    """Drop the slivers between lines that cross or run side by side."""
    large = [face for face in faces if face.area > tolerance**2] or faces
    width = _SLIVER * typical_width(large)
    solid = [face for face in faces if not face.buffer(-width).is_empty]
    return sorted(solid, key=lambda face: face.bounds[1::-1])


def _assign_faces(faces: Sequence[Polygon], regions: Sequence[Region]) -> list[tuple[Polygon, Ground]]:
    """Pair each face with its ground. A sliver goes to the region with which it shares the longest border."""
    tree, stack = shapely.STRtree([region.shape for region in regions]), []
    for face in faces:
        near = tree.query(face, "intersects").tolist() or [tree.nearest(face)]
        region = max(
            (regions[i] for i in near),
            key=lambda r: math.inf if r.shape is face else r.shape.intersection(face.boundary).length,
        )
        stack.append((face, region.ground))
    return stack


def _loose_end_notes(map: Map, loose_ends: Sequence[LooseEnd]) -> Iterator[Note]:
    for end, line, gap in loose_ends:
        around: Province | None = map.provinces.get(ground_at(map, end).province)
        where = f" in {around.name}" if around else ""
        yield Note(
            f"A line{where} stops {gap / map.grid:.3g} short of the next, so it divides nothing.",
            (around.id,) if around else (),
            end,
            tuple(on_grid(point) for point in line.coords),
        )
