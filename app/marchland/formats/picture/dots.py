"""Finding the dots that mark supply centres."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage

from marchland.atlas.shapes import Place
from marchland.formats.picture.rasters import Floats, Mask, around

# As parts of the picture's longer side.
_SMALLEST, _LARGEST = 0.0035, 0.04

_INK = 45
"""In tones."""
_FEWEST = 3
_FULL_INK = 150
"""In tones. Counting no more makes a dot on a dark fill look like one on a pale fill."""
_MATCH, _SAME_KIND = 0.72, 0.8
"""Correlations with the usual look of a dot."""
_FAINTEST = 0.35
"""As a part of the ink of the usual dot."""
_MOST_VIEWS, _MOST_KINDS, _MOST_DOTS, _MOST_SAMPLES = 400, 2, 2000, 8_000_000


def find_dots(ink: Floats) -> list[Place]:
    """The round marks of the commonest size, wherever they are: those that stand clear show what to seek."""
    ink = np.minimum(ink, _FULL_INK)
    clear = _round_marks(ink > _INK)
    alike = max(([m for m in clear if _same_size(m[2], mark[2])] for mark in clear), key=len, default=[])
    if len(alike) < _FEWEST:
        return []
    reach = math.ceil(np.median([width for _, _, width in alike]) / 2) + 1
    padded = np.pad(ink, reach)
    views = [
        padded[round(y) : round(y) + 2 * reach + 1, round(x) : round(x) + 2 * reach + 1] for x, y, _ in alike
    ]
    found: list[Place] = []
    for new in islice(_matches(ink, list(_patterns(np.array(views[:_MOST_VIEWS])))), _MOST_DOTS):
        if all(math.dist(new, old) > reach for old in found):
            found.append(new)
    return found


def _same_size(one: int, other: int) -> bool:
    return abs(one - other) <= max(1.5, other / 8)


def _patterns(views: Floats) -> Iterator[Floats]:
    """The usual look of each kind of mark: homes and neutral centres often differ."""
    yield (usual := views.mean(axis=0))
    for _ in range(_MOST_KINDS):
        likeness = np.corrcoef(np.vstack([usual[None], views]).reshape(len(views) + 1, -1)) > _SAME_KIND
        views, likeness = views[odd := ~likeness[0, 1:]], likeness[1:, 1:][odd][:, odd]
        if likeness.sum(axis=1).max(initial=0) < _FEWEST:
            return
        yield (usual := views[likeness[likeness.sum(axis=1).argmax()]].mean(axis=0))


def _round_marks(inked: Mask) -> list[tuple[float, float, int]]:
    """The middle and width of each disc or target. A plain ring is more often the letter O."""
    blobs, _ = ndimage.label(inked, np.ones((3, 3)))
    marks = []
    for number, box in enumerate(ndimage.find_objects(blobs), 1):
        height, width = blobs[box].shape
        if abs(height - width) > 1 + width // 20 or not _SMALLEST < width / max(inked.shape) < _LARGEST:
            continue
        y, x = np.ogrid[:height, :width]
        radius = np.hypot((y + 0.5) / height - 0.5, (x + 0.5) / width - 0.5) * 2
        solid, mark = ndimage.binary_fill_holes(blobs[box] == number), inked[box]
        is_disc = np.mean(solid != (radius < 1)) < 0.06 + 0.5 / width
        is_even = np.mean(mark != mark[::-1, ::-1]) < 0.25 and np.mean(mark != mark[::-1]) < 0.25
        if is_disc and is_even and (mark[radius < 0.6].mean() > 0.4 or mark[radius < 0.25].all()):
            marks.append((box[1].start + (width - 1) / 2, box[0].start + (height - 1) / 2, width))
    return marks


def _matches(ink: Floats, patterns: Sequence[Floats]) -> Iterator[Place]:
    """Where the ink correlates with a round pattern."""
    reach = len(patterns[0]) // 2
    y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    disc = np.hypot(x, y) <= reach + 0.5
    shape = [fft.next_fast_len(side + 2 * reach, real=True) for side in ink.shape]
    spectrum, views = fft.rfft2(ink, shape), sliding_window_view(np.pad(ink, reach), disc.shape)
    for pattern in patterns:
        wanted = np.where(disc, pattern - pattern[disc].mean(), 0).astype(np.float32)
        product = fft.irfft2(spectrum * fft.rfft2(wanted[::-1, ::-1], shape), shape)
        response = product[reach : reach + len(ink), reach : reach + ink.shape[1]] / (wanted**2).sum()
        rows, columns = np.nonzero((response > _FAINTEST) & (response == around(response, 1, np.maximum)))
        best = np.argsort(-response[rows, columns])[: _MOST_SAMPLES // disc.size]
        seen = views[rows[best], columns[best]][:, disc]
        likeness = seen @ wanted[disc] / (seen.std(axis=1) * wanted[disc].std() * disc.sum())
        yield from ((columns[i].item() + 0.5, rows[i].item() + 0.5) for i in best[likeness > _MATCH])
