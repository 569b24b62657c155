"""Stamps: one click gives a province its terrain, a centre, a power or a unit."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from marchland.board import NEUTRAL, Movement, Terrain, Unit, UnitKind, province_of
from marchland.mapmodel import edits
from marchland.mapmodel.derive import derive
from marchland.mapmodel.edits import EditRefused, coast_location
from marchland.mapmodel.model import Map, Point
from marchland.ui.app.documents import DRAG
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.options import Choice, Switch
from marchland.ui.editor.power_picker import PowerPicker
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import EditTool

StampEdit = Callable[[Map, str], Map]
_NO_POWER = "First add a power: type its name above the map, and press Enter."


class Stamp(EditTool):
    """A drag repeats the first province's edit on every province that it crosses, as one step."""

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._drag: tuple[str, StampEdit] | None = None
        self._done: set[str] = set()
        self._on_land = False
        self._last: Point = (0, 0)

    def edit_for(self, province: str, pointer: Pointer) -> tuple[str, StampEdit]:
        """The name of the step, and the edit, for a gesture that begins in a province."""
        raise NotImplementedError

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.PointingHandCursor

    @property
    def busy(self) -> bool:
        return self._drag is not None

    def press(self, pointer: Pointer) -> bool:
        if province := self.province_at(pointer.at):
            self._drag, self._done = self.edit_for(province, pointer), set()
            self._on_land, self._last = self.is_land(province), pointer.at
            self.editor.select(())
            self._stamp(province)
        return bool(province)

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if pointer.dragged:
            for province in self.provinces_along(self._last, pointer.unwrapped):
                # A drag over islands is not meant for the sea between them.
                if province not in self._done and self.is_land(province) == self._on_land:
                    self._stamp(province)
            self._last = pointer.unwrapped

    def release(self, pointer: Pointer) -> None:
        drag, self._drag = self._drag, None
        if drag:
            self.editor.document.finish_drag(drag[0])

    def cancel(self) -> None:
        self._drag = None
        self.editor.document.cancel_drag()

    def map_changed(self) -> None:
        """The drag continues through the changes that it makes."""

    def _stamp(self, province: str) -> None:
        if self._drag:
            label, edit = self._drag
            self._done.add(province)
            self.editor.apply(label, lambda map: edit(map, province), run=DRAG)

    def paint_gesture(self, painter: QPainter) -> None:
        self.light(painter, [self.province_at(self.at)], self.colour)

    @property
    def colour(self) -> str:
        return marks.ACCENT


class TerrainStamp(Stamp):
    title, icon, shortcut = "Terrain", "terrain", "T"
    purpose = "Click, or drag over, provinces to give them a terrain. Coasts update automatically."

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._terrain = Choice(
            "Terrain",
            {
                Terrain.LAND: ("Land", "For armies, and for fleets where it meets a sea."),
                Terrain.SEA: ("Sea", "For fleets."),
                Terrain.IMPASSABLE: ("Impassable", "For no unit."),
            },
        )
        self.options = (self._terrain,)

    def edit_for(self, province: str, pointer: Pointer) -> tuple[str, StampEdit]:
        return "Set terrain", lambda map, id: edits.set_terrain(map, [id], self._terrain.value)


class CentreStamp(Stamp):
    title, icon, shortcut = "Centre", "record-circle-outline", "O"
    purpose = "Click, or drag over, provinces to give them a supply centre or take it away."

    def edit_for(self, province: str, pointer: Pointer) -> tuple[str, StampEdit]:
        if self.map.provinces[province].supply_centre:
            return "Remove centre", lambda map, id: edits.set_properties(map, [id], supply_centre=False)
        return "Add centre", lambda map, id: edits.set_properties(map, [id], supply_centre=True)


