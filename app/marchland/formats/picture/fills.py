"""Finding the colours that fill a picture's provinces, and the cells that each fills."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import KDTree

from marchland.atlas.cells import spread
from marchland.formats.picture.dashes import dashed_lines
from marchland.formats.picture.flattening import without_grain, without_shadows
from marchland.formats.picture.rasters import CALM, Floats, Labels, Mask, around, tones

# In tones.
_SAME_FILL = 3.5
_SHADE = 12
_NEAR_FILL = 20
"""A pixel further than this from every fill is ink."""

_MOST_FILLS = 1000
_ROUNDS = 3
_FAINTEST_DASH = 40
"""Of 255. Grain leaves fainter specks."""
_ROOMY = 0.8
"""The part of a square, wider than any line, that is calm inside a province."""
_DARK = 60
"""Lines that are darker than this are often much thicker than others."""
_LONG_RUNS = 0.18
"""The most of an ink's runs that are longer than a line is wide."""
_CODES = 1 << 18
"""How many `_codes` there are."""
_LEAST_FILL = 2e-5
"""As a part of the picture's area."""
_WIDEST_LINE = 0.009
"""As a part of the picture's longer side."""


@dataclass(frozen=True)
class Cells:
    """The patches of one colour that lines and letters leave. Each pixel of ink goes to the nearest."""

    labels: Labels
    colours: Floats
    """Each cell's red, green and blue."""
    blots: Mask
    """The cells that have no fill, being hatched or solid ink."""
    rgb: NDArray[np.uint8]
    """The picture without its grain."""
    contrast: NDArray[np.uint8]
    """How much the colour changes about each pixel."""


def find_cells(rgb: NDArray[np.uint8], gap: float) -> Cells:
    """`gap` is the widest break in a line, in pixels, through which a cell must not leak."""
    rgb, contrast, grain = without_grain(rgb)
    calm, same = contrast <= max(CALM, grain), max(_SAME_FILL, 0.9 * grain)
    widest = max(5.0, _WIDEST_LINE * max(calm.shape))
    codes = _codes(rgb)
    palette = _palette(codes, rgb, calm, same)
    fills, palette = _without_inks(codes, palette, calm, widest, same)
    rgb, fills = without_shadows(rgb, fills, palette, contrast, round(5 * widest))
    rgb, fills = _with_dashes_joined(rgb, fills, contrast)
    seeds = _seeds(fills, gap)
    filled = int(seeds.max())
    solid, hatched = _wide(fills < 0, widest), _wide(seeds == 0, 2 * widest + gap)
    blots, _ = ndimage.label(solid | hatched)
    seeds = np.where(blots > 0, blots + filled, seeds)
    if not seeds.any():
        seeds[:] = 1
    where = seeds > 0
    numbers = (np.cumsum(np.bincount(seeds[where]) > 0) - 1)[seeds[where]]
    sizes = np.bincount(numbers)
    colours = np.column_stack([np.bincount(numbers, rgb[..., n][where]) / sizes for n in range(3)])
    is_blot = np.bincount(numbers, seeds[where] > filled) > 0
    numbered = np.full(seeds.shape, -1, dtype=np.int32)
    numbered[where] = numbers
    return Cells(spread(numbered, -1), colours.astype(np.float32), is_blot, rgb, contrast)


def _codes(rgb: NDArray[np.uint8]) -> Labels:
    """Each colour as one number, with six bits to a channel."""
    red, green, blue = ((rgb[..., channel] >> 2).astype(np.int32) for channel in range(3))
    return red << 12 | green << 6 | blue


def _palette(codes: Labels, rgb: NDArray[np.uint8], calm: Mask, same: float) -> Floats:
    """The tones that flat areas have, commonest first."""
    least, deep = _LEAST_FILL * calm.size, np.bincount(codes[around(calm, 5, np.minimum)], minlength=_CODES)
    codes, channels = codes[calm], [rgb[..., n][calm] for n in range(3)]
    counts = np.bincount(codes)
    used = np.flatnonzero(counts)
    found = tones(np.column_stack([np.bincount(codes, channel)[used] / counts[used] for channel in channels]))
    counts, deep, palette = counts[used], deep[used], list[Floats]()
    while len(counts) and len(palette) < _MOST_FILLS and counts.max() > least / 4:
        tone = found[counts.argmax()]
        alike = np.linalg.norm(found - tone, axis=1) < same
        # JPEG tints a fill beside every line, so a colour close to another must also be seen far from any.
        is_shade = bool(palette) and np.linalg.norm(np.subtract(palette, tone), axis=1).min() < _SHADE
        if (deep if is_shade else counts)[alike].sum() > least:
            palette.append(tone)
        found, counts, deep = found[~alike], counts[~alike], deep[~alike]
    return np.array(palette, dtype=np.float32).reshape(-1, 3)


