"""Noticing that another program has changed the shapes in a map file, so that they disagree with its data."""

import contextlib
from collections import Counter, defaultdict
from dataclasses import dataclass

import shapely
from shapely import MultiPolygon, Polygon
from shapely.affinity import scale
from shapely.geometry.base import BaseGeometry

from marchland.atlas import edits
from marchland.atlas.derive import derive
from marchland.atlas.model import Ground, Map
from marchland.atlas.shapes import polygons, shapes
from marchland.board.diff import link_differences
from marchland.formats import xmltree
from marchland.formats.native_data import NAMESPACE, ground_name
from marchland.formats.native_picture import path_data
from marchland.formats.svgshapes import Drawing

_GROUND = f"{{{NAMESPACE}}}ground"
_LISTED = 8
_ROUNDING = 1.5
"""In grid steps: a drawing program may round a shape by this much without meaning anything by it."""


@dataclass(frozen=True)
class ShapeChanges:
    map: Map
    """The map as the picture now has it."""
    provinces: tuple[str, ...]
    """Those whose shapes were changed."""
    lines: tuple[str, ...]
    """The borders and links that would change, as `marchland diff` words them. There may be none."""

    @property
    def summary(self) -> str:
        effect = f"that would change: {_some(self.lines, '; ')}" if self.lines else "no link would change"
        return f"Another program has reshaped {_some(self.provinces, ', ') or 'some scenery'}, and {effect}."


def _some(items: tuple[str, ...], between: str) -> str:
    more = len(items) - _LISTED
    return between.join(items[:_LISTED]) + (f" and {more} more" if more > 0 else "")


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
            result = _painted(result, gap, _chief_neighbour(result, gap, ground))
    provinces = tuple(sorted({ground.province for ground in changed} - {""}))
    gone = [f"- province {id}" for id in sorted(map.provinces.keys() - result.provinces.keys())]
    return ShapeChanges(result, provinces, (*gone, *link_differences(derive(map), derive(result))))


def _is_as_written(root: xmltree.Element, map: Map) -> bool:
    """The quick test, which needs no geometry."""
    paths = [(path.get(_GROUND), path.get("d")) for path in root.iterfind(f".//*[@{_GROUND}]")]
    written = [(ground_name(ground), path_data(shape)) for ground, shape in shapes(map).items()]
    return Counter(paths) == Counter(written) and root.find(".//*[@transform]") is None


def _drawn(drawing: Drawing, map: Map) -> dict[Ground, BaseGeometry]:
    areas = defaultdict(list)
    for node in drawing.shapes():
        areas[node.element.get(_GROUND)].append(node)
    if areas.keys() <= {None}:
        return dict(shapes(map))  # A tool that strips our labels from the shapes leaves nothing to compare.
    across, down = (steps / extent for steps, extent in zip(map.size, drawing.size, strict=True))
    return {
        ground: scale(
            shapely.union_all([n.area for n in areas[ground_name(ground)]]), across, down, origin=(0, 0)
        )
        for ground in shapes(map)
    }


def _solid(area: BaseGeometry) -> list[Polygon]:
    return [part for part in polygons(area) if not part.buffer(-_ROUNDING).is_empty]


def _chief_neighbour(map: Map, gap: Polygon, but: Ground) -> Ground:
    rim = gap.buffer(_ROUNDING)
    shared = {ground: rim.intersection(shape).area for ground, shape in shapes(map).items() if ground != but}
    return max((ground for ground in shared if shared[ground]), key=shared.__getitem__, default=but)


def _painted(map: Map, area: BaseGeometry, ground: Ground) -> Map:
    """Ground that is off the page, too small to see or of a province that is gone changes no hands."""
    with contextlib.suppress(edits.EditRefused):
        if not ground.province or ground.province in map.provinces:
            return edits.paint(map, area, ground)
    return map
