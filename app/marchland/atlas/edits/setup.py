"""Edits to the variant as a whole: powers, unit kinds and rules."""

import re
from dataclasses import replace
from typing import TypedDict, Unpack

from marchland.atlas.model import Map
from marchland.atlas.naming import is_id, propose_power_id
from marchland.atlas.palette import unused_colour
from marchland.atlas.topology import EditRefused
from marchland.atlas.validate import fact_faults
from marchland.board import BuildSites, Power, UnitKind
from marchland.prose import sentence


class Settings(TypedDict, total=False):
    title: str
    author: str
    notes: str
    rules: str
    first_year: int
    victory: int | None
    builds: BuildSites


def checked(map: Map) -> Map:
    """The map, unless its facts could not be saved and read again."""
    if fault := next(fact_faults(map), None):
        raise EditRefused(sentence(fault))
    return map


def set_setup(map: Map, **settings: Unpack[Settings]) -> Map:
    return checked(replace(map, setup=replace(map.setup, **settings)))


def add_power(map: Map, name: str, adjective: str = "") -> Map:
    """A new power, last in the list, in a colour that is not yet used."""
    powers = map.setup.powers
    if not name.strip():
        raise EditRefused("A power needs a name.")
    id = propose_power_id(name, [power.id for power in powers])
    power = Power(id, name.strip(), adjective, unused_colour(power.colour for power in powers))
    return replace(map, setup=replace(map.setup, powers=(*powers, power)))


def replace_power(map: Map, old: str, new: Power | None) -> Map:
    """Change a power, its id too, wherever it is used; or with None remove it and its units."""
    if new and new.id != old and not is_id(new.id):
        raise EditRefused("A power's id is made of capitals and digits.")

    def renamed(id: str | None) -> str | None:
        return (new.id if new else None) if id == old else id

    setup = replace(
        map.setup,
        powers=tuple(filter(None, (new if power.id == old else power for power in map.setup.powers))),
        units=tuple(unit._replace(power=id) for unit in map.setup.units if (id := renamed(unit.power))),
    )
    provinces = {
        id: replace(p, home=renamed(p.home), owner=renamed(p.owner)) if old in (p.home, p.owner) else p
        for id, p in map.provinces.items()
    }
    result = checked(replace(map, setup=setup, provinces=provinces))
    return renamed_in_settings(result, old, new.id) if new else result


def rename_power(map: Map, old: str, name: str) -> Map:
    """Give a power a new name, and the id that goes with it."""
    if not name.strip():
        raise EditRefused("A power needs a name.")
    powers = {power.id: power for power in map.setup.powers}
    id = propose_power_id(name, powers.keys() - {old})
    return replace_power(map, old, replace(powers[old], id=id, name=name.strip()))


def renamed_in_settings(map: Map, old: str, new: str) -> Map:
    """A rule set's settings name provinces and powers by id, each as a word of its own."""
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
    return checked(replace(map, setup=replace(map.setup, kinds=tuple(filter(None, kinds)), units=units)))
