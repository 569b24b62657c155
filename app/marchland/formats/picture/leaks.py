"""Long lines that divide nothing, and closing the small gaps that make them so."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from marchland.atlas.cells import spread
from marchland.formats.picture.fills import Cells
from marchland.formats.picture.rasters import INK, Floats, Labels, Mask, ink_on

# As parts of the picture's longer side.
_LONG_LINE = 0.05
_GAPS = 0.005, 0.01, 0.02
# In pixels.
_LINE_WIDTH = 12
_FRAME = 6

_ON_A_LINE = 0.6
"""The least part of a new border that runs along a line."""
_MOST_CELLS = 20


def idle_lines(labels: Labels, ink: Floats) -> Iterator[NDArray[np.intp]]:
    """The rows and columns of every other pixel of each long line that is on no border."""
    coarse = labels[::2, ::2]
    inked = ndimage.maximum_filter(ink > INK, 2)[::2, ::2]
    inked &= ndimage.maximum_filter(coarse, 7) == ndimage.minimum_filter(coarse, 7)
    rim = max(_FRAME, max(coarse.shape) // 100)
    inked[:rim] = inked[-rim:] = inked[:, :rim] = inked[:, -rim:] = False
    strokes, _ = ndimage.label(inked, np.ones((3, 3)))
    for number, box in enumerate(ndimage.find_objects(strokes), 1):
        if (length := max(strokes[box].shape)) > _LONG_LINE * max(coarse.shape):
            points = np.argwhere(strokes[box] == number) + np.array([box[0].start, box[1].start])
            if 2 * len(points) < length * _LINE_WIDTH:
                yield 2 * points


def without_leaks(cells: Cells) -> tuple[Cells, float]:
    """Cells parted along the lines that all but cross them, and the widest gap that this closed."""
    ink = ink_on(cells.rgb, cells.labels, cells.colours)
    on_line, leaking = np.zeros(cells.labels[::2, ::2].shape, dtype=bool), set()
    for points in idle_lines(cells.labels, ink):
        on_line[tuple(points.T // 2)] = True
        leaking.add(int(cells.labels[tuple(points[0])]))
    if not leaking:
        return cells, 0
    labels, parents, widest = cells.labels.copy(), list(range(len(cells.colours))), 0.0
    boxes, side = ndimage.find_objects(labels[::2, ::2] + 1), max(labels.shape)
    for cell in sorted(leaking)[:_MOST_CELLS]:
        rows, columns = box = boxes[cell]
        parts, gap = _parted(cells.labels[::2, ::2][box] == cell, on_line[box], side)
        window = labels[2 * rows.start : 2 * rows.stop, 2 * columns.start : 2 * columns.stop]
        fine = parts.repeat(2, axis=0).repeat(2, axis=1)[: len(window), : window.shape[1]]
        moved = (window == cell) & (fine > 0)
        window[moved] = fine[moved] + len(parents) - 1
        parents += [cell] * int(parts.max())
        widest = max(widest, gap)
    return replace(cells, labels=labels, colours=cells.colours[parents], blots=cells.blots[parents]), widest


def _parted(cell: Mask, on_line: Mask, side: int) -> tuple[Labels, float]:
    """The most parts, numbered from 0, that the least of the gaps makes with borders mostly on the lines."""
    room = cast(Floats, ndimage.distance_transform_edt(np.pad(cell & ~on_line, 1)))[1:-1, 1:-1]
    beside = ndimage.maximum_filter(on_line, 5)
    best, closed = np.zeros(cell.shape, dtype=np.int32), 0.0
    for gap in np.multiply(_GAPS, side).tolist():
        cores, _ = ndimage.label(room > gap / 4)
        sizes = np.bincount(cores.ravel())
        large = np.flatnonzero(sizes[1:] > (_LONG_LINE * side / 4) ** 2) + 1
        if len(large) > best.max() + 1:
            numbers = np.full(len(sizes), -1, dtype=np.int32)
            numbers[large] = np.arange(len(large))
            if (parts := _joined_where_bare(spread(numbers[cores], -1), cell, beside)).max() > best.max():
                best, closed = parts, gap
    return best, closed


def _joined_where_bare(parts: Labels, cell: Mask, beside: Mask) -> Labels:
    """Parts that meet at a neck, and not along a line, are one."""
    edge = cell & ((low := ndimage.minimum_filter(parts, 2)) != (high := ndimage.maximum_filter(parts, 2)))
    pairs, which = np.unique(np.column_stack([low[edge], high[edge]]), axis=0, return_inverse=True)
    lined = np.bincount(which.ravel(), beside[edge]) / np.bincount(which.ravel())
    groups = np.arange(parts.max() + 1)
    for one, other in pairs[lined < _ON_A_LINE].tolist():
        groups[groups == groups[other]] = groups[one]
    return np.unique(groups, return_inverse=True)[1].astype(np.int32)[parts]
