"""Reading the arrows and bridges that a drawing has between provinces that do not touch."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress

import numpy as np
import shapely
import shapely.affinity
from shapely import LineString

from marchland.board import Terrain, province_of
from marchland.formats.svg.shapes import Drawing, Node
from marchland.importers.result import Note
from marchland.importers.svg import naming
from marchland.importers.svg.colours import colour_of, is_blue
from marchland.importers.svg.seas import extend_line
from marchland.mapmodel import edits
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.model import Cover, Map
from marchland.mapmodel.shapes import ground_at, line_of, on_grid

# As fractions of a typical province's width.
_MAX_HEAD = 0.35
_MAX_BRIDGE = 1.5
_ON_BORDER, _AT_SHORE = 0.02, 0.01

_STEPS = (np.arange(12) + 0.5) / 12


def read_arrows(
    map: Map, drawing: Drawing, taken: Collection[Node], typical: float
) -> tuple[Map, list[Node], list[Note]]:
    """Link the ends of each line that has two heads, is called an arrow, or bridges water between two lands.

    Returns the map, the nodes that it now draws itself, and a note for each link.
    """
    shapes = [shape for shape in drawing.shapes() if shape not in taken and shape.lines and not shape.hidden]
    simple = [(shape, line * map.grid) for shape in shapes if len(shape.lines) <= 2 for line in shape.lines]
    boxes = shapely.STRtree([shapely.box(*line.min(axis=0), *line.max(axis=0)) for _, line in simple])

    def heads_at(end: shapely.Point) -> set[Node]:
        near = (simple[i] for i in boxes.query(end, "dwithin", _ON_BORDER * typical))
        return {shape for shape, line in near if _is_head(line, typical)}

    borders = shapely.multilinestrings([line_of(arc) for arc in map.arcs])
    shapely.prepare(borders)
    used, notes, border_pens = [], [], {shape.pen for shape in taken}
    for shape, drawn, is_called_arrow in _lines(shapes, map.grid):
        ends = shapely.get_point(drawn, [0, -1])
        # A line from shore to shore is a crossing, unless it is drawn like the borders between seas.
        is_short = shape.pen not in border_pens and shapely.dwithin(borders, ends, _AT_SHORE * typical).any()
        line = extend_line(drawn, _ON_BORDER * typical) if is_short else drawn
        first, second = (ground_at(map, (x, y)).province for x, y in shapely.get_coordinates(line)[[0, -1]])
        if not first or not second or first == second or second in borders_of(map, first):
            continue
        if any({province_of(a.start), province_of(a.end)} == {first, second} for a in map.arrows):
            continue
        samples = shapely.line_interpolate_point(line, _STEPS, normalized=True)
        if shapely.dwithin(borders, samples, _ON_BORDER * typical).mean() > 0.5:
            continue
        tips = [heads_at(end) - {shape} for end in ends]
        markers = (shape.style.get(f"marker-{end}", "none") != "none" for end in ("start", "end"))
        count = sum(bool(tip) or marker for tip, marker in zip(tips, markers, strict=True))
        is_plain = not count and not is_blue(colour_of(shape, "stroke"))
        pair = f"{map.provinces[first].name} and {map.provinces[second].name}"
        at = on_grid(samples[len(samples) // 2])
        if count == 1 and not is_called_arrow:
            message = f"An arrow with one head lies between {pair}. If it is a link, draw it in the editor."
            notes.append(Note(message, (first, second), at))
        elif is_called_arrow or count == 2 or (is_plain and _is_bridge(map, line, typical)):
            with suppress(edits.EditRefused):
                map = edits.add_arrow(map, [(x, y) for x, y in line.simplify(typical / 20).coords])
                used += [shape, *tips[0], *tips[1]]
                notes.append(Note(f"A line joins {pair}, so an arrow links them.", (first, second), at))
    return map, used, notes


def _is_head(line: np.ndarray, typical: float) -> bool:
    """Whether an outline is a small triangle or a V."""
    size = float(np.ptp(line, axis=0).max())
    if len(line) < 3 or not 0 < size < _MAX_HEAD * typical:
        return False
    hull = LineString(line).convex_hull
    return len(shapely.get_coordinates(hull.simplify(size / 20))) == 4


def _lines(shapes: Collection[Node], grid: int) -> Iterator[tuple[Node, LineString, bool]]:
    """Yield each open stroke, and the axis of each filled shape that is called an arrow."""
    for shape in shapes:
        keywords = naming.words_around(shape)
        is_called_arrow = bool(keywords & naming.ARROWS) or shape.element.get("id", "").startswith("Arrow ")
        if keywords & naming.NOT_PROVINCES or shape.use:
            continue
        longest = max(shape.lines, key=lambda line: float(np.ptp(line, axis=0).max())) * grid
        if (longest[0] != longest[-1]).any() and (not shape.paint() or len(longest) == 2):
            if shape.paint("stroke") and len(shape.lines) <= 3:
                yield shape, LineString(longest), is_called_arrow
        elif is_called_arrow or _is_block_arrow(longest):
            start = max(longest, key=lambda point: math.dist(point, longest[0]))
            yield shape, LineString([start, max(longest, key=lambda point: math.dist(point, start))]), True


def _is_block_arrow(ring: np.ndarray) -> bool:
    """Whether an outline is a long shaft with a head at each end: ten corners, six of them on its hull."""
    if len(ring) not in (11, 12):
        return False
    shape = shapely.Polygon(ring)
    is_symmetric = (
        shape.is_valid
        and shape.hausdorff_distance(shapely.affinity.rotate(shape, 180, "centroid")) < shape.length / 50
    )
    return is_symmetric and len(shapely.get_coordinates(shape.convex_hull)) == 7


def _is_bridge(map: Map, line: LineString, typical: float) -> bool:
    """Whether a short line runs from land to land, across nothing but water."""
    places = shapely.get_coordinates(shapely.line_interpolate_point(line, [0, *_STEPS, 1], normalized=True))
    grounds = [ground_at(map, (x, y)) for x, y in places]
    is_wet = [
        ground.cover is Cover.WATER
        or (ground.province and map.provinces[ground.province].terrain is Terrain.SEA)
        for ground in grounds
    ]
    dry = {ground.province for ground, wet in zip(grounds, is_wet, strict=True) if not wet}
    return (
        line.length < _MAX_BRIDGE * typical
        and not (is_wet[0] or is_wet[-1])
        and any(is_wet)
        and len(dry) == 2
    )
