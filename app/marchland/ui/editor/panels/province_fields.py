"""The fields of a province, and how each is read and changed, for the inspector and the table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

from marchland.board import NEUTRAL, Terrain, Unit, province_of
from marchland.mapmodel import edits
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.ui.editor.panels.controls import CheckBox, Dropdown, Option, Text
from marchland.ui.editor.panels.panel import Panel

Ids = Sequence[str]
_NONE = Option(None, "None")
_ANY = "/"
"""Stands for a build site that is open to all. No id holds a slash."""


class MapLookup:
    """A map with its opening units indexed by province."""

    def __init__(self, map: Map) -> None:
        self.map = map

    @cached_property
    def units(self) -> dict[str, Unit]:
        return {province_of(unit.at): unit for unit in self.map.setup.units}

    @cached_property
    def build_sites(self) -> dict[str, tuple[str, ...]]:
        return dict(self.map.setup.variant.build_sites)


@dataclass(frozen=True)
class ProvinceField:
    title: str
    hint: str
    read: Callable[[MapLookup, str], object]
    write: Callable[[Map, Ids, Any], Map]
    options: Callable[[Map], list[Option]] | None = None
    flag: bool = False
    new_id: Callable[[Map, str, Any], str] | None = None
    """For a field that cannot be set on several provinces: returns the id after the change."""

    def control(self) -> Text | Dropdown | CheckBox:
        return Dropdown() if self.options else CheckBox() if self.flag else Text()

    def change(self, panel: Panel, ids: Ids, value: object) -> bool:
        selection = panel.document.selection
        if self.new_id and ids[0] in selection:
            selection = (selection - {ids[0]}) | {self.new_id(panel.map, ids[0], value)}
        return panel.edit(f"Change {self.title.lower()}", lambda map: self.write(map, ids, value), selection)


def _plain(
    field: str, title: str, hint: str, options: Callable[[Map], list[Option]] | None = None
) -> ProvinceField:
    def write(map: Map, ids: Ids, value: Any) -> Map:
        facts: Any = {field: value}
        return edits.set_properties(map, ids, **facts)

    return ProvinceField(
        title, hint, lambda lookup, id: getattr(lookup.map.provinces[id], field), write, options, not options
    )


def _powers(map: Map) -> list[Option]:
    return [_NONE, *(Option(power.id, power.name, power.colour) for power in map.setup.powers)]


def _sides(map: Map) -> list[Option]:
    return [*_powers(map), *([Option(NEUTRAL, "Neutral")] if derive(map).neutral else [])]


def _builders_key(powers: tuple[str, ...] | None) -> str | None:
    return None if powers is None else " ".join(powers) or _ANY


def _builders(map: Map) -> list[Option]:
    """Besides each power, the lists that some site already has."""
    names = {power.id: power.name for power in map.setup.powers}
    lists = {powers for _, powers in map.setup.variant.build_sites if powers[1:] or {*powers} - names.keys()}
    several = (
        Option(_builders_key(ids), ", ".join(names.get(id, id) for id in ids)) for ids in sorted(lists)
    )
    return [*_powers(map), *several, Option(_ANY, "Any power")]


def _with_builders(map: Map, ids: Ids, key: str | None) -> Map:
    powers = None if key is None else key.replace(_ANY, "").split()
    return reduce(lambda map, id: edits.set_build_site(map, id, powers), ids, map)


def _with_support(map: Map, ids: Ids, text: str) -> Map:
    end = province_called(map, text) if text else None
    return reduce(lambda map, id: edits.set_neutral_support(map, id, end), ids, map)


def province_called(map: Map, text: str) -> str:
    """The id of the province with that abbreviation or name."""
    text = " ".join(text.split())
    if text.upper() in map.provinces:
        return text.upper()
    named = [id for id, province in map.provinces.items() if province.name.casefold() == text.casefold()]
    if len(named) != 1:
        raise edits.EditRefused(f"{'More than one' if named else 'No'} province is called {text}.")
    return named[0]


def _kinds(map: Map) -> list[Option]:
    return [_NONE, *(Option(kind.letter, kind.name.capitalize()) for kind in map.setup.kinds)]


def _spellings(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(part.split()) for part in text.split(",")))))


def _with_units(map: Map, ids: Ids, power: str | None = None, kind: str | None = None) -> Map:
    """What is not given is kept. A new unit is the owner's or neutral, and of the first kind that fits."""
    board, old, units = derive(map), MapLookup(map).units, []
    for id in ids:
        province, was = map.provinces[id], old.get(id)
        letters = [kind] if kind else [was.kind] if was else list(board.kinds)
        stands = [(letter, at) for letter in letters for at in board.locations(id, board.kinds[letter].moves)]
        if not stands:
            what = board.kinds[letters[0]].name if len(letters) == 1 else "unit"
            raise edits.EditRefused(f"No {what} can stand in {province.name}.")
        letter, at = next((stand for stand in stands if was and stand[1] == was.at), stands[0])
        whose = power or (was and was.power) or province.owner or NEUTRAL
        units.append(Unit(whose, letter, at))
    placed = {province_of(unit.at): unit for unit in units}
    kept = (unit for unit in map.setup.units if province_of(unit.at) not in placed)
    ordered = (*kept, *units)
    return (
        map if set(ordered) == set(map.setup.units) else replace(map, setup=replace(map.setup, units=ordered))
    )


