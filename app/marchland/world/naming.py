"""Names for provinces: after the places that they cover, or invented."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import count

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from shapely import Polygon

from marchland.world.raster import Labels
from marchland.world.survey import Region, Survey

_BEARINGS = {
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
_LONGEST_WORD = 8
_TONGUES = 5
_MOST_BEARINGS = 8
_PROPER = re.compile(r"(?!North|South|East|West)(\w+) (?:Sea|Bay|Strait|Sound|Basin)|Gulf of (\w+)")
_ASHORE = 8
"""In units of the page."""
_WET = re.compile(r"\b(Bay|Coast|Gulf|Sea|Sound|Land)\b")


class Inventor:
    """Neighbours get names from the same tongue, so that each part of a map has a sound of its own."""

    def __init__(self, seed: int, size: tuple[int, int]) -> None:
        self._chance = chance = random.Random(seed)
        self._hearths = [shapely.Point([side * chance.random() for side in size]) for _ in range(_TONGUES)]
        self._tongues = [
            [chance.sample(sounds, len(sounds) * 2 // 5) for sounds in (_STARTS, _VOWELS, _MIDDLES, _ENDINGS)]
            for _ in self._hearths
        ]
        self._used: set[str] = set()

    def word(self, where: shapely.Geometry) -> str:
        tongue = self._tongues[int(shapely.distance(self._hearths, where).argmin())]
        words = ("".join(map(self._chance.choice, tongue)).title() for _ in count())
        # Words that start differently are easy to tell apart and to abbreviate, while such words last.
        for attempt, word in enumerate(words):
            key = word[:3] if attempt < 30 else word
            if key not in self._used and (len(word) <= _LONGEST_WORD or attempt > 300):
                break
        self._used |= {word, word[:3]}
        return word

    def choice(self, forms: Sequence[str]) -> str:
        return self._chance.choice(forms)


def land_names(shapes: list[Polygon], survey: Survey, cover: Labels, inventor: Inventor) -> list[str]:
    """`cover` says how much of each region each shape has."""
    regions = survey.regions
    levels = [
        _totals(cover, [(r.country, "" if r.country in survey.fringes else r.country) for r in regions]),
        _totals(cover, [(r.country, _group_name(r, survey.fringes)) for r in regions]),
        _totals(cover, [(r.country, r.name) for r in regions]),
    ]
    fits = [_fitting_name(i, levels) for i in range(len(shapes))]
    names = [name or inventor.word(shape) for (_, name), shape in zip(fits, shapes, strict=True)]
    countries, table = levels[0]
    for country, column in zip(countries, table.T, strict=True):
        # A country in a few parts that match no region of it is better known by its north and south.
        parts = np.flatnonzero(column > 0.7 * cover.sum(axis=1))
        vague = [i for i in parts if fits[i][0] < 0.45 or names[i] == country]
        for i in vague if country and 1 < len(vague) <= 4 else ():
            names[i] = country
    names = _after_regions(names, *levels[2])
    names = _after_waters(_after_rivers(names, shapes, survey.rivers), shapes, survey.waters)
    for n, shape in sorted(enumerate(shapes), key=lambda pair: pair[1].area):
        if _is_overworked(names[n], names, _MOST_BEARINGS):
            names[n] = inventor.word(shape)
    return _told_apart(names, shapes)


def _group_name(region: Region, fringes: Collection[str]) -> str:
    """Empty for one that is only a bearing in its country, as the regions in it have better names."""
    is_bearing = region.group.endswith(f" {region.country}")
    return "" if is_bearing or region.country in fringes else region.group


def without_bearing(name: str) -> str:
    first, _, rest = name.partition(" ")
    return rest if rest and first.removesuffix("ern") in _BEARINGS else name


def _has_bearing(name: str) -> bool:
    return name.startswith(tuple(_BEARINGS))


def _is_overworked(name: str, names: Sequence[str], most: int = 4) -> bool:
    """Whether more share it than bearings can tell apart with any grace."""
    return names.count(name) > (most - 3 if _has_bearing(name) else most)


def _after_regions(names: list[str], regions: list[str], cover: Labels) -> list[str]:
    """Of those that share a name, any that is in good part some other region takes that one's."""
    named = list(names)
    for i, row in enumerate(cover):
        if _is_overworked(named[i], named):
            fitting = (regions[j] for j in np.argsort(-row)[:3] if row[j] > 0.2 * row.sum())
            named[i] = next((name for name in fitting if name and name not in named), named[i])
    return named


