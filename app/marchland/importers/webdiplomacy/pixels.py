"""Questions about a picture whose pixels are whole numbers."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components

Labels = NDArray[np.int32]
Mask = NDArray[np.bool_]
Window = tuple[slice, slice]
Pixel = tuple[int, int]
"""Its row and its column."""
Pair = tuple[int, int]
"""The lesser comes first."""


_STRAIGHT = (np.s_[1:, :], np.s_[:-1, :]), (np.s_[:, 1:], np.s_[:, :-1])
_DIAGONAL = (np.s_[1:, 1:], np.s_[:-1, :-1]), (np.s_[1:, :-1], np.s_[:-1, 1:])


def components(labels: Labels) -> Labels:
    """Number the connected patches of equal pixels, from 1. `ndimage.label` does this for one value only."""
    starts = np.ones(labels.shape, bool)
    starts[:, 1:] = labels[:, 1:] != labels[:, :-1]
    runs = np.cumsum(starts, dtype=np.int32).reshape(labels.shape) - 1
    joined = (labels[1:] == labels[:-1]) & (starts[1:] | starts[:-1])
    count = int(runs[-1, -1]) + 1
    graph = sparse.coo_array(
        (np.ones(joined.sum(), bool), (runs[1:][joined], runs[:-1][joined])), (count, count)
    )
    numbered: Labels = (connected_components(graph, directed=False)[1] + 1).astype(np.int32)[runs]
    return numbered


def thick(labels: Labels, radius: int) -> Mask:
    """The pixels that lie in some square of equal pixels, `2 * radius + 1` wide."""
    edge = np.zeros(labels.shape, bool)
    for near, far in (*_STRAIGHT, *_DIAGONAL):
        differ = labels[near] != labels[far]
        edge[near] |= differ
        edge[far] |= differ
    middles = ~grown(edge, radius - 1)
    return grown(middles, radius)


def grown(mask: Mask, radius: int) -> Mask:
    """A mask with a square around each of its pixels. Shifting is ten times as fast as `ndimage`."""
    mask = mask.copy()
    for near, far in _STRAIGHT * radius:
        mask[near] |= mask[far]
        mask[far] |= mask[near]
    return mask


def contacts(labels: Labels) -> Counter[Pair]:
    """The length of the border between each two labels."""
    found = []
    for one, other in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])):
        differ = one != other
        a, b = one[differ].astype(np.int64), other[differ].astype(np.int64)
        found.append(np.minimum(a, b) << 32 | np.maximum(a, b))
    pairs, lengths = np.unique(np.concatenate(found), return_counts=True)
    return Counter({divmod(pair, 2**32): n for pair, n in zip(pairs.tolist(), lengths.tolist(), strict=True)})


def pair(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)


def widened(window: Window, margin: int) -> Window:
    rows, columns = (slice(max(0, side.start - margin), side.stop + margin) for side in window)
    return rows, columns


def around(pixel: Pixel, radius: int) -> Window:
    return widened((slice(pixel[0], pixel[0] + 1), slice(pixel[1], pixel[1] + 1)), radius)


def nearest(mask: Mask, pixel: Pixel, reach: int) -> Pixel | None:
    """The mask's nearest pixel within a square."""
    window = around(pixel, reach)
    found = np.argwhere(mask[window]) + np.array([window[0].start, window[1].start])
    if not len(found):
        return None
    row, column = found[((found - pixel) ** 2).sum(axis=1).argmin()].tolist()
    return row, column


def windows(labels: Labels) -> dict[int, Window]:
    """The box around each label above 0."""
    return {label: (box[0], box[1]) for label, box in enumerate(ndimage.find_objects(labels), 1) if box}