def _nearest_fills(codes: Labels, palette: Floats) -> NDArray[np.int16]:
    """Each pixel's place in the palette, or -1 for ink."""
    table = np.full(_CODES, -1, dtype=np.int16)
    if len(palette):
        used = np.flatnonzero(np.bincount(codes.ravel()))
        rgb = (np.column_stack([used >> 12, used >> 6 & 63, used & 63]) << 2) + 1.5
        distances, nearest = KDTree(palette).query(tones(rgb))
        table[used] = np.where(np.less(distances, _NEAR_FILL), nearest, -1)
    return table[codes]


def _without_inks(
    codes: Labels, palette: Floats, calm: Mask, widest: float, same: float
) -> tuple[NDArray[np.int16], Floats]:
    """As `_nearest_fills`, once the colours that only draw lines have left the palette; and what remains."""
    fills = _nearest_fills(codes, palette)
    roomy = ndimage.uniform_filter(calm[::2, ::2].astype(np.float32), round(0.7 * widest) + 1) > _ROOMY
    for _ in range(_ROUNDS):
        widths = np.where(palette[:, 0] < _DARK, 2.2 * widest, widest)
        if not (inks := _are_inks(fills, widths)).any():
            break
        # Noise breaks a colour into shades that all look like ink. The commonest gets another trial.
        alike = np.linalg.norm(palette[:, None] - palette, axis=2) < same + 5
        has_commoner, has_rarer = np.tril(alike, -1).any(axis=1), (np.triu(alike, 1) & inks).any(axis=1)
        # A province's colour stays, however many fringes and shadows have it too.
        room = np.bincount(fills[::2, ::2][roomy] + 1, minlength=len(palette) + 1)[1:]
        is_fill = (room > _LEAST_FILL * calm.size) & (palette[:, 0] >= _DARK)
        if not (dropped := inks & (has_commoner | ~(has_rarer | is_fill))).any():
            break
        palette = palette[~dropped]
        fills = _nearest_fills(codes, palette)
    return fills, palette


def _are_inks(fills: NDArray[np.int16], widths: NDArray[np.float64]) -> Mask:
    """A colour is an ink, or a fringe of noise, if nearly every run of it is as short as a line is wide."""
    count = len(widths)
    long, runs = np.zeros(count + 1), np.zeros(count + 1)
    # The fringes of lines take every colour in turn, but have no inside.
    patches, inside = _patches(fills)
    solid = np.where(np.bincount(patches[inside], minlength=patches.max() + 1)[patches] > 0, fills, -1)
    for rows in (solid[::3], solid.T[::3]):
        line = rows.ravel()
        starts = np.flatnonzero(np.diff(line, prepend=-2))
        lengths = np.diff(starts, append=len(line))
        long += np.bincount(line[starts] + 1, lengths > np.append(0, widths)[line[starts] + 1], count + 1)
        runs += np.bincount(line[starts] + 1, None, count + 1)
    # A few short runs are one small province in a colour of its own.
    return (long <= _LONG_RUNS * runs)[1:] & (runs[1:] > 2 * widths)


def _patches(fills: NDArray[np.int16]) -> tuple[Labels, Mask]:
    """The patches of each fill, numbered from 1, and the pixels that are well inside one."""
    joined = fills >= 0
    joined[1:] &= fills[1:] == fills[:-1]
    joined[:, 1:] &= fills[:, 1:] == fills[:, :-1]
    inside = (around(fills, 1, np.minimum) == around(fills, 1, np.maximum)) & joined
    return cast(Labels, ndimage.label(joined)[0]), inside


def _with_dashes_joined(
    rgb: NDArray[np.uint8], fills: NDArray[np.int16], contrast: NDArray[np.uint8]
) -> tuple[NDArray[np.uint8], NDArray[np.int16]]:
    if not (segments := dashed_lines((fills < 0) & (contrast > _FAINTEST_DASH))):
        return rgb, fills
    pen = ImageDraw.Draw(lines := Image.new("1", fills.shape[::-1]))
    for segment in segments:
        pen.line(segment.ravel().tolist(), 1, width=3)
    drawn = np.asarray(lines)
    inked = rgb.copy()
    inked[drawn] = np.median(rgb[drawn & (fills < 0)], axis=0)
    return inked, np.where(drawn, np.int16(-1), fills)


def _seeds(fills: NDArray[np.int16], gap: float) -> Labels:
    """The insides of the patches of each fill, numbered from 1."""
    patches, inside = _patches(fills)
    if gap > 2:
        return cast(
            Labels, ndimage.label(cast(Floats, ndimage.distance_transform_edt(inside)) > gap / 2 - 1)[0]
        )
    return patches * inside


def _wide(mask: Mask, width: float) -> Mask:
    """The parts of a mask that a square a little larger than `width` fits in."""
    side = 2 * round(width * 0.8 + 1) + 1
    cores = ndimage.minimum_filter(mask, side)
    return ndimage.maximum_filter(cores, side - 2) if cores.any() else cores
