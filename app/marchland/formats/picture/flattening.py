"""Making a picture's colours flat, where grain, dithering or shadows vary them."""

from typing import cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from marchland.formats.picture.rasters import CALM, TONE, Floats, Mask, around, contrast_of

_DITHERED, _SHADED = 0.01, 0.001
"""As parts of the picture's area."""
_STEEPEST_SHADOW = 60
"""Of 255, over a few pixels."""
_RIDGE = 5
"""In tones: a line stands out from what is round it by more than this, and a slope does not."""


def without_grain(rgb: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.uint8], float]:
    """The picture blurred until dithering and paper are flat, its contrast, and that of a flat part."""
    contrast = contrast_of(rgb)
    # Dithering spares the colours that the palette has, which may be most of the picture.
    grainy = _dithered(rgb, contrast)[::3, ::3]
    grainy |= grainy.mean() < _DITHERED
    for _ in range(2):
        if np.percentile(contrast[::3, ::3][grainy], 45) <= 2 * CALM:
            break
        rgb = _blurred(rgb)
        contrast = contrast_of(rgb)
    grain = np.percentile(contrast[::3, ::3][grainy], 40 if grainy.all() else 75)
    return rgb, contrast, min(2 * CALM, float(grain))


def _blurred(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return ndimage.gaussian_filter(rgb, (1.1, 1.1, 0), truncate=2)


def _dithered(rgb: NDArray[np.uint8], contrast: NDArray[np.uint8]) -> Mask:
    """Where a picture of few colours is rough from near by, and flat from afar."""
    rough = around(contrast > 2 * CALM, 5, np.minimum)
    if rough.mean() < _DITHERED or Image.fromarray(rgb).getcolors(256) is None:
        return np.zeros_like(rough)
    return cast(Mask, rough & (contrast_of(_blurred(_blurred(rgb))) <= 2 * CALM))


def without_shadows(
    rgb: NDArray[np.uint8], fills: NDArray[np.int16], palette: Floats, contrast: NDArray[np.uint8], reach: int
) -> tuple[NDArray[np.uint8], NDArray[np.int16]]:
    """Each fill runs on down any smooth slope of colour, such as the shadow along a shore, up to a line."""
    gentle = contrast < _STEEPEST_SHADOW
    if np.mean(around(gentle & (fills < 0), 1, np.minimum)) < _SHADED:
        return rgb, fills
    light = rgb @ TONE[:, 0]
    gentle &= np.abs(light - ndimage.uniform_filter(light, 5)) < _RIDGE
    gentle[[0, -1]] = gentle[:, [0, -1]] = False
    grown, free, width = fills.flatten(), (gentle & (fills < 0)).ravel(), fills.shape[1]
    front = np.flatnonzero(gentle & (fills >= 0) & around(fills < 0, 1, np.maximum))
    for _ in range(reach):
        reached = []
        for step in (1, -1, width, -width):
            onward = front[free[front + step]] + step
            grown[onward], free[onward] = grown[onward - step], False
            reached.append(onward)
        front = np.concatenate(reached)
    flat, shaded = rgb.copy(), grown.reshape(fills.shape) != fills
    flat[shaded] = (palette @ np.linalg.inv(TONE)).clip(0, 255)[grown[shaded.ravel()]]
    return flat, grown.reshape(fills.shape)
