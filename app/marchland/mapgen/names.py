"""Naming provinces and seas after the real places that they cover, or with invented words."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import count, islice

import numpy as np
import shapely
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from marchland.mapgen.inputs import Geography, Region
from marchland.mapgen.known_names import known_names, ports_of
from marchland.mapgen.raster import Labels

_MAX_SHARING = 8
_KNOWN_PORT = 0.25
"""The least fame of a port that names water which it does not touch."""
_SEA_PROPER_NAME = re.compile(r"(?!North|South|East|West)(\w+) (?:Sea|Bay|Strait|Sound|Basin)|Gulf of (\w+)")
_SHORE_WIDTH = 8
"""In units of the page."""

_COASTAL_WORD = re.compile(r"\b(Bay|Coast|Gulf|Sea|Sound|Land)\b")

DIRECTIONS = {
    "North": (0, -1),
    "South": (0, 1),
    "East": (1, 0),
    "West": (-1, 0),
    "Central": (0, 0),
    "North-East": (0.8, -0.8),
    "North-West": (-0.8, -0.8),
    "South-East": (0.8, 0.8),
    "South-West": (-0.8, 0.8),
}

_STARTS = "b br c d dr f g gl h k kr l m n p r s sk st t th tr v w y z".split()  # noqa: SIM905
_VOWELS = "a a a e e i o o u ae ia ei".split()  # noqa: SIM905
_MIDDLES = "l ld lm lv m n nd r rd rn rv s sk st th v".split()  # noqa: SIM905
_ENDINGS = "a ia or en is and ar eth un ora ica heim mark wick mere gard ine os ay ath esse on".split()  # noqa: SIM905
_MAX_WORD_LENGTH = 8
"""In letters."""
_LANGUAGES = 5
_DIFFERENCE = 4
"""The fewest letters in which any two invented names should differ."""
_ATTEMPTS = 150


class NameGenerator:
    """Invents names. Each part of the page has its own set of sounds, so that neighbours sound alike."""

    def __init__(self, seed: int, size: tuple[int, int]) -> None:
        self._rng = rng = random.Random(seed)
        self._origins = [shapely.Point([side * rng.random() for side in size]) for _ in range(_LANGUAGES)]
        self._languages = [
            [rng.sample(sounds, len(sounds) * 3 // 5) for sounds in (_STARTS, _VOWELS, _MIDDLES, _ENDINGS)]
            for _ in self._origins
        ]
        self._used: list[str] = []

    def word(self, where: shapely.Geometry) -> str:
        language = self._languages[int(shapely.distance(self._origins, where).argmin())]
        words = ("".join(map(self._rng.choice, language)).title() for _ in count())
        tried = []
        for word in islice((word for word in words if word not in self._used), _ATTEMPTS):
            tried.append((self._likeness(word), word))
            if not tried[-1][0]:
                break
        self._used.append(word := min(tried)[1])
        return word

    def _likeness(self, word: str) -> float:
        """How easily a word would be taken for those in use, or 0. Being too long counts too."""
        nearest = process.extractOne(word, self._used, scorer=Levenshtein.distance)
        edits = nearest[1] if nearest else len(word)
        starts = sum(other[:3] == word[:3] for other in self._used)
        rhymes = sum(other[-3:] == word[-3:] for other in self._used)
        return (
            3 * max(_DIFFERENCE - edits, 0)
            + 2 * starts
            + max(rhymes - 1, 0)
            + max(len(word) - _MAX_WORD_LENGTH, 0)
        )

    def choice(self, forms: Sequence[str]) -> str:
        return self._rng.choice(forms)


def land_names(
    shapes: Sequence[BaseGeometry], geography: Geography, cover: Labels, namer: NameGenerator
) -> list[str]:
    """Name the land provinces. `cover` has the area that each shape shares with each region."""
    regions = geography.regions
    levels = [
        _totals(
            cover,
            [(r.country, "" if r.country in geography.partial else r.country) for r in regions],
        ),
        _totals(cover, [(r.country, _group_name(r, geography.partial)) for r in regions]),
        _totals(cover, [(r.country, r.name) for r in regions]),
    ]
    fits = [_best_name(i, levels) for i in range(len(shapes))]
    names = [name or namer.word(shape) for (_, name), shape in zip(fits, shapes, strict=True)]
    countries, table = levels[0]
    for country, column in zip(countries, table.T, strict=True):
        # If a country's few provinces match none of its regions, name them North, South and so on.
        parts = np.flatnonzero(column > 0.7 * cover.sum(axis=1))
        vague = [i for i in parts if fits[i][0] < 0.45 or names[i] == country]
        for i in vague if country and 1 < len(vague) <= 4 else ():
            names[i] = country
    if geography.cities:
        names = [new or old for new, old in zip(known_names(shapes, geography, levels), names, strict=True)]
    names = _rename_after_regions(names, *levels[2])
    names = _rename_after_waters(
        _rename_after_rivers(names, shapes, geography.rivers), shapes, geography.waters
    )
    for n, shape in sorted(enumerate(shapes), key=lambda pair: pair[1].area):
        if _is_overused(names[n], names, _MAX_SHARING):
            names[n] = namer.word(shape)
    return make_unique(names, shapes)


def _group_name(region: Region, partial_countries: Collection[str]) -> str:
    """Return a region's group name, or nothing if that is only a compass direction within its country."""
    is_direction = region.group.endswith(f" {region.country}")
    return "" if is_direction or region.country in partial_countries else region.group


