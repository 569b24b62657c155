"""The places where tracing a picture may have gone wrong."""

from collections.abc import Iterator, Mapping

import numpy as np

from marchland.atlas.borders import borders_of
from marchland.atlas.model import Map
from marchland.atlas.shapes import ground_at, on_grid, outline
from marchland.board import Terrain
from marchland.formats.imported import Note
from marchland.formats.linework.seas import about_the_largest
from marchland.formats.picture.leaks import idle_lines
from marchland.formats.picture.merging import Patchwork
from marchland.formats.picture.patches import Patch
from marchland.formats.picture.terrain import Kind

_SMALL = 1 / 5
"""As a part of a typical province's area."""
_MOST_LINES = 12


def doubts(map: Map, work: Patchwork) -> Iterator[Note]:
    pixel = map.size[0] / work.labels.shape[1]
    seas = {id for id, province in map.provinces.items() if province.terrain is Terrain.SEA}
    sailed = seas | {canal.province for canal in map.canals}
    if not seas:
        yield about_the_largest(map, "No colour looks like the sea, so all is land. Drag Sea over the seas.")
    yield from _idle_lines(map, work, pixel)
    for id, province in map.provinces.items():
        if province.terrain is Terrain.IMPASSABLE:
            yield Note(f"{province.name} is grey, black or hatched, so it is taken to be impassable.", (id,))
        elif id in seas and len(seas) > 1 and sailed.isdisjoint(borders_of(map, id)):
            yield Note(f"{province.name} touches no other sea. Is it only scenery?", (id,))
        elif not province.supply_centre and outline(map, id).area < _SMALL * work.typical * pixel**2:
            yield Note(f"{province.name} is very small. Is it a piece of a neighbour?", (id,))


def unused_islands(work: Patchwork, kinds: Mapping[Patch, Kind], pixel: float) -> Iterator[Note]:
    """Those that are large enough to be provinces."""
    for number, patch in enumerate(work.patches):
        if kinds[patch] is Kind.SCENERY and patch in work.bare and patch.area > _SMALL / 2 * work.typical:
            points = np.argwhere(work.labels[::2, ::2] == number)[:, ::-1]
            middle = points[np.abs(points - points.mean(axis=0)).sum(axis=1).argmin()]
            yield Note(
                "This land has no name on it, so it is taken to be scenery.", (), on_grid(middle * 2 * pixel)
            )


def _idle_lines(map: Map, work: Patchwork, pixel: float) -> Iterator[Note]:
    """Long lines inside a province: borders with a gap in them, or rivers."""
    middles = (
        on_grid(points[len(points) // 2, ::-1] * pixel) for points in idle_lines(work.labels, work.ink)
    )
    found = {id: at for at in middles if (id := ground_at(map, at).province)}
    for id, at in list(found.items())[:_MOST_LINES]:
        yield Note(
            f"A line runs through {map.provinces[id].name} but divides nothing. Has it a gap?", (id,), at
        )
