"""Operations on pixels: comparing colours, and finding edges through grain and JPEG noise."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Labels = NDArray[np.int32]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float32]
Pixels = NDArray[np.uint8]

SAME_COLOUR = 9
"""A distance in YUV."""
_RGB_TO_YUV = np.array([[0.299, 0.587, 0.114], [-0.10, -0.20, 0.30], [0.30, -0.25, -0.05]], np.float32).T
"""Luma and two chroma channels. Chroma is scaled down, because JPEG smears it."""
_FAINTEST_EDGE, _STRONG_EDGE = 6, 60
"""Out of 255: changes from one pixel to the next."""
_ABOVE_NOISE = 2
_GRAIN = 14
"""Out of 255, over a few pixels."""
_DITHERED = 0.01
"""As a fraction of the picture."""


def to_yuv(rgb: NDArray[Any]) -> Floats:
    return np.asarray(rgb, dtype=np.float32) @ _RGB_TO_YUV


def around(values: NDArray[Any], reach: int, pick: np.ufunc) -> NDArray[Any]:
    """Return the maximum or minimum in a square around each pixel.

    On 2000 × 1500 bytes, with a reach of 1 to 3, this takes 1 to 3 ms and scipy's `maximum_filter` 75 ms.
    """
    for _ in range(reach):
        for axis in (0, 1):
            before = np.swapaxes(values, 0, axis)
            after = before.copy(order="K")
            pick(after[1:], before[:-1], out=after[1:])
            pick(after[:-1], before[1:], out=after[:-1])
            values = np.swapaxes(after, 0, axis)
    return values


def closed(mask: NDArray[Any], reach: int) -> NDArray[Any]:
    """Fill the gaps that are up to twice the reach wide."""
    return around(around(mask, reach, np.maximum), reach, np.minimum)


def opened(mask: NDArray[Any], reach: int) -> NDArray[Any]:
    """Remove the parts that are up to twice the reach wide."""
    return around(around(mask, reach, np.minimum), reach, np.maximum)


def remove_grain(rgb: Pixels) -> Pixels:
    """Blur a picture until dithering and paper texture are flat."""
    rough = _is_rough(rgb)
    # Dithering spares the colours that the palette has, which may be most of the picture.
    grainy = around(rough, 5, np.minimum)
    if grainy.mean() < _DITHERED or Image.fromarray(rgb).getcolors(256) is None:
        grainy[:] = True
    elif (grainy := grainy & ~_is_rough(_blurred(_blurred(rgb)))).mean() < _DITHERED:
        return rgb
    for _ in range(2):
        if rough[grainy].mean() > 0.5:
            rough = _is_rough(rgb := _blurred(rgb))
    return rgb


def _is_rough(rgb: Pixels) -> Mask:
    return largest_channel(around(rgb, 2, np.maximum) - around(rgb, 2, np.minimum)) > _GRAIN


def largest_channel(rgb: Pixels) -> Pixels:
    return cast(Pixels, np.maximum(np.maximum(rgb[..., 0], rgb[..., 1]), rgb[..., 2]))


def _blurred(rgb: Pixels) -> Pixels:
    return ndimage.gaussian_filter(rgb, (1.1, 1.1, 0), truncate=2)


def find_edges(rgb: Pixels) -> Mask:
    """Flag the pixels where the colour changes by more than the picture's noise. A shadow is too gradual."""
    padded = np.pad(rgb, ((0, 1), (0, 1), (0, 0)), "edge")
    corner = rgb, padded[1:, :-1], padded[:-1, 1:]
    change = largest_channel(np.maximum.reduce(corner) - np.minimum.reduce(corner))
    # JPEG is noisiest beside strong edges, so the noise there is measured apart.
    strong = change > _STRONG_EDGE
    near = around(strong, 8, np.maximum)
    samples = change[near & ~around(strong, 2, np.maximum)], change[~near]
    beside, elsewhere = (
        min(_FAINTEST_EDGE + _ABOVE_NOISE * np.percentile(each, 80), _STRONG_EDGE) if each.size else 0
        for each in samples
    )
    edges = np.where(near, change > beside, change > elsewhere)
    # JPEG smears a change of hue over several pixels.
    hues = (rgb[..., n] // 2 + 128 - rgb[..., 1] // 2 for n in (0, 2))
    spans = (around(hue, 4, np.maximum) - around(hue, 4, np.minimum) for hue in hues)
    smeared = np.maximum(*spans) > SAME_COLOUR
    return cast(Mask, edges | (smeared & ~around(edges, 5, np.maximum)))
