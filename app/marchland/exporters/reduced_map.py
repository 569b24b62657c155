"""A map reduced to the standard rules, with ids that another program accepts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, product
from string import ascii_uppercase

from marchland.board import (
    ARMY,
    FLEET,
    NEUTRAL,
    Board,
    BuildSites,
    Power,
    Province,
    Setup,
    Terrain,
    Unit,
    UnitKind,
    location,
    province_of,
)
from marchland.board.graph import Links
from marchland.board.variant_json import variant_json, with_variant
from marchland.errors import MarchlandError
from marchland.exporters.left_out import NEUTRAL_UNITS, left_out_rules
from marchland.mapmodel.derive import derive
from marchland.mapmodel.edits.rule_references import powers_renamed, provinces_renamed
from marchland.mapmodel.model import Map

COMPASS = ("NC", "SC", "EC", "WC")
_STYLES = {"WATER", "NOPOWER", "INVISIBLE", "NONE", "ANY"}
"""A power's name is also a class in the picture, and an attribute's value, where these are taken."""


@dataclass(frozen=True)
class Restrictions:
    """What a program accepts. Each test is given only ASCII capitals, digits and underscores."""

    is_province: Callable[[str], object]
    is_coast: Callable[[str], object]
    is_power: Callable[[str], object]
    one_way_links: bool
    rules: Collection[str] = ()
    """The special rules that it can hold, as `left_out_rules` takes them."""


@dataclass(frozen=True)
class ReducedMap:
    map: Map
    board: Board
    """With the new ids."""
    places: Mapping[str, str]
    """The new form of each of the map's provinces and coasts."""
    notes: tuple[str, ...]


def reduce_map(map: Map, restrictions: Restrictions) -> ReducedMap:
    board = derive(map)
    ids = _valid_ids(
        board.provinces, restrictions.is_province, lambda id: _abbreviations(board.provinces[id])
    )
    powers = _valid_ids(
        board.powers,
        lambda id: id not in _STYLES and id != board.neutral and restrictions.is_power(id),
        lambda id: _power_ids(board.powers[id]),
    )
    places, provinces = dict(ids), {}
    for id, province in board.provinces.items():
        coasts = _valid_ids(province.coasts, restrictions.is_coast, _coast_names)
        places |= {location(id, old): location(ids[id], new) for old, new in coasts.items()}
        provinces[ids[id]] = replace(
            province,
            id=ids[id],
            name=one_line(province.name) or ids[id],
            home=powers.get(province.home or ""),
            owner=powers.get(province.owner or ""),
            coasts=tuple(sorted(set(coasts.values()))),
        )
    sides = {NEUTRAL: NEUTRAL, **powers} if NEUTRAL_UNITS in restrictions.rules else powers
    units = {u: _standard_unit(board, u, places, sides) for u in map.setup.units if u.power in sides}
    rules = variant_json(powers_renamed(provinces_renamed(map.setup.variant, ids.get), powers.get))
    setup = replace(
        map.setup,
        variant=with_variant(Setup(), {k: v for k, v in rules.items() if k in restrictions.rules}).variant,
        title=one_line(map.setup.title) or Setup().title,
        powers=tuple(replace(power, id=powers[power.id]) for power in map.setup.powers),
        units=tuple(filter(None, units.values())),
    )
    army, fleet, borders = (
        _renamed(links, places, both_ways=not restrictions.one_way_links)
        for links in (board.army_links, board.fleet_links, board.borders)
    )
    notes = (
        *_left_out_setup(board),
        *left_out_rules(board, restrictions.rules),
        *note_listing("Units left out", (f"{unit} ({unit.power})" for unit in units if not units[unit])),
        *note_listing(
            "The ban on retreats is left out between", _pairs(link[1:] for link in board.no_retreat)
        ),
        *note_listing(
            "These one-way links now go both ways", [] if restrictions.one_way_links else _one_way(board)
        ),
        *_left_out_decoration(map),
        *note_listing("Renamed, to suit the format", chain(_renamings(places), _renamings(powers))),
        *note_listing(
            "Coasts are joined, as four is the most that the format holds, in", _joined(board, places)
        ),
    )
    one_way = frozenset((ids[start], ids[end]) for start, end in board.one_way if restrictions.one_way_links)
    reduced = Board(setup, dict(sorted(provinces.items())), army, fleet, borders, one_way=one_way)
    return ReducedMap(map, reduced, places, notes)


