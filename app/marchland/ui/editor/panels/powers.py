"""The powers of a variant."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QFormLayout

from marchland.board import Power
from marchland.errors import MarchlandError
from marchland.formats.svg.symbol import read_flag
from marchland.game.registry import find_rules
from marchland.game.view import Field
from marchland.mapmodel import edits, flags
from marchland.mapmodel.decorations import Symbol
from marchland.mapmodel.edits.decorating import set_flag
from marchland.mapmodel.model import Map
from marchland.render.symbols import flag_image
from marchland.ui.app.documents import MapDocument
from marchland.ui.editor.panels.controls import SVG_FILE, Colour, Dropdown, Number, Option, Text
from marchland.ui.editor.panels.panel import ListPanel, Panel, add_rows
from marchland.ui.editor.panels.province_fields import province_called
from marchland.ui.widgets.controls import button, label_for
from marchland.ui.widgets.fields import bounds_of
from marchland.ui.widgets.icons import swatch
from marchland.ui.widgets.layouts import row
from marchland.wording import counted

_NONE_YET = "A game needs powers. Add one, name it, and give it the selected provinces as homes."


_OWN = object()
_OTHER_COLOURS = ("#fffdf6", "#221d19")
_PLACES = ("first", "second", "third")


class Powers(ListPanel):
    def __init__(self, document: MapDocument) -> None:
        super().__init__(document, "Powers", "power", _NONE_YET, rows=8)
        self._name = self.bind(Text(), "Name", self._rename, "Homes and units follow a new name")
        self._adjective = self.bind(
            Text("Such as French"),
            "Adjective",
            partial(self._set, "adjective"),
            "For reports, and for reading orders",
        )
        self._colour = self.bind(
            Colour("Change…"), "Colour", partial(self._set, "colour"), "The colour of its units and land"
        )
        self._homes = button("Make the Selection Its Homes", self._give_homes, icon_name="home-plus-outline")
        self._homes.setStatusTip("Make the selected provinces home centres of this power")
        self._count_to_win = self.bind(
            Number(0, 9999), "Its centres to win", self._set_count, "Set it to 0 for the same as the others"
        )
        self._count_to_win.setSpecialValueText("As the others")
        self._needs = self.bind(
            Text("Such as LON, PAR or BER"),
            "Must also own",
            self._set_needs,
            "Provinces that it needs to win",
        )
        add_rows(self.form, self._name, self._adjective, self._colour)
        self._flag = FlagFields(self, self.form, lambda: self._power)
        add_rows(self.form, self._count_to_win, self._needs)
        self.form.addRow(self._homes)
        self._settings: dict[Field, Text | Dropdown | Number] = {}

    @property
    def _power(self) -> Power:
        return self.map.setup.powers[self.row]

    def subject(self) -> object:
        return self.map.setup, self.map.provinces, self.map.flags, bool(self.document.selection)

    def entries(self) -> Sequence[tuple[QIcon, str]]:
        homes = Counter(province.home for province in self.map.provinces.values())
        units = Counter(unit.power for unit in self.map.setup.units)
        return [
            (
                swatch(each.colour),
                f"{each.name}  ({counted(homes[each.id], 'home')}, {counted(units[each.id], 'unit')})",
            )
            for each in self.map.setup.powers
        ]

    def show_item(self) -> None:
        power = self._power
        self._name.put(power.name)
        self._adjective.put(power.adjective)
        self._colour.put(power.colour)
        self._flag.fill()
        variant = self.map.setup.variant
        self._count_to_win.put(dict(variant.victory_by_power).get(power.id))
        self._needs.put(" or ".join(", ".join(ids) for ids in dict(variant.victory_needs).get(power.id, ())))
        self._homes.setEnabled(bool(self.document.selection))
        self._offer_settings(_declared(self.map))
        for field, control in self._settings.items():
            value = power.settings.get(field.key, str(field.value))
            control.put(_whole(value) if isinstance(control, Number) else value)

    def add(self) -> None:
        taken = {power.name for power in self.map.setup.powers}
        name = next(name for n in count(len(taken) + 1) if (name := f"Power {n}") not in taken)
        self.edit("Add power", lambda map: edits.add_power(map, name))
        self.pick_last()
        self._name.begin()

    def remove(self) -> None:
        id = self._power.id
        self.edit("Remove power", lambda map: edits.replace_power(map, id, None))

    def _offer_settings(self, fields: tuple[Field, ...]) -> None:
        if fields == tuple(self._settings):
            return
        while self._settings:
            self.form.removeRow(self._settings.popitem()[1])
        for field in fields:
            self._settings[field] = control = _control_for(field)
            add_rows(self.form, self.bind(control, field.label, partial(self._set_setting, field.key)))

    def _rename(self, map: Map, name: str) -> Map:
        return edits.rename_power(map, self._power.id, name)

    def _set(self, fact: str, map: Map, value: Any) -> Map:
        return edits.replace_power(map, self._power.id, replace(self._power, **{fact: value}))

    def _set_setting(self, key: str, map: Map, value: object) -> Map:
        return self._set("settings", map, {**self._power.settings, key: str(value)})

    def _set_count(self, map: Map, centres: int) -> Map:
        return edits.set_victory_count(map, self._power.id, centres or None)

    def _set_needs(self, map: Map, text: str) -> Map:
        lists = (filter(str.strip, part.split(",")) for part in re.split(r"(?i)\sor\s", text))
        sets = [[province_called(map, name) for name in names] for names in lists]
        return edits.set_victory_needs(map, self._power.id, sets)

    def _give_homes(self) -> None:
        self.edit(
            "Give homes", lambda map: edits.set_properties(map, self.document.selection, home=self._power.id)
        )


def _declared(map: Map) -> tuple[Field, ...]:
    """What the map's rules want to know of a power. If they are not installed, what the map says is kept."""
    with contextlib.suppress(MarchlandError):
        return find_rules(map.setup.rules).power_settings
    return ()


