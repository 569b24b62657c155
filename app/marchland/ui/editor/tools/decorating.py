"""The tools that add text, landscape and ornaments. Each also moves and resizes what it has added."""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial

import numpy as np
import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from marchland.board import Terrain
from marchland.mapmodel import edits
from marchland.mapmodel.decorations import (
    FACE_TITLES,
    Box,
    Cartouche,
    Compass,
    Decoration,
    Flag,
    Landscape,
    LandscapeKind,
    Legend,
    Ornament,
    Text,
)
from marchland.mapmodel.edits import boxes
from marchland.mapmodel.edits.decorating import Decor, add_decorations, erase_landscape
from marchland.mapmodel.edits.painting import wrapped
from marchland.mapmodel.edits.setup import validated
from marchland.mapmodel.model import OFF_PAGE, Artwork, Map, Point
from marchland.mapmodel.shapes import Place, ground_at, on_grid, shapes
from marchland.mapmodel.validate_decorations import MAX_SPACING
from marchland.render.decorations import area_of
from marchland.render.lettering import Lettering
from marchland.ui.app.pictures import choose_picture, read_picture
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.hit_test import kind_of
from marchland.ui.editor.options import Choice, Size
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools import grips
from marchland.ui.editor.tools.base import EditTool, paint_picked
from marchland.ui.editor.tools.handles import Handle, HandleDrag

# In units' widths.
_TEXT = 0.7
_RIVER = 0.1
# In pixels.
_SLIP = 12
"""A drag that goes no further than this was meant for a click."""
_STRAIGHT = 4


class DecorTool(EditTool):
    """A press on something that the tool `takes` drags it. Any other begins a trail, for `add`."""

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._trail: list[Place] = []
        self._found: tuple[Decor, Handle] | None = None
        self._drag: HandleDrag | None = None

    def takes(self, thing: Decor) -> bool:
        raise NotImplementedError

    def add(self, trail: list[Place]) -> None:
        """`trail` has one place for a click."""
        raise NotImplementedError

    def paint_trail(self, painter: QPainter, trail: list[Place]) -> None:
        marks.line(painter, trail)

    @property
    def busy(self) -> bool:
        return bool(self._trail or self._drag)

    @property
    def cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.SizeAllCursor if self._found else Qt.CursorShape.CrossCursor

    @property
    def hint(self) -> str:
        if self.editor.entry.asking:
            return "Type, and press Enter. Escape cancels."
        if self.busy:
            return "Let go to finish. Escape cancels."
        return f"{self._found[1].label}: drag it. Click to change it." if self._found else self.purpose

    def _hit_test(self, pointer: Pointer) -> None:
        found = grips.grip_at(self.editor, pointer.at, self.grab, self.takes)
        self._found = None if pointer.shift else found

    def press(self, pointer: Pointer) -> bool:
        self._hit_test(pointer)
        self.editor.pick(self._found and self._found[0])
        if self._found:
            self._drag = HandleDrag(self.editor, self._found[1], pointer)
        else:
            self._trail = [pointer.at]
        return True

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if self._drag:
            if pointer.dragged:
                self._drag.move(pointer)
        elif self._trail:
            self._trail.append(pointer.unwrapped)
        else:
            self._hit_test(pointer)

    def release(self, pointer: Pointer) -> None:
        drag, trail, self._drag, self._trail = self._drag, self._trail, None, []
        if drag and pointer.dragged:
            drag.release(pointer)
        elif trail:
            self.add(self._tidied([*trail, pointer.unwrapped]))

    def _tidied(self, trail: list[Place]) -> list[Place]:
        if max(math.dist(trail[0], place) for place in trail) <= self.view.steps(_SLIP):
            return trail[:1]
        line = shapely.LineString(trail).simplify(self.view.steps(0.8))
        return [(x, y) for x, y in shapely.get_coordinates(line).tolist()]

    def double_click(self, pointer: Pointer) -> bool:
        self._hit_test(pointer)
        if self._found and isinstance(text := self._found[0], Text):
            grips.ask_words(self.editor, text)
        return bool(self._found)

    def context(self, pointer: Pointer) -> None:
        self._hit_test(pointer)
        if self._found:
            self.editor.pick(self._found[0])
            self.open_menu(pointer, self.editor.context_entries())

    def cancel(self) -> None:
        self._trail, self._found, self._drag = [], None, None

    def place(self, thing: Decor, edit: Callable[[Map], Map]) -> None:
        if self.editor.apply(f"Add {kind_of(thing)}", edit):
            self.editor.pick(thing)

    def place_decoration(self, thing: Decoration) -> None:
        self.place(thing, lambda map: add_decorations(map, [thing]))

    def is_on_page(self, place: Place) -> bool:
        if is_off := ground_at(self.map, place) == OFF_PAGE:
            self.editor.refuse("That is off the page.", on_grid(place))
        return not is_off

    def paint_gesture(self, painter: QPainter) -> None:
        if self._drag:
            self._drag.paint(painter)
        elif self._trail:
            self.paint_trail(painter, self._tidied(self._trail))
        else:
            if self._found and self._found[0] != self.editor.picked:
                paint_picked(painter, self.map, self._found[0])
            grips.paint_grips(painter, self.editor)


