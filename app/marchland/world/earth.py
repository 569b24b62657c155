"""Surveying a frame of the real world."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from marchland.atlas.model import Projection
from marchland.atlas.shapes import polygons_in
from marchland.errors import MarchlandError
from marchland.world.geography import Feature, Window, features, whole_layer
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
_SMALLEST_LAKE = 150
"""In square units of the page."""
_OFFICE = re.compile(
    r" \(.*\)| (Autonomous |Economic |Administrative )?(Region|Province|Prefecture|Governorate|Oblast|Okrug"
    r"|Krai|District|County|Department|Municipality|Voivodeship|Division|Parish|Republic|paḷāta"
    r"|Canton|National Park)$"
    r"|^(The|(United |Autonomous )?Republic of|Province of|Canton of|Autonomous Region in) "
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
    "United Kingdom": "Britain",
    "S. Sudan": "South Sudan",
    "French Southern and Antarctic Lands": "Kerguelen",
    "Northeast Greenland National Park": "King Christian Land",
    "Magellan and the Chilean Antarctic": "Magallanes",
    "Newfoundland and Labrador": "Newfoundland",
    "Yorkshire and the Humber": "Yorkshire",
    "Northwest Territories": "Mackenzie",
    "Papua New Guinea": "New Guinea",
    "Flemish": "Flanders",
    "Walloon": "Wallonia",
}
_ADJECTIVE = re.compile(r"(Bohemia|Moravia|Silesia|Pomerania|Masovia|Masuria|Kuyavia|carpathia)n\b")
"""What is left of a name such as Silesian Voivodeship."""
_BEARING = re.compile(
    r"((north|south|east|west)(ern)?|centr(al|e|o)|mid|far|upper|lower|nord|sud|est|ouest|border|coast"
    r"|capital|national|[- ])+",
    re.IGNORECASE,
)


@lru_cache(maxsize=2)
def survey_earth(frame: Window, projection: Projection | None = None) -> Survey:
    """A frame whose east is less than its west runs across the 180th meridian."""
    sheet = sheet_for(_checked(frame), projection)
    regions = tuple(_region(feature) for feature in _drawn(sheet, "regions"))
    waters = named_waters(sheet)
    rivers = [river for river in features("rivers", sheet.window) if river.facts["name"]]
    return Survey(
        _title(sheet, regions, waters),
        sheet.size,
        real_land(sheet),
        regions,
        waters,
        _lakes(sheet),
        sheet.traced(_STRAITS),
        rivers=tuple(
            Region(shapely.transform(shape, sheet.to_page), facts["name"]) for facts, shape in rivers
        ),
        fringes=_fringes(regions),
        georeference=sheet.georeference,
        wraps=sheet.wraps,
        credit=CREDIT,
    )


def _drawn(sheet: Sheet, layer: str) -> list[Feature]:
    found = features(layer, sheet.window)
    shapes = sheet.drawn([feature.shape for feature in found])
    return [Feature(f.facts, shape) for f, shape in zip(found, shapes, strict=True) if not shape.is_empty]


def real_land(sheet: Sheet) -> BaseGeometry:
    parts = [part for land in _drawn(sheet, "land") for part in polygons_in(land.shape)]
    # The data's two edges meet at the 180th meridian only to within its rounding.
    seam = sheet.traced(shapely.LineString([(180, y) for y in range(-90, 91)])).buffer(0.3)
    torn = [part & seam for part in parts if part.intersects(seam)]
    return shapely.disjoint_subset_union_all([*parts, *(edge.buffer(0.3) for edge in torn)])


def _lakes(sheet: Sheet) -> BaseGeometry:
    """Those that are large, and no maze of islands."""
    lakes = [
        part
        for facts, shape in _drawn(sheet, "lakes")
        if facts["kind"] == "Lake"
        for part in polygons_in(shape)
    ]
    return shapely.union_all([lake for lake in lakes if lake.area > max(_SMALLEST_LAKE, 1.8 * lake.length)])


def named_waters(sheet: Sheet) -> tuple[Region, ...]:
    return tuple(
        Region(shape, name.title() if name.isupper() else name.removeprefix("The "))
        for facts, shape in _drawn(sheet, "seas")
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


def _country(name: str) -> str:
    return _SHORT_NAMES.get(name) or _OFFICE.sub("", name)


def _region(feature: Feature) -> Region:
    facts = feature.facts
    country = _country(facts["country"])

    def plain(name: str) -> str:
        name = _ADJECTIVE.sub(r"\1", _country(name)).strip("- ")
        name = _SHORT_NAMES.get(name) or (name.title() if name.isupper() or name[:1].islower() else name)
        return f"{name} {country}" if _BEARING.fullmatch(name) else "" if "?" in name else name

    name = plain(facts["english"] or facts["name"] or "") or country
    return Region(feature.shape, name, plain(facts["group"] or ""), country)


def _fringes(regions: tuple[Region, ...]) -> frozenset[str]:
    shown = Counter(region.country for region in regions)
    whole = Counter(_country(facts["country"]) for facts, _ in whole_layer("regions"))
    return frozenset(country for country in shown if shown[country] < 0.4 * whole[country])


def _title(sheet: Sheet, regions: tuple[Region, ...], waters: tuple[Region, ...]) -> str:
    """After the country in the middle of the page, or else the water there."""
    if sheet.wraps:
        return "The World"
    middle = shapely.Point(np.divide(sheet.size, 2)).buffer(min(sheet.size) / 3)
    for places in ([(r.shape, r.country) for r in regions], [(w.shape, w.name) for w in waters]):
        areas = Counter[str]()
        for shape, name in places:
            areas[name] += round(shape.area) if middle.contains(shape.centroid) or not regions else 0
        for name, area in (+areas).most_common(1):
            return name if area > areas.total() / 2 else f"Around {name}"
    return "Untitled"
