"""Reading an SVG drawing as a unit's symbol or a flag: its outlines and flat colours, and nothing else."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from marchland import limits
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.formats import xmltree
from marchland.formats.svg.paths import Line
from marchland.formats.svg.shapes import Drawing, Node
from marchland.mapmodel.decorations import POWER_COLOUR, Part, Symbol
from marchland.mapmodel.validate_decorations import SYMBOL_SIDE

_NOT_OUTLINES = {"text": "text; turn it into paths first", "image": "a bitmap; only outlines can be used"}


def read_unit_symbol(path: Path) -> Symbol:
    """The drawing, cropped to its shapes.

    What is painted `currentColor` takes the power's colour. If nothing is, the colour that covers most does.
    """
    symbol = _read(path, cropped=True)
    if any(POWER_COLOUR in (part.fill, part.stroke) for part in symbol.parts):
        return symbol
    areas: Counter[str] = Counter()
    for part in symbol.parts:
        for line in part.lines:
            areas[part.fill] += round(shapely.Polygon(line).area) if part.fill and len(line) > 3 else 0
            areas[part.stroke] += round(shapely.LineString(line).length * part.width)
    del areas[""]
    chief = areas.most_common(1)[0][0]
    swap = {chief: POWER_COLOUR}
    parts = (
        replace(p, fill=swap.get(p.fill, p.fill), stroke=swap.get(p.stroke, p.stroke)) for p in symbol.parts
    )
    return replace(symbol, parts=tuple(parts))


def read_flag(path: Path) -> Symbol:
    """The drawing's whole page."""
    return _read(path, cropped=False)


def _read(path: Path, cropped: bool) -> Symbol:
    drawing = Drawing(xmltree.parse(read_bytes(path), str(path)), str(path))
    for node in drawing.root.walk():
        if node.tag in _NOT_OUTLINES and not node.hidden:
            raise MarchlandError(f"{path}: line {node.element.sourceline}: it has {_NOT_OUTLINES[node.tag]}")
    shapes = [node for node in drawing.shapes() if not node.hidden]
    limits.check(
        sum(len(line) for n in shapes for line in n.lines), limits.SYMBOL_POINTS, "points", str(path)
    )
    painted = [part for node in shapes for part in _painted(node) if part[0]]
    if not painted:
        raise MarchlandError(f"{path}: there is nothing on its page to draw")
    points = np.vstack(
        [line + side * width / 2 for lines, *_, width in painted for line in lines for side in (-1, 1)]
    )
    corner, far = (
        (points.min(axis=0), points.max(axis=0)) if cropped else (np.zeros(2), np.array(drawing.size))
    )
    scale = SYMBOL_SIDE / max((far - corner).max(), 1e-9)
    parts = (
        Part(
            tuple(tuple(map(tuple, np.rint((line - corner) * scale).astype(int).tolist())) for line in lines),
            fill,
            stroke,
            min(round(width * scale), SYMBOL_SIDE),
        )
        for lines, fill, stroke, width in painted
    )
    across, down = np.maximum(np.rint((far - corner) * scale), 1).astype(int).tolist()
    return Symbol(re.sub(r"\s+", "-", path.stem.strip().lower()), (across, down), tuple(parts))


def _painted(node: Node) -> Iterator[tuple[list[Line], str, str, float]]:
    """The lines of a shape's fill and of its stroke, cut to the page, each with its paints and width."""
    page, fine = shapely.box(0, 0, *node.drawing.size), max(node.drawing.size) / (4 * SYMBOL_SIDE)
    if fill := _paint(node, "fill"):
        area = node.area.intersection(page).simplify(fine)
        yield [shapely.get_coordinates(r) for r in shapely.get_rings(shapely.get_parts(area))], fill, "", 0
    if (stroke := _paint(node, "stroke")) and (width := node.stroke_width):
        runs = shapely.get_parts(
            shapely.clip_by_rect(shapely.MultiLineString(node.lines), *page.buffer(fine).bounds)
        )
        yield [shapely.get_coordinates(run.simplify(fine)) for run in runs if run.length], "", stroke, width


def _paint(node: Node, part: str) -> str:
    if node.style.get(part) == "currentColor":
        return POWER_COLOUR
    if not (paint := node.paint(part)) or not (alpha := round(255 * paint.opacity)):
        return ""
    return "#" + bytes([alpha] * (alpha < 255) + [*map(round, paint.colour)]).hex()