class TextTool(DecorTool):
    title, icon, shortcut = "Text", "format-text", "Y"
    purpose = "Click and type. Or drag a line or a curve, and type the words that are to follow it."

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._face = Choice(
            "Style", {face: (title, f"{title} letters.") for face, title in FACE_TITLES.items()}
        )
        self.options = (self._face,)
        self._typing_on: list[Place] = []

    def takes(self, thing: Decor) -> bool:
        return isinstance(thing, Text)

    def press(self, pointer: Pointer) -> bool:
        self._typing_on = []
        return super().press(pointer)

    def add(self, trail: list[Place]) -> None:
        x, y = trail[len(trail) // 2]
        if self.is_on_page((x, y)):
            self._typing_on, below = trail, max(y for _, y in trail) + self.view.drawing.unit
            keep = partial(self._keep, trail)
            grips.ask_near(self.editor, (x, below + self.view.steps(_SLIP)), "", keep)
            self.editor.entry.setPlaceholderText("Type the words")

    def _keep(self, trail: list[Place], words: str) -> None:
        self.place_decoration(self._text(trail, words.strip()))

    def _text(self, trail: list[Place], words: str) -> Text:
        """Words on a line are spread out to fill it, as the name of a range is."""
        line, style = shapely.LineString([*trail, trail[-1]]), self.view.drawing.style
        stops = shapely.line_interpolate_point(line, np.linspace(0, 1, 5), normalized=True)
        path = tuple(on_grid(stop) for stop in stops)
        ground = ground_at(self.map, path[2])
        colour = "sea_name" if ground != OFF_PAGE and edits.is_water(self.map, ground) else "land_name"
        text = Text(words, path[2:3], max(1, round(_TEXT * style.unit)), 0, self._face.value, 0, colour)
        if not trail[1:]:
            return text
        spare = (line.length - Lettering(text, style).label.extent[0]) / max(len(words) - 1, 1)
        text = replace(text, spacing=min(max(round(100 * spare / text.size), 0), MAX_SPACING))
        (x0, y0), (x1, y1) = sorted((path[0], path[-1]))
        if line.hausdorff_distance(shapely.LineString([(x0, y0), (x1, y1)])) > self.view.steps(_STRAIGHT):
            return replace(text, path=path)
        return replace(text, angle=round(math.degrees(math.atan2(y1 - y0, x1 - x0))))

    def paint_gesture(self, painter: QPainter) -> None:
        super().paint_gesture(painter)
        if self.editor.entry.asking and self._typing_on:
            marks.dashes(painter, self._typing_on)
            words = self.editor.entry.text().strip() or "…"
            grips.preview(painter, self.view.drawing, self._text(self._typing_on, words))


class _Other(Enum):
    ERASE = auto()
    MOVE = auto()


_STROKES: dict[LandscapeKind | _Other, tuple[str, str]] = {
    LandscapeKind.RIVER: ("River", "Drag from the source to the mouth."),
    LandscapeKind.MOUNTAINS: ("Mountains", "Drag over land. A loop is filled."),
    LandscapeKind.FOREST: ("Forest", "Drag over land. A loop is filled."),
    LandscapeKind.MARSH: ("Marsh", "Drag over land. A loop is filled."),
    _Other.ERASE: ("Rub out", "Drag over rivers, mountains, forest or marsh to remove them."),
    _Other.MOVE: ("Move", "Drag a whole stroke, or click it to change or delete it."),
}


class LandscapeTool(DecorTool):
    title, icon, shortcut = "Landscape", "pine-tree", "E"
    purpose = "Drag to draw rivers, mountains, forest and marsh. They are scenery, and change no move."

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._kind, self._size = Choice("Draw", _STROKES), Size("Size", "The brush's radius.", 3, 14, 120)
        self._kind.changed.connect(self.view.cancel)
        self.options = (self._kind, self._size)

    @property
    def hint(self) -> str:
        return super().hint if self.busy else _STROKES[self._kind.value][1]

    @property
    def _radius(self) -> float:
        return self.view.steps(self._size.pixels)

    def takes(self, thing: Decor) -> bool:
        return self._kind.value is _Other.MOVE and isinstance(thing, Landscape)

    def _stroke(self, kind: LandscapeKind, trail: list[Place]) -> Landscape:
        path = tuple(on_grid(place) for place in trail)
        if kind is LandscapeKind.RIVER:
            return Landscape(kind, path, max(1, round(_RIVER * self.view.drawing.unit)))
        closes = len(path) > 3 and math.dist(path[0], path[-1]) <= max(2 * self._radius, 2 * self.grab)
        return Landscape(kind, path, max(1, round(2 * self._radius)), filled=closes)

    def add(self, trail: list[Place]) -> None:
        kind, map = self._kind.value, self.map
        if kind is _Other.ERASE:
            self.editor.apply("Rub out landscape", lambda map: erase_landscape(map, trail, self._radius))
        elif kind is LandscapeKind.RIVER and not trail[1:]:
            self.editor.refuse("Drag a river from its source to its mouth.")
        elif isinstance(kind, LandscapeKind):
            stroke = self._stroke(kind, trail)
            area = wrapped(map, area_of(map, stroke))
            land = (s for g, s in shapes(map).items() if g != OFF_PAGE and not edits.is_water(map, g))
            if any(area.intersects(shape) for shape in land):
                self.editor.apply(f"Add {kind}", lambda map: add_decorations(map, [stroke]))
            else:
                self.editor.refuse("Landscape is drawn only on land.", on_grid(trail[0]))

    def paint_trail(self, painter: QPainter, trail: list[Place]) -> None:
        kind = self._kind.value
        if kind is LandscapeKind.RIVER:
            marks.line(painter, trail, self.view.drawing.style.palette.river)
        elif isinstance(kind, LandscapeKind):
            grips.preview(painter, self.view.drawing, self._stroke(kind, trail))
        elif kind is _Other.ERASE:
            marks.area(painter, shapely.LineString([*trail, trail[-1]]).buffer(self._radius), marks.REFUSED)

    def paint_gesture(self, painter: QPainter) -> None:
        super().paint_gesture(painter)
        if self.at and self._kind.value not in (LandscapeKind.RIVER, _Other.MOVE):
            marks.ring(painter, self.at, self._radius)


_Kind = type[Cartouche] | type[Legend] | type[Compass] | type[Flag] | type[Artwork] | Terrain
_ORNAMENTS: dict[_Kind, tuple[str, str]] = {
    Cartouche: ("Title", "A cartouche with the title, author and date."),
    Legend: ("Legend", "A key to the powers and symbols, which keeps itself up to date."),
    Compass: ("Compass", "A compass rose."),
    Flag: ("Flag", "The flag of the province’s owner."),
    Artwork: ("Picture", "An illustration from a file, over the map."),
    Terrain.LAND: ("Land box", "An off-board province. Join it to the map with the Arrow tool."),
    Terrain.SEA: ("Sea box", "An off-board sea. Join it to the map with the Arrow tool."),
}
_WIDTHS: dict[object, tuple[float, float]] = {
    Cartouche: (12, 0.26),
    Legend: (11, 0.22),
    Compass: (5, 0.1),
    Flag: (1.6, 0.05),
}
"""A new one has the lesser of so many units' widths and this share of the page's."""


class OrnamentTool(DecorTool):
    title, icon, shortcut = "Ornament", "compass-rose", "Q"
    purpose = "Click to place one, or drag out its size. Drag one to move it, and its corners to resize it."

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._kind = Choice("Add", _ORNAMENTS)
        self.options = (self._kind,)

    def takes(self, thing: Decor) -> bool:
        return not isinstance(thing, Landscape)

    def add(self, trail: list[Place]) -> None:
        kind = self._kind.value
        if not self.is_on_page(_between(trail)):
            return
        if isinstance(kind, Terrain):
            box = self._box(trail)
            self.place(box, lambda map: boxes.add_box(map, box, kind))
        elif kind is Artwork:
            self._add_picture(trail)
        elif thing := self._ornament(trail):
            self.place_decoration(thing)
        else:
            self.editor.refuse("A flag needs a power. Add one with the Home tool.")

    def _width(self, trail: list[Place]) -> int:
        units, share = _WIDTHS.get(self._kind.value, (6, 0.15))
        usual = min(units * self.view.drawing.unit, share * self.map.size[0])
        return max(1, round(max(abs(trail[-1][0] - trail[0][0]), self.grab) if trail[1:] else usual))

    def _box(self, trail: list[Place]) -> Box:
        if trail[1:]:
            return boxes.box_between(self.map, trail[0], trail[-1])
        half = np.array((1.9, 1.2)) * self.view.drawing.unit
        return boxes.box_between(self.map, (trail[0] - half).tolist(), (trail[0] + half).tolist())

    def _ornament(self, trail: list[Place]) -> Ornament | None:
        kind, at, width, map = self._kind.value, _between(trail), self._width(trail), self.map
        at = at[0] % map.size[0] if map.wraps else at[0], at[1]
        if kind is Flag:
            province = map.provinces.get(self.province_at(at))
            flown = {thing.power for thing in map.decorations if isinstance(thing, Flag)}
            powers = sorted((power.id for power in map.setup.powers), key=lambda id: id in flown)
            owner = province and (province.owner or province.home)
            return Flag(at, width, owner if owner and owner in powers else powers[0]) if powers else None
        for plain in (Cartouche, Legend, Compass):
            if kind is plain:
                return _within_page(map, plain(at, width))
        return None

    def _add_picture(self, trail: list[Place]) -> None:
        def added(map: Map) -> Map:
            assert path
            art, width, (x, y) = read_picture(path), self._width(trail), _between(trail)
            height = max(1, round(width * art.box[3] / art.box[2]))
            box = x - width // 2, y - height // 2, width, height
            art = replace(art, box=box, opacity=1.0, reference=False, above=True)
            return validated(replace(map, artwork=(*map.artwork, art)))

        if (path := choose_picture(self.view)) and self.editor.apply("Add picture", added):
            self.editor.pick(self.map.artwork[-1])

    def paint_trail(self, painter: QPainter, trail: list[Place]) -> None:
        if isinstance(self._kind.value, Terrain):
            marks.area(painter, boxes.area_of(self._box(trail)))
        elif thing := self._ornament(trail):
            grips.preview(painter, self.view.drawing, thing, replace(thing, at=(0, 0), width=1000))
        elif trail[1:]:
            marks.area(painter, shapely.box(*trail[0], *trail[-1]))


def _between(trail: list[Place]) -> Point:
    return on_grid(((trail[0][0] + trail[-1][0]) / 2, (trail[0][1] + trail[-1][1]) / 2))


def _within_page(map: Map, thing: Cartouche | Legend | Compass) -> Ornament:
    """Moved in from the edge, so that a click in a corner puts it in that corner."""
    x0, y0, x1, y1 = area_of(map, replace(thing, at=(0, 0), width=1000)).bounds
    reach = np.array((x1 - x0, y1 - y0)) * thing.width / 2000 + 0.02 * min(map.size)
    reach = np.minimum(reach, np.array(map.size) / 2)
    return replace(thing, at=on_grid(np.clip(thing.at, reach, map.size - reach).tolist()))
