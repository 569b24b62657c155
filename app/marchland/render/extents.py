"""Bounding boxes of grounds, to find quickly what lies in a rectangle."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from marchland.atlas.index import CACHED_PARTS, Arcs, boxes_meeting, index_of
from marchland.atlas.model import OFF_PAGE, Ground, Map
from marchland.render.ink import (
    corners,
)


@lru_cache(maxsize=CACHED_PARTS)
def bounds_around(arcs: Arcs) -> tuple[int, int, int, int]:
    x0, y0, x1, y1 = zip(*(arc.bounds for arc in arcs), strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def provinces_within(map: Map, rect: QRectF) -> set[str]:
    """The provinces whose bounding boxes meet a rectangle."""
    return {ground.province for ground in grounds_within(map.arcs, rect)} & map.provinces.keys()


def grounds_within(arcs: Arcs, rect: QRectF) -> list[Ground]:
    grounds, boxes = _ground_boxes(arcs)
    return sorted(grounds[i] for i in boxes_meeting(boxes, corners(rect)) if grounds[i] != OFF_PAGE)


@lru_cache(maxsize=4)
def _ground_boxes(arcs: Arcs) -> tuple[list[Ground], NDArray[np.int64]]:
    by_ground = index_of(arcs).by_ground
    return list(by_ground), np.array([bounds_around(around) for around in by_ground.values()])
