"""Surveying a frame of the real world."""

import re
from collections import Counter

import shapely
from shapely.geometry.base import BaseGeometry

from marchland.atlas.model import Projection
from marchland.errors import MarchlandError
from marchland.world.geography import Feature, Window, features
from marchland.world.projecting import Sheet, sheet_for
from marchland.world.survey import Region, Survey

SMALLEST_FRAME = 2
FARTHEST_LATITUDE = 84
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
"""Each is the only way into a sea, and would close at a small scale."""
_SMALLEST_LAKE = 250
_OFFICE = re.compile(
    r" \(.*\)| (Autonomous |Economic |Administrative )?(Region|Province|Prefecture|Governorate|Oblast|Okrug"
    r"|Krai|District|County|Department|Municipality|Voivodeship|Division|Parish|Republic|paḷāta)$"
    r"|^(The|Republic of|United Republic of|Province of|Canton of|Autonomous Region in) "
)
_SHORT_NAMES = {
    "Democratic Republic of the Congo": "Congo",
    "Republic of the Congo": "Middle Congo",
    "Central African Republic": "Central Africa",
    "Dominican Republic": "Santo Domingo",
    "Czech Republic": "Czechia",
    "United States of America": "United States",
    "United Arab Emirates": "Emirates",
    "Bosnia and Herzegovina": "Bosnia",
    "S. Sudan": "South Sudan",
}
_BEARING = re.compile(
    r"((north|south|east|west)(ern)?|centr(al|e|o)|mid|far|upper|lower|nord|sud|est|ouest|border|coast"
    r"|capital|national|[- ])+",
    re.IGNORECASE,
)


def survey_earth(frame: Window, projection: Projection | None = None) -> Survey:
    """A frame whose east is less than its west runs across the 180th meridian."""
    sheet = sheet_for(_checked(frame), projection)
    regions = tuple(_region(sheet, feature) for feature in features("regions", sheet.window))
    return Survey(
        _title(regions, waters := named_waters(sheet)),
        sheet.size,
        real_land(sheet),
        regions,
        waters,
        real_lakes(sheet),
        _straits(sheet),
        georeference=sheet.georeference,
        wraps=sheet.wraps,
        credit=CREDIT,
    )


def real_land(sheet: Sheet) -> BaseGeometry:
    # The data's two edges meet at the 180th meridian only to within its rounding.
    parts = [sheet.drawn(land.shape).simplify(0.2) for land in features("land", sheet.window)]
    return shapely.union_all(shapely.buffer(shapely.get_parts(parts), 0.2, quad_segs=1, join_style="bevel"))


def real_lakes(sheet: Sheet) -> BaseGeometry:
    lakes = (
        sheet.drawn(shape) for facts, shape in features("lakes", sheet.window) if facts["kind"] == "Lake"
    )
    return shapely.union_all([lake for lake in lakes if lake.area > _SMALLEST_LAKE])


def named_waters(sheet: Sheet) -> tuple[Region, ...]:
    return tuple(
        Region(sheet.drawn(shape), name.title() if name.isupper() else name.removeprefix("The "))
        for facts, shape in features("seas", sheet.window)
        if (name := facts["name"]) and facts["kind"] not in ("river", "reef")
    )


def _checked(frame: Window) -> Window:
    west, south, east, north = frame
    east += 360 if east < west else 0
    if not (SMALLEST_FRAME <= round(east - west, 6) <= 360 and round(north - south, 6) >= SMALLEST_FRAME):
        raise MarchlandError(f"A frame is at least {SMALLEST_FRAME}° each way, and at most 360° wide.")
    if max(-south, north) > FARTHEST_LATITUDE:
        raise MarchlandError(f"A frame stays within {FARTHEST_LATITUDE}° of the equator.")
    return west, south, east, north


def _straits(sheet: Sheet) -> BaseGeometry:
    turns = [shapely.transform(_STRAITS, lambda xy, turn=turn: xy + (turn, 0)) for turn in (-360, 0, 360)]  # type: ignore[misc]  # noqa: RUF005
    return shapely.transform(shapely.union_all(turns) & shapely.box(*sheet.window), sheet.to_page)


def _region(sheet: Sheet, feature: Feature) -> Region:
    facts = feature.facts
    country = _SHORT_NAMES.get(facts["country"]) or _OFFICE.sub("", facts["country"])

    def plain(name: str) -> str:
        name = _OFFICE.sub("", name)
        return f"{name} {country}" if _BEARING.fullmatch(name) else "" if "?" in name else name

    name = plain(facts["english"] or facts["name"] or "") or country
    return Region(sheet.drawn(feature.shape), name, plain(facts["group"] or ""), country)


def _title(regions: tuple[Region, ...], waters: tuple[Region, ...]) -> str:
    """After the country that has most of the land, or else the largest water."""
    areas = Counter[str]()
    for region in regions:
        areas[region.country] += round(region.shape.area)
    for country, area in areas.most_common(1):
        if area > areas.total() / 2:
            return country
    return max(waters, key=lambda water: water.shape.area).name if waters else "Untitled"
