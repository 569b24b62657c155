"""What a site's format has no place for. Marchland's export keeps it aside, so that an import restores it."""

from dataclasses import replace
from typing import Annotated

import msgspec

from marchland.board import Board, Province, Terrain
from marchland.errors import MarchlandError
from marchland.formats import json_limits
from marchland.importers.variant.definition import Variant


class ProvinceExtras(msgspec.Struct, omit_defaults=True):
    name: str
    impassable: bool = False
    aliases: tuple[str, ...] = ()
    region: str | None = None
    owner: str | None = None
    """Of land that has no centre."""


class PowerExtras(msgspec.Struct):
    name: str
    adjective: str
    colour: Annotated[str, msgspec.Meta(pattern=r"^#[0-9A-Fa-f]{6}\Z")]
    settings: dict[str, str] = {}


class Extras(msgspec.Struct):
    provinces: dict[str, ProvinceExtras]
    powers: dict[str, PowerExtras]
    """Both are by id."""
    first_year: Annotated[int, msgspec.Meta(ge=1, le=9999)]
    """Of phase codes. A site has only the calendar's years."""


def extras_json(board: Board) -> str:
    provinces = {
        id: ProvinceExtras(
            p.name,
            p.terrain is Terrain.IMPASSABLE,
            p.aliases,
            p.region,
            None if p.supply_centre else p.owner,
        )
        for id, p in board.provinces.items()
    }
    extras = Extras(
        provinces,
        {id: PowerExtras(p.name, p.adjective, p.colour, dict(p.settings)) for id, p in board.powers.items()},
        board.setup.first_year,
    )
    return msgspec.json.encode(extras).decode().replace("\ufffe", "").replace("\uffff", "")


def read_extras(text: str, source: str) -> Extras:
    json_limits.check_size(text.encode(), source)
    try:
        return msgspec.json.decode(text, type=Extras)
    except msgspec.DecodeError as error:
        raise MarchlandError(f"{source}: Marchland's own data in it is damaged: {error}") from None


def apply_extras(variant: Variant, extras: Extras, source: str) -> None:
    """The variant's own files decide what provinces and powers there are; only impassable ones are added."""
    powers = tuple(
        replace(p, adjective=extra.adjective, colour=extra.colour, settings=extra.settings)
        if (extra := extras.powers.get(p.id))
        else p
        for p in variant.setup.powers
    )
    variant.set_up(powers=powers)
    rules, shift = variant.setup.variant, extras.first_year - variant.setup.first_year
    if shift:
        first = rules.calendar.first or variant.setup.first_year
        last_year = rules.last_year and min(rules.last_year + shift, 9999)
        rules = replace(rules, calendar=replace(rules.calendar, first=first), last_year=last_year)
        variant.set_up(first_year=extras.first_year, variant=rules)
    for id, more in extras.provinces.items():
        if more.impassable and id not in variant.provinces:
            variant.add_province(Province(id, more.name, Terrain.IMPASSABLE), source)
        if province := variant.provinces.get(id):
            tinted = not province.supply_centre and any(power.id == more.owner for power in powers)
            owner = more.owner if tinted else province.owner
            variant.change(id, aliases=more.aliases, region=more.region, owner=owner)
