"""Stamps: one click gives a province its terrain, a centre, a power or a unit."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from marchland.atlas import edits
from marchland.atlas.derive import derive
from marchland.atlas.edits import EditRefused, coast_location
from marchland.atlas.model import Map, Point
from marchland.board import Movement, Terrain, Unit, UnitKind, province_of
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.options import Choice, Switch
from marchland.ui.editor.power_picker import PowerPicker
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.sweeping import provinces_along
from marchland.ui.editor.workbench import Workbench

_Stamping = Callable[[Map, str], Map]
_NO_POWER = "First add a power: type its name above the map, and press Enter."


class Stamp(EditTool):
    """A drag does to every province on its way what it did to the first, as one step."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._sweep: tuple[str, _Stamping] | None = None
        self._done: set[str] = set()
        self._on_land = False
        self._last: Point = (0, 0)
        self._begun = bench.map
        self._run = object()

    def stamping(self, province: str, pointer: Pointer) -> tuple[str, _Stamping]:
        """The name of the step, and the edit, for a gesture that begins in a province."""
        raise NotImplementedError

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.PointingHandCursor

    @property
    def busy(self) -> bool:
        return self._sweep is not None

    def press(self, pointer: Pointer) -> bool:
        if province := self.province_at(pointer.at):
            self._sweep, self._done = self.stamping(province, pointer), set()
            self._begun, self._run = self.map, object()
            self._on_land, self._last = self._is_land(province), pointer.at
            self.bench.select(())
            self._stamp(province)
        return bool(province)

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if pointer.dragged:
            for province in provinces_along(self, self._last, pointer.unwrapped):
                # A sweep over islands is not meant for the sea between them.
                if province not in self._done and self._is_land(province) == self._on_land:
                    self._stamp(province)
            self._last = pointer.unwrapped

    def release(self, pointer: Pointer) -> None:
        self._sweep = None

    def cancel(self) -> None:
        sweep, self._sweep = self._sweep, None
        if sweep and self.map is not self._begun:
            self.bench.document.retract()

    def map_changed(self) -> None:
        """A sweep goes on through the changes that it makes."""

    def _is_land(self, province: str) -> bool:
        return self.map.provinces[province].terrain is not Terrain.SEA

    def _stamp(self, province: str) -> None:
        if self._sweep:
            label, edit = self._sweep
            self._done.add(province)
            self.bench.apply(label, lambda map: edit(map, province), run=self._run)

    def paint_gesture(self, painter: QPainter) -> None:
        self.light(painter, [self.province_at(self.at)], self.colour)

    @property
    def colour(self) -> str:
        return marks.ACCENT


class TerrainStamp(Stamp):
    title, icon, shortcut = "Terrain", "terrain", "T"
    purpose = "Click, or drag over, provinces to give them a terrain. Coasts follow by themselves."

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._terrain = Choice(
            "Terrain",
            {
                Terrain.LAND: ("Land", "For armies, and for fleets where it meets a sea."),
                Terrain.SEA: ("Sea", "For fleets."),
                Terrain.IMPASSABLE: ("Impassable", "For no unit."),
            },
        )
        self.options = (self._terrain,)

    def stamping(self, province: str, pointer: Pointer) -> tuple[str, _Stamping]:
        return "Set terrain", lambda map, id: edits.set_terrain(map, [id], self._terrain.value)


class CentreStamp(Stamp):
    title, icon, shortcut = "Centre", "record-circle-outline", "O"
    purpose = "Click, or drag over, provinces to give them a supply centre or take it away."

    def stamping(self, province: str, pointer: Pointer) -> tuple[str, _Stamping]:
        if self.map.provinces[province].supply_centre:
            return "Remove centre", lambda map, id: edits.set_facts(map, [id], supply_centre=False)
        return "Add centre", lambda map, id: edits.set_facts(map, [id], supply_centre=True)


class PowerStamp(Stamp):
    def __init__(self, bench: Workbench, picker: PowerPicker) -> None:
        super().__init__(bench)
        self.picker = picker

    @property
    def hint(self) -> str:
        return self.purpose if self.picker.power else _NO_POWER

    @property
    def colour(self) -> str:
        return self.picker.power.colour if self.picker.power else marks.ACCENT

    @property
    def power(self) -> str:
        return self.picker.power.id if self.picker.power else ""

    def activate(self) -> None:
        super().activate()
        if not self.picker.power:
            self.picker.entry.setFocus()

    def press(self, pointer: Pointer) -> bool:
        if self.picker.power:
            return super().press(pointer)
        self.bench.refuse(_NO_POWER)
        self.picker.entry.setFocus()
        return True


