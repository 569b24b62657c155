"""Reading the bundled Natural Earth layers, clipped to bounds in degrees."""

import gzip
import json
from functools import cache, reduce
from typing import Any, NamedTuple

import shapely
from shapely.affinity import translate
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from marchland.bundled import resource

Bounds = tuple[float, float, float, float]
"""West, south, east and north, in degrees."""


class Feature(NamedTuple):
    facts: dict[str, Any]
    shape: BaseGeometry


@cache
def whole_layer(name: str) -> list[Feature]:
    collection = json.loads(gzip.decompress(resource("geography", f"{name}.geojson.gz").read_bytes()))
    return [Feature(item["properties"], shape(item["geometry"])) for item in collection["features"]]


def clip_to_bounds(geometry: BaseGeometry, bounds: Bounds) -> BaseGeometry:
    """Clip a geometry in degrees. The bounds may run past 180° either way, and then wrap round."""
    west, south, east, north = bounds
    left, bottom, right, top = geometry.bounds
    parts = [
        translate(geometry.intersection(shapely.box(west - turn, south, east - turn, north)), turn)
        for turn in (0, 360, -360, 720)
        if west <= right + turn and left + turn <= east and south <= top and bottom <= north
    ]
    return reduce(shapely.union, parts) if parts else shapely.Polygon()


def features(layer: str, bounds: Bounds) -> list[Feature]:
    shown = (Feature(facts, clip_to_bounds(geometry, bounds)) for facts, geometry in whole_layer(layer))
    return [feature for feature in shown if not feature.shape.is_empty]
