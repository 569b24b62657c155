"""The fields of the decoration or picture that is picked."""

from dataclasses import replace
from typing import Any

import numpy as np

from marchland.mapmodel import decorations as model
from marchland.mapmodel import edits
from marchland.mapmodel.edits.decorating import Decor
from marchland.mapmodel.model import Artwork, Map
from marchland.mapmodel.shapes import on_grid
from marchland.mapmodel.validate_decorations import MAX_COLUMNS, MAX_SPACING
from marchland.render.lettering import Lettering
from marchland.render.placement.grid import axes
from marchland.render.style import style_of
from marchland.ui.editor.hit_test import kind_of
from marchland.ui.editor.panels.artwork import picture_rows
from marchland.ui.editor.panels.controls import (
    CheckBox,
    Colour,
    Dropdown,
    MultilineText,
    Number,
    Option,
    Text,
)
from marchland.ui.editor.panels.panel import FieldRow, Panel, add_rows, new_form
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.grips import changed
from marchland.ui.widgets.controls import label
from marchland.ui.widgets.layouts import add_parts

_INKS = {
    "land_name": "As names on land",
    "sea_name": "As names at sea",
    "ink": "Ink",
    "arrow": "Red",
    "mountain": "As mountains",
    "forest": "As forests",
    "paper": "Paper",
}
_IN_PAGE_UNITS = ("size", "width", "height")
_FIELDS: dict[type, tuple[str, ...]] = {
    model.Text: ("words", "face", "size", "spacing", "colour", "own_colour", "angle", "curved"),
    model.Cartouche: ("map_title", "subtitle", "author", "date", "width"),
    model.Legend: ("columns", "width"),
    model.Compass: ("angle", "width"),
    model.Flag: ("power", "width"),
    model.Box: ("width", "height"),
    model.Landscape: ("kind", "width"),
    Artwork: ("opacity", "above", "reference"),
}


def _rows() -> list[FieldRow]:
    faces = [Option(face, title) for face, title in model.FACE_TITLES.items()]
    return [
        ("words", MultilineText(), "Words", "They are kept when you leave the field"),
        ("map_title", Text(), "Title", "The map's title"),
        ("subtitle", Text(), "Subtitle", "A line under the title"),
        ("author", Text(), "Author", "The map's author"),
        ("date", Text("Such as Spring 1901"), "Date", "Any words will do"),
        ("face", Dropdown(faces), "Style", "Roman, italic or bold"),
        ("size", Number(1, 99_999), "Size", "Of the letters, in the page's own units"),
        ("spacing", Number(0, MAX_SPACING), "Spacing", "Room between letters, in per cent of their size"),
        ("colour", Dropdown(), "Colour", "These follow the theme"),
        ("own_colour", Colour("Choose…"), "Other colour", "A colour that stays the same in every theme"),
        ("kind", Dropdown([Option(k, k.capitalize()) for k in model.LandscapeKind]), "Kind", "What is drawn"),
        ("columns", Number(1, MAX_COLUMNS), "Columns", "More columns make it wider and lower"),
        ("power", Dropdown(), "Power", "Choose its flag under Powers"),
        ("width", Number(1, 99_999), "Width", "In the page's own units"),
        ("height", Number(1, 99_999), "Height", "In the page's own units"),
        ("angle", Number(-180, 180), "Angle", "Degrees clockwise"),
        ("curved", CheckBox(), "On a curve", "Drag the curve's points to bend the text"),
        *picture_rows(),
    ]


class DecorationFields(Panel):
    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor.document)
        self._editor = editor
        self._thing: Any = None
        """What the fields show. A field that loses the keyboard to a click still belongs to it."""
        self._heading, self._form = label(bold=True), new_form()
        self._controls = self.bind_all(_rows(), self._set)
        add_rows(self._form, *self._controls.values())
        add_parts(self.column, self._heading, self._form)
        editor.picked_changed.connect(self._refresh)

    def subject(self) -> object:
        return self._editor.picked, self.map.setup, self.map.look

    def run_key(self) -> object:
        return self._editor.picks

    def fill(self) -> None:
        if not isinstance(thing := self._editor.picked, Decor):
            return
        self._thing, shown = thing, set(_FIELDS[type(thing)])
        self._heading.setText(thing.name if isinstance(thing, Artwork) else kind_of(thing).capitalize())
        if isinstance(thing, model.Text) and thing.path[1:]:
            shown.remove("angle")
        for key, control in self._controls.items():
            self._form.setRowVisible(control, key in shown)
            if key in shown:
                if isinstance(control, Dropdown) and (options := self._options(key)):
                    control.offer(options)
                control.put(self._value(key))

    def _options(self, key: str) -> list[Option]:
        if key == "power":
            return [Option(power.id, power.name, power.colour) for power in self.map.setup.powers]
        if key == "colour":
            inks, palette = {self._thing.colour: "Other", **_INKS}, style_of(self.map).palette
            names = sorted(inks, key=lambda name: list(_INKS).index(name) if name in _INKS else len(_INKS))
            return [Option(name, inks[name], getattr(palette, name, name)) for name in names]
        return []

    def _value(self, key: str) -> object:
        thing, map = self._thing, self.map
        if key in _IN_PAGE_UNITS:
            return max(1, round(getattr(thing, key) / map.grid))
        match key:
            case "map_title":
                return thing.title or map.setup.title
            case "author":
                return map.setup.author
            case "own_colour":
                return getattr(style_of(map).palette, thing.colour, thing.colour)
            case "curved":
                return len(thing.path) > 1
            case "angle":
                return (thing.angle + 180) % 360 - 180
        return getattr(thing, key)

    def _set(self, key: str, map: Map, value: Any) -> Map:
        thing = self._thing
        if thing not in (*map.decorations, *map.artwork):
            return map
        if key == "author":
            return edits.set_setup(map, author=value)
        if key == "map_title" and not thing.title:
            return edits.set_setup(map, title=value)
        if key == "curved":
            return changed(map, thing, _curved(map, thing) if value else _straight(thing))
        key = {"map_title": "title", "own_colour": "colour"}.get(key, key)
        return changed(
            map, thing, replace(thing, **{key: value * map.grid if key in _IN_PAGE_UNITS else value})
        )


def _curved(map: Map, text: model.Text) -> model.Text:
    """On a gentle arch, as long as the text and at its angle."""
    width = Lettering(text, style_of(map)).label.extent[0]
    arch = np.array([(-0.5, 0.12), (0, 0), (0.5, 0.12)]) * width @ axes(text.angle) + text.path[0]
    return replace(text, path=tuple(on_grid(point) for point in arch.tolist()))


def _straight(text: model.Text) -> model.Text:
    return replace(text, path=(text.path[len(text.path) // 2],))
