"""Taking hold of a decoration or a picture: to move it, and once it is picked to resize, turn or bend it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from marchland.mapmodel.decorations import Box, Compass, Landscape, Text, moved, points_of
from marchland.mapmodel.edits import boxes, decorating
from marchland.mapmodel.edits.decorating import Decor
from marchland.mapmodel.model import Artwork, Map, Point
from marchland.mapmodel.shapes import Place, on_grid
from marchland.render.artwork import is_inset
from marchland.render.decorations import area_of
from marchland.render.drawing import Drawing
from marchland.render.painting import paint
from marchland.render.primitives import Instance, area_path, corners, padded
from marchland.ui.editor import marks
from marchland.ui.editor.hit_test import copies, kind_of
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.handles import Handle, kept_on_page
from marchland.ui.widgets.colours import tinted

_SMALLEST = 0.25
"""In units' widths: nothing is dragged smaller than this."""
_TURN_PIXELS = 22
"""How far above a thing the grip that turns it is."""
_CLEAR_OF_EDGE = 0.12
_SQUARE = 4
"""An angle within so many degrees of level or upright becomes that."""
_Change = Callable[[Point], Decor]


def changed(map: Map, old: Decor, new: Decor | None) -> Map:
    """The map with a decoration or a picture changed, or with None removed."""
    if isinstance(old, Box):
        return boxes.move_box(map, old, new) if isinstance(new, Box) else boxes.remove_box(map, old)
    return decorating.replace_decoration(map, old, new)


def grip_at(
    editor: EditorState, place: Point, reach: float, takes: Callable[[Decor], bool]
) -> tuple[Decor, Handle] | None:
    """What a press would take: a grip of what is picked, or else the topmost thing that the tool `takes`."""
    drawing, picked = editor.view.drawing, editor.picked
    for here in copies(editor.map, place):
        if isinstance(picked, Decor):
            for verb, at, change in _grips(editor, picked):
                if math.dist(at, here) <= reach:
                    return picked, _handle(drawing, picked, verb, at, change)
        for thing in filter(takes, _things_near(editor, here, reach)):
            if editor.map.wraps and thing not in (*editor.map.decorations, *editor.map.artwork):
                continue  # A copy beyond the seam.
            area = area_of(editor.map, thing)
            if (area.boundary if isinstance(thing, Box) else area).dwithin(shapely.Point(here), reach / 2):
                at = _middle(thing)
                return thing, _handle(drawing, thing, "Move", at, partial(_moved_to, editor.map, thing))
    return None


def _things_near(editor: EditorState, place: Place, reach: float) -> Iterator[Decor]:
    """The topmost first. A picture that fills the page is found only while it is picked."""
    map, decorations, picked = editor.map, editor.view.drawing.decorations, editor.picked
    spot = padded(QRectF(*place, 0, 0), reach)
    near = [thing for thing, _ in decorations.near(spot)][::-1]
    near.sort(key=lambda thing: isinstance(thing, Text | Box))
    yield from near
    pictures = [art for art in map.artwork[::-1] if art.visible and is_inset(art, map)]
    yield from (art for art in pictures if art.above)
    yield from decorations.landscapes.within(corners(spot))[::-1]
    yield from pictures
    if isinstance(picked, Artwork):
        yield picked


def is_on_top(thing: Decor) -> bool:
    """Whether a click on it is meant for it, rather than for the province there."""
    return thing.above if isinstance(thing, Artwork) else not isinstance(thing, Landscape)


