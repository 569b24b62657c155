"""Keeping a variant's rules in step with the provinces, powers and units that they name."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from marchland.board import Setup, SpecialCrossing, Unit, Variant, province_of
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.model import Arrow, Map

Renaming = Callable[[str], str | None]
"""Gives an id's new form, or None for what is gone."""


def with_rules(map: Map, variant: Variant) -> Map:
    return map if variant == map.setup.variant else replace(map, setup=replace(map.setup, variant=variant))


def pair_of(first: str, second: str) -> tuple[str, str]:
    """The provinces of two locations, in the order of `SpecialCrossing.between`."""
    low, high = sorted((province_of(first), province_of(second)))
    return low, high


def are_joined(map: Map, first: str, second: str) -> bool:
    """Whether two provinces share a border or an arrow."""
    return second in borders_of(map, first) or arrow_between(map, pair_of(first, second)) is not None


def arrow_between(map: Map, pair: tuple[str, str]) -> Arrow | None:
    return next((arrow for arrow in map.arrows if pair_of(arrow.start, arrow.end) == pair), None)


def has_effect(crossing: SpecialCrossing) -> bool:
    return bool(crossing.closed_in or crossing.gate or crossing.weak)


def provinces_renamed(variant: Variant, new: Renaming) -> Variant:
    """The rules with other ids. Several provinces may become one, and a rule goes with its province."""
    if not variant:
        return variant

    def each(ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted({now for id in ids if (now := new(id))}))

    sites: dict[str, tuple[str, ...]] = {}
    for id, powers in variant.build_sites:
        if site := new(id):
            others = sites.get(site, powers)
            sites[site] = tuple(sorted({*powers, *others})) if powers and others else ()
    needs = (
        (power, tuple(dict.fromkeys(filter(None, map(each, sets))))) for power, sets in variant.victory_needs
    )
    supports = ((new(start), new(end)) for start, end in variant.neutral_supports)
    crossings = (
        replace(crossing, between=(ends[0], ends[1]), gate=crossing.gate and new(crossing.gate))
        for crossing in variant.crossings
        if len(ends := each(crossing.between)) == 2
    )
    return replace(
        variant,
        neutral_supports=tuple(dict.fromkeys((a, b) for a, b in supports if a and b and a != b)),
        victory_needs=tuple((power, sets) for power, sets in needs if sets),
        build_sites=tuple(sorted(sites.items())),
        crossings=tuple(dict.fromkeys(filter(has_effect, crossings))),
        immobile=each(variant.immobile),
    )


def powers_renamed(variant: Variant, new: Renaming) -> Variant:
    """A build site goes with the last of its powers, since one that lists none is open to all."""
    sites = (
        (site, kept)
        for site, powers in variant.build_sites
        if (kept := tuple(sorted({now for power in powers if (now := new(power))}))) or not powers
    )
    return replace(
        variant,
        victory_by_power=tuple(sorted((now, n) for id, n in variant.victory_by_power if (now := new(id)))),
        victory_needs=tuple(sorted((now, sets) for id, sets in variant.victory_needs if (now := new(id)))),
        build_sites=tuple(sites),
    )


def with_units(setup: Setup, units: Iterable[Unit]) -> Setup:
    """The set-up with other opening units. A unit that is gone takes its rules with it."""
    units, variant = tuple(units), setup.variant
    if variant.immobile or variant.neutral_supports:
        gone = {province_of(unit.at) for unit in setup.units} - {province_of(unit.at) for unit in units}
        variant = replace(
            variant,
            immobile=tuple(id for id in variant.immobile if id not in gone),
            neutral_supports=tuple(pair for pair in variant.neutral_supports if pair[0] not in gone),
        )
    return replace(setup, units=units, variant=variant)


def without_missing(map: Map, variant: Variant) -> Variant:
    """The rules without those that name a province, a power or a link that the map lacks."""
    powers = {power.id for power in map.setup.powers}
    variant = provinces_renamed(variant, lambda id: id if id in map.provinces else None)
    variant = powers_renamed(variant, lambda id: id if id in powers else None)
    crossings = tuple(crossing for crossing in variant.crossings if are_joined(map, *crossing.between))
    return replace(variant, crossings=crossings)
