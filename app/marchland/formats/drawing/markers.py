"""Where a drawing puts its supply centres and its units."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.atlas.shapes import Place, on_grid
from marchland.formats.drawing import words
from marchland.formats.drawing.layers import Layer, Piece
from marchland.formats.drawing.regions import Region, by_key, typical_width
from marchland.formats.svgshapes import Drawing, Node
from marchland.formats.svgstyle import length
from marchland.formats.xmltree import Element

_AFFIX = re.compile(r"^sc[_ -]|[_ -]?cent(er|re)$", re.IGNORECASE)


class Finder:
    """Finds the region that a name or a point stands for."""

    def __init__(self, regions: Sequence[Region]) -> None:
        self._regions, self._by_key = regions, by_key(regions)
        self._tree = shapely.STRtree([region.shape for region in regions])

    def named(self, name: str) -> tuple[Region | None, str]:
        province, coast = words.split_coast(name)
        return self._by_key.get(words.key(province)), coast

    def at(self, place: Place) -> Region | None:
        """The smallest there, since a sea may lie under the land."""
        return min(self.near(place, 0), key=lambda region: region.shape.area, default=None)

    def near(self, place: Place, reach: float) -> list[Region]:
        return [self._regions[i] for i in sorted(self._tree.query(shapely.Point(place), "dwithin", reach))]


def middle(node: Node, grid: int) -> Place | None:
    lines = [line for shape in node.walk() for line in shape.lines]
    if not lines:
        return None
    points = np.vstack(lines)
    x, y = ((points.min(axis=0) + points.max(axis=0)) / 2 * grid).tolist()
    return x, y


def read_markers(
    drawing: Drawing, layers: Sequence[Layer], regions: Sequence[Region], grid: int
) -> list[Node]:
    """Give regions their centres and units' places. Returns the markers, which the map now draws itself."""
    finder, used = Finder(regions), []
    own = {node for region in regions for piece in region.pieces for node in piece.node.lineage()}
    groups = [node for node in drawing.root.walk() if node.tag == "g" and node not in own]
    for group in sorted(groups, key=lambda group: group.hidden):
        said = words.node_words(group)
        if _is_coast(group) or words.outlined_text(group):
            continue  # `Spain sc` is a south coast, and no supply centre.
        if said & words.UNITS or (said & words.CENTRES and said & words.PROVINCES):
            used.append(group)
            if not said & {"retreat", "retreats", "dislodged"}:
                for region, coast, place in _marks(group, finder, grid):
                    region.units.setdefault(coast, on_grid(place))
        elif said & words.CENTRES and not said & words.LETTERING:
            used.append(group)
            for region, _, place in _marks(group, finder, grid):
                # Beside a centre that shows, an unseen one is where a program stands its unit.
                if region.centre and group.hidden:
                    region.units.setdefault("", on_grid(place))
                region.centre = region.centre or on_grid(place)
    _read_jdip_table(drawing, finder, grid)
    if not any(region.centre for region in regions):
        used += _read_dots(layers, regions, finder, grid)
    return used


def _is_coast(group: Node) -> bool:
    """Whether its name ends in a coast, and a group beside it names another coast of the same province."""
    province, coast = words.split_coast(words.name_of(group))
    beside = group.parent.children if coast and group.parent else []
    others = (words.split_coast(words.name_of(node)) for node in beside)
    return any(name == province and other not in ("", coast) for name, other in others)


def _marks(group: Node, finder: Finder, grid: int) -> list[tuple[Region, str, Place]]:
    marks = []
    width = max(group.drawing.size) / 10
    for node in group.children:
        if node.tag == "g" and shapely.length(node.area.envelope) > 4 * width:
            marks += _marks(node, finder, grid)
        elif place := middle(node, grid):
            region, coast = finder.named(_AFFIX.sub("", words.name_of(node)))
            if region := region or finder.at(place):
                marks.append((region, coast, place))
    return marks


