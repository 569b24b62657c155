"""The places where a traced map and its picture disagree."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np
from skimage import measure

from marchland.board import Terrain
from marchland.importers import ocr
from marchland.importers.raster.cells import has_marks
from marchland.importers.raster.merging import FAINT, PIECE, SCRAP
from marchland.importers.raster.regions import Region
from marchland.importers.raster.terrain import Kind
from marchland.importers.raster.tracing import Tracing
from marchland.importers.result import Note
from marchland.importers.sea_guessing import missing_seas_note
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.model import Map, Point
from marchland.mapmodel.naming import is_placeholder
from marchland.mapmodel.shapes import ground_at, on_grid, outline

_SMALL = 1 / 5
"""As a fraction of a typical province's area."""
_LONG_LINE = 0.3
"""As a fraction of a typical province's width."""
_MAX_LINES = 12

Homes = Mapping[Region, str | None]
"""The id of each region's province."""


def tracing_notes(map: Map, tracing: Tracing, homes: Homes, pixel: float) -> Iterator[Note]:
    """`pixel` is the size of a pixel of the tracing, in grid steps."""
    if not any(province.terrain is Terrain.SEA for province in map.provinces.values()):
        message = "No colour looks like sea, so everything is land. Mark the seas with the Sea tool."
        yield missing_seas_note(map, message)
    if not ocr.is_installed() and has_marks(tracing.graph.cells):
        yield Note(f"Names were not read. {ocr.HOW_TO_INSTALL}", tuple(map.provinces), until_named=True)
    yield from _spare_names(map, tracing, pixel)
    yield from _stray_dots(map, tracing, homes, pixel)
    yield from _unused_lines(map, tracing, pixel)
    yield from _joined_pieces(map, tracing, pixel)
    yield from _odd_provinces(map, tracing, pixel)
    yield from _stray_patches(tracing, pixel)


def _spare_names(map: Map, tracing: Tracing, pixel: float) -> Iterator[Note]:
    for label in tracing.spare_labels:
        at = on_grid(np.multiply(label.shape.centroid.coords[0], pixel))
        if label.confidence < ocr.SURE or not tracing.is_named:
            continue
        if not (id := ground_at(map, at).province):
            yield Note(f"“{label.text}” is written on no province. Is one missing?", (), at)
        elif label.text.casefold() != (name := map.provinces[id].name).casefold():
            yield Note(f"{name} has a second name in it, “{label.text}”. Is it two provinces?", (id,), at)


def _stray_dots(map: Map, tracing: Tracing, homes: Homes, pixel: float) -> Iterator[Note]:
    seen = Counter[str]()
    for dot, land in tracing.dots.items():
        id, at = land and homes[land], on_grid((dot.x * pixel, dot.y * pixel))
        if not (id and map.provinces[id].supply_centre):
            where = "in the sea" if land is None else "on no land province"
            yield Note(f"This dot is {where}, so it is not a supply centre. Is an island missing?", (), at)
            continue
        seen[id] += 1
        if seen[id] == 2:
            yield Note(f"{map.provinces[id].name} has two dots. Is it two provinces?", (id,), at)


def _unused_lines(map: Map, tracing: Tracing, pixel: float) -> Iterator[Note]:
    """Find the long lines inside provinces. Each that is as dark as a border has a note of its own."""
    graph, lines = tracing.graph, measure.label(tracing.graph.unused_ink())
    usual = np.median([border.darkness for region in graph for border in region.borders.values()])
    dark, pale = dict[str, Point](), dict[str, Point]()
    for line in sorted(measure.regionprops(lines, graph.darkness), key=lambda line: -max(line.image.shape)):
        if max(line.image.shape) < _LONG_LINE * tracing.typical_area**0.5:
            break
        is_dark = line.intensity_mean > FAINT * usual
        if id := ground_at(map, at := _middle(line.coords, pixel)).province:
            (dark if is_dark else pale).setdefault(id, at)
    for id, at in islice(dark.items(), _MAX_LINES):
        name = map.provinces[id].name
        yield Note(f"A line runs through {name} but does not divide it. Is there a gap in it?", (id,), at)
    if pale:
        first, *others = pale
        places = map.provinces[first].name + (f" and {len(others)} more" if others else "")
        yield Note(f"A line runs through {places}, but seems to be no border.", tuple(pale), pale[first])


def _joined_pieces(map: Map, tracing: Tracing, pixel: float) -> Iterator[Note]:
    """Find the largest pieces that were merged although a line or lettering cut them off."""
    cells, places = tracing.graph.cells, dict[str, Point]()
    for area, cell in sorted(tracing.graph.guesses, reverse=True)[:_MAX_LINES]:
        if area > PIECE / 2 * tracing.typical_area:
            at = _middle(np.argwhere(cells.labels == cell), pixel)
            if id := ground_at(map, at).province:
                places.setdefault(id, at)
    for id, at in places.items():
        yield Note(f"This piece was joined to {map.provinces[id].name}. Is it a province?", (id,), at)


def _odd_provinces(map: Map, tracing: Tracing, pixel: float) -> Iterator[Note]:
    seas = {id for id, province in map.provinces.items() if province.terrain is Terrain.SEA}
    navigable = seas | {canal.province for canal in map.canals}
    for id, province in map.provinces.items():
        if province.terrain is Terrain.IMPASSABLE:
            yield Note(f"{province.name} became impassable, for its colour, hatching or name.", (id,))
        elif not is_placeholder(province):
            continue
        elif id in seas and len(seas) > 1 and navigable.isdisjoint(borders_of(map, id)):
            yield Note(f"{province.name} touches no other sea. Is it only scenery?", (id,))
        elif tracing.is_named:
            message = f"No name was found in {province.name}. Is it a piece of a neighbour?"
            yield Note(message, (id,), until_named=True)
        elif not province.supply_centre and outline(map, id).area < _SMALL * tracing.typical_area * pixel**2:
            yield Note(f"{province.name} is very small. Is it a piece of a neighbour?", (id,))


def _stray_patches(tracing: Tracing, pixel: float) -> Iterator[Note]:
    """Find the land that became scenery, but is large enough to be a province."""
    labels = tracing.graph.labels()[::2, ::2]
    for number, region in enumerate(tracing.graph):
        is_scenery = tracing.kinds[region] is Kind.SCENERY and region not in tracing.owners
        if is_scenery and region in tracing.unnamed_land and region.area > SCRAP * tracing.typical_area:
            at = _middle(np.argwhere(labels == number), 2 * pixel)
            yield Note("This land has no name on it, so it became scenery.", (), at)


def _middle(rows_and_columns: np.ndarray, pixel: float) -> Point:
    """Return the pixel that is nearest to the middle of them all."""
    points = rows_and_columns[:, ::-1]
    return on_grid(points[np.abs(points - points.mean(axis=0)).sum(axis=1).argmin()] * pixel)
