"""Making seas for a drawing in which only the land has shapes, and lines divide the background."""

import math
from collections.abc import Sequence
from itertools import compress

import numpy as np
import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from marchland.formats.svg.shapes import Drawing, Node
from marchland.formats.svg.values import rgba
from marchland.importers.coverage import estimate_tolerance, remove_thin_parts, scaled, typical_width
from marchland.importers.svg import naming
from marchland.importers.svg.colours import is_blue
from marchland.importers.svg.layers import Layer
from marchland.importers.svg.pieces import Piece
from marchland.importers.svg.regions import Region
from marchland.importers.svg.text import text_positions
from marchland.mapmodel.shapes import polygons

# As fractions of a typical province's width.
_SHORE = 0.02
"""A line that never gets further than this from land is a coastline."""
_MAX_GAP = 0.08
"""How far short of a shore, or of another line, a line may stop."""
_MIN_SEA = 0.25


def with_page_colour(drawing: Drawing) -> Drawing:
    """Put a blue rectangle under a drawing whose sea is only the page's colour, in CSS or in Inkscape."""
    root, style = drawing.root.element, drawing.root.style
    pages = (view.get("pagecolor", "") for view in root.iterfind("{*}namedview"))
    colour = rgba(style.get("background-color") or style.get("background") or next(pages, ""))
    if not (colour and colour[3] and is_blue(colour[:3])):
        return drawing
    place = zip(("x", "y", "width", "height"), map(str, (*drawing.origin, *drawing.size)), strict=True)
    fill = "fill: rgb({} {} {}) !important".format(*colour)
    root.insert(0, root.makeelement("rect", {**dict(place), "style": fill}))
    return Drawing(root, drawing.source)


def background_water(layers: Sequence[Layer], regions: Sequence[Region], grid: int) -> Piece | None:
    """Return the background, or the one shape called `sea`, if that is most of the visible water."""
    if all(region.pieces[0].invisible for region in regions):
        return None
    backgrounds = [
        piece
        for layer in layers
        for piece in layer.pieces
        if not (piece.invisible or piece.unfilled) and piece.share > 0.5
        if piece.is_background or (piece.name and naming.words(piece.name) <= naming.WATER)
    ]
    if not backgrounds or not (backgrounds[-1].is_blue or _has_sea_names(backgrounds[-1], regions, grid)):
        return None
    others = [region for region in regions if backgrounds[-1] not in region.pieces]
    bare = backgrounds[-1].area.area * grid**2 - sum(region.shape.area for region in others)
    blue = sum(region.shape.area for region in others if region.pieces[0].is_blue)
    return backgrounds[-1] if others and bare > max(blue, backgrounds[-1].area.area * grid**2 / 20) else None


def _has_sea_names(background: Piece, regions: Sequence[Region], grid: int) -> bool:
    """Whether names such as `North Sea` are written where the background shows."""
    tree = shapely.STRtree([region.shape for region in regions if background not in region.pieces])
    seas = [
        at
        for at, name in text_positions(background.node.drawing, grid).items()
        if naming.words(name) & naming.SEA_NAMES
    ]
    return 2 * sum(not tree.query(shapely.Point(at), "within").size for at in seas) > max(2, len(seas))


def add_sea_regions(water: Piece, regions: Sequence[Region], grid: int) -> list[Region]:
    """Add a region for each part that lines cut the water into. Lines that separate no names are ignored."""
    drawing, lands = water.node.drawing, [region for region in regions if water not in region.pieces]
    shapes = [region.shape for region in lands]
    typical, land = typical_width(shapes), shapely.union_all(shapes)
    background = scaled(water.area.intersection(shapely.box(0, 0, *drawing.size)), grid)
    bare = remove_thin_parts(background.difference(land), estimate_tolerance(shapes, typical, on_water=True))
    own = {node for region in regions for piece in region.pieces for node in piece.shapes}
    lines = _lines_at_sea(drawing, own, bare, grid, typical)
    names = shapely.multipoints(np.reshape(list(text_positions(drawing, grid)), (-1, 2)))

    def parts(cuts: Sequence[LineString]) -> list[BaseGeometry]:
        found = polygons(bare.difference(shapely.union_all(shapely.buffer(cuts, 0.5, quad_segs=1))))
        is_sea = [part.area > (_MIN_SEA * typical) ** 2 or part.intersects(names) for part in found]
        return merge_scraps(
            list(compress(found, is_sea)), [p for p, sea in zip(found, is_sea, strict=True) if not sea]
        )

    whole, seas = parts([]), parts(lines)
    named = [sea for sea in seas if sea.intersects(names)]
    if len(seas) == len(whole) or (land.intersects(names) and 2 * len(named) < len(seas)):
        seas = [] if len(lands) < len(regions) else [sea for sea in whole if sea.intersects(names)]
    return [*(Region([water], sea) for sea in seas), *lands] if seas else list(regions)


def merge_scraps(parts: list[BaseGeometry], scraps: Sequence[BaseGeometry]) -> list[BaseGeometry]:
    """Give back each scrap that a line cuts off by running a little too far."""
    tree = shapely.STRtree(parts)
    for scrap in scraps:
        grown = scrap.buffer(2, join_style="mitre")
        shared = {i: parts[i].intersection(grown).area for i in tree.query(grown, "intersects").tolist()}
        if shared:
            best = max(shared, key=shared.__getitem__)
            parts[best] = parts[best].union(grown)
    return parts


def _lines_at_sea(
    drawing: Drawing, own: set[Node], water: BaseGeometry, grid: int, typical: float
) -> list[LineString]:
    open_water = water.buffer(-_SHORE * typical, quad_segs=1)
    shapely.prepare(open_water)
    lines = (
        LineString(line * grid) for shape in plain_lines(drawing) if shape not in own for line in shape.lines
    )
    return [extend_line(line, _MAX_GAP * typical) for line in lines if open_water.intersects(line)]


def plain_lines(drawing: Drawing) -> list[Node]:
    """Return the strokes that could be borders."""
    return list(filter(_is_plain_line, drawing.shapes()))


def _is_plain_line(shape: Node) -> bool:
    stroked = shape.style.get("stroke", "none") != "none" and "clip-path" not in shape.style
    unfilled = shape.unfilled or all(len(line) == 2 for line in shape.lines)
    is_other = shape.hidden or shape.use or naming.words_around(shape) & naming.NOT_PROVINCES
    return stroked and unfilled and not is_other


def extend_line(line: LineString, reach: float) -> LineString:
    if line.is_closed:
        return line
    points = shapely.get_coordinates(line)
    inner = shapely.get_coordinates(shapely.line_interpolate_point(line, [reach / 2, -reach / 2]))
    first, last = (
        end + (end - near) * reach / (math.dist(end, near) or 1)
        for end, near in zip(points[[0, -1]], inner, strict=True)
    )
    return LineString([first, *points, last])