NAME = ProvinceField(
    "Name",
    "The abbreviation follows the name, until you choose one yourself",
    lambda lookup, id: lookup.map.provinces[id].name,
    lambda map, ids, name: edits.set_name(map, ids[0], name),
    new_id=edits.id_for_name,
)
ABBREVIATION = ProvinceField(
    "Abbreviation",
    "What orders call it; units, arrows and canals follow a change",
    lambda lookup, id: id,
    lambda map, ids, new: edits.set_id(map, ids[0], new),
    new_id=lambda map, id, new: str(new).strip().upper(),
)
TERRAIN = ProvinceField(
    "Terrain",
    "Land that touches a sea becomes a coast automatically",
    lambda lookup, id: lookup.map.provinces[id].terrain,
    edits.set_terrain,
    lambda map: [Option(each, each.capitalize()) for each in Terrain if each is not Terrain.COAST],
)
CENTRE = _plain("supply_centre", "Supply centre", "Whoever owns it supports one more unit")
HOME = _plain("home", "Home", "The power that may build here; this makes it a centre, and theirs", _powers)
OWNER = _plain("owner", "Owner", "Who holds it when the game begins", _powers)
UNIT = ProvinceField(
    "Unit",
    "The unit that stands here when the game begins",
    lambda lookup, id: unit.kind if (unit := lookup.units.get(id)) else None,
    lambda map, ids, kind: _with_units(map, ids, kind=kind) if kind else edits.remove_units(map, ids),
    _kinds,
)
UNIT_POWER = ProvinceField(
    "Unit's power",
    "Whose the opening unit is",
    lambda lookup, id: unit.power if (unit := lookup.units.get(id)) else None,
    lambda map, ids, power: _with_units(map, ids, power=power) if power else edits.remove_units(map, ids),
    _sides,
)
IMMOBILE = ProvinceField(
    "Immobile",
    "The opening unit may hold and support, but never move",
    lambda lookup, id: id in lookup.map.setup.variant.immobile,
    edits.set_immobile,
    flag=True,
)
SUPPORTS = ProvinceField(
    "Neutral supports",
    "The abbreviation of the province that the neutral unit here supports",
    lambda lookup, id: dict(lookup.map.setup.variant.neutral_supports).get(id, ""),
    _with_support,
)
BUILD_SITE = ProvinceField(
    "Build site of",
    "Who else may build here, once they own it. The Province Rule tool can name several powers",
    lambda lookup, id: _builders_key(lookup.build_sites.get(id)),
    _with_builders,
    _builders,
)
REGION = ProvinceField(
    "Region",
    "The continent or group that it belongs to",
    lambda lookup, id: lookup.map.provinces[id].region or "",
    lambda map, ids, region: edits.set_properties(map, ids, region=region or None),
)
SPELLINGS = ProvinceField(
    "Also spelt",
    "Other spellings that orders may use, with commas between",
    lambda lookup, id: ", ".join(lookup.map.provinces[id].aliases),
    lambda map, ids, text: edits.set_properties(map, ids, aliases=_spellings(text)),
)
CONVOYS = _plain(
    "convoys", "Fleets convoy here", "A fleet on this coast or island may carry armies, as at sea"
)

FIELDS = (
    NAME,
    ABBREVIATION,
    TERRAIN,
    CENTRE,
    HOME,
    OWNER,
    UNIT,
    UNIT_POWER,
    REGION,
    SPELLINGS,
    CONVOYS,
    BUILD_SITE,
    SUPPORTS,
    IMMOBILE,
)
