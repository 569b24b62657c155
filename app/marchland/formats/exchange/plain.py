"""A map cut down to plain Diplomacy, under the names that another program can take."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, product
from string import ascii_uppercase

from marchland.atlas.derive import derive
from marchland.atlas.model import Map
from marchland.board import (
    ARMY,
    FLEET,
    Board,
    BuildSites,
    Power,
    Province,
    Setup,
    Unit,
    UnitKind,
    location,
    province_of,
)
from marchland.board.graph import Links

COMPASS = ("NC", "SC", "EC", "WC")
_STYLES = {"WATER", "NOPOWER", "INVISIBLE", "NONE", "ANY"}
"""A power's name is also a class in the picture, and an attribute's value, where these are taken."""


@dataclass(frozen=True)
class Dialect:
    """What a program accepts. Each test is of ASCII capitals, digits and underscores."""

    is_province: Callable[[str], object]
    is_coast: Callable[[str], object]
    is_power: Callable[[str], object]
    one_way_links: bool


@dataclass(frozen=True)
class Plain:
    map: Map
    board: Board
    """With the new ids."""
    places: Mapping[str, str]
    """The new form of each of the map's provinces and coasts."""
    notes: tuple[str, ...]


def plain(map: Map, dialect: Dialect) -> Plain:
    board = derive(map)
    ids = _fitted(board.provinces, dialect.is_province, lambda id: _abbreviations(board.provinces[id]))
    powers = _fitted(
        board.powers,
        lambda id: id not in _STYLES and dialect.is_power(id),
        lambda id: _power_ids(board.powers[id]),
    )
    places, provinces = dict(ids), {}
    for id, province in board.provinces.items():
        coasts = _fitted(province.coasts, dialect.is_coast, _coast_names)
        places |= {location(id, old): location(ids[id], new) for old, new in coasts.items()}
        provinces[ids[id]] = replace(
            province,
            id=ids[id],
            name=one_line(province.name) or ids[id],
            home=powers.get(province.home or ""),
            owner=powers.get(province.owner or ""),
            coasts=tuple(sorted(set(coasts.values()))),
        )
    units = {unit: _plain_unit(board, unit, places, powers) for unit in map.setup.units}
    setup = replace(
        map.setup,
        title=one_line(map.setup.title) or Setup().title,
        powers=tuple(replace(power, id=powers[power.id]) for power in map.setup.powers),
        units=tuple(filter(None, units.values())),
    )
    army, fleet, borders = (
        _renamed(links, places, both_ways=not dialect.one_way_links)
        for links in (board.army_links, board.fleet_links, board.borders)
    )
    notes = (
        *_left_out_rules(board),
        *listed("Units left out", (f"{unit} ({unit.power})" for unit in units if not units[unit])),
        *listed("The ban on retreats is left out between", _pairs(link[1:] for link in board.no_retreat)),
        *listed("These one-way links now go both ways", [] if dialect.one_way_links else _one_way(board)),
        *_left_out_trimmings(map),
        *listed("Renamed, to suit the format", chain(_renamings(places), _renamings(powers))),
        *listed("Coasts are joined, as four is the most that the format holds, in", _joined(board, places)),
    )
    return Plain(map, Board(setup, dict(sorted(provinces.items())), army, fleet, borders), places, notes)


def one_line(text: str) -> str:
    return " ".join(re.sub("[\0-\x1f\x7f\ufffe\uffff]", " ", text).split())


def listed(heading: str, items: Iterable[str]) -> list[str]:
    """A note, if there is anything to list."""
    return [f"{heading}: {text}."] if (text := one_line(", ".join(items))) else []


