"""Names for provinces on land: after the places that they cover, or invented."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
import shapely
from shapely import Polygon

from marchland.world.bearings import has_bearing, told_apart
from marchland.world.inventor import Inventor
from marchland.world.raster import Labels
from marchland.world.survey import Region, Survey

_MOST_BEARINGS = 8
_PROPER = re.compile(r"(?!North|South|East|West)(\w+) (?:Sea|Bay|Strait|Sound|Basin)|Gulf of (\w+)")
_ASHORE = 8
"""In units of the page."""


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
    return told_apart(names, shapes)


def _group_name(region: Region, fringes: Collection[str]) -> str:
    """Empty for one that is only a bearing in its country, as the regions in it have better names."""
    is_bearing = region.group.endswith(f" {region.country}")
    return "" if is_bearing or region.country in fringes else region.group


def _is_overworked(name: str, names: Sequence[str], most: int = 4) -> bool:
    """Whether more share it than bearings can tell apart with any grace."""
    return names.count(name) > (most - 3 if has_bearing(name) else most)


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