def passable(board: Board) -> Board:
    """The board without its impassable provinces, for a format in which they are only part of the picture."""
    kept = {id: p for id, p in board.provinces.items() if p.terrain is not Terrain.IMPASSABLE}
    return replace(board, provinces=kept, borders={id: board.borders[id].intersection(kept) for id in kept})


def opens_with_builds(board: Board) -> bool:
    """Whether the game begins with the builds of the Winter before its first year."""
    fielded = Counter(unit.power for unit in board.setup.units if unit.power in board.powers)
    owned = Counter(owner for owner in board.opening_owners.values() if owner in board.powers)
    return (board.setup.variant.winter_start or not fielded) and fielded != owned


def require(program: str, needs: Mapping[str, object]) -> None:
    """Refuse a board that lacks one of the things that a program needs, which are given by name."""
    for what, found in needs.items():
        if not found:
            raise MarchlandError(f"a {program} variant needs a {what}: add one in the editor, or export JSON")


def convoying_coasts(board: Board) -> list[str]:
    return [id for id, p in board.provinces.items() if p.convoys and p.terrain is Terrain.COAST]


def has_neutral_units(board: Board) -> bool:
    return any(unit.power == board.neutral for unit in board.setup.units)


def one_line(text: str) -> str:
    return " ".join(re.sub("[\0-\x1f\x7f\ufffe\uffff]", " ", text).split())


def note_listing(heading: str, items: Iterable[str]) -> list[str]:
    """A note that lists `items` after `heading`, or no note if there are none."""
    return [f"{heading}: {text}."] if (text := one_line(", ".join(items))) else []


def _left_out_setup(board: Board) -> Iterator[str]:
    setup = board.setup
    if setup.rules != Setup().rules:
        yield f"The rule set {one_line(setup.rules)} and its settings are left out: the standard rules apply."
    if setup.builds is BuildSites.ANY_HOME:
        yield "Building in another power's home centre is left out: a power builds only in its own."
    yield from note_listing(
        "Kinds of unit left out", (f"{k.name} ({k.letter})" for k in setup.kinds if not _standard_kind(k))
    )
    had = {_standard_kind(kind) for kind in setup.kinds}
    yield from note_listing("The format always has", (kind.name for kind in (ARMY, FLEET) if kind not in had))


def _left_out_decoration(map: Map) -> Iterator[str]:
    yield from note_listing(
        "Regions left out", sorted({p.region for p in map.provinces.values() if p.region})
    )
    yield from note_listing(
        "Artwork left out", (a.name for a in map.artwork if a.visible and not a.reference)
    )
    if map.decorations:
        yield "The picture leaves out the map's landscape, free lettering and ornaments."


def _standard_kind(kind: UnitKind) -> UnitKind | None:
    for usual in (ARMY, FLEET):
        if replace(kind, letter=usual.letter, name=usual.name, symbol=usual.symbol) == usual:
            return usual
    return None


def _standard_unit(
    board: Board, unit: Unit, places: Mapping[str, str], powers: Mapping[str, str]
) -> Unit | None:
    kind = _standard_kind(board.kinds[unit.kind])
    if kind and unit.at in board.links(kind.moves):
        return Unit(powers[unit.power], kind.letter, places[unit.at])
    return None


def _valid_ids(
    ids: Iterable[str], fits: Callable[[str], object], others: Callable[[str], Iterable[str]]
) -> dict[str, str]:
    """Keep each id that fits. Any other becomes the first of its alternatives that is free, or the last."""
    valid = {id: id if id == _letters(id) and fits(id) else "" for id in ids}
    taken = set(valid.values())
    for id in [id for id, new in valid.items() if not new]:
        for other in filter(fits, others(id)):
            valid[id] = other
            if other not in taken:
                break
        taken.add(valid[id])
    return valid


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
    """The four compass coasts, starting with those whose letter is in `name`."""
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
    """List the ids that changed. A coast is listed only if its own name did."""
    return (f"{old} to {new}" for old, new in ids.items() if old.split("/")[-1] != new.split("/")[-1])


def _joined(board: Board, places: Mapping[str, str]) -> Iterator[str]:
    for id, province in board.provinces.items():
        if len({places[location(id, coast)] for coast in province.coasts}) < len(province.coasts):
            yield id
