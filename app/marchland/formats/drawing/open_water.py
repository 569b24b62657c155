"""Drawings in which only the land has shapes, and the sea is the page with lines across it."""

import math
from collections.abc import Sequence
from itertools import compress

import numpy as np
import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from marchland.atlas.shapes import polygons
from marchland.formats.drawing import words
from marchland.formats.drawing.colours import is_blue, paint_of
from marchland.formats.drawing.coverage import fitting_tolerance, opened, scaled
from marchland.formats.drawing.layers import NOT_GROUND, Layer, Piece
from marchland.formats.drawing.regions import Region, typical_width
from marchland.formats.drawing.texts import written_at
from marchland.formats.svgshapes import Drawing, Node

# As parts of a typical province's width.
_SHORE = 0.02
"""A line that never gets further than this from land is a shoreline."""
_SHORTFALL = 0.08
"""How far short of a shore, or of another line, a line may stop."""
_LEAST_SEA = 0.25


def page_water(layers: Sequence[Layer], regions: Sequence[Region], grid: int) -> Piece | None:
    """The backdrop, or the one shape called `sea`, if that is most of the water that shows."""
    if all(region.pieces[0].unseen for region in regions):
        return None
    sheets = [
        piece
        for layer in layers
        for piece in layer.pieces
        if not (piece.unseen or piece.unfilled) and piece.share > 0.5
        if piece.is_backdrop or (piece.name and words.words(piece.name) <= words.WATER)
    ]
    if not sheets or not (
        is_blue(paint_of(sheets[-1].shapes[0])) or _has_sea_names(sheets[-1], regions, grid)
    ):
        return None
    others = [region for region in regions if sheets[-1] not in region.pieces]
    bare = sheets[-1].area.area * grid**2 - sum(region.shape.area for region in others)
    blue = sum(region.shape.area for region in others if is_blue(paint_of(region.pieces[0].shapes[0])))
    return sheets[-1] if others and bare > max(blue, sheets[-1].area.area * grid**2 / 20) else None


def _has_sea_names(sheet: Piece, regions: Sequence[Region], grid: int) -> bool:
    """Whether names such as `North Sea` are written where the sheet shows."""
    tree = shapely.STRtree([region.shape for region in regions if sheet not in region.pieces])
    seas = [
        at for at, name in written_at(sheet.node.drawing, grid).items() if words.words(name) & words.SEA_NAMES
    ]
    return 2 * sum(not tree.query(shapely.Point(at), "within").size for at in seas) > max(2, len(seas))


def with_seas(water: Piece, regions: Sequence[Region], grid: int) -> list[Region]:
    """With a region for each part that lines cut the water into. Lines that part no names are ornament."""
    drawing, lands = water.node.drawing, [region for region in regions if water not in region.pieces]
    shapes = [region.shape for region in lands]
    typical, land = typical_width(shapes), shapely.union_all(shapes)
    sheet = scaled(water.area.intersection(shapely.box(0, 0, *drawing.size)), grid)
    bare = opened(sheet.difference(land), fitting_tolerance(shapes, typical, on_water=True))
    own = {node for region in regions for piece in region.pieces for node in piece.shapes}
    lines = _lines_at_sea(drawing, own, bare, grid, typical)
    names = shapely.multipoints(np.reshape(list(written_at(drawing, grid)), (-1, 2)))

    def parts(cuts: Sequence[LineString]) -> list[BaseGeometry]:
        found = polygons(bare.difference(shapely.union_all(shapely.buffer(cuts, 0.5, quad_segs=1))))
        is_sea = [part.area > (_LEAST_SEA * typical) ** 2 or part.intersects(names) for part in found]
        return _with_coves(
            list(compress(found, is_sea)), [p for p, sea in zip(found, is_sea, strict=True) if not sea]
        )

    whole, seas = parts([]), parts(lines)
    named = [sea for sea in seas if sea.intersects(names)]
    if len(seas) == len(whole) or (land.intersects(names) and 2 * len(named) < len(seas)):
        seas = [] if len(lands) < len(regions) else [sea for sea in whole if sea.intersects(names)]
    return [*(Region([water], sea) for sea in seas), *lands] if seas else list(regions)


def _with_coves(seas: list[BaseGeometry], scraps: Sequence[BaseGeometry]) -> list[BaseGeometry]:
    """What a line cuts off as it runs on past a shore goes back to its sea."""
    tree = shapely.STRtree(seas)
    for scrap in scraps:
        grown = scrap.buffer(2, join_style="mitre")
        shared = {i: seas[i].intersection(grown).area for i in tree.query(grown, "intersects").tolist()}
        if shared:
            best = max(shared, key=shared.__getitem__)
            seas[best] = seas[best].union(grown)
    return seas


def _lines_at_sea(
    drawing: Drawing, own: set[Node], water: BaseGeometry, grid: int, typical: float
) -> list[LineString]:
    offing = water.buffer(-_SHORE * typical, quad_segs=1)
    shapely.prepare(offing)
    lines = (
        LineString(line * grid)
        for shape in drawing.shapes()
        if shape not in own and _is_plain_line(shape)
        for line in shape.lines
    )
    return [_lengthened(line, _SHORTFALL * typical) for line in lines if offing.intersects(line)]


def _is_plain_line(shape: Node) -> bool:
    stroked = shape.style.get("stroke", "none") != "none" and "clip-path" not in shape.style
    unfilled = shape.style.get("fill") == "none" or all(len(line) == 2 for line in shape.lines)
    aside = (node.tag == "use" or words.node_words(node) & NOT_GROUND for node in shape.lineage())
    return stroked and unfilled and not shape.hidden and not any(aside)


def _lengthened(line: LineString, reach: float) -> LineString:
    if line.is_closed:
        return line
    points = shapely.get_coordinates(line)
    inner = shapely.get_coordinates(shapely.line_interpolate_point(line, [reach / 2, -reach / 2]))
    first, last = (
        end + (end - near) * reach / (math.dist(end, near) or 1)
        for end, near in zip(points[[0, -1]], inner, strict=True)
    )
    return LineString([first, *points, last])