class PowerStamp(Stamp):
    def __init__(self, editor: EditorState, picker: PowerPicker) -> None:
        super().__init__(editor)
        self.picker = picker

    @property
    def needs_power(self) -> bool:
        return True

    @property
    def _lacks_power(self) -> bool:
        return self.needs_power and not self.picker.power

    @property
    def hint(self) -> str:
        return _NO_POWER if self._lacks_power else self.purpose

    @property
    def colour(self) -> str:
        return self.picker.power.colour if self.picker.power else marks.ACCENT

    @property
    def power(self) -> str:
        return self.picker.power.id if self.picker.power else ""

    def activate(self) -> None:
        super().activate()
        if self._lacks_power:
            self.picker.entry.setFocus()

    def press(self, pointer: Pointer) -> bool:
        if not self._lacks_power:
            return super().press(pointer)
        self.editor.refuse(_NO_POWER)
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

    def __init__(self, editor: EditorState, picker: PowerPicker) -> None:
        super().__init__(editor, picker)
        self._with_unit = Switch("With a unit", "Shift+U", "Give each new home an opening unit.", on=True)
        self.options = (picker, self._with_unit)

    def edit_for(self, province: str, pointer: Pointer) -> tuple[str, StampEdit]:
        facts = self.map.provinces[province]
        if pointer.shift:
            owner = None if facts.owner == self.power else self.power
            return "Set owner", lambda map, id: edits.set_properties(map, [id], owner=owner)
        return (
            ("Remove home", self._remove_home) if facts.home == self.power else ("Add home", self._add_home)
        )

    def _add_home(self, map: Map, province: str) -> Map:
        map = edits.set_properties(map, [province], home=self.power)
        if unit := _unit_in(map, province):
            return edits.set_unit(map, unit.at, self.power, unit.kind)
        kinds = _kinds_for(map, province) if self._with_unit.on else []
        return edits.set_unit(map, province, self.power, kinds[0].letter) if kinds else map

    def _remove_home(self, map: Map, province: str) -> Map:
        if map.provinces[province].home != self.power:
            return map
        return edits.remove_units(edits.set_properties(map, [province], home=None, owner=None), [province])


class UnitStamp(PowerStamp):
    title, icon, shortcut = "Unit", "chess-pawn", "U"
    purpose = (
        "Click for an opening unit; again for the next kind, then none. In no power’s land it is neutral."
    )

    def __init__(self, editor: EditorState, picker: PowerPicker) -> None:
        super().__init__(editor, picker)
        self._kind = Choice("Kind", self._kinds(), second=True)
        self._owners = Switch(
            "The owner’s", "Shift+U", "The unit is the province’s owner’s, or neutral if it has none.", True
        )
        self.options = (picker, self._owners, self._kind)

    @property
    def needs_power(self) -> bool:
        return not self._owners.on

    def _kinds(self) -> dict[str, tuple[str, str]]:
        kinds = {k.letter: (k.name.capitalize(), "Place this kind alone.") for k in self.map.setup.kinds}
        return {"": ("Each in turn", "Every click gives the next kind that can stand there."), **kinds}

    def activate(self) -> None:
        super().activate()
        self.map_changed()

    def map_changed(self) -> None:
        self._kind.offer(self._kinds())

    def edit_for(self, province: str, pointer: Pointer) -> tuple[str, StampEdit]:
        unit, chosen = _unit_in(self.map, province), self._kind.value
        letters = [chosen] if chosen else [kind.letter for kind in _kinds_for(self.map, province)]
        if unit and unit.kind in letters and unit.power == self._power_in(province):
            # With Kind set to a fleet, a click near another coast moves it instead of removing it.
            moves_coast = chosen and unit.at != self._stand(self.map, province, chosen, pointer.at)
            letters = letters if moves_coast else letters[letters.index(unit.kind) + 1 :]
        if unit and not letters:
            return "Remove unit", lambda map, id: edits.remove_units(map, [id])
        return "Place unit", partial(self._placed, letters[0] if letters else "")

    def _power_in(self, province: str) -> str:
        return (self.map.provinces[province].owner or NEUTRAL) if self._owners.on else self.power

    def _stand(self, map: Map, province: str, letter: str, near: Point) -> str:
        is_fleet = derive(map).kinds[letter].moves is Movement.FLEET
        return coast_location(map, province, near) if is_fleet else province

    def _placed(self, letter: str, map: Map, province: str) -> Map:
        near = self._last[0] % map.size[0], self._last[1]
        if letter not in [kind.letter for kind in _kinds_for(map, province)]:
            what = derive(map).kinds[letter].name if letter else "unit"
            raise EditRefused(f"No {what} can stand in {map.provinces[province].name}.", near)
        return edits.set_unit(map, self._stand(map, province, letter, near), self._power_in(province), letter)
