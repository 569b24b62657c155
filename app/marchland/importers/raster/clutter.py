"""Painting over the lines that are no borders although they are long: hatching and graticules."""

from typing import cast

import numpy as np
from scipy import ndimage
from skimage.measure import label

from marchland.importers.raster.pixels import Mask, Pixels, around, closed

_REACH = 2
"""In pixels. A line is up to twice as wide as this."""
# Out of 255. A line's depth is how much darker it is than its background.
_BLACK = 110
_MIN_DEPTH = 14
_PLAIN_DEPTH = 25
_DARKEST = 90
"""A percentile."""
_FAINT = 0.62
"""As a fraction of the darkness of the darkest lines."""
# As fractions of the picture's longer side.
_RUN = 0.04
_FRAME = 0.015
# As fractions of an area or a length.
_DENSE = 0.05
_MIN_HATCHING = 0.12
"""Less than this is left alone, since it marks impassable ground."""
_ACROSS = 0.3
_SAME_BACKGROUND = 0.8
_UNEVEN = 0.04
_MIN_MERIDIANS = 4


def remove_hatching_and_grid(rgb: Pixels) -> Pixels:
    """Paint over faint hatching and any graticule."""
    light = rgb.mean(axis=2, dtype=np.float32).astype(np.uint8)
    depth = (background := closed(light, _REACH)) - light
    return _remove_graticule(_remove_hatching(rgb, background, depth), depth > _MIN_DEPTH)


def _remove_hatching(rgb: Pixels, background: Pixels, depth: Pixels) -> Pixels:
    """Paint over hatching: faint, close lines that fill areas which darker lines enclose."""
    if not (inked := depth > _PLAIN_DEPTH).any():
        return rgb
    darkness = depth / background.clip(min=1).astype(np.float32)
    # A line that is too thick to have any depth is dark all the same.
    is_faint = (darkness < _FAINT * np.percentile(darkness[inked], _DARKEST)) & (background > _BLACK)
    fields, _ = ndimage.label(around(is_faint, 1, np.minimum))
    areas = np.bincount(fields.ravel())
    is_hatched = np.bincount(fields[inked], minlength=len(areas)) > _DENSE * areas
    is_hatched[0] = False
    if areas[is_hatched].sum() < _MIN_HATCHING * fields.size:
        return rgb
    return np.where(is_hatched[fields][..., None], closed(rgb, _REACH), rgb)


def _remove_graticule(rgb: Pixels, lines: Mask) -> Pixels:
    """Paint over evenly spaced horizontal and vertical lines, unless they are most of the map's lines."""
    rows, columns = _straight_bands(rgb, lines), _straight_bands(rgb.swapaxes(0, 1), lines.T)
    if not (_are_evenly_spaced(rows) or _are_evenly_spaced(columns)):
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
            _erase_band(pixels, band)
    return rgb


def _straight_bands(rgb: Pixels, lines: Mask) -> list[slice]:
    """Return the rows of each long horizontal line that has the same colour on both sides."""
    run, frame = (round(share * max(lines.shape)) for share in (_RUN, _FRAME))
    likely = np.flatnonzero(lines.mean(axis=1) > _ACROSS)
    covered = ndimage.binary_opening(lines[likely], np.ones((1, run + 1))).mean(axis=1)
    is_ruled = np.isin(np.arange(len(lines)), likely[covered > _ACROSS])
    bands = []
    for (band,) in ndimage.find_objects(ndimage.label(is_ruled)[0]):
        if frame + _REACH < band.start and band.stop < len(lines) - frame - _REACH:
            change = np.abs(rgb[band.start - _REACH].astype(np.int16) - rgb[band.stop + 1]).max(axis=1)
            if np.mean(change < _PLAIN_DEPTH) > _SAME_BACKGROUND:
                bands.append(band)
    return bands


def _are_evenly_spaced(bands: list[slice]) -> bool:
    """Whether the gaps are all multiples of one gap, since land may hide a line."""
    if len(bands) < _MIN_MERIDIANS:
        return False
    gaps = np.diff([band.start for band in bands])
    multiples = gaps / np.median(gaps[gaps < 1.5 * gaps.min()])
    return bool(np.abs(multiples - multiples.round()).max() < _UNEVEN and np.median(multiples) < 1.5)


def _count_long(lines: Mask) -> int:
    """Count the pixels of the lines that are longer than a letter."""
    sizes = np.bincount(label(lines).ravel())[1:]
    return int(sizes[sizes > _RUN * max(lines.shape)].sum())


def _erase_band(rgb: Pixels, band: slice) -> None:
    """Replace a line with the darker colour beside it, so that lines which cross it are kept."""
    above, below = rgb[band.start - _REACH], rgb[band.stop + 1]
    darker = np.where((above.sum(axis=1) < below.sum(axis=1))[:, None], above, below)
    strip = rgb[band.start - 1 : band.stop + 1]
    light = strip.mean(axis=2)
    is_border = cast(Mask, light < np.percentile(light, 20, axis=1, keepdims=True) - 2 * _PLAIN_DEPTH)
    strip[:] = np.where(is_border[..., None], strip, darker)
