"""A picture's writing. It is not read, but where provinces have names, what has none is suspect."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from marchland.formats.picture.rasters import INK, Floats, Labels, around

_WORD = 3
"""In letters."""
_SMALLEST_LETTER, _LARGEST_LETTER = 0.002, 0.04
"""As parts of the picture's longer side."""
_NAMED = 0.85
"""The part of the larger provinces that have letters in them, on a map with names."""
_TRACE = 0.12
"""As a part of the ink of a usual name."""
_BESIDE = 0.2
"""As a part of a typical province's width."""


class Writing(NamedTuple):
    """Each is a flag for every label. On a map without names, only the first is ever set."""

    written: NDArray[np.bool_]
    """It holds a word's worth of whole letters."""
    nameless: NDArray[np.bool_]
    """It holds no whole letter, though it may hold a symbol, or part of a name."""
    bare: NDArray[np.bool_]
    """It holds next to no ink."""
    unlabelled: NDArray[np.bool_]
    """It is bare, and no letter stands beside it."""


def find_writing(labels: Labels, ink: Floats, typical: float) -> Writing:
    areas, inked = np.bincount(labels.ravel()), ink > INK
    count, side = len(areas), max(labels.shape)
    on_border = np.zeros(labels.shape, dtype=bool)
    on_border[1:] = labels[1:] != labels[:-1]
    on_border[:, 1:] |= labels[:, 1:] != labels[:, :-1]
    blobs, total = ndimage.label(inked, np.ones((3, 3)))
    y, x = np.nonzero(inked)
    sizes = np.bincount(numbers := blobs[y, x], minlength=total + 1)
    is_letter = ((_SMALLEST_LETTER * side) ** 2 / 2 < sizes) & (sizes < (_LARGEST_LETTER * side) ** 2 / 2)
    is_letter[blobs[on_border]] = False
    firsts = np.unique(numbers, return_index=True)[1][is_letter[1:]]
    letters = np.bincount(labels[y[firsts], x[firsts]], minlength=count)
    large = areas > typical / 2
    if np.mean(letters[large] >= 2) < _NAMED:
        return Writing(letters >= _WORD, *np.zeros((3, count), dtype=bool))
    inside = np.bincount(labels[inked & ~around(on_border, max(3, side // 500), np.maximum)], minlength=count)
    bare = (letters < 2) & (inside < _TRACE * np.median(inside[large]))
    marked = np.zeros(labels[::4, ::4].shape, dtype=bool)
    marked[y[firsts] // 4, x[firsts] // 4] = True
    near = ndimage.maximum_filter(marked, 1 + round(_BESIDE * math.sqrt(typical) / 2))
    is_lone = np.bincount(labels[::4, ::4][near], minlength=count) == 0
    return Writing(letters >= _WORD, letters < 2, bare, bare & is_lone)
