"""Finding the supply centres and the unit positions in a drawing."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.formats.svg.shapes import Drawing, Node
from marchland.formats.svg.values import length
from marchland.formats.xmltree import Element
from marchland.importers.coverage import typical_width
from marchland.importers.svg import naming
from marchland.importers.svg.layers import Layer
from marchland.importers.svg.pieces import Piece
from marchland.importers.svg.regions import Region, RegionIndex, centre_of
from marchland.importers.svg.text import CENTRE_SIGNS, Text, unit_letters
from marchland.mapmodel.model import Point
from marchland.mapmodel.shapes import Place, on_grid

_AFFIX = re.compile(r"^sc[_ -]|[_ -]?cent(er|re)$", re.IGNORECASE)

_MAX_DOT_WIDTH = 1 / 3
"""As a fraction of a typical province's width."""
_STAR, _RING = 0.85, 0.95
"""The minimum roundness of the hull of a filled marker, and of an unnamed outline. A circle has 1."""
_SAME_SIZE = 0.05
_MIN_COPIES = 3
_MAX_IN_A_PROVINCE = 4
_ISLET = 0.1
"""As a fraction of the mean area."""
_EVERYWHERE = 2 / 3
"""A marker that is in more than this fraction of the provinces is a unit position."""


def read_markers(
    drawing: Drawing, layers: Sequence[Layer], regions: Sequence[Region], texts: Sequence[Text], grid: int
) -> list[Node]:
    """Set the regions' centres and unit positions. Returns the marker nodes, which the map draws itself."""
    index, used = RegionIndex(regions), []
    own = {node for region in regions for piece in region.pieces for node in piece.node.ancestors_or_self()}
    groups = [node for node in drawing.root.walk() if node.tag == "g" and node not in own]
    for group in sorted(groups, key=lambda group: group.hidden):
        keywords = naming.node_words(group)
        if naming.is_coast(group) or naming.outlined_text(group):
            continue  # `Spain sc` is a south coast, not a supply centre.
        if keywords & naming.UNITS or (keywords & naming.CENTRES and keywords & naming.PROVINCES):
            used.append(group)
            if not keywords & {"retreat", "retreats", "dislodged"}:
                for region, coast, place in _group_markers(group, index, grid):
                    region.units.setdefault(coast, on_grid(place))
        elif keywords & naming.CENTRES and not keywords & naming.LABELS:
            used.append(group)
            for region, _, place in _group_markers(group, index, grid):
                # A hidden marker beside a visible centre is where a game program puts the unit.
                if region.centre and group.hidden:
                    region.units.setdefault("", on_grid(place))
                region.centre = region.centre or on_grid(place)
    _read_jdip_table(drawing, index, grid)
    _read_coast_markers(layers, index, grid)
    if not any(region.centre for region in regions):
        used += _read_dots(layers, regions, texts, grid)
    if not any(region.centre for region in regions):
        for sign in (text for text in texts if text.words and not text.words.strip(CENTRE_SIGNS)):
            if home := index.at(sign.middle):
                home.centre = on_grid(sign.middle)
                used += sign.nodes
    return used


def _group_markers(group: Node, index: RegionIndex, grid: int) -> list[tuple[Region, str, Place]]:
    marks = []
    width = max(group.drawing.size) / 10
    for node in group.children:
        if node.tag == "g" and (
            shapely.length(node.area.envelope) > 4 * width or _has_several(node, index, grid)
        ):
            marks += _group_markers(node, index, grid)
        elif place := centre_of(node, grid):
            region, coast = index.named(_AFFIX.sub("", naming.name_of(node)))
            coded = (index.named(code)[0] for code in naming.codes_of(node))
            if region := region or next(filter(None, coded), None) or index.at(place):
                marks.append((region, coast, place))
    return marks


def _has_several(group: Node, index: RegionIndex, grid: int) -> bool:
    """Whether a group holds markers of one size, far apart in different provinces, as a power's are."""
    parts = [part for part in group.children if part.area.area]
    homes = {index.at(place) for part in parts if (place := centre_of(part, grid))}
    if len(homes) < 2 or not all(math.isclose(p.area.area, parts[0].area.area, rel_tol=0.2) for p in parts):
        return False
    return bool(sum(part.area.envelope.area for part in parts) < group.area.envelope.area / 2)


def _read_coast_markers(layers: Sequence[Layer], index: RegionIndex, grid: int) -> None:
    """Read markers such as `spa/nc` in any layer, for the provinces whose coasts nothing else marks."""
    found: dict[Region, dict[str, BaseGeometry]] = {}
    for piece in (piece for layer in layers for piece in layer.pieces if naming.is_coast(piece.node)):
        region, coast = index.named(piece.name)
        if region and not (region.coasts or any(region.units)) and (place := centre_of(piece.node, grid)):
            found.setdefault(region, {})[coast] = shapely.Point(place)
    for region, marks in found.items():
        region.coasts = marks


