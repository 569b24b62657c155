"""Edits to the variant's special rules."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypedDict, TypeVar, Unpack

from marchland.board import Calendar, Season, SpecialCrossing, Terrain, Weak, province_of
from marchland.mapmodel.derive import derive
from marchland.mapmodel.edits.rule_references import are_joined, has_effect, pair_of, with_rules
from marchland.mapmodel.edits.setup import validated
from marchland.mapmodel.model import Map
from marchland.mapmodel.topology import EditRefused

_Value = TypeVar("_Value")


class Rules(TypedDict, total=False):
    neutral_rebuild: bool
    transform: bool
    fog: bool
    last_year: int | None
    winter_start: bool
    homes_fixed: int | None
    calendar: Calendar


class Effects(TypedDict, total=False):
    closed_in: Season | None
    gate: str | None
    weak: Weak | None


def set_rules(map: Map, **rules: Unpack[Rules]) -> Map:
    """Set the rules that name no province or power."""
    variant = replace(map.setup.variant, **rules)
    if "calendar" in rules:
        spring, fall = variant.calendar.seasons
        if not spring or not fall or spring.casefold() == fall.casefold():
            raise EditRefused("The two seasons need two different names.")
        if variant.calendar.first == 0:
            raise EditRefused("There is no year 0: the year before AD 1 is 1 BC.")
    return validated(with_rules(map, variant))


def special_crossing(map: Map, first: str, second: str) -> SpecialCrossing:
    """What holds on the link between two provinces. It has no effect if nothing does."""
    found = SpecialCrossing(pair_of(first, second))
    for other in map.setup.variant.crossings:
        if other.between == found.between:
            found = SpecialCrossing(
                found.between,
                found.closed_in or other.closed_in,
                found.gate or other.gate,
                found.weak or other.weak,
            )
    return found


def set_special_crossing(map: Map, first: str, second: str, **effects: Unpack[Effects]) -> Map:
    """Change what holds on a border or an arrow. An effect that is not given is kept."""
    if not are_joined(map, first, second):
        raise EditRefused("Choose a border between two provinces, or an arrow.")
    new, variant = replace(special_crossing(map, first, second), **effects), map.setup.variant
    if any(effects.values()):
        _require_passable(map, new.between)
    if gate := effects.get("gate"):
        _require_passable(map, [gate])
    others = [crossing for crossing in variant.crossings if crossing.between != new.between]
    crossings = sorted(filter(has_effect, [*others, new]), key=lambda crossing: crossing.between)
    return validated(with_rules(map, replace(variant, crossings=tuple(crossings))))


def set_build_site(map: Map, province: str, powers: Iterable[str] | None) -> Map:
    """Let more powers build in a province: those listed, or any if none is. None removes the site."""
    if powers is not None:
        _require_passable(map, [province])
    variant = map.setup.variant
    sites = _changed(
        dict(variant.build_sites), province, None if powers is None else tuple(sorted({*powers}))
    )
    return with_rules(map, replace(variant, build_sites=sites))


def set_victory_count(map: Map, power: str, centres: int | None) -> Map:
    """Give a power its own number of centres to win, or with None the map's."""
    variant = map.setup.variant
    counts = _changed(dict(variant.victory_by_power), power, centres)
    return validated(with_rules(map, replace(variant, victory_by_power=counts)))


def set_victory_needs(map: Map, power: str, sets: Iterable[Iterable[str]]) -> Map:
    """To win, the power must also own one of these sets whole."""
    tidy = tuple(dict.fromkeys(filter(None, (tuple(sorted({*ids})) for ids in sets))))
    variant = map.setup.variant
    return with_rules(
        map, replace(variant, victory_needs=_changed(dict(variant.victory_needs), power, tidy or None))
    )


def set_immobile(map: Map, provinces: Iterable[str], immobile: bool) -> Map:
    ids, variant = set(provinces), map.setup.variant
    if immobile and (empty := ids - {province_of(unit.at) for unit in map.setup.units}):
        raise EditRefused(f"{map.provinces[min(empty)].name} has no opening unit to make immobile.")
    now = ids.union(variant.immobile) if immobile else set(variant.immobile) - ids
    return with_rules(map, replace(variant, immobile=tuple(sorted(now))))


def set_neutral_support(map: Map, start: str, end: str | None) -> Map:
    """Have the neutral unit in `start` support whatever holds in `end`, or with None nothing."""
    variant = map.setup.variant
    supports = [pair for pair in variant.neutral_supports if pair[0] != start]
    if end:
        if fault := support_fault(map, start, end):
            raise EditRefused(fault)
        supports.append((start, end))
    return with_rules(map, replace(variant, neutral_supports=tuple(sorted(supports))))


def support_fault(map: Map, start: str, end: str) -> str | None:
    """Why no neutral unit in `start` can support `end`, in a sentence; or None if one can."""
    board, name = derive(map), map.provinces[start].name
    unit = next((u for u in map.setup.units if u.power == board.neutral and province_of(u.at) == start), None)
    if unit is None:
        return f"{name} has no neutral unit to give support."
    kind = board.kinds[unit.kind]
    reach = {province_of(at) for at in board.links(kind.moves).get(unit.at, ())}
    if kind.support_range > 1:
        reach = {start}
        for _ in range(kind.support_range):
            reach = reach.union(*(board.borders[id] for id in reach))
    if end == start or end not in reach:
        return f"The neutral {kind.name} in {name} cannot reach {map.provinces[end].name} to support it."
    if kind.support_range == 1 and special_crossing(map, start, end).weak:
        return f"No support is given across the weak crossing from {name} to {map.provinces[end].name}."
    return None


def _require_passable(map: Map, provinces: Iterable[str]) -> None:
    for province in (map.provinces[id] for id in provinces):
        if province.terrain is Terrain.IMPASSABLE:
            raise EditRefused(f"No unit can enter {province.name}.")


def _changed(table: Mapping[str, _Value], key: str, value: _Value | None) -> tuple[tuple[str, _Value], ...]:
    """A table as `Variant` holds it, with one key set, or removed if its value is None."""
    rest = {other: held for other, held in table.items() if other != key}
    return tuple(sorted((rest if value is None else {**rest, key: value}).items()))
