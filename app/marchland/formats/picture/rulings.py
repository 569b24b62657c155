"""Rubbing out the ruled lines that are no borders: a graticule, and hatching that shows who owns the land."""

from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from marchland.formats.picture.rasters import Mask, around

Pixels = NDArray[np.uint8]

_REACH = 2
"""In pixels. A line is up to twice as wide as this."""
# Of 255. A line's depth is how much darker it is than its ground.
_BLACK = 110
_LEAST_DEPTH = 14
_PLAIN_DEPTH = 25
_DARKEST = 90
"""A percentile."""
_FAINT = 0.62
"""As a part of the darkness of the darkest lines."""
# As parts of the picture's longer side.
_RUN = 0.04
_FRAME = 0.015
# As parts of an area or a length.
_DENSE = 0.05
_MUCH_HATCHING = 0.12
"""Less than this is left alone, since it marks impassable ground."""
_ACROSS = 0.3
_ONE_GROUND = 0.8
_UNEVEN = 0.04
_FEWEST_MERIDIANS = 4


def without_rulings(rgb: Pixels) -> Pixels:
    light = rgb.mean(axis=2, dtype=np.float32).astype(np.uint8)
    depth = (ground := _closed(light)) - light
    return _without_graticule(_without_hatching(rgb, ground, depth), depth > _LEAST_DEPTH)


def _closed(values: Pixels) -> Pixels:
    """With every thin dark line painted over."""
    return around(around(values, _REACH, np.maximum), _REACH, np.minimum)


def _without_hatching(rgb: Pixels, ground: Pixels, depth: Pixels) -> Pixels:
    """Hatching is close lines that fill what darker lines enclose."""
    if not (inked := depth > _PLAIN_DEPTH).any():
        return rgb
    darkness = depth / ground.clip(min=1).astype(np.float32)
    # A line that is too thick to have any depth is dark all the same.
    faint = around(
        (darkness < _FAINT * np.percentile(darkness[inked], _DARKEST)) & (ground > _BLACK), 1, np.minimum
    )
    fields, _ = ndimage.label(faint)
    areas = np.bincount(fields.ravel())
    is_hatched = np.bincount(fields[inked], minlength=len(areas)) > _DENSE * areas
    is_hatched[0] = False
    if areas[is_hatched].sum() < _MUCH_HATCHING * fields.size:
        return rgb
    return np.where(is_hatched[fields][..., None], _closed(rgb), rgb)


def _without_graticule(rgb: Pixels, lines: Mask) -> Pixels:
    """A graticule is level and upright lines, evenly spaced, on a map that has as many other lines."""
    rows, columns = _straight_bands(rgb, lines), _straight_bands(rgb.swapaxes(0, 1), lines.T)
    if not (_are_even(rows) or _are_even(columns)):
        return rgb
    others = lines.copy()
    for view, bands in ((others, rows), (others.T, columns)):
        for band in bands:
            view[band] = False
    if 2 * _count_long(others) < lines.sum() - others.sum():
        return rgb  # A board of squares.
    rgb = rgb.copy()
    for pixels, bands in ((rgb, rows), (rgb.swapaxes(0, 1), columns)):
        for band in bands:
            _rub_out(pixels, band)
    return rgb


def _straight_bands(rgb: Pixels, lines: Mask) -> list[slice]:
    """The rows of each level line that runs far, with one colour on both its sides."""
    run, frame = (round(share * max(lines.shape)) for share in (_RUN, _FRAME))
    likely = np.flatnonzero(lines.mean(axis=1) > _ACROSS)
    covered = ndimage.binary_opening(lines[likely], np.ones((1, run + 1))).mean(axis=1)
    is_ruled = np.isin(np.arange(len(lines)), likely[covered > _ACROSS])
    bands = []
    for (band,) in ndimage.find_objects(ndimage.label(is_ruled)[0]):
        if frame + _REACH < band.start and band.stop < len(lines) - frame - _REACH:
            change = np.abs(rgb[band.start - _REACH].astype(np.int16) - rgb[band.stop + 1]).max(axis=1)
            if np.mean(change < _PLAIN_DEPTH) > _ONE_GROUND:
                bands.append(band)
    return bands


def _are_even(bands: list[slice]) -> bool:
    """Whether the gaps are all multiples of one, since land may hide a line."""
    if len(bands) < _FEWEST_MERIDIANS:
        return False
    gaps = np.diff([band.start for band in bands])
    multiples = gaps / np.median(gaps[gaps < 1.5 * gaps.min()])
    return bool(np.abs(multiples - multiples.round()).max() < _UNEVEN and np.median(multiples) < 1.5)


def _count_long(lines: Mask) -> int:
    """The pixels of the lines that are longer than a letter."""
    strokes, _ = ndimage.label(lines, np.ones((3, 3)))
    sizes = np.bincount(strokes.ravel())[1:]
    return int(sizes[sizes > _RUN * max(lines.shape)].sum())


def _rub_out(rgb: Pixels, band: slice) -> None:
    """Each pixel takes the darker of the colours on the two sides, so that a line which crosses is kept."""
    above, below = rgb[band.start - _REACH], rgb[band.stop + 1]
    darker = np.where((above.sum(axis=1) < below.sum(axis=1))[:, None], above, below)
    strip = rgb[band.start - 1 : band.stop + 1]
    light = strip.mean(axis=2)
    is_border = cast(Mask, light < np.percentile(light, 20, axis=1, keepdims=True) - 2 * _PLAIN_DEPTH)
    strip[:] = np.where(is_border[..., None], strip, darker)