def _unit_in(map: Map, province: str) -> Unit | None:
    return next((unit for unit in map.setup.units if province_of(unit.at) == province), None)


def _kinds_for(map: Map, province: str) -> list[UnitKind]:
    return [kind for kind in map.setup.kinds if derive(map).locations(province, kind.moves)]


class HomeStamp(PowerStamp):
    title, icon, shortcut = "Home", "flag-variant", "H"
    purpose = (
        "Click the power’s homes, or with Shift its other territory. 1 to 9 choose a power; Enter adds one."
    )

    def __init__(self, bench: Workbench, picker: PowerPicker) -> None:
        super().__init__(bench, picker)
        self._manned = Switch("With a unit", "Shift+U", "Give each new home an opening unit.", on=True)
        self.options = (picker, self._manned)

    def stamping(self, province: str, pointer: Pointer) -> tuple[str, _Stamping]:
        facts = self.map.provinces[province]
        if pointer.shift:
            owner = None if facts.owner == self.power else self.power
            return "Set owner", lambda map, id: edits.set_facts(map, [id], owner=owner)
        return ("Remove home", self._unhomed) if facts.home == self.power else ("Add home", self._homed)

    def _homed(self, map: Map, province: str) -> Map:
        map = edits.set_facts(map, [province], home=self.power)
        if unit := _unit_in(map, province):
            return edits.set_unit(map, unit.at, self.power, unit.kind)
        kinds = _kinds_for(map, province) if self._manned.on else []
        return edits.set_unit(map, province, self.power, kinds[0].letter) if kinds else map

    def _unhomed(self, map: Map, province: str) -> Map:
        if map.provinces[province].home != self.power:
            return map
        return edits.remove_units(edits.set_facts(map, [province], home=None, owner=None), [province])


class UnitStamp(PowerStamp):
    title, icon, shortcut = "Unit", "chess-pawn", "U"
    purpose = (
        "Click for an opening unit; again for the next kind, then none. A fleet takes the nearest coast."
    )

    def __init__(self, bench: Workbench, picker: PowerPicker) -> None:
        super().__init__(bench, picker)
        self._kind = Choice("Kind", self._kinds(), second=True)
        self._owners = Switch(
            "The owner’s", "Shift+U", "In a province that has an owner, the unit is that power’s.", True
        )
        self.options = (picker, self._owners, self._kind)

    def _kinds(self) -> dict[str, tuple[str, str]]:
        kinds = {k.letter: (k.name.capitalize(), "Place this kind alone.") for k in self.map.setup.kinds}
        return {"": ("Each in turn", "Every click gives the next kind that can stand there."), **kinds}

    def activate(self) -> None:
        super().activate()
        self.map_changed()

    def map_changed(self) -> None:
        self._kind.offer(self._kinds())

    def stamping(self, province: str, pointer: Pointer) -> tuple[str, _Stamping]:
        unit, chosen = _unit_in(self.map, province), self._kind.value
        letters = [chosen] if chosen else [kind.letter for kind in _kinds_for(self.map, province)]
        if unit and unit.kind in letters and unit.power == self._power_in(province):
            # Asked for by name, a fleet changes coast before it goes.
            moves_coast = chosen and unit.at != self._stand(self.map, province, chosen, pointer.at)
            letters = letters if moves_coast else letters[letters.index(unit.kind) + 1 :]
        if unit and not letters:
            return "Remove unit", lambda map, id: edits.remove_units(map, [id])
        return "Place unit", partial(self._placed, letters[0] if letters else "")

    def _power_in(self, province: str) -> str:
        return (self._owners.on and self.map.provinces[province].owner) or self.power

    def _stand(self, map: Map, province: str, letter: str, near: Point) -> str:
        is_fleet = derive(map).kinds[letter].moves is Movement.FLEET
        return coast_location(map, province, near) if is_fleet else province

    def _placed(self, letter: str, map: Map, province: str) -> Map:
        near = self._last[0] % map.size[0], self._last[1]
        if letter not in [kind.letter for kind in _kinds_for(map, province)]:
            what = derive(map).kinds[letter].name if letter else "unit"
            raise EditRefused(f"No {what} can stand in {map.provinces[province].name}.", near)
        return edits.set_unit(map, self._stand(map, province, letter, near), self._power_in(province), letter)