def _middle(thing: Decor) -> Point:
    if isinstance(thing, Artwork):
        return thing.box[0] + thing.box[2] // 2, thing.box[1] + thing.box[3] // 2
    return points_of(thing)[len(points_of(thing)) // 2]


def _moved_to(map: Map, thing: Decor, to: Place) -> Decor:
    """Its middle stays on the page, so that it cannot be lost."""
    (x, y), was = kept_on_page(map, on_grid(to)), _middle(thing)
    by = x - was[0], y - was[1]
    if isinstance(thing, Artwork):
        return replace(thing, box=(thing.box[0] + by[0], thing.box[1] + by[1], *thing.box[2:]))
    return moved(thing, by)


def _grips(editor: EditorState, thing: Decor) -> Iterator[tuple[str, Place, _Change]]:
    map = editor.map
    if isinstance(thing, Landscape):
        return
    if isinstance(thing, Text) and thing.path[1:]:
        yield from (("Bend", at, partial(_bent, thing, n)) for n, at in enumerate(thing.path))
        return
    tips = shapely.get_coordinates(area_of(map, thing))[:4]
    least = _SMALLEST * editor.view.drawing.unit / max(math.dist(tips[1], tips[2]), 1)
    for corner, opposite in zip(tips.tolist(), np.roll(tips, 2, axis=0).tolist(), strict=True):
        if isinstance(thing, Box):
            yield "Resize", corner, partial(_box_to, map, thing, opposite)
        else:
            yield "Resize", corner, partial(_scaled, map, thing, corner, opposite, min(least, 1))
    if isinstance(thing, Text | Compass):
        height = math.dist(tips[1], tips[2]) if isinstance(thing, Text) else thing.width
        up, turn = height / 2 + editor.view.steps(_TURN_PIXELS), math.radians(thing.angle)
        x, y = _middle(thing)
        yield "Turn", (x + up * math.sin(turn), y - up * math.cos(turn)), partial(_turned, thing)


def _bent(text: Text, index: int, to: Point) -> Text:
    return replace(text, path=(*text.path[:index], to, *text.path[index + 1 :]))


def _turned(thing: Text | Compass, to: Point) -> Decor:
    x, y = _middle(thing)
    angle = round(math.degrees(math.atan2(to[0] - x, y - to[1])))
    square = 90 * round(angle / 90)
    return replace(thing, angle=square if abs(angle - square) <= _SQUARE else angle)


def _box_to(map: Map, box: Box, opposite: Place, to: Point) -> Box:
    return replace(boxes.box_between(map, opposite, to), rim=box.rim)


def _scaled(map: Map, thing: Any, corner: Place, opposite: Place, least: float, to: Point) -> Decor:
    """It keeps its shape, and the opposite corner stays where it is."""
    diagonal = np.subtract(corner, opposite)
    scale = max(least, float(np.subtract(to, opposite) @ diagonal / max(diagonal @ diagonal, 1)))
    if isinstance(thing, Artwork):
        size = [max(1, round(side * scale)) for side in thing.box[2:]]
        thing = replace(thing, box=(*thing.box[:2], size[0], size[1]))
    elif isinstance(thing, Text):
        thing = replace(thing, size=max(1, round(thing.size * scale)))
    else:
        thing = replace(thing, width=max(1, round(thing.width * scale)))
    return _moved_to(map, thing, (opposite + diagonal * scale / 2).tolist())


def _handle(drawing: Drawing, thing: Decor, verb: str, at: Place, change: _Change) -> Handle:
    def paint_at(painter: QPainter, to: Point) -> None:
        if not isinstance(thing, Landscape | Box):
            faded = tinted(drawing.style.palette.paper, 0.6)
            painter.fillPath(area_path(area_of(drawing.map, thing)), faded)
        preview(painter, drawing, change(to), thing)

    return Handle(f"{verb} {kind_of(thing)}", at, lambda map, to: changed(map, thing, change(to)), paint_at)


def preview(painter: QPainter, drawing: Drawing, new: Decor, old: Decor | None = None) -> None:
    """Paint a thing that is not yet on the map. `old` is what it is a changed copy of."""
    painter.save()
    if isinstance(new, Artwork):
        painter.setOpacity(0.8 * new.opacity)
        for image in (image for art, image in drawing.artwork if art == old):
            painter.drawImage(QRectF(*new.box), image)
        painter.setOpacity(1)
    if isinstance(new, Artwork | Landscape):
        marks.area(painter, area_of(drawing.map, new), opacity=0.15 * isinstance(new, Landscape))
    else:
        if type(old) is type(new) and not isinstance(new, Text | Compass | Box):
            # A legend takes too long to lay out for each frame.
            assert isinstance(old, type(new))
            painter.translate(*new.at)
            painter.scale(*[new.width / old.width] * 2)
            painter.translate(-QPointF(*old.at))
            new = old
        paint(painter, [Instance(drawing.decorations.place(new).figure, (0, 0))], screen=True)
    painter.restore()


def paint_grips(painter: QPainter, editor: EditorState) -> None:
    if isinstance(thing := editor.picked, Decor):
        for verb, at, _ in _grips(editor, thing):
            if verb == "Resize":
                marks.squares(painter, [at], 3.5)
            else:
                marks.dots(painter, [at], 4.5)


def ask_words(editor: EditorState, text: Text) -> None:
    """Type over a text on the map itself."""

    def keep(words: str) -> None:
        editor.apply("Change text", lambda map: changed(map, text, replace(text, words=words.strip())))

    if "\n" in text.words:
        editor.view.notify("Change text of several lines in the panel.")
    else:
        ask_near(editor, _middle(text), text.words, keep)


def ask_near(editor: EditorState, place: Place, words: str, keep: Callable[[str], object]) -> None:
    """Open the text field near a place, but far enough from the view's edge that the map stays still."""
    view, margin = editor.view, _CLEAR_OF_EDGE
    at = view.to_widget(place)
    x, y = (
        min(max(pixel, margin * side), (1 - margin) * side)
        for pixel, side in ((at.x(), view.width()), (at.y(), view.height()))
    )
    spot = view.viewport.to_page(QPointF(x, y))
    editor.entry.ask((spot.x(), spot.y()), words, keep)