def _control_for(field: Field) -> Text | Dropdown | Number:
    if isinstance(field.value, int):
        return Number(*bounds_of(field))
    return (
        Dropdown([Option(option, option) for option in field.options]) if field.options else Text(field.hint)
    )


def _whole(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else None


class FlagFields:
    """The fields that give a power its flag."""

    def __init__(self, panel: Panel, form: QFormLayout, power: Callable[[], Power]) -> None:
        self._panel, self._power = panel, power
        self._flag = panel.bind(
            Dropdown(), "Flag", self._set, "It shows in the legend, and where the Ornament tool puts it"
        )
        self._colours = [
            panel.bind(Colour(), f"Flag's {place} colour", partial(self._recolour, n), "Change this colour")
            for n, place in enumerate(_PLACES)
        ]
        for colour in self._colours:
            colour.setToolTip(colour.accessibleName())
        form.addRow(label_for(self._flag, "Flag"), row((self._flag, 1), *self._colours, spacing=0))

    def fill(self) -> None:
        map = self._panel.map
        flag = self._flag_on(map)
        pattern = flag and flags.pattern_of(flag)
        offered: dict[object, Symbol] = {name: self._patterned(map, name) for name in flags.PATTERNS}
        options = [Option(None, "None"), *(Option(name, name) for name in flags.PATTERNS)]
        if flag and not pattern:
            offered[_OWN] = flag
            options.append(Option(_OWN, "Its own"))
        self._flag.offer([*options, Option(SVG_FILE, "From an SVG file…")])
        self._flag.show_icons(
            {key: QIcon(QPixmap(flag_image(map, each, 48))) for key, each in offered.items()}
        )
        self._flag.put(pattern or (flag and _OWN))
        colours = flags.colours_of(flag) if flag and pattern else []
        for n, control in enumerate(self._colours):
            control.setVisible(n < len(colours))
            control.put(colours[n] if n < len(colours) else "")

    def _flag_on(self, map: Map) -> Symbol | None:
        return next((flag for flag in map.flags if flag.name == self._power().id), None)

    def _patterned(self, map: Map, pattern: str) -> Symbol:
        """In the colours that the flag has so far."""
        flag, colours = self._flag_on(map), [self._power().colour, *_OTHER_COLOURS]
        kept = flags.colours_of(flag) if flag and flags.pattern_of(flag) else []
        return flags.pattern_flag(self._power().id, pattern, [*kept, *colours[len(kept) :]])

    def _set(self, map: Map, choice: object) -> Map:
        if choice is _OWN:
            return map
        if isinstance(choice, Path):
            return set_flag(map, self._power().id, read_flag(choice))
        return set_flag(map, self._power().id, self._patterned(map, str(choice)) if choice else None)

    def _recolour(self, number: int, map: Map, colour: str) -> Map:
        flag = self._flag_on(map)
        return set_flag(map, flag.name, flags.recoloured(flag, number, colour)) if flag else map