def _after_waters(names: list[str], shapes: list[Polygon], waters: Sequence[Region]) -> list[str]:
    """As explorers did: the shore of the Weddell Sea is Weddell Land."""
    named = list(names)
    for water in sorted(waters, key=lambda water: water.shape.area):
        if (found := _PROPER.fullmatch(water.name)) and (name := f"{found[1] or found[2]} Land") not in named:
            crowded = [i for i, each in enumerate(named) if _is_overworked(each, named, _MOST_BEARINGS)]
            shore = water.shape.simplify(2).buffer(_ASHORE) if crowded else Polygon()
            area, i = max((((shapes[i] & shore).area, i) for i in crowded), default=(0, 0))
            named[i] = name if area else named[i]
    return named


def _after_rivers(names: list[str], shapes: list[Polygon], rivers: Sequence[Region]) -> list[str]:
    """Where many share a name, those that can take their chief river's."""
    named, tree = list(names), shapely.STRtree([river.shape for river in rivers])
    for i, shape in enumerate(shapes):
        if _is_overworked(named[i], named):
            near = [rivers[j] for j in tree.query(shape, "intersects") if rivers[j].name not in named]
            named[i] = max((((r.shape & shape).length, r.name) for r in near), default=(0, named[i]))[1]
    return named


def _totals(cover: Labels, keys: list[tuple[str, str]]) -> tuple[list[str], Labels]:
    """The names of one level, and how much of each every shape has."""
    columns = defaultdict(list)
    for column, key in enumerate(keys):
        columns[key].append(column)
    sums = [cover[:, each].sum(axis=1) for each in columns.values()]
    return [name for _, name in columns], np.array(sums).reshape(len(sums), len(cover)).T


def _fitting_name(shape: int, levels: list[tuple[list[str], Labels]]) -> tuple[float, str]:
    """The country, group or region that is most nearly the same ground, and how nearly."""
    best = (0.0, "")
    for favour, (names, table) in zip((1.5, 1.1, 1), levels, strict=True):
        own = table[shape]
        for i in np.flatnonzero(own):
            likeness = own[i] / (own.sum() + table[:, i].sum() - own[i])
            if names[i] and (favour == 1 or own[i] > 0.55 * table[:, i].sum()):
                best = max(best, (favour * likeness, names[i]))
    return best


def sea_names(
    shapes: list[Polygon],
    waters: Sequence[Region],
    cover: Labels,
    shores: dict[str, Polygon],
    inventor: Inventor,
) -> list[str]:
    """A sea that shares its name with several others takes a new one from its shore, where it can."""
    names = [waters[row.argmax()].name if row.any() else "" for row in cover]
    # A gulf that lies whole in a sea names it better than the ocean of which that has a corner.
    for water, column in zip(waters, cover.T, strict=True):
        if len(column) and water.name not in names:
            i = int(column.argmax())
            if column[i] > 0.2 * cover[i].sum() and names.count(names[i]) > 1:
                names[i] = water.name
    free = {
        name: shore
        for name, shore in shores.items()
        if name.count(" ") < 2 and not _has_bearing(name) and len(name) < 15 and not _WET.search(name)
    }
    for i in sorted(range(len(shapes)), key=lambda i: -_enclosure(shapes[i], shores)):
        bearers = names.count(names[i])
        takes_no_bearing = " of " in names[i] or _has_bearing(names[i])
        if not names[i] or bearers > (1 if takes_no_bearing else 3):
            local = _local_name(shapes[i], free, shores, inventor, real=bool(waters))
            if not local and (not names[i] or bearers > len(_BEARINGS)):
                forms = (
                    ("{} Deep", "{} Basin") if names[i] else ("{} Ocean", "{} Sea", "Sea of {}", "{} Deep")
                )
                local = inventor.choice(forms).format(inventor.word(shapes[i]))
            names[i] = local or names[i]
    return _told_apart(names, shapes, taken=list(shores))


