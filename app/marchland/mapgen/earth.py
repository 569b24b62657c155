"""The geography of a part of the real world, from Natural Earth."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.errors import MarchlandError
from marchland.mapgen import raster
from marchland.mapgen.inputs import City, Geography, Region
from marchland.mapgen.natural_earth import Bounds, Feature, clip_to_bounds, features, whole_layer
from marchland.mapgen.projection import ProjectedPage, fit_page, projection_notes
from marchland.mapgen.real_names import plain_spelling, region_name, short_name
from marchland.mapgen.titles import subject_of
from marchland.mapmodel.cells import fill_gaps
from marchland.mapmodel.model import Projection
from marchland.mapmodel.shapes import polygons_in

MIN_FRAME = 2
MAX_LATITUDE = 84
CREDIT = "Made with Natural Earth."

_STRAITS = shapely.MultiLineString(
    [
        [(-6.2, 35.93), (-5.6, 35.96), (-5, 36.05)],  # Gibraltar
        [(29.2, 41.35), (29.07, 41.12), (28.9, 40.85), (27.6, 40.75), (26.75, 40.37), (26, 39.92)],  # Turkish
        [(36.7, 45.7), (36.58, 45.3), (36.5, 44.9)],  # Kerch
        [(12.3, 56.3), (12.65, 56), (12.8, 55.7), (12.7, 55.2)],  # The Sound
        [(42.9, 13.2), (43.35, 12.55), (43.8, 12.2)],  # Bab-el-Mandeb
        [(55.6, 26.3), (56.5, 26.65), (56.9, 25.9)],  # Hormuz
    ]
)
"""Straits that are the only way into a sea, and that would close at a small scale."""
_SMALLEST_LAKE = 150
"""In square units of the page."""
FRAMES: dict[str, Bounds] = {
    "Europe": (-11, 34, 42, 66),
    "The Mediterranean": (-10, 28, 40, 48),
    "The British Isles": (-11, 49.5, 3, 59.5),
    "The Baltic": (8, 53, 32, 66),
    "The Middle East": (25, 11, 64, 43),
    "Africa": (-20, -36, 53, 38),
    "India": (65, 5, 98, 36),
    "East Asia": (100, 18, 146, 50),
    "Japan": (128, 30, 147, 46),
    "South-East Asia": (94, -11, 142, 21),
    "Oceania": (110, -48, 190, 0),
    "North America": (-128, 14, -58, 60),
    "The Caribbean": (-92, 7, -58, 28),
    "South America": (-85, -56, -32, 14),
    "The whole world": (-169, -58, 191, 78),
}


@lru_cache(maxsize=2)
def earth_geography(frame: Bounds, projection: Projection | None = None) -> Geography:
    """Return the geography inside a frame. If east is less than west, it crosses the 180th meridian."""
    page = fit_page(_check_frame(frame), projection)
    regions = tuple(_region(feature) for feature in _projected_features(page, "regions"))
    subject = subject_of(_check_frame(frame))
    title = next((name for name in FRAMES if FRAMES[name] == frame and not page.wraps), subject.title)
    rivers = sorted(features("rivers", page.window), key=lambda f: (f.facts["rank"], -f.shape.length))
    ranges = sorted(_projected_features(page, "ranges"), key=lambda f: (f.facts["rank"], -f.shape.area))
    geography = Geography(
        title,
        page.size,
        real_land(page),
        regions,
        named_waters(page),
        _lakes(page),
        page.project_lines(_STRAITS),
        rivers=tuple(
            Region(shapely.transform(shape, page.to_page), facts["name"])
            for facts, shape in rivers
            if facts["name"]
        ),
        ranges=tuple(Region(shapely.union_all(polygons_in(shape))) for _, shape in ranges),
        areas=tuple(
            Region(shape, short_name(facts["name"] or "").removesuffix(" Peninsula").removesuffix(" Desert"))
            for facts, shape in _projected_features(page, "areas")
        ),
        cities=_cities(page),
        partial=_partial_countries(regions) | _partial_waters(page),
        abroad=subject.abroad,
        georeference=page.georeference,
        wraps=page.wraps,
        credit=CREDIT,
        notes=projection_notes(page, projection),
    )
    chosen = subject.countries.intersection(countries_of(geography))
    return with_countries(geography, chosen) if chosen and title == subject.title else geography


def named_frame(name: str) -> Bounds:
    for known, frame in FRAMES.items():
        if plain_spelling(known) == plain_spelling(name):
            return frame
    raise MarchlandError(f"no such region: {name}; there are {', '.join(FRAMES)}")


def countries_of(geography: Geography) -> list[str]:
    """The countries on the page, in alphabetical order."""
    page = shapely.box(0, 0, *geography.size)
    return sorted({region.country for region in geography.regions if region.shape.intersects(page)} - {""})


def with_countries(geography: Geography, names: Collection[str]) -> Geography:
    """Put just these countries in play. The rest of the land becomes scenery."""
    known = {plain_spelling(country): country for country in countries_of(geography)}
    if missing := [name for name in names if plain_spelling(name) not in known]:
        raise MarchlandError(
            f"{missing[0]} is no country on this map. There are {', '.join(known.values())}."
        )
    if not names:
        raise MarchlandError("Choose at least one country to be in play.")
    chosen = frozenset(known[plain_spelling(name)] for name in names)
    if len(chosen) == len(known):
        return replace(geography, scenery=shapely.Polygon(), in_play=None)
    nearest = fill_gaps(raster.rasterise(geography.size, [region.shape for region in geography.regions]))
    is_out = np.array([False, *(region.country not in chosen for region in geography.regions)])[nearest]
    return replace(geography, scenery=raster.outline(is_out, margin=12), in_play=chosen)


def _cities(page: ProjectedPage) -> tuple[City, ...]:
    """Their fame is about 1 for a world city, 0.6 for a million people, and 0.3 for a large town."""
    layer, (west, south, east, north) = whole_layer("cities"), page.window
    degrees = shapely.get_coordinates([city.shape for city in layer])
    degrees[:, 0] = (degrees[:, 0] - west) % 360 + west
    near = np.flatnonzero((degrees[:, 0] <= east) & (degrees[:, 1] >= south) & (degrees[:, 1] <= north))
    cities = []
    for i, (x, y) in zip(near, page.to_page(degrees[near]).tolist(), strict=True):
        facts = layer[i].facts
        if 0 <= x <= page.size[0] and 0 <= y <= page.size[1] and not facts["name"][0].isdigit():
            people = max(facts["people"], 1)
            fame = (
                0.2 * max(math.log10(people) - 4, 0) + 0.035 * (10 - facts["rank"]) + 0.15 * facts["capital"]
            )
            cities.append(City(shapely.Point(x, y), short_name(facts["name"]), people, fame))
    return tuple(cities)


def _projected_features(page: ProjectedPage, layer: str) -> list[Feature]:
    found = features(layer, page.window)
    shapes = page.project_areas([feature.shape for feature in found])
    return [Feature(f.facts, shape) for f, shape in zip(found, shapes, strict=True) if not shape.is_empty]


def real_land(page: ProjectedPage) -> BaseGeometry:
    parts = [part for land in _projected_features(page, "land") for part in polygons_in(land.shape)]
    # The data's two edges meet at the 180th meridian only to within its rounding.
    seam = page.project_lines(shapely.LineString([(180, y) for y in range(-90, 91)])).buffer(0.3)
    torn = [part & seam for part in parts if part.intersects(seam)]
    return shapely.disjoint_subset_union_all([*parts, *(edge.buffer(0.3) for edge in torn)])


def _lakes(page: ProjectedPage) -> BaseGeometry:
    """Return the large lakes, without those that have a very ragged shore."""
    lakes = [
        part
        for facts, shape in _projected_features(page, "lakes")
        if facts["kind"] == "Lake"
        for part in polygons_in(shape)
    ]
    return shapely.union_all([lake for lake in lakes if lake.area > max(_SMALLEST_LAKE, 1.8 * lake.length)])


def named_waters(page: ProjectedPage) -> tuple[Region, ...]:
    return tuple(
        Region(shape, short_name(name))
        for facts, shape in _projected_features(page, "seas")
        if (name := facts["name"]) and facts["kind"] not in ("river", "reef")
    )


def _check_frame(frame: Bounds) -> Bounds:
    west, south, east, north = frame
    east += 360 if east < west else 0
    if not (MIN_FRAME <= round(east - west, 6) <= 360 and round(north - south, 6) >= MIN_FRAME):
        raise MarchlandError(f"A frame is at least {MIN_FRAME}° each way, and at most 360° wide.")
    if max(-south, north) > MAX_LATITUDE:
        raise MarchlandError(f"A frame stays within {MAX_LATITUDE}° of the equator.")
    return west, south, east, north


def _region(feature: Feature) -> Region:
    facts = feature.facts
    country = short_name(facts["country"])
    name = region_name(facts["english"] or facts["name"] or "", country) or country
    return Region(feature.shape, name, region_name(facts["group"] or "", country), country)


def _partial_countries(regions: tuple[Region, ...]) -> frozenset[str]:
    """Return the countries that have under 40% of their regions on the page."""
    shown = Counter(region.country for region in regions)
    whole = Counter(short_name(facts["country"]) for facts, _ in whole_layer("regions"))
    return frozenset(country for country in shown if shown[country] < 0.4 * whole[country])


def _partial_waters(page: ProjectedPage) -> frozenset[str]:
    """Return the seas and oceans that have under 70% of their area on the page."""
    missing = defaultdict[str, float](float)
    for facts, shape in whole_layer("seas"):
        shown = clip_to_bounds(shape, page.window).area
        missing[short_name(facts["name"] or "")] += 0.7 * shape.area - shown
    return frozenset(name for name, area in missing.items() if area > 0)
