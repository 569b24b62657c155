"""What every step of tracing does with arrays of pixels."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.int32]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float32]

TONE = np.array([[0.299, 0.587, 0.114], [-0.10, -0.20, 0.30], [0.30, -0.25, -0.05]], dtype=np.float32).T
"""Lightness and two of hue, which count for less because JPEG smears them."""
CALM = 7
"""The most that a flat colour varies over a few pixels, of 255."""
INK = 40
"""In tones: a pixel that is further than this from its fill is part of a line or a letter."""
_BAND = 16
"""Rows that are worked on at once, being few enough to stay in the processor's cache."""
_EACH = np.ones(3, dtype=np.float32)


def tones(rgb: NDArray[Any]) -> Floats:
    return np.asarray(rgb, dtype=np.float32) @ TONE


def ink_on(rgb: NDArray[np.uint8], labels: Labels, colours: Floats) -> Floats:
    """How far in tone each pixel is from the colour of its label."""
    ink, fills = np.empty(labels.shape, dtype=np.float32), tones(colours)
    for top in range(0, len(ink), _BAND):
        band = slice(top, top + _BAND)
        squares = np.square(tones(rgb[band]) - fills.take(labels[band], axis=0))
        np.sqrt(squares @ _EACH, out=ink[band])
    return ink


def contrast_of(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    spans = around(rgb, 2, np.maximum) - around(rgb, 2, np.minimum)
    return cast(NDArray[np.uint8], np.maximum(np.maximum(spans[..., 0], spans[..., 1]), spans[..., 2]))


def around(values: NDArray[Any], reach: int, pick: np.ufunc) -> NDArray[Any]:
    """The greatest or least in a square about each pixel. For small squares this beats scipy's filters."""
    for _ in range(reach):
        for axis in (0, 1):
            before = np.swapaxes(values, 0, axis)
            after = before.copy(order="K")
            pick(after[1:], before[:-1], out=after[1:])
            pick(after[:-1], before[1:], out=after[:-1])
            values = np.swapaxes(after, 0, axis)
    return values
