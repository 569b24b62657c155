"""Finding what a frame of the Earth is a map of."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.mapgen.natural_earth import Bounds, clip_to_bounds, whole_layer
from marchland.mapgen.real_names import short_name
from marchland.mapmodel.shapes import polygons_in

_FILLS = 0.45
"""A place whose bounds cover this share of a frame is what the map is of."""
_DISTANT = 2.5
"""In degrees: half the gap beyond which a part of a place is left out."""
_MOSTLY = 0.85
_TAKES_ARTICLE = (
    "Isles",
    "Islands",
    "Peninsula",
    "ubcontinent",
    "Indies",
    "Antilles",
    "Archipelago",
    "Desert",
)
_ARTICLES = ("Balkans", "Sahara", "Philippines", "United States", "Netherlands", "Horn of Africa")


class Subject(NamedTuple):
    title: str
    countries: frozenset[str] = frozenset()
    """If it is a map of one country or of some islands, the countries that it is about."""
    abroad: frozenset[str] = frozenset()
    """If it is a map of a continent, the countries that have no part in it."""


class _Place(NamedTuple):
    name: str
    kind: str
    shape: BaseGeometry


def subject_of(frame: Bounds) -> Subject:
    """The continent, country, land or sea that lies within a frame and comes nearest to filling it."""
    if frame[2] - frame[0] > 300:
        return Subject("The World")
    fit, place = max(_fits(frame), key=lambda found: found[0], default=(0, None))
    if not place or fit < (0.15 if place.kind == "sea" else 0.3):
        return Subject(_title_of_part(frame))
    name = place.name
    if place.kind == "sea":
        return Subject(f"The {name}")
    name = f"the {name}" if name.endswith(_TAKES_ARTICLE) or name in _ARTICLES else name
    if fit < _FILLS:
        return Subject(f"Around {name}")
    if place.kind == "Continent":
        others = (p for p in _places() if p.kind == "country")
        return Subject(
            name, abroad=frozenset(p.name for p in others if (p.shape & place.shape).area < p.shape.area / 50)
        )
    countries = {place.name} if place.kind == "country" else set()
    if place.kind in ("Island", "Island group"):
        near = (p for p in _places() if p.kind == "country" and p.shape.intersects(place.shape))
        countries = {
            p.name for p in near if 5 * (p.shape & place.shape).area > min(p.shape.area, place.shape.area)
        }
    if countries:
        others = (p for p in _places() if p.kind == "country")
        countries |= {p.name for p in others if clip_to_bounds(p.shape, frame).area > 0.99 * p.shape.area}
    return Subject(name[0].upper() + name[1:], frozenset(countries))


def _fits(frame: Bounds) -> Iterator[tuple[float, _Place]]:
    """Each place that is mostly in the frame, and the share of the frame that its bounds cover."""
    whole = shapely.box(*frame).area
    for place in _places():
        if place.shape.area > whole / 150 and not (shown := clip_to_bounds(place.shape, frame)).is_empty:
            share = shown.area / place.shape.area
            # Maps of Europe and of North America leave much of their north and east out.
            if share > (0.45 if place.kind == "Continent" else _MOSTLY):
                parts = [part for part in polygons_in(shown) if part.area > shown.area / 50]
                fit = shapely.box(*shapely.total_bounds(parts or [shown])).area / whole
                yield fit * share**0.5 * {"sea": 1.5, "country": 1.1}.get(place.kind, 1), place


def _title_of_part(frame: Bounds) -> str:
    """For a frame that no whole place fills: the one or two countries or waters that cover most of it."""
    places = (place for place in _places() if place.kind in ("country", "sea", "ocean"))
    first, second, *_ = sorted(
        ((clip_to_bounds(p.shape, frame).area, p.name, p.kind) for p in places), reverse=True
    )
    if not first[0]:
        return "Untitled"
    if first[2] != "country":
        return f"The {first[1]}"
    if second[2] == "country" and 3 * second[0] > first[0]:
        return f"{first[1]} and {second[1]}"
    return f"Part of {'the ' * (first[1] in _ARTICLES)}{first[1]}"


@cache
def _places() -> list[_Place]:
    parts: dict[tuple[str, str], list[shapely.Polygon]] = defaultdict(list)
    for facts, shape in whole_layer("regions"):
        parts[short_name(facts["country"]), "country"] += polygons_in(shape)
    for facts, shape in whole_layer("areas"):
        parts[short_name(facts["name"] or ""), facts["kind"]] += polygons_in(shape)
    for facts, shape in whole_layer("seas"):
        if facts["kind"] in ("sea", "gulf", "bay", "ocean"):
            kind = "ocean" if facts["kind"] == "ocean" else "sea"
            parts[short_name(facts["name"] or ""), kind] += polygons_in(shape)
    return [
        _Place(name, kind, _outline(each, rough=kind == "country"))
        for (name, kind), each in parts.items()
        if name and each
    ]


def _outline(parts: list[shapely.Polygon], rough: bool) -> BaseGeometry:
    """Their union, without specks and distant possessions."""
    areas = shapely.area(parts)
    hulls = shapely.convex_hull(parts) if rough and len(parts) > 3 else shapely.simplify(parts, 0.05)
    whole = shapely.union_all(np.array(hulls)[areas > areas.max() / 200])
    if isinstance(whole, shapely.Polygon):
        return whole
    return whole & max(polygons_in(whole.buffer(_DISTANT, quad_segs=2)), key=lambda near: (near & whole).area)