def _is_overused(name: str, names: Sequence[str], most: int = 4) -> bool:
    """Whether more provinces share a name than compass directions can tell apart."""
    return names.count(name) > (most - 3 if has_direction(name) else most)


def _rename_after_regions(names: list[str], regions: list[str], cover: Labels) -> list[str]:
    """Replace an overused name with that of another region which the province partly covers."""
    named = list(names)
    for i, row in enumerate(cover):
        if _is_overused(named[i], named):
            fitting = (regions[j] for j in np.argsort(-row)[:3] if row[j] > 0.2 * row.sum())
            named[i] = next((name for name in fitting if name and name not in named), named[i])
    return named


def _rename_after_waters(
    names: list[str], shapes: Sequence[BaseGeometry], waters: Sequence[Region]
) -> list[str]:
    """Replace an overused name with one from the sea beside it, such as Weddell Land."""
    named = list(names)
    for water in sorted(waters, key=lambda water: water.shape.area):
        if (found := _SEA_PROPER_NAME.fullmatch(water.name)) and (
            name := f"{found[1] or found[2]} Land"
        ) not in named:
            crowded = [i for i, each in enumerate(named) if _is_overused(each, named, _MAX_SHARING)]
            shore = water.shape.simplify(2).buffer(_SHORE_WIDTH) if crowded else Polygon()
            area, i = max((((shapes[i] & shore).area, i) for i in crowded), default=(0, 0))
            named[i] = name if area else named[i]
    return named


def _rename_after_rivers(
    names: list[str], shapes: Sequence[BaseGeometry], rivers: Sequence[Region]
) -> list[str]:
    """Replace an overused name with that of the province's longest river."""
    named, tree = list(names), shapely.STRtree([river.shape for river in rivers])
    for i, shape in enumerate(shapes):
        if _is_overused(named[i], named):
            near = [rivers[j] for j in tree.query(shape, "intersects") if rivers[j].name not in named]
            named[i] = max((((r.shape & shape).length, r.name) for r in near), default=(0, named[i]))[1]
    return named


def _totals(cover: Labels, keys: list[tuple[str, str]]) -> tuple[list[str], Labels]:
    """Return the names of the countries, groups or regions, and the area that each shape has of each."""
    columns = defaultdict(list)
    for column, key in enumerate(keys):
        columns[key].append(column)
    sums = [cover[:, each].sum(axis=1) for each in columns.values()]
    return [name for _, name in columns], np.array(sums).reshape(len(sums), len(cover)).T


def _best_name(shape: int, levels: list[tuple[list[str], Labels]]) -> tuple[float, str]:
    """Return the score and name of the country, group or region that best matches a shape."""
    best = (0.0, "")
    for weight, (names, table) in zip((1.5, 1.1, 1), levels, strict=True):
        own = table[shape]
        for i in np.flatnonzero(own):
            overlap = own[i] / (own.sum() + table[:, i].sum() - own[i])
            if names[i] and (weight == 1 or own[i] > 0.55 * table[:, i].sum()):
                best = max(best, (weight * overlap, names[i]))
    return best


