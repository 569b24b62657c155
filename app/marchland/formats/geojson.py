"""GeoJSON: regions in, and out again the provinces of a map that knows where on the Earth it lies."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import numpy as np
import shapely
from shapely import MultiPolygon
from shapely.errors import ShapelyError
from shapely.geometry import mapping, shape
from shapely.geometry.base import BaseGeometry

from marchland import limits
from marchland.atlas.derive import derive
from marchland.atlas.model import Map, Projection
from marchland.atlas.shapes import body, polygons
from marchland.board import province_of
from marchland.decoding import decode_text
from marchland.errors import MarchlandError
from marchland.formats import jsontext
from marchland.world.geography import cut
from marchland.world.projecting import Projector
from marchland.world.regions import survey_regions
from marchland.world.survey import Region, Survey

_NAME_KEYS = re.compile(r"name_en|name|nom|nombre|nome|naam|title|label|admin", re.IGNORECASE)
_COUNTRY_KEYS = ("country", "admin", "name_0", "adm0_name")
_DECIMALS = 4
_LONGEST_NAME = 60

_Facts = dict[str, Any]


def read(data: bytes, source: str, projection: Projection | None = None) -> Survey:
    """Every polygon is land, unless its `terrain` is "sea". Points and lines are passed over."""
    text = decode_text(data, source)
    jsontext.check_size(text.encode(), source)
    try:
        found = list(_features(json.loads(text), source))
    except json.JSONDecodeError as error:
        raise MarchlandError(f"{source}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except ValueError:
        raise MarchlandError(f"{source}: it has a number too long for GeoJSON") from None
    land = [(area, facts) for area, facts in found if facts.get("terrain") != "sea"]
    seas = [(area, facts) for area, facts in found if facts.get("terrain") == "sea"]
    if not found:
        raise MarchlandError(f"{source}: this GeoJSON has no polygons, and provinces are made from those")
    return survey_regions(PurePath(source).stem, _regions(land), _regions(seas), projection)


def _features(document: Any, source: str) -> Iterator[tuple[BaseGeometry, _Facts]]:
    kind = document.get("type") if isinstance(document, dict) else None
    if kind == "Topology":
        raise MarchlandError(f"{source}: seems to be TopoJSON; convert it to GeoJSON, and import that")
    items = document.get("features") if kind == "FeatureCollection" else [document]
    if not isinstance(items, list):
        raise MarchlandError(f"{source}: a FeatureCollection needs a list of features")
    limits.check(len(items), limits.DRAWING_PARTS, "features", source)
    for number, item in enumerate(items, 1):
        try:
            geometry = item["geometry"] if item["type"] == "Feature" else item
            if geometry is not None and (area := _area(geometry)).area:
                yield area, {key.lower(): value for key, value in (item.get("properties") or {}).items()}
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError, ShapelyError):
            raise MarchlandError(f"{source}, feature {number}: not a valid GeoJSON feature") from None


def _area(geometry: Any) -> BaseGeometry:
    with np.errstate(invalid="ignore"):
        flat = shapely.force_2d(shape(geometry))
    if not (np.abs(shapely.get_coordinates(flat)) < 1e12).all():
        raise ValueError("a coordinate is not a number")
    return MultiPolygon(polygons(shapely.make_valid(flat, method="structure", keep_collapsed=False)))


def _regions(found: list[tuple[BaseGeometry, _Facts]]) -> list[Region]:
    key = _name_key([facts for _, facts in found])
    return [
        Region(area, _text(facts, key), "", next(filter(None, (_text(facts, k) for k in _COUNTRY_KEYS)), ""))
        for area, facts in found
    ]


def _text(facts: _Facts, key: str) -> str:
    value = facts.get(key)
    words = "".join(c if c.isprintable() else " " for c in value).split() if isinstance(value, str) else []
    return unicodedata.normalize("NFC", " ".join(words))[:_LONGEST_NAME]


def _name_key(rows: list[_Facts]) -> str:
    """The property that tells the most features apart in words, and best of all one that is called a name."""
    values = {(key, _text(facts, key)) for facts in rows for key in facts}
    variety = Counter(key for key, text in values if not any(map(str.isdigit, text)) and text)
    variety.update(key for key, text in values if any(map(str.isdigit, text)) and "name" in key)

    def merit(key: str) -> float:
        return variety[key] * (4 if _NAME_KEYS.fullmatch(key) else 2 if _NAME_KEYS.search(key) else 1)

    return max(sorted(variety, reverse=True), key=merit, default="")


def dumps(map: Map) -> bytes:
    """A feature a line for each province, in longitude and latitude, with its facts and its neighbours."""
    if map.georeference is None:
        raise MarchlandError(
            f"{map.setup.title} has no place on the Earth; only a map made from the world can be GeoJSON"
        )
    board, projector = derive(map), Projector(map.georeference, map.grid)
    units = {province_of(unit.at): unit for unit in map.setup.units}
    lines = []
    for id, province in board.provinces.items():
        facts = {
            "id": id,
            "name": province.name,
            "terrain": province.terrain,
            "supply_centre": province.supply_centre,
            "home": province.home,
            "owner": province.owner,
            "unit": str(units[id]) if id in units else None,
            "borders": sorted(board.borders[id]),
        }
        geometry = mapping(_on_earth(map, id, projector))
        feature = {"type": "Feature", "id": id, "properties": facts, "geometry": geometry}
        lines.append(json.dumps(feature, ensure_ascii=False, separators=(",", ":")))
    return ('{"type":"FeatureCollection","features":[\n' + ",\n".join(lines) + "\n]}\n").encode()


def _on_earth(map: Map, id: str, projector: Projector) -> BaseGeometry:
    """Cut at the 180th meridian, with its outer rings anticlockwise, as the standard asks."""
    fine = shapely.segmentize(body(map, id), max(map.size) / 200)
    degrees = projector.to_degrees(shapely.get_coordinates(fine) / map.grid)
    if not np.isfinite(degrees).all():
        raise MarchlandError(f"{map.provinces[id].name} lies beyond the edge of the projected Earth")
    area = shapely.set_coordinates(fine, degrees)
    valid = shapely.make_valid(area, method="structure", keep_collapsed=False)
    snapped = shapely.set_precision(cut(valid, (-180, -90, 180, 90)), 10**-_DECIMALS)
    return MultiPolygon(polygons(shapely.transform(snapped, lambda xy: xy.round(_DECIMALS))))