def _left_out_rules(board: Board) -> Iterator[str]:
    setup = board.setup
    if setup.rules != Setup().rules:
        yield f"The rule set {one_line(setup.rules)} and its settings are left out: the standard rules apply."
    if setup.builds is BuildSites.ANY_HOME:
        yield "Building in another power's home centre is left out: a power builds only in its own."
    yield from listed(
        "Kinds of unit left out", (f"{k.name} ({k.letter})" for k in setup.kinds if not _plain_kind(k))
    )
    had = {_plain_kind(kind) for kind in setup.kinds}
    yield from listed("The format always has", (kind.name for kind in (ARMY, FLEET) if kind not in had))


def _left_out_trimmings(map: Map) -> Iterator[str]:
    yield from listed("Regions left out", sorted({p.region for p in map.provinces.values() if p.region}))
    yield from listed("Artwork left out", (a.name for a in map.artwork if a.visible and not a.reference))


def _plain_kind(kind: UnitKind) -> UnitKind | None:
    return next(
        (
            usual
            for usual in (ARMY, FLEET)
            if replace(kind, letter=usual.letter, name=usual.name, symbol=usual.symbol) == usual
        ),
        None,
    )


def _plain_unit(
    board: Board, unit: Unit, places: Mapping[str, str], powers: Mapping[str, str]
) -> Unit | None:
    kind = _plain_kind(board.kinds[unit.kind])
    if kind and unit.at in board.links(kind.moves):
        return Unit(powers[unit.power], kind.letter, places[unit.at])
    return None


def _fitted(
    ids: Iterable[str], fits: Callable[[str], object], others: Callable[[str], Iterable[str]]
) -> dict[str, str]:
    """Each id as it is where it fits; else the first of its others that is free, or failing that the last."""
    fitted = {id: id if id == _letters(id) and fits(id) else "" for id in ids}
    taken = set(fitted.values())
    for id in [id for id, new in fitted.items() if not new]:
        for other in filter(fits, others(id)):
            fitted[id] = other
            if other not in taken:
                break
        taken.add(fitted[id])
    return fitted


def _letters(text: str) -> str:
    return re.sub(r"[^A-Z0-9_]", "", unicodedata.normalize("NFKD", text.upper().replace(" ", "_")))


def _abbreviations(province: Province) -> Iterator[str]:
    id, name = (_letters(text).replace("_", "") for text in (province.id, province.name))
    yield from (id, id[:3], name[:3])
    spelling = list(dict.fromkeys(name + ascii_uppercase))
    yield from (
        "".join(letters) for letters in product(spelling, [*spelling[1:], spelling[0]], spelling[::-1])
    )


def _coast_names(name: str) -> Sequence[str]:
    """Those that share a point of the compass with the name come first."""
    return sorted(COMPASS, key=lambda coast: coast[0] not in name)


def _power_ids(power: Power) -> Iterator[str]:
    yield from (_letters(text) for text in (power.id, power.name, power.adjective))
    yield from (f"POWER{number}" for number in count(1))


def _renamed(links: Links, places: Mapping[str, str], both_ways: bool) -> Links:
    renamed: dict[str, set[str]] = {places[start]: set() for start in links}
    for start, ends in links.items():
        for end in ends:
            renamed[places[start]].add(places[end])
            if both_ways:
                renamed[places[end]].add(places[start])
    return {start: frozenset(ends) for start, ends in renamed.items()}


def _pairs(links: Iterable[tuple[str, str]]) -> list[str]:
    return sorted({" and ".join(sorted(map(province_of, link))) for link in links})


def _one_way(board: Board) -> list[str]:
    return sorted(
        {
            f"{start} to {end}"
            for links in (board.army_links, board.fleet_links)
            for start, ends in links.items()
            for end in ends
            if start not in links[end]
        }
    )


def _renamings(ids: Mapping[str, str]) -> Iterator[str]:
    """A coast is not listed for its province's sake."""
    return (f"{old} to {new}" for old, new in ids.items() if old.split("/")[-1] != new.split("/")[-1])


def _joined(board: Board, places: Mapping[str, str]) -> Iterator[str]:
    for id, province in board.provinces.items():
        if len({places[location(id, coast)] for coast in province.coasts}) < len(province.coasts):
            yield id
