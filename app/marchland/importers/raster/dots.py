"""Finding the symbols of supply centres: small marks that repeat, once in each of many provinces."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage
from scipy.spatial import KDTree
from skimage.draw import disk
from skimage.measure import label

from marchland.importers.raster.pixels import Floats, Mask, Pixels, around, closed, to_yuv
from marchland.importers.raster.regions import Region

_NARROWEST, _WIDEST = 0.004, 0.06
"""As fractions of the picture's longer side."""
_OBLONG = 1.4
_ALIKE = 0.75
"""A correlation."""
_FAINTEST = 0.4
"""As a fraction of the contrast of the symbol's clear examples."""
_MIN_DOTS, _MAX_KINDS, _MAX_MARKS = 3, 12, 2000


class Dot(NamedTuple):
    x: float
    y: float
    radius: float


def find_symbols(rgb: Pixels, edges: Mask, bold: Mask, written: Mask) -> list[list[Dot]]:
    """Return the places of each kind of small, symmetrical mark that repeats.

    A mark that touches a river is clear of other `bold` ink. So is a letter, unless the words were read.
    """
    light = ndimage.gaussian_filter(to_yuv(rgb)[..., 0], 0.6)
    kinds = _kinds(light, _apart(_clear_marks(edges, written) + _clear_marks(bold & written.any(), written)))
    found = (_apart([*marks, *_matches(light, template, written)]) for template, marks in kinds)
    return [dots for dots in found if 2 * len(dots) < _MAX_MARKS]  # More are grain.


def choose_dots(kinds: Sequence[list[Dot]], land_at: Callable[[Dot], Region | None]) -> list[Dot]:
    """Take each kind of symbol that mostly stands alone in a land. Home and neutral centres often differ."""
    found = list[Dot]()
    for kind in kinds:
        new = _apart([*found, *kind])[len(found) :]
        lands = set(map(land_at, new)) - set(map(land_at, found)) - {None}
        if len(lands) > max(0 if found else _MIN_DOTS - 1, 0.6 * len(new)):
            found += new
    return found


def draw_dots(dots: Sequence[Dot], shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, dtype=bool)
    for x, y, radius in dots:
        mask[disk((y, x), radius + 2, shape=shape)] = True
    return mask


def _apart(dots: list[Dot]) -> list[Dot]:
    """Drop each dot that overlaps an earlier one."""
    table = np.reshape(dots, (-1, 3))
    near = KDTree(table[:, :2]).query_ball_point(table[:, :2], 1.5 * table[:, 2])
    return [dot for number, dot in enumerate(dots) if min(near[number]) == number]


def _clear_marks(edges: Mask, written: Mask) -> list[Dot]:
    """Return the compact marks that touch nothing, outside the words that were read."""
    blobs = label(ndimage.binary_fill_holes(_small_blobs(edges if written.any() else closed(edges, 1))))
    marks = []
    for rows, columns in ndimage.find_objects(blobs):
        short, long = sorted((rows.stop - rows.start, columns.stop - columns.start))
        x, y = (columns.start + columns.stop) / 2, (rows.start + rows.stop) / 2
        if _NARROWEST * max(edges.shape) < long < _OBLONG * short and not written[int(y), int(x)]:
            marks.append(Dot(x, y, long / 2))
    return sorted(marks, key=lambda mark: -mark.radius)[:_MAX_MARKS]


def _small_blobs(edges: Mask) -> Mask:
    blobs = label(edges)
    sizes = [max(blobs[box].shape) for box in ndimage.find_objects(blobs)]
    is_small: Mask = np.append(False, np.less(sizes, _WIDEST * max(edges.shape)))[blobs]
    return is_small


def _kinds(light: Floats, marks: list[Dot]) -> Iterator[tuple[Floats, list[Dot]]]:
    """Yield each group of marks that look alike and are symmetrical, with their average, largest first."""
    groups = []
    for reach in sorted({round(mark.radius) for mark in marks}):
        sized = [mark for mark in marks if abs(mark.radius - reach) <= 1]
        windows = sliding_window_view(np.pad(light, reach), (2 * reach + 1,) * 2)
        views = np.array([windows[int(mark.y), int(mark.x)] for mark in sized])
        shapes = _normalised(views[:, _disc(reach)])
        alike = shapes @ shapes.T > _ALIKE
        while (counts := alike.sum(axis=1)).max() >= _MIN_DOTS:
            members = alike[counts.argmax()].copy()
            template = views[members].mean(axis=0)
            if _symmetry(template) > _ALIKE:
                groups.append((template, [sized[n] for n in np.flatnonzero(members)]))
            alike[members] = alike[:, members] = False
    used = set[Dot]()
    for template, group in sorted(groups, key=lambda each: -len(each[1]))[:_MAX_KINDS]:
        if 2 * len(used.intersection(group)) < len(group):
            yield template, group
        used.update(group)


def _symmetry(template: Floats) -> float:
    """Return how well a template correlates with its mirror image. Its axis may lie between two pixels."""
    views = template, template[:, 1:], template[:, :-1]
    return max(float(_normalised(view.ravel()) @ _normalised(view[:, ::-1].ravel())) for view in views)


def _disc(reach: int) -> Mask:
    y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    disc: Mask = np.hypot(x, y) <= reach + 0.5
    return disc


def _normalised(rows: Floats) -> Floats:
    rows = rows - rows.mean(axis=-1, keepdims=True)
    scaled: Floats = rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(min=1)
    return scaled


def _matches(light: Floats, template: Floats, written: Mask) -> Iterator[Dot]:
    """Yield the places that correlate with a template's disc, best first.

    scikit-image's `match_template` has no mask, so a line that passes a corner would spoil a match.
    """
    reach = len(template) // 2
    disc = _disc(reach)
    wanted = np.where(disc, template - template[disc].mean(), 0).astype(np.float32)
    shape = [fft.next_fast_len(side + 2 * reach, real=True) for side in light.shape]
    product = fft.irfft2(fft.rfft2(light, shape) * fft.rfft2(wanted[::-1, ::-1], shape), shape)
    response = product[reach : reach + len(light), reach : reach + light.shape[1]] / (wanted**2).sum()
    y, x = np.nonzero((response > _FAINTEST) & (response == around(response, 1, np.maximum)))
    best = np.argsort(-response[y, x])[: 5 * _MAX_MARKS]
    y, x = y[best], x[best]
    views, model = sliding_window_view(np.pad(light, reach), disc.shape), _normalised(wanted[disc])
    batches = np.array_split(np.arange(len(x)), reach)  # So that large windows fit in memory.
    scores = np.hstack([_normalised(views[y[n], x[n]][:, disc]) @ model for n in batches])
    # A letter may pass for a dot, so a match inside a word must be twice as close.
    is_match = scores > np.where(written[y, x], (1 + _ALIKE) / 2, _ALIKE)
    for n in np.argsort(-scores * is_match)[: min(is_match.sum(), _MAX_MARKS)]:
        yield Dot(x[n] + 0.5, y[n] + 0.5, reach)
