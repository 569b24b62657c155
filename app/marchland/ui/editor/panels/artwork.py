"""The pictures that lie under a map."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon

from marchland.mapmodel.edits.setup import validated
from marchland.mapmodel.model import Artwork, Map
from marchland.ui.app.documents import MapDocument
from marchland.ui.app.pictures import choose_picture, fitted, read_picture
from marchland.ui.editor.panels.controls import CheckBox, Number, Percentage
from marchland.ui.editor.panels.panel import FieldRow, ListPanel, add_rows
from marchland.ui.widgets.controls import button, tool_button
from marchland.ui.widgets.icons import icon

_NONE_YET = "Add a picture to trace, or artwork to show under the map."
_MAX_OFFSET = 99_999


def picture_rows() -> list[FieldRow]:
    return [
        ("opacity", Percentage(), "Opacity", "How strongly the picture shows"),
        ("above", CheckBox(), "Over the map", "It covers borders, and names keep clear of it"),
        ("visible", CheckBox(), "Visible", "A hidden picture is still kept in the file"),
        ("reference", CheckBox(), "Only for tracing", "Show it in the editor, but not in games or exports"),
    ]


class ArtworkLayers(ListPanel):
    taken = Signal(object)
    """The picture is to be moved and resized on the map."""

    def __init__(self, document: MapDocument) -> None:
        super().__init__(document, "Pictures", "picture", _NONE_YET, rows=4)
        self._controls = self.bind_all(picture_rows(), self._set)
        self._box = [
            self.bind(Number(least, _MAX_OFFSET), title, partial(self._set_box, n), "In the page's own units")
            for n, (title, least) in enumerate((("Left", -_MAX_OFFSET), ("Top", -_MAX_OFFSET), ("Width", 1)))
        ]
        add_rows(self.form, *self._controls.values(), *self._box)
        self.form.addRow(button("Move and Resize on the Map", lambda: self.taken.emit(self._layer)))
        self._forward = tool_button(
            "Bring in front of the next picture", "arrange-bring-forward", self._bring_forward
        )
        self.heading.addWidget(self._forward)

    @property
    def _layer(self) -> Artwork:
        return self.map.artwork[self.row]

    def subject(self) -> object:
        return self.map.artwork

    def entries(self) -> Sequence[tuple[QIcon, str]]:
        self._forward.setVisible(len(self.map.artwork) > 1)
        return [
            (icon("eye-outline" if each.visible else "eye-off-outline"), each.name)
            for each in self.map.artwork
        ]

    def show_item(self) -> None:
        for key, control in self._controls.items():
            control.put(getattr(self._layer, key))
        for control, steps in zip(self._box, self._layer.box, strict=False):
            control.put(round(steps / self.map.grid))
        self._forward.setEnabled(self.row < len(self.map.artwork) - 1)

    def add(self) -> None:
        if path := choose_picture(self):
            self.edit(
                "Add picture",
                lambda map: replace(map, artwork=(*map.artwork, fitted(read_picture(path), map.size))),
            )
            self.pick_last()

    def remove(self) -> None:
        self.edit("Remove picture", lambda map: self._spliced(map, 1))

    def _bring_forward(self) -> None:
        self.edit(
            "Reorder pictures", lambda map: self._spliced(map, 2, map.artwork[self.row + 1], self._layer)
        )
        self.list.setCurrentRow(self.row + 1)

    def _spliced(self, map: Map, count: int, *layers: Artwork) -> Map:
        """With `layers` in place of so many from the picked one on."""
        return replace(map, artwork=(*map.artwork[: self.row], *layers, *map.artwork[self.row + count :]))

    def _set(self, key: str, map: Map, value: Any) -> Map:
        return self._spliced(map, 1, replace(self._layer, **{key: value}))

    def _set_box(self, n: int, map: Map, value: int) -> Map:
        box = list(self._layer.box)
        box[n] = value * map.grid
        box[3] = max(1, round(box[3] * box[2] / self._layer.box[2]))
        return validated(self._set("box", map, tuple(box)))
