"""The reduced Natural Earth files, cut to a window in degrees."""

import gzip
import json
from functools import cache
from typing import Any, NamedTuple

import shapely
from shapely.affinity import translate
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from marchland.bundled import resource

Window = tuple[float, float, float, float]


class Feature(NamedTuple):
    facts: dict[str, Any]
    shape: BaseGeometry


@cache
def _layer(name: str) -> list[Feature]:
    collection = json.loads(gzip.decompress(resource("geography", f"{name}.geojson.gz").read_bytes()))
    return [Feature(item["properties"], shape(item["geometry"])) for item in collection["features"]]


def _cut(geometry: BaseGeometry, window: Window) -> BaseGeometry:
    """A window may run past 180° east, where the far west of the world comes round again."""
    west, south, east, north = window
    near = geometry.intersection(shapely.box(*window))
    if east <= 180 or geometry.bounds[0] > east - 360:
        return near
    return near.union(
        translate(geometry.intersection(shapely.box(west - 360, south, east - 360, north)), 360)
    )


def features(layer: str, window: Window) -> list[Feature]:
    cut = (Feature(facts, _cut(geometry, window)) for facts, geometry in _layer(layer))
    return [feature for feature in cut if not feature.shape.is_empty]
