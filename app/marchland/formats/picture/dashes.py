"""Finding dashed and dotted lines, which part provinces although colour runs through them."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.spatial import KDTree

from marchland.formats.svgpath import Line

_LONGEST_DASH = 0.012
"""As a part of the picture's longer side."""
_FEWEST_DASHES = 5
_MOST_MARKS = 20_000
_STRAIGHT = -math.cos(math.radians(28))
_RUN_ON = 2.2
"""How many of its own periods a dashed line may stop short of the line that it is meant to meet."""


def dashed_lines(ink: NDArray[np.bool_]) -> list[Line]:
    """A segment from each dash to the next, and from the last ones on to any line just ahead."""
    blobs, count = ndimage.label(ink, np.ones((3, 3)))
    if not _FEWEST_DASHES <= count <= _MOST_MARKS:
        return []
    y, x = np.nonzero(blobs)
    numbers = blobs[y, x] - 1
    areas = np.bincount(numbers)
    middles = np.column_stack([np.bincount(numbers, axis) / areas for axis in (x, y)])
    offsets = (x - middles[numbers, 0]) + 1j * (y - middles[numbers, 1])
    spread = np.bincount(numbers, np.abs(offsets) ** 2) / areas
    # Squaring an offset doubles its angle, so that both ends of a dash vote for one direction.
    lean = (np.bincount(numbers, (offsets**2).real) + 1j * np.bincount(numbers, (offsets**2).imag)) / areas
    longest = _LONGEST_DASH * max(ink.shape)
    is_dot, is_dash = 2 * math.pi * spread < 1.25 * areas, np.abs(lean) > 0.6 * spread
    is_small = 12 * spread < longest**2
    # JPEG noise beside a line repeats as evenly as dots do.
    beside_line = ndimage.maximum_filter(np.append(False, ~is_small)[blobs[::2, ::2]], 7)
    is_clear = ~beside_line[tuple((middles[:, ::-1] // 2).astype(int).T)]
    marks = np.flatnonzero((areas > 1) & is_small & is_clear & (is_dot | is_dash))
    if len(marks) < _FEWEST_DASHES:
        return []
    links = _links(middles[marks], areas[marks], np.where(is_dot, 0, lean)[marks], 2 * longest)
    return list(_segments(middles[marks], links, ink))


def _links(
    middles: Line, areas: NDArray[np.intp], lean: NDArray[np.complex128], reach: float
) -> NDArray[np.intp]:
    """Pairs of marks in long chains, where each lies midway between two like it and points at them."""
    distances, near = (np.asarray(found)[:, 1:] for found in KDTree(middles).query(middles, 3))
    steps = (middles[near] - middles[:, None]) @ (1, 1j)
    turn = (steps[:, 0] * steps[:, 1].conj()).real / distances.prod(axis=1).clip(min=1e-9)
    even = (distances[:, 1] < 1.35 * distances[:, 0]) & (distances[:, 1] < reach)
    alike = (np.abs(np.log(areas[near] / areas[:, None])) < 0.7).all(axis=1)
    along = (lean * (steps[:, 0] ** 2).conj()).real >= 0.6 * np.abs(lean * steps[:, 0] ** 2)
    inner = np.flatnonzero((turn < _STRAIGHT) & even & alike & along)
    links = np.unique(np.sort(np.column_stack([inner.repeat(2), near[inner].ravel()]), axis=1), axis=0)
    graph = sparse.coo_array((np.ones(len(links)), tuple(links.T)), shape=(len(middles), len(middles)))
    _, chain = sparse.csgraph.connected_components(graph, directed=False)
    kept: NDArray[np.intp] = links[np.bincount(chain)[chain[links[:, 0]]] >= _FEWEST_DASHES]
    return kept


def _segments(middles: Line, links: NDArray[np.intp], ink: NDArray[np.bool_]) -> Iterator[Line]:
    uses = np.bincount(links.ravel(), minlength=len(middles))
    for link in links:
        yield middles[link]
        for end, before in (link, link[::-1]):
            if uses[end] == 1:
                yield from _onwards(middles[end], middles[end] - middles[before], ink)


def _onwards(start: Line, period: Line, ink: NDArray[np.bool_]) -> Iterator[Line]:
    """A step from the end of a chain to the nearest ink ahead, and one straight on."""
    length = math.hypot(*period)
    heading, reach = period / length, math.ceil(_RUN_ON * length)
    corner = np.maximum(start.astype(int) - reach, 0)
    window = ink[corner[1] : int(start[1]) + reach + 1, corner[0] : int(start[0]) + reach + 1]
    offsets = np.argwhere(window)[:, ::-1] + corner - start
    lengths = np.hypot(*offsets.T)
    ahead = np.flatnonzero((lengths > 0.55 * length) & (offsets @ heading > 0.8 * lengths))
    if len(ahead):
        yield np.array([start, start + offsets[ahead[lengths[ahead].argmin()]]])
    # Dashes that were too ragged to join the chain may lie on the way.
    yield np.array([start, start + heading * reach])