def sea_names(
    shapes: Sequence[BaseGeometry],
    geography: Geography,
    cover: Labels,
    shores: dict[str, Polygon],
    namer: NameGenerator,
) -> list[str]:
    """Name the seas. One that would share its name with several others is named after its shore instead."""
    waters = geography.waters
    names = [waters[row.argmax()].name if row.any() else "" for row in cover]
    # A gulf that lies entirely in a sea is a better name for it than the ocean that it overlaps.
    for water, column in zip(waters, cover.T, strict=True):
        if len(column) and water.name not in names:
            i = int(column.argmax())
            if column[i] > 0.2 * cover[i].sum() and names.count(names[i]) > 1:
                names[i] = water.name
    if geography.cities:
        return make_unique(_named_for_ports(names, shapes, geography, shores, namer), shapes, list(shores))
    free = {
        name: shore
        for name, shore in shores.items()
        if name.count(" ") < 2
        and not has_direction(name)
        and len(name) < 15
        and not _COASTAL_WORD.search(name)
    }
    for i in sorted(range(len(shapes)), key=lambda i: -_shore_fraction(shapes[i], shores)):
        uses = names.count(names[i])
        takes_no_direction = " of " in names[i] or has_direction(names[i])
        if not names[i] or uses > (1 if takes_no_direction else 3):
            local = _local_name(shapes[i], free, shores, namer, real=bool(waters))
            if not local and (not names[i] or uses > len(DIRECTIONS)):
                forms = (
                    ("{} Deep", "{} Basin") if names[i] else ("{} Ocean", "{} Sea", "Sea of {}", "{} Deep")
                )
                local = namer.choice(forms).format(namer.word(shapes[i]))
            names[i] = local or names[i]
    return make_unique(names, shapes, taken=list(shores))


def _named_for_ports(
    waters: list[str],
    shapes: Sequence[BaseGeometry],
    geography: Geography,
    shores: dict[str, Polygon],
    namer: NameGenerator,
) -> list[str]:
    """Tell apart the seas that share a name, by a port on each one's shore or else by the nearest port.

    Compass directions are left to do that only for a few parts of a sea that is all on the page.
    """
    names, used, land = list(waters), set[str](), list(shores.values())
    cities = [city for city in geography.cities if city.name.count(" ") < 3 and len(city.name) < 15]
    ports = [ports_of(cities, sea) for sea in shapes]
    every_port = {city.name: city.at for own in ports for city in own if city.fame > _KNOWN_PORT}
    plain_shores = {
        name: shore for name, shore in shores.items() if len(name) < 15 and not has_direction(name)
    }
    for i in sorted(range(len(shapes)), key=lambda i: -_shore_fraction(shapes[i], shores)):
        name, sea = names[i], shapes[i]
        is_partial = name in geography.partial
        if name and names.count(name) <= (1 if is_partial else 3):
            continue
        if port := next((city for city in ports[i] if city.name not in used), None):
            used.add(port.name)
            names[i] = f"Bay of {port.name}" if _shore_fraction(sea, shores) > 0.6 else f"{port.name} Coast"
        elif is_partial or not name or names.count(name) > 3:
            place = _place_near(sea, every_port, used, land) or _place_near(sea, plain_shores, used, land)
            if place:
                used.add(place)
                water = without_direction(name.removesuffix(" Ocean"))
                names[i] = f"{water if water in ('Atlantic', 'Pacific', 'Arctic') else 'Waters'} off {place}"
            elif not name or name.endswith(" Ocean") or names.count(name) > len(DIRECTIONS):
                names[i] = namer.choice(("{} Deep", "{} Basin")).format(namer.word(sea))
    return names


def _place_near(
    sea: BaseGeometry, places: Mapping[str, BaseGeometry], used: Collection[str], land: Sequence[BaseGeometry]
) -> str:
    """The nearest place that is not used, unless it is far off or on another side of the land."""
    width = math.sqrt(sea.area)
    gaps = sorted(
        zip(shapely.distance(sea.centroid, np.array(list(places.values()), object)), places, strict=True)
    )
    near = (name for gap, name in gaps if gap < min(gaps[0][0] + width / 2, 3 * width))
    for name in near:
        overland = shapely.length(shapely.intersection(land, shapely.shortest_line(sea, places[name]))).sum()
        if name not in used and overland < _SHORE_WIDTH:
            return name
    return ""


