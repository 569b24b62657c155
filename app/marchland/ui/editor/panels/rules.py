"""The Rules panel: the special rules that hold over the whole map, and all of them in sentences."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker

from marchland.board.calendar import has_calendar, year_name
from marchland.board.variant_words import special_rules
from marchland.mapmodel import edits
from marchland.mapmodel.model import Map
from marchland.ui.app.documents import MapDocument
from marchland.ui.editor.panels.controls import CheckBox, Number, Text
from marchland.ui.editor.panels.panel import Panel, add_rows, new_form
from marchland.ui.widgets.actions import literal
from marchland.ui.widgets.controls import label

_SWITCHES = (
    ("fog", "Fog", "A power sees only its own land, and what is beside its units and centres"),
    (
        "transform",
        "Units may transform",
        "In a coastal centre, an army may become a fleet, or a fleet an army",
    ),
    (
        "neutral_rebuild",
        "Neutral armies are rebuilt",
        "Each Winter, in every empty centre that is still neutral",
    ),
    ("winter_start", "The game opens with builds", "Even though some units are on the board"),
)
_YEARS = (
    ("last_year", "Last year", "After its Fall, the most centres win"),
    (
        "homes_fixed",
        "Homes fixed in",
        "Until that Winter powers build anywhere; what they own then are their homes",
    ),
)
_NONE_YET = "No special rules. The tools Special Crossing and Province Rule put some on the map."


class Rules(Panel):
    def __init__(self, document: MapDocument, in_words: bool = True) -> None:
        super().__init__(document)
        self._switches = {
            key: self.bind(CheckBox(literal(title)), title, partial(_set, key), hint)
            for key, title, hint in _SWITCHES
        }
        self._years = {
            key: self.bind(Number(0, 9999), title, partial(self._set_year, key), hint)
            for key, title, hint in _YEARS
        }
        self._first = self.bind(
            Number(0, 99_999), "Years shown from", _set_first, "What players call the first year"
        )
        self._bc = self.bind(CheckBox(), "Before Christ", _set_era, "The years count down to 1 BC")
        self._step = self.bind(
            Number(1, 9999), "Years at a time", _set_step, "How far the calendar moves on each Winter"
        )
        self._seasons = [
            self.bind(
                Text(name), f"{name} is called", partial(_set_season, n, name), "Another name for the season"
            )
            for n, name in enumerate(("Spring", "Fall"))
        ]
        self.column.addLayout(form := new_form())
        for switch in self._switches.values():
            form.addRow(switch)
        add_rows(form, *self._years.values(), self._first, self._bc, self._step, *self._seasons)
        self._words = label(quiet=True)
        self.column.addWidget(self._words)
        self._words.setVisible(in_words)

    def subject(self) -> object:
        return self.map.setup, self.map.provinces

    def fill(self) -> None:
        setup, variant = self.map.setup, self.map.setup.variant
        for key, switch in self._switches.items():
            switch.put(getattr(variant, key))
        for key, number in self._years.items():
            # "Never" lies one step below the first year, so that the arrows reach a likely one at once.
            year = getattr(variant, key)
            with QSignalBlocker(number):
                number.setMinimum(min(setup.first_year, setup.first_year if year is None else year) - 1)
                number.setSpecialValueText("Never")
                number.setSuffix(f" ({year_name(setup, year)})" if year and has_calendar(setup) else "")
            number.put(year)
        calendar = variant.calendar
        self._first.setSpecialValueText(f"The first year ({setup.first_year})")
        self._first.put(abs(calendar.first or 0))
        self._bc.put((calendar.first or 0) < 0)
        self._step.put(calendar.step)
        for control, name in zip(self._seasons, calendar.seasons, strict=True):
            control.put(name)
        self._words.setText("\n\n".join(special_rules(self.document.board)) or _NONE_YET)

    def _set_year(self, key: str, map: Map, year: int) -> Map:
        return _set(key, map, None if year == self._years[key].minimum() else year)


def _set(key: str, map: Map, value: object) -> Map:
    rules: Any = {key: value}
    return edits.set_rules(map, **rules)


def _with_calendar(map: Map, **changes: Any) -> Map:
    return edits.set_rules(map, calendar=replace(map.setup.variant.calendar, **changes))


def _set_first(map: Map, year: int) -> Map:
    return _with_calendar(map, first=(-year if (map.setup.variant.calendar.first or 0) < 0 else year) or None)


def _set_era(map: Map, before_christ: bool) -> Map:
    year = abs(map.setup.variant.calendar.first or map.setup.first_year)
    return _with_calendar(
        map, first=-year if before_christ else None if year == map.setup.first_year else year
    )


def _set_step(map: Map, step: int) -> Map:
    return _with_calendar(map, step=step)


def _set_season(number: int, usual: str, map: Map, name: str) -> Map:
    seasons = list(map.setup.variant.calendar.seasons)
    seasons[number] = " ".join(name.split()) or usual
    return _with_calendar(map, seasons=tuple(seasons))
