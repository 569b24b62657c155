"""Importing GeoJSON polygons, and exporting the provinces of a map that has a georeference."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import shapely
from shapely import MultiPolygon
from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry

from marchland import limits
from marchland.board import province_of
from marchland.decoding import decode_text
from marchland.errors import MarchlandError, about
from marchland.formats import json_limits
from marchland.formats.svg.paths import Line
from marchland.importers.geojson_names import Properties, names_of, text_of
from marchland.importers.result import Imported, ImportOptions, Note, Source
from marchland.importers.titles import is_meant
from marchland.mapgen.generator import generate_map
from marchland.mapgen.inputs import Geography, Progress, Region
from marchland.mapgen.natural_earth import clip_to_bounds
from marchland.mapgen.projection import Projector
from marchland.mapgen.regions import regions_geography
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map, Projection
from marchland.mapmodel.shapes import body, polygons
from marchland.wording import counted

_COUNTRY_KEYS = ("country", "admin", "name_0", "adm0_name", "adm0_en", "shapegroup")
_WATER = frozenset({"sea", "ocean", "water"})
_DECIMALS = 4
_LONGEST_EDGE = 270
"""In degrees of longitude. A longer edge goes the other way round, across the 180th meridian."""


def import_geojson(data: bytes, source: str, options: ImportOptions, progress: Progress) -> Imported:
    """Read the file's polygons, and have the map generator make provinces, seas and powers for them."""
    geography = read(data, source, options.projection)
    with about(source):
        map, notes = generate_map(geography, options.generator, progress)
    return Imported(map, tuple(Note(note) for note in notes), options, kind=Source.GEOJSON)


