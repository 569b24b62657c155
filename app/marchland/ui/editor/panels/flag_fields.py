"""The fields of the Powers panel that give a power its flag."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QFormLayout, QHBoxLayout

from marchland.board import Power
from marchland.formats.svg.symbol import read_flag
from marchland.mapmodel import flags
from marchland.mapmodel.decorations import Symbol
from marchland.mapmodel.edits.decorating import set_flag
from marchland.mapmodel.model import Map
from marchland.render.symbols import flag_image
from marchland.ui.editor.panels.controls import SVG_FILE, Colour, Dropdown, Option
from marchland.ui.editor.panels.panel import Panel
from marchland.ui.widgets.controls import label_for

_OWN = object()
_OTHER_COLOURS = ("#fffdf6", "#221d19")
_PLACES = ("first", "second", "third")


class FlagFields:
    def __init__(self, panel: Panel, form: QFormLayout, power: Callable[[], Power]) -> None:
        self._panel, self._power = panel, power
        self._flag = panel.bind(
            Dropdown(), "Flag", self._set, "It shows in the legend, and where the Ornament tool puts it"
        )
        self._colours = [
            panel.bind(Colour(), f"Flag's {place} colour", partial(self._recolour, n), "Change this colour")
            for n, place in enumerate(_PLACES)
        ]
        row = QHBoxLayout()
        row.setSpacing(0)
        row.addWidget(self._flag, 1)
        for colour in self._colours:
            colour.setToolTip(colour.accessibleName())
            row.addWidget(colour)
        form.addRow(label_for(self._flag, "Flag"), row)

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
