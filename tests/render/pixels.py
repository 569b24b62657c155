"""Drawings as arrays, to compare."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from marchland.render.painting import blank_image

SCALE = 0.05


def array(image):
    """Rows of (red, green, blue, alpha)."""
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4).astype(int)


def painted(paint, box, scale=SCALE):
    """What `paint(painter, rect)` puts in a box of (x, y, width, height) pixels."""
    image = blank_image(*box[2:])
    with QPainter(image) as painter:
        painter.translate(-box[0], -box[1])
        painter.scale(scale, scale)
        paint(painter, QRectF(*(side / scale for side in box)))
    return array(image)


def whole(drawing):
    return (0, 0, *(round(side * SCALE) for side in drawing.map.size))


def still(drawing):
    return painted(drawing.paint_base_map, whole(drawing))


def live(drawing, **how):
    return painted(lambda painter, rect: drawing.paint_pieces(painter, rect, **how), whole(drawing))


def at(pixels, place):
    return pixels[round(place[1] * SCALE), round(place[0] * SCALE)]


def differing(first, second, tolerance=24):
    return np.abs(first - second).max(axis=-1) > tolerance
