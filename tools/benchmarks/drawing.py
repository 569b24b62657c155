"""Placing and drawing maps, with no window. Times are CPU times."""

import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from marchland.bundled import map_path
from marchland.formats import native
from marchland.mapmodel.index import sorted_arcs
from marchland.mapmodel.model import Arc, Map
from marchland.mapmodel.shapes import arcs_of, unit_size
from marchland.render.dirty_regions import changed_region
from marchland.render.drawing import Drawing, opening_scene
from marchland.render.export.options import Format, Options
from marchland.render.export.pictures import export
from marchland.render.painting import blank_image
from marchland.render.qt import start_headless
from tools.benchmarks.synthetic import patchwork

_WINDOW = 900
_TILE = 256


def _ms(work: Callable[[], object]) -> str:
    start = time.process_time()
    work()
    return f"{(time.process_time() - start) * 1000:.0f} ms"


def _nudged(map: Map) -> tuple[Map, Arc]:
    middle = list(map.provinces)[len(map.provinces) // 2 + 3]
    arc = max(
        (arc for arc in sorted_arcs(arcs_of(map, middle)) if not arc.is_frame), key=lambda arc: arc.length
    )
    points = arc.points.copy()
    points[len(points) // 2] += 1
    return replace(map, arcs=map.arcs - {arc} | {Arc.between(points, arc.left, arc.right)}), arc


def _tile(drawing: Drawing, arc: Arc) -> None:
    scale, image = 30 / drawing.unit, blank_image(_TILE, _TILE)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        painter.translate(-arc.bounds[0], -arc.bounds[1])
        drawing.paint_base_map(painter, QRectF(*arc.bounds[:2], _TILE / scale, _TILE / scale))


def _measure(name: str, map: Map) -> None:
    scene = opening_scene(map)
    drawing = Drawing(map, scene)
    first, again = _ms(lambda: drawing.image(_WINDOW)), _ms(lambda: drawing.image(_WINDOW))
    edited, arc = _nudged(map)
    _tile(drawing, arc)
    tile = _ms(lambda: _tile(drawing, arc))
    unit_size(edited)
    change = _ms(lambda: changed_region(drawing, Drawing(edited, scene)))
    print(f"{name}: first picture {first}, again {again}, a tile {tile}, what an edit changed {change}")


def main() -> None:
    start_headless()
    standard = native.read(map_path("standard"))
    _measure("standard", standard)
    for count in (200, 2000):
        _measure(f"{count} provinces", patchwork(count))
    for format in (Format.PNG, Format.SVG, Format.PDF):
        took = _ms(lambda format=format: export(standard, None, Options(format)))
        size = len(export(standard, None, Options(format)))
        print(f"standard as {format.upper()}: {took}, {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
