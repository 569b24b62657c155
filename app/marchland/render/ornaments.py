"""Drawing the title cartouche, the legend's panel, the compass rose and the frames of off-board boxes.

All but the box are drawn around the origin at a size of their own, and then scaled to the author's width.
"""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath, QTransform

from marchland.mapmodel.decorations import Box, Cartouche, Face
from marchland.render.curves import closed, star
from marchland.render.legend import Entry
from marchland.render.placement.name_forms import wrappings
from marchland.render.primitives import Shape, blend, circle, padded, polylines, rectangle, transformed
from marchland.render.style import Style
from marchland.render.text import Label

_CARTOUCHE = 1000
_TITLE_ROOM = 800
_SMALLEST_LINE = 40
"""A longer line of the cartouche is wrapped rather than made smaller than this."""


def _notched(box: QRectF, radius: float) -> QPainterPath:
    """A rectangle with a quarter circle cut out of each corner."""
    path = QPainterPath()
    path.moveTo(box.left(), box.top() + radius)
    for turn, corner in enumerate((box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft())):
        path.arcTo(padded(QRectF(corner, corner), radius), 270 - 90 * turn, 90)
    path.closeSubpath()
    return path


def _panel(box: QRectF, rule: float, style: Style) -> list[Shape]:
    """Paper within a heavy and a light rule, like the page's own frame."""
    ink, paper = style.palette.ink, style.palette.paper
    return [
        Shape(_notched(box, 5 * rule), paper, ink, rule),
        Shape(_notched(padded(box, -2.4 * rule), 5.6 * rule), "", ink, 0.35 * rule),
    ]


def _fitted(words: str, size: float, least: float, face: Face, tracking: float, style: Style) -> Label:
    """On as few lines as leave it legible."""
    forms = [
        Label(lines, size, face, tracking=tracking, font=style.font).fitted(_TITLE_ROOM)
        for lines in wrappings(words)
    ]
    return next((form for form in forms if form.size >= least), forms[-1])


def cartouche_shapes(cartouche: Cartouche, title: str, author: str, style: Style) -> list[Shape]:
    ink, shapes, y = style.palette.ink, [], 0.0

    def write(label: Label, after: float) -> None:
        nonlocal y
        height = label.extent[1]
        shapes.extend(label.starting(-label.extent[0] / 2, y + height / 2).shapes(ink))
        y += height + after

    write(_fitted(title.upper().strip() or " ", 132, 76, Face.BOLD, 0.09, style), 14)
    if cartouche.subtitle.strip():
        write(_fitted(cartouche.subtitle, 62, _SMALLEST_LINE + 8, Face.ITALIC, 0, style), 14)
    credits = [(author, Face.ROMAN, 0.03), (cartouche.date, Face.ITALIC, 0.03)]
    if credits := [credit for credit in credits if credit[0].strip()]:
        shapes += _flourish(y + 22, style)
        y += 62
    for words, face, tracking in credits:
        write(_fitted(words, 54, _SMALLEST_LINE, face, tracking, style), 12)
    return [*_panel(QRectF(-_CARTOUCHE / 2, -72, _CARTOUCHE, y + 128), 8, style), *shapes]


def _flourish(y: float, style: Style) -> list[Shape]:
    rules = (np.array([(40, -3), (300, 0), (40, 3)]) * (side, 1) + (0, y) for side in (-1, 1))
    diamond = np.array([(-22, 0), (0, -13), (22, 0), (0, 13)]) + np.array((0, y))
    return [Shape(closed(*rules), style.palette.ink), Shape(closed(diamond), style.palette.arrow)]


def legend_shapes(groups: Sequence[Sequence[Entry]], columns: int, style: Style) -> list[Shape]:
    """Each group of entries runs down the columns, under a light rule."""
    unit, ink = style.unit, style.palette.ink
    groups = [group for group in groups if group] or [[]]
    entries = [entry for group in groups for entry in group]
    icon = max((entry.figure.bounds.width() for entry in entries), default=0)
    tables = [(group, math.ceil(len(group) / columns)) for group in groups]
    widths = [0.0] * columns
    for group, rows in tables:
        for n, entry in enumerate(group):
            widths[n // rows] = max(widths[n // rows], icon + entry.label(style).extent[0] + 0.9 * unit)
    width, shapes, y = max(sum(widths) - 0.55 * unit, 3 * unit), [], 0.0
    for number, (group, rows) in enumerate(tables):
        if number:
            rule = polylines([[(0, y + 0.2 * unit), (width, y + 0.2 * unit)]])
            shapes.append(Shape(rule, "", blend(ink, style.palette.paper, 0.5), 0.02 * unit))
            y += 0.4 * unit
        for n, entry in enumerate(group):
            x, middle = sum(widths[: n // rows]), y + (n % rows + 0.5) * 1.15 * unit
            centre = entry.figure.bounds.center()
            shift = QTransform.fromTranslate(x + icon / 2 - centre.x(), middle - centre.y())
            shapes += transformed(entry.figure.shapes, shift)
            shapes += entry.label(style).starting(x + icon + 0.35 * unit, middle).shapes(ink)
        y += rows * 1.15 * unit
    box = QRectF(0, 0, width, max(y, unit)).adjusted(-0.85 * unit, -0.65 * unit, 0.85 * unit, 0.65 * unit)
    return [*_panel(box, 0.09 * unit, style), *shapes]


def compass_shapes(style: Style) -> list[Shape]:
    """A rose of sixteen points, each half dark and half light. It fills a circle of radius 130."""
    ink, paper, origin = style.palette.ink, style.palette.paper, (0, 0)
    ticks = star(origin, 32, 70, 70), star(origin, 32, 62, 66)
    shapes = [
        Shape(circle(origin, 74), "", ink, 1.8),
        Shape(circle(origin, 70), "", ink, 0.7),
        Shape(polylines(np.stack(ticks, axis=1)), "", ink, 0.7),
        Shape(circle(origin, 38), "", ink, 0.7),
    ]
    for length, half, angles in (
        (52, 6, np.arange(22.5, 360, 45)),
        (68, 10, np.arange(45, 360, 90)),
        (98, 14, np.arange(0, 360, 90)),
    ):
        for angle in angles.tolist():
            for side, fill in ((-1, paper), (1, ink if angle else style.palette.arrow)):
                point = closed([origin, (side * half, -half * 100 / length), (0, -length)])
                shapes.append(Shape(QTransform().rotate(angle).map(point), fill, ink, 0.8))
    north = Label(("N",), 30, Face.BOLD, (0, -115), font=style.font)
    return [*shapes, Shape(circle(origin, 4), paper, ink, 0.8), *north.shapes(ink)]


def box_shapes(box: Box, style: Style) -> list[Shape]:
    """A double rule that covers the box's rim of scenery."""
    outer = QRectF(box.at[0] - box.width // 2, box.at[1] - box.height // 2, box.width, box.height)
    inner, rim = padded(outer, -box.rim), rectangle(outer)
    rim.addRect(inner)
    return [
        Shape(rim, style.palette.paper),
        Shape(rectangle(outer), "", style.palette.ink, 0.42 * box.rim),
        Shape(rectangle(inner), "", style.palette.ink, 0.25 * box.rim),
    ]