def _read_jdip_table(drawing: Drawing, index: RegionIndex, grid: int) -> None:
    def place(element: Element) -> Place:
        x, y = drawing.root.on_page([length(element.get("x")), length(element.get("y"))]) * grid
        return x, y

    root, units = drawing.root.element, []
    for entry in root.iterfind("{*}PROVINCE_DATA/{*}PROVINCE"):
        region, coast = index.named(entry.get("name", ""))
        unit, centre = entry.find("{*}UNIT"), entry.find("{*}SUPPLY_CENTER")
        if region and unit is not None and math.isfinite(sum(place(unit))):
            units.append((region, coast, place(unit)))
        # Some tables give every province a centre, at 0, 0 if it has none.
        is_placed = centre is not None and any(length(centre.get(axis, "").strip()) for axis in "xy")
        if region and centre is not None and is_placed and math.isfinite(sum(place(centre))):
            region.centre = region.centre or on_grid(place(centre))
    symbol = root.find(".//{*}SYMBOLSIZE[@name='Army']")
    half = 0 if symbol is None else min(length(symbol.get("width")), *drawing.size) * grid / 2

    def depth(shift: float) -> float:
        points = [(region.shape, shapely.Point(x + shift, y + shift)) for region, _, (x, y) in units]
        return sum(shape.boundary.distance(point) for shape, point in points if shape.contains(point))

    # The same attributes give a unit's middle in jDip, and its corner in the `diplomacy` package.
    shift = max((0, half), key=depth)
    for region, coast, (x, y) in units:
        region.units[coast] = on_grid((x + shift, y + shift))


class _Dot(NamedTuple):
    region: Region
    at: Point
    width: float
    node: Node


def _read_dots(
    layers: Sequence[Layer], regions: Sequence[Region], texts: Sequence[Text], grid: int
) -> list[Node]:
    """Give a centre to each region that has a small round shape or a star. Returns those shapes."""
    letters, units = {node for text in texts for node in text.nodes}, unit_letters(texts)
    dots = [
        dot
        for dot in _round_markers(layers, regions, RegionIndex(regions), grid)
        if dot.node not in letters and all(math.dist(dot.at, unit.middle) > dot.width / 2 for unit in units)
    ]
    # Islets are round too, but no two are of one size.
    widths = [width for _, width in {(dot.at, round(dot.width)) for dot in dots}]
    dots = [dot for dot in dots if _is_copy(dot.width, widths)]
    centres = _without_units(dots, _count_large_regions(regions))
    # A dot may be several rings about one point.
    places = {(dot.region, dot.at) for dot in centres}
    if max(Counter(region for region, _ in places).values(), default=0) > _MAX_IN_A_PROVINCE:
        return []  # Stippling, or letters drawn as shapes.
    for dot in centres:
        dot.region.centre = dot.at
    return [dot.node for dot in dots]


def _round_markers(
    layers: Sequence[Layer], regions: Sequence[Region], index: RegionIndex, grid: int
) -> Iterator[_Dot]:
    own = {piece for region in regions for piece in region.pieces}
    widest = _MAX_DOT_WIDTH * typical_width(region.shape for region in regions) / grid
    # Among lettering, a round path may be an O, but a circle is not.
    pieces = (
        piece
        for layer in layers
        for piece in layer.ground
        if piece.node.tag == "circle" or not layer.words & naming.LABELS
    )
    for piece in (mark for each in pieces for mark in (_markers_in_group(each) if each in own else [each])):
        if piece.invisible or piece.share * math.prod(piece.node.drawing.size) > widest**2:
            continue
        if not _is_concentric(piece):
            continue  # A unit's symbol.
        hull, place = piece.area.convex_hull, centre_of(piece.node, grid)
        least = _RING if not piece.name and piece.unfilled and piece.node.tag == "path" else _STAR
        if place and 4 * math.pi * hull.area > least * hull.length**2 > 0 and (region := index.at(place)):
            yield _Dot(region, on_grid(place), math.sqrt(hull.area) * grid, piece.node)


def _is_concentric(piece: Piece) -> bool:
    middles = [shape.area.centroid for shape in piece.shapes if shape.area.area]
    return not piece.clone_of or shapely.MultiPoint(middles).envelope.length < piece.extent.length / 5


def _is_copy(width: float, widths: Sequence[float]) -> bool:
    copies = sum(math.isclose(width, other, rel_tol=_SAME_SIZE) for other in widths)
    return copies >= min(_MIN_COPIES, len(widths))


def _count_large_regions(regions: Sequence[Region]) -> int:
    """Count the regions without the islets, which are not yet marked as scenery."""
    least = _ISLET * fmean(region.shape.area for region in regions)
    return sum(region.shape.area > least for region in regions)


def _without_units(dots: list[_Dot], provinces: int) -> list[_Dot]:
    """Among markers of several sizes, drop any size that nearly every province has."""
    sizes: dict[float, list[_Dot]] = {}
    for dot in dots:
        like = (width for width in sizes if math.isclose(width, dot.width, rel_tol=_SAME_SIZE))
        sizes.setdefault(next(like, dot.width), []).append(dot)
    rare = (each for each in sizes.values() if len({dot.region for dot in each}) <= _EVERYWHERE * provinces)
    kept = {dot.node for each in rare for dot in each}
    return [dot for dot in dots if dot.node in kept] or dots


def _markers_in_group(province: Piece) -> list[Piece]:
    """Return the dots in a province's own group. Unlike islets, they lie on the province itself."""
    return [Piece(shape, province.layer) for shape in province.marks]