def _shore_length(sea: BaseGeometry, shore: Polygon) -> float:
    return (sea.boundary & shore.boundary).length if sea.intersects(shore) else 0


def _shore_fraction(sea: BaseGeometry, shores: dict[str, Polygon]) -> float:
    """Return the fraction of a sea's outline that is shore."""
    return sum(_shore_length(sea, shore) for shore in shores.values()) / sea.length


def _local_name(
    sea: BaseGeometry, free: dict[str, Polygon], shores: dict[str, Polygon], namer: NameGenerator, real: bool
) -> str:
    length, name = max(((_shore_length(sea, shore), name) for name, shore in free.items()), default=(0, ""))
    if not length:
        return ""
    del free[name]
    enclosed = _shore_fraction(sea, shores) > 0.6
    if real:  # A real name would need an adjective: "Irish Sea", not "Ireland Sea".
        if (short := name.removesuffix(" Islands").removesuffix(" Island")) != name:
            return f"{short} {'Passage' if enclosed else 'Waters'}"
        return namer.choice(("Gulf of {}", "Bay of {}") if enclosed else ("Coast of {}",)).format(name)
    forms = ("Gulf of {}", "Bay of {}", "{} Sound") if enclosed else ("{} Sea", "Sea of {}", "{} Coast")
    return namer.choice(forms).format(name)


def without_direction(name: str) -> str:
    first, _, rest = name.partition(" ")
    return rest if rest and first.removesuffix("ern") in DIRECTIONS else name


def has_direction(name: str) -> bool:
    return name.startswith(tuple(DIRECTIONS))


def make_unique(names: list[str], shapes: Sequence[BaseGeometry], taken: Sequence[str] = ()) -> list[str]:
    """Make names unique with a compass direction in front, or else a number after."""
    unique = list(names)
    # A place may be called North China already.
    own = {name for name in names if names.count(name) == 1}
    for name, uses in Counter(names).items():
        if uses > 1:
            sharing = [i for i, each in enumerate(names) if each == name]
            whole = sum(shapes[i].area for i in sharing)
            for i, direction in _assign_directions([shapes[i] for i in sharing], name, own):
                # A mainland is not renamed for the sake of its islands.
                if shapes[sharing[i]].area < 0.72 * whole:
                    unique[sharing[i]] = _with_direction(direction, name)
    seen = {name.upper() for name in taken}
    for i, name in enumerate(unique):
        unique[i] = next(n for k in count(1) if (n := name if k == 1 else f"{name} {k}").upper() not in seen)
        seen.add(unique[i].upper())
    return unique


def _assign_directions(
    shapes: Sequence[BaseGeometry], name: str, taken: Collection[str]
) -> list[tuple[int, str]]:
    """Give each shape the compass direction that best fits its place among the others."""
    places = shapely.get_coordinates(shapely.centroid(shapes))
    places -= places.mean(axis=0)
    places /= max(np.hypot(*places.T).max(), 1)
    words = list(DIRECTIONS)[: 4 if len(shapes) == 2 else 5 if len(shapes) < 5 else None]
    if any(_with_direction(word, name) in taken for word in words):
        words = [word for word in DIRECTIONS if _with_direction(word, name) not in taken] or words
    cost = ((places[:, None] - np.array([DIRECTIONS[word] for word in words])) ** 2).sum(axis=-1)
    return [(int(i), words[j]) for i, j in zip(*linear_sum_assignment(cost), strict=True)]


def _with_direction(direction: str, name: str) -> str:
    side, _, ocean = name.removesuffix(" Ocean").partition(" ")
    if (
        name.endswith(" Ocean")
        and side in ("North", "South")
        and direction in ("East", "West", "North", "South")
    ):
        return (
            f"{side}-{direction} {ocean}"
            if direction in ("East", "West")
            else f"{'Far ' if direction == side else 'Mid-'}{side} {ocean}"
        )
    if direction != "Central" and (has_direction(name) or " of " in name):
        direction += "ern"
    return f"{direction} {name.removesuffix(' Ocean') if name.count(' ') > 1 else name}"
