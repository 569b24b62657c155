"""Noticing that another program has changed the shapes in a map file, so that they disagree with its data."""

import contextlib
from collections import Counter, defaultdict
from dataclasses import dataclass

import shapely
from shapely import MultiPolygon, Polygon
from shapely.affinity import affine_transform
from shapely.geometry.base import BaseGeometry

from marchland.board.diff import link_differences
from marchland.formats import xmltree
from marchland.formats.native_additions import page_box
from marchland.formats.native_data import GROUND_ATTRIBUTE, ground_name
from marchland.formats.native_picture import path_data
from marchland.formats.svg.shapes import Drawing
from marchland.mapmodel import edits
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Ground, Map
from marchland.mapmodel.shapes import polygons, shapes
from marchland.wording import first_few

_LISTED = 8
_ROUNDING = 1.5
"""In grid steps: a drawing program may round a shape by this much without meaning anything by it."""


@dataclass(frozen=True)
class ShapeChanges:
    map: Map
    """The map with the changed shapes."""
    provinces: tuple[str, ...]
    """Those whose shapes were changed."""
    lines: tuple[str, ...]
    """The borders and links that would change, as `marchland diff` words them. There may be none."""

    @property
    def summary(self) -> str:
        effect = (
            f"that would change: {first_few(self.lines, _LISTED, '; ')}"
            if self.lines
            else "no link would change"
        )
        reshaped = first_few(self.provinces, _LISTED) or "some scenery"
        return f"Another program has reshaped {reshaped}, and {effect}."


def shape_changes(data: bytes, source: str, map: Map) -> ShapeChanges | None:
    """What taking the file's shapes would do to `map`, which was read from `data`; None if they agree."""
    root = xmltree.parse(data, source)
    if _is_as_written(root, map):
        return None
    stated, drawn = shapes(map), _drawn(Drawing(root, source), map)
    grown = {ground: _solid(drawn[ground].difference(shape)) for ground, shape in stated.items()}
    left = {ground: _solid(shape.difference(drawn[ground])) for ground, shape in stated.items()}
    changed = [ground for ground in stated if grown[ground] or left[ground]]
    if not changed:
        return None
    result = map
    for ground in changed:
        result = _painted(result, MultiPolygon(grown[ground]), ground)
    for ground in changed:
        still_held = MultiPolygon(left[ground]).intersection(shapes(result).get(ground, MultiPolygon()))
        for gap in _solid(still_held):
            result = _painted(result, gap, _longest_neighbour(result, gap, ground))
    provinces = tuple(sorted({ground.province for ground in changed} - {""}))
    gone = [f"- province {id}" for id in sorted(map.provinces.keys() - result.provinces.keys())]
    return ShapeChanges(result, provinces, (*gone, *link_differences(derive(map), derive(result))))


def _is_as_written(root: xmltree.Element, map: Map) -> bool:
    """Whether every shape is exactly as Marchland wrote it, which is quick to check."""
    paths = [
        (path.get(GROUND_ATTRIBUTE), path.get("d")) for path in root.iterfind(f".//*[@{GROUND_ATTRIBUTE}]")
    ]
    written = [(ground_name(ground), path_data(shape)) for ground, shape in shapes(map).items()]
    return Counter(paths) == Counter(written) and root.find(".//*[@transform]") is None


def _drawn(drawing: Drawing, map: Map) -> dict[Ground, BaseGeometry]:
    areas = defaultdict(list)
    for node in drawing.shapes():
        areas[node.element.get(GROUND_ATTRIBUTE)].append(node)
    if areas.keys() <= {None}:
        return dict(shapes(map))  # A tool that strips our labels from the shapes leaves nothing to compare.
    left, top, width, height = page_box(drawing.root.element, map)
    to_map = (width / drawing.size[0], 0, 0, height / drawing.size[1], left, top)
    return {
        ground: affine_transform(
            shapely.union_all([node.area for node in areas[ground_name(ground)]]), to_map
        )
        for ground in shapes(map)
    }


def _solid(area: BaseGeometry) -> list[Polygon]:
    return [part for part in polygons(area) if not part.buffer(-_ROUNDING).is_empty]


def _longest_neighbour(map: Map, gap: Polygon, other_than: Ground) -> Ground:
    rim = gap.buffer(_ROUNDING)
    shared = {
        ground: rim.intersection(shape).area for ground, shape in shapes(map).items() if ground != other_than
    }
    return max((ground for ground in shared if shared[ground]), key=shared.__getitem__, default=other_than)


def _painted(map: Map, area: BaseGeometry, ground: Ground) -> Map:
    """Give the area to a ground, unless it is off the page, too small to see, or its province is gone."""
    with contextlib.suppress(edits.EditRefused):
        if not ground.province or ground.province in map.provinces:
            return edits.paint(map, area, ground)
    return map
