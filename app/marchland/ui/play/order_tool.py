"""The tool that turns clicks, drags and keys into orders."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter

from marchland.board import province_of
from marchland.game.snapshot import Snapshot
from marchland.mapmodel.shapes import Place, ground_at
from marchland.ui.canvas import MapView, Pointer, Tool, highlight
from marchland.ui.play import highlights
from marchland.ui.play.hit_test import distance, nearest_location, next_towards, piece_spots, province_meant
from marchland.ui.play.model import PlayModel
from marchland.ui.play.order_bar import Entry, OrderBar
from marchland.ui.play.picker import Option, Picker
from marchland.ui.widgets.actions import ARROWS, ENTER
from marchland.wording import capitalised, listed

_GRIP_UNITS, _GRIP_PIXELS = 2.5, 40
"""How near a unit a drag takes it along, whichever is more. Farther off, a drag pans the map."""
_SLIP_PIXELS = 9
"""How far a hand may slip in a click."""
_TINY_PIXELS = 12
_TYPING_MS = 1500
"""How soon a second letter must follow a key that gave an order, for the two to be the start of a word."""


class _FirstKey(NamedTuple):
    """A letter that was taken as an entry's key, but may begin a typed order: W is War, and `war b` too."""

    text: str
    time: int
    before: Snapshot
    after: Snapshot