def read(data: bytes, source: str, projection: Projection | None = None) -> Geography:
    """Read GeoJSON. Each polygon is land unless its `terrain` is "sea". Points and lines are ignored."""
    text = decode_text(data, source)
    json_limits.check_size(text.encode(), source)
    try:
        documents = list(_documents(text))
        features = list(_features(documents, source))
    except json.JSONDecodeError as error:
        raise MarchlandError(f"{source}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except ValueError:
        raise MarchlandError(f"{source}: it has a number too long for GeoJSON") from None
    found = [(area, properties) for area, properties in features if area.area]
    land = [(area, properties) for area, properties in found if not _is_sea(properties)]
    seas = [(area, properties) for area, properties in found if _is_sea(properties)]
    if not found:
        raise MarchlandError(f"{source}: this GeoJSON has no polygons, and provinces are made from those")
    title = _title(documents[0], [properties for _, properties in land], source)
    geography = regions_geography(title, _regions(land), _regions(seas), projection)
    notes = list(geography.notes)
    if skipped := len(features) - len(found):
        notes.append(f"Left out {counted(skipped, 'feature')} with no area, such as points and lines.")
    if any("supply_centre" in properties for _, properties in found):
        notes.append("The file's seas, supply centres and powers were not kept. Its shapes make a new map.")
    return replace(geography, notes=tuple(notes))


def _documents(text: str) -> Iterator[Any]:
    """Yield each JSON value. There are many in newline-delimited GeoJSON."""
    decoder, start, end = json.JSONDecoder(), re.compile(r"[^\s\x1e]"), 0
    while found := start.search(text, end):
        document, end = decoder.raw_decode(text, found.start())
        yield document


def _items(document: Any, source: str) -> list[Any]:
    kind = document.get("type") if isinstance(document, dict) else None
    if kind == "Topology":
        raise MarchlandError(f"{source}: seems to be TopoJSON; convert it to GeoJSON, and import that")
    key = {"FeatureCollection": "features", "GeometryCollection": "geometries", "MultiPolygon": "coordinates"}
    if not isinstance(kind, str) or kind not in key:
        return [document]
    if not isinstance(items := document.get(key[kind]), list):
        raise MarchlandError(f"{source}: a {kind} needs a list of {key[kind]}")
    if kind == "MultiPolygon":
        return [{"type": "Polygon", "coordinates": rings} for rings in items]
    # A file of several layers may have a collection for each.
    layers = (
        _items(item, source) if isinstance(item, dict) and "features" in item else [item] for item in items
    )
    return [item for layer in layers for item in layer]


def _features(documents: list[Any], source: str) -> Iterator[tuple[BaseGeometry, Properties]]:
    items = [item for document in documents for item in _items(document, source)]
    limits.check(len(items), limits.DRAWING_PARTS, "features", source)
    outlines, rows = [], []
    for number, item in enumerate(items, 1):
        try:
            outlines.append(list(_polygons(item["geometry"] if item["type"] == "Feature" else item)))
            rows.append(_properties(item))
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            raise MarchlandError(f"{source}, feature {number}: not a valid GeoJSON feature") from None
    in_degrees = all((np.abs(rings[0]) <= (180.01, 90.01)).all() for each in outlines for rings in each)
    for each, properties in zip(outlines, rows, strict=True):
        parts = [part for rings in each for part in polygons(_area(rings, in_degrees))]
        area = MultiPolygon(parts)
        yield (area if area.is_valid else MultiPolygon(polygons(shapely.union_all(parts)))), properties


def _properties(item: Any) -> Properties:
    own: Any = {"id": item.get("id"), "name": item.get("name"), **(item.get("properties") or {})}
    # OpenStreetMap's tools nest the tags, and Overture the names.
    nested = {key: value for key, value in own.items() if isinstance(value, dict)}
    given = ("name", nested.get("names", {}).get("primary")), *nested.get("tags", {}).items(), *own.items()
    return {key.lower(): value for key, value in given if value is not None}


def _polygons(geometry: Any) -> Iterator[list[Line]]:
    """Yield the rings of each polygon, without heights, which a file may give for only some points."""
    if geometry is None or geometry["type"] in ("Point", "MultiPoint", "LineString", "MultiLineString"):
        return
    if geometry["type"] == "GeometryCollection":
        yield from (rings for part in geometry["geometries"] for rings in _polygons(part))
        return
    parts = {"Polygon": [geometry["coordinates"]], "MultiPolygon": geometry["coordinates"]}[geometry["type"]]
    for part in parts:
        rings = [np.array([(x, y) for x, y, *_ in ring], dtype=np.float64) for ring in part]
        if not all((np.abs(ring) < 1e12).all() for ring in rings):
            raise ValueError("a coordinate is not a number")
        if rings and len(rings[0]) > 2:
            yield [ring for ring in rings if len(ring) > 2]


def _area(rings: list[Line], in_degrees: bool) -> BaseGeometry:
    shell, *holes = (_unwrapped(ring) for ring in rings) if in_degrees else rings
    is_wrapped = in_degrees and np.abs(shell[:, 0]).max() > 180.01
    if is_wrapped:
        west = shell[:, 0].min()
        holes = [hole - (360 * ((hole[0, 0] - west) // 360), 0) for hole in holes]
    area = shapely.make_valid(shapely.Polygon(shell, holes), method="structure", keep_collapsed=False)
    return clip_to_bounds(area, (-180, -90, 180, 90)) if is_wrapped and area.area else area


def _unwrapped(ring: Line) -> Line:
    """Let a ring's longitudes run on past the 180th meridian, where the file has not cut it there."""
    ring = np.vstack([ring, ring[:1]])
    steps, on_meridian = np.diff(ring[:, 0]), np.abs(ring[:, 0]) > 179.99
    crosses = (np.abs(steps) > _LONGEST_EDGE) & ~(on_meridian[1:] & on_meridian[:-1])
    turns = np.append(0, np.cumsum(-np.sign(steps) * crosses))
    ring[:, 0] += 360 * turns
    if turns[-1]:  # It goes round a pole.
        pole = np.copysign(90, ring[:, 1].mean())
        ring = np.vstack([ring, (ring[-1, 0], pole), (ring[0, 0], pole)])
    return ring


def _is_sea(properties: Properties) -> bool:
    return any(text_of(properties, key).lower() in _WATER for key in ("terrain", "type", "featurecla"))


def _country(properties: Properties) -> str:
    return next(filter(None, (text_of(properties, key) for key in _COUNTRY_KEYS)), "")


def _regions(found: list[tuple[BaseGeometry, Properties]]) -> list[Region]:
    names = names_of([properties for _, properties in found])
    return [Region(area, name, "", _country(row)) for (area, row), name in zip(found, names, strict=True)]


def _title(document: Any, rows: list[Properties], source: str) -> str:
    """Return the one country of all the features, or the layer's name, or else the file's."""
    countries = set(map(_country, rows))
    stated = text_of(document, "name") if document["type"] == "FeatureCollection" else ""
    titles = (countries.pop() if len(countries) == 1 else "", stated)
    return next(filter(is_meant, titles), PurePath(source).stem)


def dumps(map: Map) -> bytes:
    """Return GeoJSON with a feature for each province, in longitude and latitude, one to a line."""
    if map.georeference is None:
        raise MarchlandError(
            f"{map.setup.title} has no place on the Earth; only a map made from the world can be GeoJSON"
        )
    board, projector = derive(map), Projector(map.georeference, map.grid)
    units = {province_of(unit.at): unit for unit in map.setup.units}
    lines = []
    for id, province in board.provinces.items():
        properties = {
            "id": id,
            "name": province.name,
            "terrain": province.terrain,
            "supply_centre": province.supply_centre,
            "home": province.home,
            "owner": province.owner,
            "unit": str(units[id]) if id in units else None,
            "borders": sorted(board.borders[id]),
        }
        geometry = mapping(_shape_in_degrees(map, id, projector))
        feature = {"type": "Feature", "id": id, "properties": properties, "geometry": geometry}
        lines.append(json.dumps(feature, ensure_ascii=False, separators=(",", ":")))
    return ('{"type":"FeatureCollection","features":[\n' + ",\n".join(lines) + "\n]}\n").encode()


def _shape_in_degrees(map: Map, id: str, projector: Projector) -> BaseGeometry:
    """Return a province's shape in degrees, split at the 180th meridian as RFC 7946 asks."""
    fine = shapely.segmentize(body(map, id), max(map.size) / 200)
    degrees = projector.to_degrees(shapely.get_coordinates(fine) / map.grid)
    if not np.isfinite(degrees).all():
        raise MarchlandError(f"{map.provinces[id].name} lies beyond the edge of the projected Earth")
    area = shapely.set_coordinates(fine, degrees)
    valid = shapely.make_valid(area, method="structure", keep_collapsed=False)
    snapped = shapely.set_precision(clip_to_bounds(valid, (-180, -90, 180, 90)), 10**-_DECIMALS)
    return MultiPolygon(polygons(shapely.transform(snapped, lambda xy: xy.round(_DECIMALS))))