def _read_jdip_table(drawing: Drawing, finder: Finder, grid: int) -> None:
    def place(element: Element) -> Place:
        x, y = drawing.root.on_page([length(element.get("x")), length(element.get("y"))]) * grid
        return x, y

    root, units = drawing.root.element, []
    for entry in root.iterfind("{*}PROVINCE_DATA/{*}PROVINCE"):
        region, coast = finder.named(entry.get("name", ""))
        unit, centre = entry.find("{*}UNIT"), entry.find("{*}SUPPLY_CENTER")
        if region and unit is not None and math.isfinite(sum(place(unit))):
            units.append((region, coast, place(unit)))
        if region and centre is not None and math.isfinite(sum(place(centre))):
            region.centre = region.centre or on_grid(place(centre))
    symbol = root.find(".//{*}SYMBOLSIZE[@name='Army']")
    half = 0 if symbol is None else min(length(symbol.get("width")), *drawing.size) * grid / 2

    def depth(shift: float) -> float:
        points = [(region.shape, shapely.Point(x + shift, y + shift)) for region, _, (x, y) in units]
        return sum(shape.boundary.distance(point) for shape, point in points if shape.contains(point))

    # jDip gives a unit's middle and the `diplomacy` package its corner, in the same words.
    shift = max((0, half), key=depth)
    for region, coast, (x, y) in units:
        region.units[coast] = on_grid((x + shift, y + shift))


def _read_dots(layers: Sequence[Layer], regions: Sequence[Region], finder: Finder, grid: int) -> list[Node]:
    """With no layer of centres, they are the small round shapes or stars, where some provinces have one."""
    own = {piece for region in regions for piece in region.pieces}
    widest = typical_width(region.shape for region in regions) / grid / 3
    dots, widths = [], []
    # Among lettering, a round path may be an O, but a circle is not.
    pieces = (
        piece
        for layer in layers
        for piece in layer.ground
        if piece.node.tag == "circle" or not layer.words & words.LETTERING
    )
    for piece in (mark for each in pieces for mark in (_marks_on(each) if each in own else [each])):
        if piece.unseen or piece.share * math.prod(piece.node.drawing.size) > widest**2:
            continue
        if (
            not piece.name
            and piece.unfilled
            and piece.node.tag == "path"
            and not _is_round(piece.area.convex_hull)
        ):
            continue
        hull, place = piece.area.convex_hull, middle(piece.node, grid)
        if place and 4 * math.pi * hull.area > 0.85 * hull.length**2 > 0 and (region := finder.at(place)):
            dots.append((region, on_grid(place), piece.node))
            widths.append(math.sqrt(hull.area) * grid)
    # Islets are round too, but no two are of one size.
    sizes = [width for _, width in {(dot[1], round(width)) for dot, width in zip(dots, widths, strict=True)}]
    dots = [dot for dot, width in zip(dots, widths, strict=True) if _is_copy(width, sizes)]
    # A dot may be several rings about one point.
    places = {(region, point) for region, point, _ in dots}
    if max(Counter(region for region, _ in places).values(), default=0) > 4:
        return []  # Stippling, or letters drawn as shapes.
    for region, point, _ in dots:
        region.centre = point
    return [node for _, _, node in dots]


def _marks_on(province: Piece) -> list[Piece]:
    """A province's group may hold its dot too, which unlike an islet lies on the province itself."""
    ground = max(province.shapes, key=lambda shape: shape.area.area)
    others = (shape for shape in province.shapes if shape is not ground)
    return [
        Piece(shape, province.layer)
        for shape in others
        if shape.style.get("fill") != ground.style.get("fill") and ground.area.contains(shape.area.centroid)
    ]


def _is_round(area: BaseGeometry) -> bool:
    return bool(4 * math.pi * area.area > 0.95 * area.length**2)


def _is_copy(width: float, widths: Sequence[float]) -> bool:
    return sum(math.isclose(width, other, rel_tol=0.05) for other in widths) >= min(3, len(widths))
