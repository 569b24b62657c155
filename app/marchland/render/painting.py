"""Painting shapes with a QPainter."""

import math
from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QBuffer, QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QImageWriter, QLinearGradient, QPainter, QPen

from marchland.render.primitives import Bitmap, Figure, Instance, Item, Shape, padded

_LARGEST_SPRITE = 160
_MOST_HALVES = 16
_FAINTEST = 0.7
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


def scale_of(painter: QPainter) -> float:
    """How many device pixels a grid step takes."""
    return math.sqrt(abs(painter.deviceTransform().determinant()))


def blank_image(width: int, height: int) -> QImage:
    image = QImage(max(width, 1), max(height, 1), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    return image


def image_bytes(image: QImage, format: str, quality: int = -1) -> bytes:
    """The image as a file in a format such as "PNG"."""
    file = QBuffer()
    writer = QImageWriter(file, format.encode())
    writer.setQuality(quality)
    writer.write(image)
    return bytes(file.data().data())


def paint(painter: QPainter, items: Iterable[Item], screen: bool = False) -> None:
    """Paint items. On the `screen`, small figures are copied from sprites and fine lines stay thin."""
    scale = scale_of(painter)
    painter.save()
    painter.setRenderHints(_SMOOTH)
    for item in items:
        if isinstance(item, Shape):
            _paint_shape(painter, item, _fine_width(item.width, scale, screen) if item.fine else item.width)
            continue
        opacity = painter.opacity()
        painter.setOpacity(opacity * item.opacity)
        if isinstance(item, Bitmap):
            painter.drawImage(item.bounds, _reduced(item.image, item.bounds.width() * scale))
        elif screen and _is_small(item.figure, scale):
            _copy_sprite(painter, item, scale)
        else:
            painter.save()
            painter.translate(*item.at)
            paint(painter, item.figure.shapes)
            painter.restore()
        painter.setOpacity(opacity)
    painter.restore()


def _is_small(figure: Figure, scale: float) -> bool:
    return max(figure.bounds.width(), figure.bounds.height()) * scale < _LARGEST_SPRITE


def _fine_width(width: float, scale: float, screen: bool) -> float:
    """The width of a fine line, which is never too faint to see.

    Qt draws lines of up to a pixel five times as fast as those a little wider.
    """
    pixels = max(width * scale, _FAINTEST)
    if screen and pixels >= 1:
        pixels = 0.999 if pixels < 1.4 else min(math.sqrt(pixels), 3)
    return pixels / scale


def _paint_shape(painter: QPainter, shape: Shape, width: float) -> None:
    if shape.clip is not None:
        painter.save()
        painter.setClipPath(shape.clip, Qt.ClipOperation.IntersectClip)
    if shape.fill:
        painter.fillPath(shape.path, _striped(shape.stripes, width) if shape.stripes else _brush(shape.fill))
    if shape.stroke:
        painter.strokePath(shape.path, _pen(shape.stroke, width))
    if shape.clip is not None:
        painter.restore()


@lru_cache(maxsize=512)
def _brush(colour: str) -> QBrush:
    return QBrush(QColor(colour))


@lru_cache(maxsize=512)
def _striped(colours: tuple[str, ...], width: float) -> QBrush:
    """A striped brush, which is far quicker than clipped strokes. The stripes' edges are blended."""
    reach = width * len(colours) / math.sqrt(2)
    bands = QLinearGradient(0, 0, reach, reach)
    bands.setSpread(QLinearGradient.Spread.RepeatSpread)
    for number, colour in enumerate((*colours, colours[0])):
        for edge in (number - 0.42, number + 0.42):
            bands.setColorAt(min(max(edge / len(colours), 0), 1), QColor(colour))
    return QBrush(bands)


@lru_cache(maxsize=512)
def _pen(colour: str, width: float) -> QPen:
    return QPen(
        _brush(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    )


_halves: dict[int, QImage] = {}


def _reduced(image: QImage, width: float) -> QImage:
    """Halve an image until it is near `width`, because a painter skips pixels and breaks thin lines."""
    while image.width() >= 2 * max(width, 1) and image.height() >= 2:
        if (key := image.cacheKey()) not in _halves:
            if len(_halves) >= _MOST_HALVES:
                del _halves[next(iter(_halves))]
            _halves[key] = image.scaledToWidth(image.width() // 2, Qt.TransformationMode.SmoothTransformation)
        image = _halves[key]
    return image


def _copy_sprite(painter: QPainter, instance: Instance, scale: float) -> None:
    """Copy a figure's sprite to a whole device pixel, which keeps it sharp."""
    image, box = _sprite(instance.figure, scale)
    device = painter.deviceTransform()
    at = device.map(QPointF(*instance.at))
    target = box.translated(QPoint(math.floor(at.x() + 0.5), math.floor(at.y() + 0.5)))
    painter.drawImage(device.inverted()[0].mapRect(QRectF(target)), image)


@lru_cache(maxsize=512)
def _sprite(figure: Figure, scale: float) -> tuple[QImage, QRect]:
    bounds = figure.bounds
    box = padded(QRectF(bounds.topLeft() * scale, bounds.size() * scale), 1).toAlignedRect()
    image = blank_image(box.width(), box.height())
    with QPainter(image) as painter:
        painter.translate(-box.topLeft())
        painter.scale(scale, scale)
        paint(painter, figure.shapes)
    return image, box
