"""The facts about a province, and how each is read and changed, for the inspector and the table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from marchland.atlas import edits
from marchland.atlas.derive import derive
from marchland.atlas.model import Map
from marchland.board import Terrain, Unit, province_of
from marchland.ui.editor.panels.controls import Flag, Option, Pick, Text
from marchland.ui.editor.panels.panel import Panel

Ids = Sequence[str]
_NONE = Option(None, "None")


class Sheet:
    """A map, made quick to read province by province."""

    def __init__(self, map: Map) -> None:
        self.map = map

    @cached_property
    def units(self) -> dict[str, Unit]:
        return {province_of(unit.at): unit for unit in self.map.setup.units}


@dataclass(frozen=True)
class Fact:
    title: str
    hint: str
    read: Callable[[Sheet, str], object]
    write: Callable[[Map, Ids, Any], Map]
    options: Callable[[Map], list[Option]] | None = None
    flag: bool = False
    new_id: Callable[[Map, str, Any], str] | None = None
    """For a fact that is one province's alone: that province's id after the change."""

    def control(self) -> Text | Pick | Flag:
        return Pick() if self.options else Flag() if self.flag else Text()

    def change(self, panel: Panel, ids: Ids, value: object) -> bool:
        selection = panel.document.selection
        if self.new_id and ids[0] in selection:
            selection = (selection - {ids[0]}) | {self.new_id(panel.map, ids[0], value)}
        return panel.edit(f"Change {self.title.lower()}", lambda map: self.write(map, ids, value), selection)


def _plain(field: str, title: str, hint: str, options: Callable[[Map], list[Option]] | None = None) -> Fact:
    def write(map: Map, ids: Ids, value: Any) -> Map:
        facts: Any = {field: value}
        return edits.set_facts(map, ids, **facts)

    return Fact(
        title, hint, lambda sheet, id: getattr(sheet.map.provinces[id], field), write, options, not options
    )


def _powers(map: Map) -> list[Option]:
    return [_NONE, *(Option(power.id, power.name, power.colour) for power in map.setup.powers)]


def _kinds(map: Map) -> list[Option]:
    return [_NONE, *(Option(kind.letter, kind.name.capitalize()) for kind in map.setup.kinds)]


def _spellings(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(part.split()) for part in text.split(",")))))


def _with_units(map: Map, ids: Ids, power: str | None = None, kind: str | None = None) -> Map:
    """What is not given is kept; a new unit is the owner's, and of the first kind that fits."""
    board, old, units = derive(map), Sheet(map).units, []
    if not board.powers:
        raise edits.EditRefused("Add a power first, in the Powers panel.")
    for id in ids:
        province, was = map.provinces[id], old.get(id)
        letters = [kind] if kind else [was.kind] if was else list(board.kinds)
        stands = [(letter, at) for letter in letters for at in board.locations(id, board.kinds[letter].moves)]
        if not stands:
            what = board.kinds[letters[0]].name if len(letters) == 1 else "unit"
            raise edits.EditRefused(f"No {what} can stand in {province.name}.")
        letter, at = next((stand for stand in stands if was and stand[1] == was.at), stands[0])
        whose = power or (was and was.power) or province.owner or province.home or next(iter(board.powers))
        units.append(Unit(whose, letter, at))
    placed = {province_of(unit.at): unit for unit in units}
    kept = (unit for unit in map.setup.units if province_of(unit.at) not in placed)
    ordered = (*kept, *units)
    return (
        map if set(ordered) == set(map.setup.units) else replace(map, setup=replace(map.setup, units=ordered))
    )


NAME = Fact(
    "Name",
    "The abbreviation follows the name, until you choose one yourself",
    lambda sheet, id: sheet.map.provinces[id].name,
    lambda map, ids, name: edits.set_name(map, ids[0], name),
    new_id=edits.id_for_name,
)
ABBREVIATION = Fact(
    "Abbreviation",
    "What orders call it; units, arrows and canals follow a change",
    lambda sheet, id: id,
    lambda map, ids, new: edits.set_id(map, ids[0], new),
    new_id=lambda map, id, new: str(new).strip().upper(),
)
TERRAIN = Fact(
    "Terrain",
    "Land that touches a sea is a coast by itself",
    lambda sheet, id: sheet.map.provinces[id].terrain,
    edits.set_terrain,
    lambda map: [Option(each, each.capitalize()) for each in Terrain if each is not Terrain.COAST],
)
CENTRE = _plain("supply_centre", "Supply centre", "Whoever owns it supports one more unit")
HOME = _plain("home", "Home", "The power that may build here; this makes it a centre, and theirs", _powers)
OWNER = _plain("owner", "Owner", "Who holds it when the game begins", _powers)
UNIT = Fact(
    "Unit",
    "The unit that stands here when the game begins",
    lambda sheet, id: unit.kind if (unit := sheet.units.get(id)) else None,
    lambda map, ids, kind: _with_units(map, ids, kind=kind) if kind else edits.remove_units(map, ids),
    _kinds,
)
UNIT_POWER = Fact(
    "Unit's power",
    "Whose the opening unit is",
    lambda sheet, id: unit.power if (unit := sheet.units.get(id)) else None,
    lambda map, ids, power: _with_units(map, ids, power=power) if power else edits.remove_units(map, ids),
    _powers,
)
REGION = Fact(
    "Region",
    "The continent or group that it belongs to",
    lambda sheet, id: sheet.map.provinces[id].region or "",
    lambda map, ids, region: edits.set_facts(map, ids, region=region or None),
)
SPELLINGS = Fact(
    "Also spelt",
    "Other spellings that orders may use, with commas between",
    lambda sheet, id: ", ".join(sheet.map.provinces[id].aliases),
    lambda map, ids, text: edits.set_facts(map, ids, aliases=_spellings(text)),
)
CONVOYS = _plain(
    "convoys", "Fleets convoy here", "A fleet on this coast or island may carry armies, as at sea"
)

FACTS = (NAME, ABBREVIATION, TERRAIN, CENTRE, HOME, OWNER, UNIT, UNIT_POWER, REGION, SPELLINGS, CONVOYS)
