"""The steps from a line drawing to a map."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely
from shapely import LineString, Polygon

from marchland import limits
from marchland.atlas.build import arcs_from_shapes
from marchland.atlas.index import index_of
from marchland.atlas.model import LAKE, SCENERY, Ground, Layout, Map
from marchland.atlas.naming import placeholder
from marchland.atlas.shapes import ground_at, on_grid, outline
from marchland.board import Province, Setup, Terrain
from marchland.formats.drawing import tidy, words
from marchland.formats.drawing.assembling import (
    artwork_of,
    corner_notes,
    facts_of,
    layout_of,
    page_of,
    title_of,
)
from marchland.formats.drawing.ids import give_ids
from marchland.formats.drawing.layers import layers_of
from marchland.formats.drawing.lettering import read_lettering
from marchland.formats.drawing.markers import read_markers
from marchland.formats.drawing.reading import NoShapes, Reading, read_drawing
from marchland.formats.drawing.regions import Region, typical_width
from marchland.formats.imported import Imported, ImportOptions, Note, Source
from marchland.formats.linework.gaps import Break, closed, fitting_tolerance
from marchland.formats.linework.seas import with_guessed_seas
from marchland.formats.linework.strokes import Strokes, borders_in, chosen_layers, count_loose, strokes_of
from marchland.formats.linework.terrain import read_terrain, set_scenery_aside
from marchland.formats.svgshapes import Drawing
from marchland.world.survey import Progress

# As parts of a typical province's width.
_CRUMB = 0.06
_SHORTEST_BORDER = 0.02


def read_shapes_or_lines(drawing: Drawing, options: ImportOptions, progress: Progress) -> Imported:
    """Shapes are preferred, unless they are a few islands among lines that enclose far more."""
    strokes = strokes_of(drawing)
    loose = {name: count for name, nodes in strokes.items() if (count := count_loose(nodes))}
    if options.layers and _mostly_loose(options.layers, strokes, loose):
        return _read_lines(drawing, strokes, options, progress)
    try:
        shaped = read_drawing(drawing, options, progress, Reading())
    except NoShapes:
        if not loose or options.layers:
            raise
        return _read_lines(drawing, strokes, options, progress)
    if not options.layers and _is_sparse(shaped.map, sum(loose.values())):
        try:
            lined = _read_lines(drawing, strokes, options, progress)
        except NoShapes:
            return shaped
        if len(lined.map.provinces) > 1.5 * len(shaped.map.provinces):
            return lined
    return replace(shaped, layers=tuple(dict.fromkeys([*shaped.layers, *loose])))


def _is_sparse(map: Map, loose: int) -> bool:
    if loose < len(map.provinces):
        return False
    land = sum(outline(map, id).area for id, each in map.provinces.items() if each.terrain is not Terrain.SEA)
    return len(map.provinces) < 10 or land < math.prod(map.size) / 10


def _mostly_loose(names: Sequence[str], strokes: Strokes, loose: dict[str, int]) -> bool:
    wanted = {words.key(name) for name in names}
    chosen = [name for name in strokes if words.key(name) in wanted]
    return 2 * sum(loose.get(name, 0) for name in chosen) > sum(len(strokes[name]) for name in chosen)


def _read_lines(drawing: Drawing, strokes: Strokes, options: ImportOptions, progress: Progress) -> Imported:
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
        raise NoShapes(
            f"{drawing.source}: has {len(lines):,} loose lines; the limit is {limits.LOOSE_LINES:,}"
        )
    if options.tolerance is None:
        tolerance = fitting_tolerance(lines, page)
    else:
        tolerance = min(options.tolerance * grid, max(size) / 10)
    faces, breaks = closed(lines, page, tolerance)
    regions = [Region([], face) for face in _without_crumbs(faces, tolerance)]
    if len(regions) < 2:
        raise NoShapes(
            f"{drawing.source}: found loose lines that enclose nothing, with gaps of up to "
            f"{tolerance / grid:.3g} closed; join them up, or try a larger tolerance"
        )

    progress(0.6, "Reading the names")
    typical, layers = typical_width(region.shape for region in regions), layers_of(drawing)
    read_markers(drawing, layers, regions, grid)
    read_lettering(drawing, layers, regions, grid)
    are_marked = read_terrain(drawing, regions, grid)
    lakes = set_scenery_aside(regions, typical)
    named = [region for region in regions if region.playable and (region.name or region.abbreviation)]
    give_ids(named)
    provinces = {region.id: facts_of(region) for region in named}
    for region in regions:
        if region.playable and not region.id:
            new = replace(placeholder(region.terrain, provinces), supply_centre=bool(region.centre))
            region.id, provinces[new.id] = new.id, new

    progress(0.8, "Laying out the borders")
    arcs = arcs_from_shapes(size, _stack(faces, regions), SCENERY)
    arcs, corners = tidy.with_corners(arcs, _SHORTEST_BORDER * typical, ())
    provinces = {id: provinces[id] for id in sorted(provinces) if id in index_of(arcs).by_outline}
    reference = replace(artwork_of(drawing, [], size), opacity=0.25, reference=True, visible=False)
    map = Map(size, arcs, provinces, Setup(title=title_of(drawing)), grid, artwork=(reference,))
    layouts = {r.id: spots for r in regions if r.id in provinces and (spots := layout_of(map, r)) != Layout()}
    map, guesses = (map, []) if are_marked else with_guessed_seas(map)
    if not (are_marked or guesses):
        guesses = [Note("The drawing does not mark its seas, so only those with a sea's name are sea.")]
    notes = [*_break_notes(map, breaks), *guesses, *lakes, *corner_notes(map, corners)]
    used = replace(options, layers=tuple(chosen), tolerance=tolerance / grid)
    return Imported(replace(map, layouts=layouts), tuple(notes), used, tuple(strokes), Source.LINES)


def _without_crumbs(faces: Sequence[Polygon], tolerance: float) -> list[Polygon]:
    """Lines that cross or run side by side enclose slivers, which are no provinces."""
    large = [face for face in faces if face.area > tolerance**2] or faces
    width = _CRUMB * typical_width(large)
    solid = [face for face in faces if not face.buffer(-width).is_empty]
    return sorted(solid, key=lambda face: face.bounds[1::-1])


def _stack(faces: Sequence[Polygon], regions: Sequence[Region]) -> list[tuple[Polygon, Ground]]:
    """Each face with its ground. A crumb goes to the region with which it shares most."""
    tree, stack = shapely.STRtree([region.shape for region in regions]), []
    for face in faces:
        near = tree.query(face, "intersects").tolist() or [tree.nearest(face)]
        region = max(
            (regions[i] for i in near),
            key=lambda r: math.inf if r.shape is face else r.shape.intersection(face.boundary).length,
        )
        unplayed = LAKE if region.terrain is Terrain.SEA else SCENERY
        stack.append((face, Ground(region.id) if region.playable else unplayed))
    return stack


def _break_notes(map: Map, breaks: Sequence[Break]) -> Iterator[Note]:
    for end, line, gap in breaks:
        around: Province | None = map.provinces.get(ground_at(map, end).province)
        where = f" in {around.name}" if around else ""
        yield Note(
            f"A line{where} is broken: it stops {gap / map.grid:.3g} short of the next, and divides nothing.",
            (around.id,) if around else (),
            end,
            tuple(on_grid(point) for point in line.coords),
        )
