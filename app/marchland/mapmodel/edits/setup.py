"""Edits to the variant as a whole: powers, unit kinds and rules."""

import re
from dataclasses import replace
from typing import TypedDict, Unpack

from marchland.board import NEUTRAL, BuildSites, Power, UnitKind
from marchland.mapmodel.decorations import Flag
from marchland.mapmodel.edits.rule_references import powers_renamed, with_units
from marchland.mapmodel.model import Map
from marchland.mapmodel.naming import is_id, propose_power_id
from marchland.mapmodel.palette import unused_colour
from marchland.mapmodel.topology import EditRefused
from marchland.mapmodel.validate import property_errors
from marchland.wording import sentence


class Settings(TypedDict, total=False):
    title: str
    author: str
    notes: str
    rules: str
    first_year: int
    victory: int | None
    builds: BuildSites


def validated(map: Map) -> Map:
    """Return the map, or refuse the edit if the map could not be saved and read again."""
    if fault := next(property_errors(map), None):
        raise EditRefused(sentence(fault))
    return map


def set_setup(map: Map, **settings: Unpack[Settings]) -> Map:
    return validated(replace(map, setup=replace(map.setup, **settings)))


def add_power(map: Map, name: str, adjective: str = "") -> Map:
    """A new power, last in the list, in a colour that is not yet used."""
    powers = map.setup.powers
    if not name.strip():
        raise EditRefused("A power needs a name.")
    id = propose_power_id(name, [NEUTRAL, *(power.id for power in powers)])
    power = Power(id, name.strip(), adjective, unused_colour(power.colour for power in powers))
    return replace(map, setup=replace(map.setup, powers=(*powers, power)))


def replace_power(map: Map, old: str, new: Power | None) -> Map:
    """Change a power, its id too, wherever it is used; or with None remove it and its units."""
    if new and new.id != old and not is_id(new.id):
        raise EditRefused("A power's id is made of capitals and digits.")
    if new and new.id == NEUTRAL != old:
        raise EditRefused(f"{NEUTRAL} stands for the units of no power.")

    def renamed(id: str | None) -> str | None:
        return (new.id if new else None) if id == old else id

    setup = with_units(map.setup, (u._replace(power=id) for u in map.setup.units if (id := renamed(u.power))))
    setup = replace(
        setup,
        powers=tuple(filter(None, (new if power.id == old else power for power in map.setup.powers))),
        variant=powers_renamed(setup.variant, renamed),
    )
    provinces = {
        id: replace(p, home=renamed(p.home), owner=renamed(p.owner)) if old in (p.home, p.owner) else p
        for id, p in map.provinces.items()
    }
    flags = tuple(replace(flag, name=id) for flag in map.flags if (id := renamed(flag.name)))
    things = tuple(
        replace(thing, power=renamed(thing.power) or "") if isinstance(thing, Flag) else thing
        for thing in map.decorations
        if not isinstance(thing, Flag) or renamed(thing.power)
    )
    result = validated(replace(map, setup=setup, provinces=provinces, flags=flags, decorations=things))
    return renamed_in_settings(result, old, new.id) if new else result


def rename_power(map: Map, old: str, name: str) -> Map:
    """Give a power a new name, and the id that goes with it."""
    if not name.strip():
        raise EditRefused("A power needs a name.")
    powers = {power.id: power for power in map.setup.powers}
    id = propose_power_id(name, {NEUTRAL, *powers} - {old})
    return replace_power(map, old, replace(powers[old], id=id, name=name.strip()))


def renamed_in_settings(map: Map, old: str, new: str) -> Map:
    """Replace an id in the powers' rule settings, wherever it is a whole word."""
    word = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")
    powers = tuple(
        replace(
            power, settings={key: word.sub(lambda _: new, value) for key, value in power.settings.items()}
        )
        for power in map.setup.powers
    )
    return replace(map, setup=replace(map.setup, powers=powers))


def replace_kind(map: Map, old: str | None, new: UnitKind | None) -> Map:
    """Change the kind with the letter `old`. With no `old` add one; with no `new` remove its units too."""
    if new and not (new.letter.isalpha() and is_id(new.letter)):
        raise EditRefused("A unit kind is written with one or more capital letters.")
    kinds = (
        [new if kind.letter == old else kind for kind in map.setup.kinds] if old else [*map.setup.kinds, new]
    )
    units = tuple(
        unit._replace(kind=new.letter) if new and unit.kind == old else unit
        for unit in map.setup.units
        if new or unit.kind != old
    )
    return validated(
        replace(map, setup=replace(with_units(map.setup, units), kinds=tuple(filter(None, kinds))))
    )