class OrderTool(Tool):
    """`type_on` is given any letter that means nothing here, to begin a typed order with."""

    def __init__(self, model: PlayModel, view: MapView, type_on: Callable[[str], None]) -> None:
        self.view, self._model, self._type_on = view, model, type_on
        self.bar = OrderBar(view)
        self._companions_entry: Entry | None = None
        """What gives the other orders that the last one needs, while the bar offers that."""
        self.picker = Picker({})
        self.pointed: Option | None = None
        """What the mouse or the keyboard is on."""
        self._ambiguous: Sequence[Option] = ()
        self._dragged_to: Place | None = None
        self._grabbed_at: Place = (0, 0)
        self._first_key: _FirstKey | None = None
        model.focused.connect(self._follow_focus)

    def activate(self) -> None:
        shown = self._model.snapshot
        self.picker = Picker({seat: shown.orders[seat].choices for seat in shown.seats})
        self.cancel()

    def deactivate(self) -> None:
        self.picker = Picker({})
        self.cancel()

    def cancel(self) -> None:
        self.picker.restart()
        self._dragged_to = None
        self._show_step()

    @property
    def cursor(self) -> Qt.CursorShape:
        if self._dragged_to:
            return Qt.CursorShape.ClosedHandCursor
        return Qt.CursorShape.PointingHandCursor if self.pointed else Qt.CursorShape.ArrowCursor

    @property
    def hint(self) -> str:
        if self.pointed and self.pointed.choice.order:
            return f"{self.pointed.choice.label}: {self.pointed.choice.order}"
        if self.picker.path:
            return f"{self._prompt}{'' if self._prompt.endswith('?') else '.'} Esc cancels."
        return self._prompt and f"{self._prompt}, or type an order."

    @property
    def _prompt(self) -> str:
        """It names the seat, unless that is plain or makes no difference."""
        picker, active = self.picker, self._model.active
        prompt = capitalised(picker.prompt(active))
        alike = len({step.prompt for step in picker.roots.values()}) < 2 and not picker.entries(active)
        return (
            prompt
            if alike or picker.origin or not prompt
            else f"{self._model.snapshot.name(active)}: {prompt}"
        )

    # The mouse

    def move(self, pointer: Pointer) -> None:
        slipped = distance(self.view.map, self._grabbed_at, pointer.at) < self.view.steps(_SLIP_PIXELS)
        if pointer.dragged and (self._dragged_to or not slipped):
            if not self._dragged_to:
                self._begin_drag()
            self._dragged_to = pointer.at
        self.pointed = next(iter(self._options_at(pointer.at)), None)

    def leave(self) -> None:
        self.pointed = None

    def press(self, pointer: Pointer) -> bool:
        self._grabbed_at = pointer.at
        options = self._options_at(pointer.at) or self._starts_at(pointer.at)
        # In a game with no pieces, an arrow is drawn out from the place itself.
        grips = options and (options[0].at in self._spots or not self._spots)
        spot = self._spot(options[0].at) if grips else None
        grip = max(_GRIP_UNITS * self.view.drawing.unit, self.view.steps(_GRIP_PIXELS))
        return bool(spot and distance(self.view.map, spot, pointer.at) < grip)

    def release(self, pointer: Pointer) -> None:
        dragged, self._dragged_to = self._dragged_to, None
        if not dragged:
            self.click(pointer)
        elif options := self._options_at(pointer.at):
            self._choose(options)
        else:
            if ground_at(self.view.map, pointer.at).province != province_of(self.picker.latest):
                self._refuse(pointer.at)
            self._show_step()

    def click(self, pointer: Pointer) -> None:
        starts = self._starts_at(pointer.at)
        if options := self._options_at(pointer.at):
            self._choose(options)
        elif starts and province_of(starts[0].at) != province_of(self.picker.origin):
            self.picker.restart()
            self._choose(starts)
        else:
            if self.picker.path and not starts:
                self._refuse(pointer.at)
            self.context(pointer)

    def double_click(self, pointer: Pointer) -> bool:
        """On a unit just picked up, it takes the first entry of the menu if that finishes the order."""
        path, entries = self.picker.path, self._entries()
        again = len(path) == 1 and path[0] in self._starts_at(pointer.at)
        if taken := again and bool(entries) and entries[0].choice.order is not None:
            self._choose(entries[:1])
        return taken

    def context(self, pointer: Pointer) -> None:
        self.cancel()
        self._model.focus(
            unit=province_meant(self.view.drawing, self._spots, pointer.at, self.view.map.provinces) or ""
        )

    def _begin_drag(self) -> None:
        """A drag has begun: on the unit to be helped, if one is being asked for, or else on one to order."""
        onward = [option for option in self._options_at(self._grabbed_at) if option.choice.then]
        if not onward and (onward := self._starts_at(self._grabbed_at)):
            self.picker.restart()
        if onward and onward[0].choice.then:
            self._choose(onward)

    def _options_at(self, point: Place) -> list[Option]:
        province = province_meant(self.view.drawing, self._spots, point, self.picker.places)
        return self._nearest_options(self.picker.places[province], point) if province else []

    def _starts_at(self, point: Place) -> list[Option]:
        province = province_meant(self.view.drawing, self._spots, point, self.view.map.provinces)
        return self._nearest_options(self.picker.starts(province or ""), point)

    def _nearest_options(self, options: list[Option], point: Place) -> list[Option]:
        options = [option for option in options if option.seat == self._model.active] or options
        if len(options) < 2:
            return options
        at = nearest_location(self.view.drawing, dict.fromkeys(option.at for option in options), point)
        return [option for option in options if option.at == at]

    def _refuse(self, point: Place) -> None:
        province = self.view.map.provinces.get(ground_at(self.view.map, point).province)
        if province and province.id in self.picker.reach:
            self.view.notify(f"{province.name} is in range, but first choose a unit.")
        elif province and self.picker.path:
            self.view.notify(
                f"{self.picker.path[0].choice.label}: {province.name} is not one of the lit places."
            )

    # The keyboard

    def key(self, event: QKeyEvent) -> bool:
        key, letter = event.key(), event.text().lower()
        if event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
            return False
        first, self._first_key = self._first_key, None
        if key in ENTER and self._companions_entry:
            self._companions_entry.run()
        elif key in ENTER and self.pointed:
            self._choose([self.pointed])
        elif key in ARROWS and (start := (self.pointed and self.pointed.at) or self.picker.latest):
            places = {option.at: option for option in self._cycle() if option.at}
            self._point_at(places.get(next_towards(self.view.drawing, start, places, ARROWS[key]) or ""))
        elif key == Qt.Key.Key_Backspace and self.picker.path:
            self.picker.back()
            self._show_step()
        elif key == Qt.Key.Key_Delete and (unit := self.picker.path[0] if self.picker.path else self.pointed):
            self._remove(unit)
        elif letter and (keyed := [o for o in self._entries() if o.choice.key.lower() == letter]):
            before, begun = self._model.snapshot, self.picker.path[:]
            self._choose(keyed[:1])
            if not begun:
                self._first_key = _FirstKey(event.text(), event.timestamp(), before, self._model.snapshot)
        elif letter.isalnum() and first and self._began_a_word(first, event):
            if first.after is not first.before:
                self._model.controller.undo(first.after.viewer)
            self.cancel()
            self._type_on(first.text + event.text())
        elif letter.isalnum() and not self.picker.path and self._model.snapshot.seats:
            self._type_on(event.text())
        else:
            return False
        return True

    def _began_a_word(self, first: _FirstKey, second: QKeyEvent) -> bool:
        asking = bool(self.picker.path)
        return first.after is self._model.snapshot and (
            asking or second.timestamp() - first.time < _TYPING_MS
        )

    def cycle(self, by: int) -> bool:
        """Put the keyboard on the next unit, target or entry. False if the units have run out."""
        options = self._cycle()
        if self.pointed in options:
            index = options.index(self.pointed) + by
            if not (0 <= index < len(options) or self.picker.path or self._ambiguous):
                self.pointed = None
                self.view.refresh()
                return False
            self._point_at(options[index % len(options)])
        elif options:
            self._point_at(self._first_unordered(options) if by > 0 else options[-1])
        return bool(options)

    def _cycle(self) -> list[Option]:
        places = [] if self._ambiguous else [o for options in self.picker.places.values() for o in options]
        return [*sorted(places, key=lambda option: (option.seat, option.at)), *self._entries()]

    def _first_unordered(self, options: list[Option]) -> Option:
        if self.picker.path:
            return options[0]
        later = sorted(options, key=lambda option: option.seat < self._model.active)
        return next(
            (o for o in later if o.at and not self._model.snapshot.order_at(o.seat, o.at)), options[0]
        )

    def _point_at(self, option: Option | None) -> None:
        if option is None:
            return
        if self._companions_entry:
            self._show_menu()
        if option.at and not self.picker.path:
            self._model.focus(option.seat, option.at)
        self.pointed, entries = option, self._entries()
        self.bar.point_at(entries.index(option) if option in entries else None)
        if option.at:
            self.view.reveal(self.view.drawing.unit_position(option.at))
        self.view.refresh()

    # Choosing

    def begin(self, seat: str, at: str) -> None:
        """Pick up a unit, as a click on it would. If it is too small to make out, zoom to where it can go."""
        options = [option for option in self.picker.starts(province_of(at)) if option.seat == seat]
        if options and options[0].choice.then:
            self.picker.restart()
            self._choose(options)
            if self.view.drawing.unit < self.view.steps(_TINY_PIXELS):
                self.view.zoom_to_provinces([at, *self.picker.places])

    def _entries(self) -> Sequence[Option]:
        return self._ambiguous or self.picker.entries(self._model.active)

    def _choose(self, options: Sequence[Option]) -> None:
        seat, choice = option = options[0]
        if len(options) > 1:
            self._show_step(ambiguous=options)
        elif choice.then:
            self.picker.descend(option, choice.then())
            self._model.focus(seat, self.picker.origin)
            self._show_step()
        elif choice.order is not None:
            self._give(option)

    def _give(self, option: Option) -> None:
        seat, choice = option
        model, origin = self._model, self.picker.origin or option.at
        companions = choice.companions() if choice.companions else ()
        problems = [reading.problem for reading in model.give(seat, choice.order or "") if reading.problem]
        model.focus(seat, origin)
        if problems:
            self.view.refuse(problems[0])
        given = {reading.order for reading in model.snapshot.orders[seat].readings}
        if wanted := [order for order in companions if order not in given]:
            self._companions_entry = Entry(
                "Order them" if wanted[1:] else "Order it", "Enter", partial(self._give_all, seat, wanted)
            )
            decline = Entry("Not now", "Esc", self.view.cancel)
            self.bar.offer([self._companions_entry, decline], f"This move also needs {listed(wanted)}.")

    def _give_all(self, seat: str, orders: Sequence[str]) -> None:
        self._model.give(seat, "\n".join(orders))

    def _remove(self, unit: Option) -> None:
        if order := self._model.snapshot.order_at(unit.seat, unit.at):
            self._model.remove(unit.seat, order)

    # Showing

    def _follow_focus(self) -> None:
        if self.view.tool is self and not self.picker.path:
            self._show_menu()
            self.view.refresh()

    def _show_step(self, ambiguous: Sequence[Option] = ()) -> None:
        self._ambiguous, self.pointed, self._first_key = ambiguous, None, None
        places = {option.at for options in self.picker.places.values() for option in options}
        # Where every unit may be ordered, to light them all would say nothing.
        obvious = not self.picker.path and (
            places == self._spots.keys()
            or places >= self.view.map.provinces.keys()
            or (not self._spots and len(self.picker.roots) > 1)
        )
        highlights.light_up(self.view, () if obvious else places, bool(self.picker.path), self.picker.reach)
        self._show_menu()
        self.view.refresh()

    def _show_menu(self) -> None:
        path, model = self.picker.path, self._model
        several = len({option.seat for option in self._ambiguous}) > 1
        entries = [
            Entry(
                f"{model.snapshot.name(option.seat)}: {option.choice.label}"
                if several
                else option.choice.label,
                option.choice.key.upper(),
                partial(self._choose, [option]),
            )
            for option in self._entries()
        ]
        if len(path) == 1 and path[0].at and model.snapshot.order_at(path[0].seat, path[0].at):
            entries.append(Entry("No order", "Del", partial(self._remove, path[0])))
        if len(path) > 1 or (path and not path[0].at):
            entries.append(Entry("Back", "Backspace", self._back))
        self._companions_entry = None
        self.bar.offer(entries, self._prompt)

    def _back(self) -> None:
        self.picker.back()
        self._show_step()

    @property
    def _spots(self) -> dict[str, Place]:
        return piece_spots(self.view.drawing)

    def _spot(self, at: str) -> Place:
        return self._spots.get(at) or self.view.drawing.unit_position(at)

    def paint(self, painter: QPainter) -> None:
        drawing, picker, pointed = self.view.drawing, self.picker, self.pointed
        if (result := self._model.explained) and not picker.path[1:]:
            highlights.spotlight(painter, drawing, result, self._spots)
        if pointed and pointed.at:
            highlight(painter, drawing, [pointed.at], highlights.CHOSEN, fill=0.1, width=1.5)
        picked = [option.at for option in picker.path if option.at]
        if not picked and any(o.at == self._model.unit for o in picker.starts(province_of(self._model.unit))):
            picked = [self._model.unit]
        for at in picked:
            highlights.ring(painter, drawing, self._spot(at), highlights.CHOSEN)
        end = drawing.unit_position(pointed.at) if pointed and pointed.at else self._dragged_to
        if picker.latest and end:
            highlights.aim(painter, drawing, self._spot(picker.latest), end)