def _shore_length(sea: Polygon, shore: Polygon) -> float:
    return (sea.boundary & shore.boundary).length if sea.intersects(shore) else 0


def _enclosure(sea: Polygon, shores: dict[str, Polygon]) -> float:
    """The share of a sea's outline that is shore."""
    return sum(_shore_length(sea, shore) for shore in shores.values()) / sea.length


def _local_name(
    sea: Polygon, free: dict[str, Polygon], shores: dict[str, Polygon], inventor: Inventor, real: bool
) -> str:
    length, name = max(((_shore_length(sea, shore), name) for name, shore in free.items()), default=(0, ""))
    if not length:
        return ""
    del free[name]
    enclosed = _enclosure(sea, shores) > 0.6
    if real:  # A real place has an adjective, which "Ireland Sea" would lack.
        if (short := name.removesuffix(" Islands").removesuffix(" Island")) != name:
            return f"{short} {'Passage' if enclosed else 'Waters'}"
        return inventor.choice(("Gulf of {}", "Bay of {}") if enclosed else ("Coast of {}",)).format(name)
    forms = ("Gulf of {}", "Bay of {}", "{} Sound") if enclosed else ("{} Sea", "Sea of {}", "{} Coast")
    return inventor.choice(forms).format(name)


def _told_apart(names: list[str], shapes: list[Polygon], taken: Sequence[str] = ()) -> list[str]:
    """Those that share a name get a bearing before it, and failing that a number after it."""
    told = list(names)
    # A place may be called North China already.
    own = {name for name in names if names.count(name) == 1}
    for name, bearers in Counter(names).items():
        if bearers > 1:
            sharing = [i for i, each in enumerate(names) if each == name]
            whole = sum(shapes[i].area for i in sharing)
            for i, bearing in _bearings([shapes[i] for i in sharing], name, own):
                # A mainland is not renamed for the sake of its islands.
                if shapes[sharing[i]].area < 0.72 * whole:
                    told[sharing[i]] = _with_bearing(bearing, name)
    seen = {name.upper() for name in taken}
    for i, name in enumerate(told):
        told[i] = next(n for k in count(1) if (n := name if k == 1 else f"{name} {k}").upper() not in seen)
        seen.add(told[i].upper())
    return told


def _bearings(shapes: list[Polygon], name: str, taken: Collection[str]) -> list[tuple[int, str]]:
    places = shapely.get_coordinates(shapely.centroid(shapes))
    places -= places.mean(axis=0)
    places /= max(np.hypot(*places.T).max(), 1)
    words = list(_BEARINGS)[: 4 if len(shapes) == 2 else 5 if len(shapes) < 5 else None]
    if any(_with_bearing(word, name) in taken for word in words):
        words = [word for word in _BEARINGS if _with_bearing(word, name) not in taken] or words
    misfit = ((places[:, None] - np.array([_BEARINGS[word] for word in words])) ** 2).sum(axis=-1)
    return [(int(i), words[j]) for i, j in zip(*linear_sum_assignment(misfit), strict=True)]


def _with_bearing(bearing: str, name: str) -> str:
    side, _, ocean = name.removesuffix(" Ocean").partition(" ")
    if (
        name.endswith(" Ocean")
        and side in ("North", "South")
        and bearing in ("East", "West", "North", "South")
    ):
        return (
            f"{side}-{bearing} {ocean}"
            if bearing in ("East", "West")
            else f"{'Far ' if bearing == side else 'Mid-'}{side} {ocean}"
        )
    if bearing != "Central" and _has_bearing(name):
        bearing += "ern"
    return f"{bearing} {name.removesuffix(' Ocean') if name.count(' ') > 1 else name}"
