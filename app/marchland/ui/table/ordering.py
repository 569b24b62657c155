"""The tool that turns clicks, drags and keys into orders."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from marchland.atlas.shapes import Place, ground_at, pole
from marchland.board import province_of
from marchland.prose import capitalised
from marchland.ui.canvas import MapView, Pointer, Tool, highlight
from marchland.ui.table import lights
from marchland.ui.table.aiming import distance, nearest_location, next_towards, piece_spots, province_meant
from marchland.ui.table.bubble import REACH, Bubble, Entry
from marchland.ui.table.picker import Option, Picker
from marchland.ui.table.sitting import Sitting

_GRIP_UNITS, _GRIP_PIXELS = 2.5, 40
"""How near a unit a drag takes it along, whichever is more. Farther off, a drag pans the map."""
_SLIP_PIXELS = 9
"""How far a hand may slip in a click."""
_TINY_PIXELS = 12
_WAYS: dict[int, Place] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class OrderTool(Tool):
    """`type_on` is given any letter that means nothing here, to begin a typed order with."""

    def __init__(self, sitting: Sitting, view: MapView, type_on: Callable[[str], None]) -> None:
        self.view, self._sitting, self._type_on = view, sitting, type_on
        self.menu, self.offer = Bubble(view), Bubble(view)
        self.picker = Picker((), sitting.session.choices)
        self.pointed: Option | None = None
        """What the mouse or the keyboard is on."""
        self._spots: dict[str, Place] = {}
        self._rivals: Sequence[Option] = ()
        self._dragged_to: Place | None = None
        self._grabbed_at: Place = (0, 0)
        view.moved.connect(self._place_bubbles)
        sitting.focused.connect(self._follow_focus)

    def activate(self) -> None:
        self.picker = Picker(self._sitting.seats, self._sitting.session.choices)
        self._spots = piece_spots(self.view.drawing)
        self.cancel()

    def put_away(self) -> None:
        self.picker = Picker((), self._sitting.session.choices)
        self.cancel()

    def cancel(self) -> None:
        self.picker.restart()
        self.offer.offer(())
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
        picker, active = self.picker, self._sitting.active
        prompt = capitalised(picker.prompt(active))
        alike = len({step.prompt for step in picker.roots.values()}) < 2 and not picker.entries(active)
        return prompt if alike or picker.origin or not prompt else f"{self._sitting.name(active)}: {prompt}"

    # The mouse

    def move(self, pointer: Pointer) -> None:
        slipped = distance(self.view.map, self._grabbed_at, pointer.at) < self.view.steps(_SLIP_PIXELS)
        if pointer.dragged and (self._dragged_to or not slipped):
            if not self._dragged_to:
                self._take_up()
            self._dragged_to = pointer.at
            self.menu.hide()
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
        self.offer.offer(())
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
        self._sitting.focus(
            unit=province_meant(self.view.drawing, self._spots, pointer.at, self.view.map.provinces) or ""
        )

    def _take_up(self) -> None:
        """A drag has begun: on the unit to be helped, if one is being asked for, or else on one to order."""
        onward = [option for option in self._options_at(self._grabbed_at) if option.choice.then]
        if not onward and (onward := self._starts_at(self._grabbed_at)):
            self.picker.restart()
        if onward and onward[0].choice.then:
            self._choose(onward)

    def _options_at(self, point: Place) -> list[Option]:
        province = province_meant(self.view.drawing, self._spots, point, self.picker.places)
        return self._narrowed(self.picker.places[province], point) if province else []

    def _starts_at(self, point: Place) -> list[Option]:
        province = province_meant(self.view.drawing, self._spots, point, self.view.map.provinces)
        return self._narrowed(self.picker.starts(province or ""), point)

    def _narrowed(self, options: list[Option], point: Place) -> list[Option]:
        options = [option for option in options if option.seat == self._sitting.active] or options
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
        if key in ENTER and self.offer.buttons:
            self.offer.buttons[0].entry.run()
        elif key in ENTER and self.pointed:
            self._choose([self.pointed])
        elif key in _WAYS and (start := (self.pointed and self.pointed.at) or self.picker.latest):
            places = {option.at: option for option in self._cycle() if option.at}
            self._point_at(places.get(next_towards(self.view.drawing, start, places, _WAYS[key]) or ""))
        elif key == Qt.Key.Key_Backspace and self.picker.path:
            self.picker.back()
            self._show_step()
        elif key == Qt.Key.Key_Delete and (unit := self.picker.path[0] if self.picker.path else self.pointed):
            self._remove(unit)
        elif letter and (keyed := [o for o in self._entries() if o.choice.key.lower() == letter]):
            self._choose(keyed[:1])
        elif letter.isalnum() and not self.picker.path and self._sitting.seats:
            self._type_on(event.text())
        else:
            return False
        return True

    def cycle(self, by: int) -> bool:
        """Put the keyboard on the next unit, target or entry. False if the units have run out."""
        options = self._cycle()
        if self.pointed in options:
            index = options.index(self.pointed) + by
            if not (0 <= index < len(options) or self.picker.path or self._rivals):
                self.pointed = None
                self.view.refresh()
                return False
            self._point_at(options[index % len(options)])
        elif options:
            self._point_at(self._first_unordered(options) if by > 0 else options[-1])
        return bool(options)

    def _cycle(self) -> list[Option]:
        places = [] if self._rivals else [o for options in self.picker.places.values() for o in options]
        return [*sorted(places, key=lambda option: (option.seat, option.at)), *self._entries()]

    def _first_unordered(self, options: list[Option]) -> Option:
        if self.picker.path:
            return options[0]
        later = sorted(options, key=lambda option: option.seat < self._sitting.active)
        return next((o for o in later if o.at and not self._sitting.order_at(o.seat, o.at)), options[0])

    def _point_at(self, option: Option | None) -> None:
        if option is None:
            return
        self.offer.offer(())
        if option.at and not self.picker.path:
            self._sitting.focus(option.seat, option.at)
        self.pointed, entries = option, self._entries()
        self.menu.point_at(entries.index(option) if option in entries else None)
        if option.at:
            self.view.reveal(self.view.drawing.unit_spot(option.at))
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
        return self._rivals or self.picker.entries(self._sitting.active)

    def _choose(self, options: Sequence[Option]) -> None:
        seat, choice = option = options[0]
        if len(options) > 1:
            self._show_step(rivals=options)
        elif choice.then:
            self.picker.descend(option, choice.then())
            self._sitting.focus(seat, self.picker.origin)
            self._show_step()
        elif choice.order is not None:
            self._give(option)

    def _give(self, option: Option) -> None:
        seat, choice = option
        sitting, origin = self._sitting, self.picker.origin or option.at
        companions = choice.companions() if choice.companions else ()
        problems = [reading.problem for reading in sitting.give(seat, choice.order or "") if reading.problem]
        sitting.focus(seat, origin)
        if problems:
            self.view.refuse(problems[0])
        if wanted := [order for order in companions if order not in sitting.session.draft(seat)]:
            accept = Entry(
                "Order them" if wanted[1:] else "Order it", "Enter", partial(self._give_all, seat, wanted)
            )
            caption = "\n".join(["This move also needs", *wanted[:6], *(["…"] if wanted[6:] else [])])
            self.offer.offer([accept, Entry("Not now", "Esc", self.view.cancel)], caption, upright=True)
            self._place_bubbles()

    def _give_all(self, seat: str, orders: Sequence[str]) -> None:
        self._sitting.give(seat, "\n".join(orders))

    def _remove(self, unit: Option) -> None:
        if order := self._sitting.order_at(unit.seat, unit.at):
            self._sitting.remove(unit.seat, order)

    # Showing

    def _follow_focus(self) -> None:
        if self.view.tool is self and not self.picker.path:
            self._show_menu()
            self.view.refresh()

    def _show_step(self, rivals: Sequence[Option] = ()) -> None:
        self._rivals, self.pointed = rivals, None
        places = {option.at for options in self.picker.places.values() for option in options}
        # Where every unit may be ordered, to light them all would say nothing.
        obvious = not self.picker.path and (
            places == self._spots.keys()
            or places >= self.view.map.provinces.keys()
            or (not self._spots and len(self.picker.roots) > 1)
        )
        lights.light_up(self.view, () if obvious else places, bool(self.picker.path), self.picker.reach)
        self._show_menu()
        self.view.refresh()

    def _show_menu(self) -> None:
        path, sitting = self.picker.path, self._sitting
        several = len({option.seat for option in self._rivals}) > 1
        entries = [
            Entry(
                f"{sitting.name(option.seat)}: {option.choice.label}" if several else option.choice.label,
                option.choice.key.upper(),
                partial(self._choose, [option]),
            )
            for option in self._entries()
        ]
        if len(path) == 1 and path[0].at and sitting.order_at(path[0].seat, path[0].at):
            entries.append(Entry("No order", "Del", partial(self._remove, path[0])))
        if len(path) > 1 or (path and not path[0].at):
            entries.append(Entry("Back", "Backspace", self._back))
        self.menu.offer(entries, "" if self._anchor else self._prompt, upright=bool(self._anchor))
        self._place_bubbles()

    def _back(self) -> None:
        self.picker.back()
        self._show_step()

    @property
    def _anchor(self) -> str:
        """The location that the menu stands beside. Later steps ask from the top, where they hide less."""
        if self._rivals:
            return self._rivals[0].at
        return self.picker.origin if len(self.picker.path) == 1 else ""

    def _place_bubbles(self) -> None:
        view = self.view
        for bubble, at in ((self.menu, self._anchor), (self.offer, self._sitting.unit)):
            if bubble.buttons and at:
                anchor, radius = view.to_widget(self._spot(at)), view.drawing.unit * 0.85 / view.steps(1)
                bubble.place_near(anchor, radius, self._points_to_click(anchor))
            elif bubble.buttons:
                bubble.place_on_top(self._points_to_click(QPoint(view.width() // 2, 0)))

    def _points_to_click(self, near: QPoint) -> Iterator[QPoint]:
        for province, options in self.picker.places.items():
            for option in options if self.view.drawing.has(province) else ():
                if (
                    (point := self.view.to_widget(self._spot(option.at))) - near
                ).manhattanLength() < 3 * REACH:
                    yield from (point, self.view.to_widget(pole(self.view.map, province)))

    def _spot(self, at: str) -> Place:
        return self._spots.get(at) or self.view.drawing.unit_spot(at)

    def paint(self, painter: QPainter) -> None:
        drawing, picker, pointed = self.view.drawing, self.picker, self.pointed
        if (result := self._sitting.explained) and not picker.path[1:]:
            lights.spotlight(painter, drawing, result, self._spots)
        if pointed and pointed.at:
            highlight(painter, drawing, [pointed.at], lights.CHOSEN, fill=0.1, width=1.5)
        picked = [option.at for option in picker.path if option.at]
        if not picked and any(
            o.at == self._sitting.unit for o in picker.starts(province_of(self._sitting.unit))
        ):
            picked = [self._sitting.unit]
        for at in picked:
            lights.ring(painter, drawing, self._spot(at), lights.CHOSEN)
        end = drawing.unit_spot(pointed.at) if pointed and pointed.at else self._dragged_to
        if picker.latest and end:
            lights.aim(painter, drawing, self._spot(picker.latest), end)
