"""Deciding who the powers of a generated map are, and where each belongs."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from marchland.mapgen.inputs import City, Geography
from marchland.mapgen.raster import Labels, cell_at
from marchland.mapgen.real_names import plain_spelling


class Locality(NamedTuple):
    """What a land province covers in the real world."""

    country: str = ""
    """The one that has most of it."""
    cities: Sequence[City] = ()
    """The best known first."""
    places: Collection[str] = ()
    """The names of all the countries and regions that have a fair part of it."""

    @property
    def fame(self) -> float:
        return self.cities[0].fame if self.cities else 0


class Homeland(NamedTuple):
    """A power's name, and the provinces where its homes should be. With none, they may be anywhere."""

    name: str
    provinces: frozenset[str] = frozenset()


def chosen_homelands(names: Sequence[str], localities: Mapping[str, Locality]) -> list[Homeland]:
    """Find each name among the countries, or else the regions, or else the cities."""
    homelands = []
    for name in names:
        wanted = plain_spelling(name)
        searches = (
            (id for id, here in localities.items() if plain_spelling(here.country) == wanted),
            (id for id, here in localities.items() if wanted in map(plain_spelling, here.places)),
            _with_city(wanted, localities),
        )
        homelands.append(Homeland(name, next(filter(None, map(frozenset, searches)), frozenset())))
    return homelands


def _with_city(name: str, localities: Mapping[str, Locality]) -> list[str]:
    found = [
        (city.fame, id)
        for id, here in localities.items()
        for city in here.cities
        if plain_spelling(city.name) == name
    ]
    return [max(found)[1]] if found else []


def likely_powers(
    geography: Geography, regions: Labels, land: Labels, smallest: float, count: int
) -> list[str]:
    """The countries that would make some of `count` powers, the most populous first.

    `regions` and `land` label the page's cells. A map of one country has none, and a power's country
    needs at least `smallest` cells.
    """
    people, sizes = Counter[str](), Counter[str]()
    for region, cells in zip(geography.regions, np.bincount(regions[land > 0])[1:].tolist(), strict=False):
        sizes[region.country] += cells
    for city in geography.cities:
        country = geography.regions[regions[cell_at(city.at, regions)] - 1].country
        people[country] += city.people // (
            1 + 2 * (country in geography.partial) + 9 * (country in geography.abroad)
        )
    countries = [country for country, _ in people.most_common() if sizes[country] >= smallest]
    if len(countries) < count:
        # A large country will hold several powers, so none of them has its name.
        countries = [country for country in countries if sizes[country] < 2 * sizes.total() / count]
    return countries if max(sizes.values(), default=0) < 0.6 * sizes.total() else []
