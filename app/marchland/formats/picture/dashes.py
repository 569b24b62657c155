"""Finding dashed and dotted lines, which part provinces although colour runs through them."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.spatial import KDTree

from marchland.formats.picture.rasters import Mask
from marchland.formats.svgpath import Line

_LONGEST_DASH, _BROADEST_STROKE = 0.012, 0.002
"""As parts of the picture's longer side."""
_FEWEST_DASHES, _FEWEST_STROKES = 5, 3
_FEWEST_KNOWN = 30
"""This many sure dashes show what the picture's other dashes look like."""
_ALIKE = 0.7
"""The logarithm of how many times larger one dash, or one gap, may be than another."""
_SHORTEST_STROKE = 3.5
"""In pixels."""
_ALONG = math.cos(math.radians(32))
"""The cosine of how far a stroke may point away from the next."""
_MOST_MARKS = 20_000
_STRAIGHT = -math.cos(math.radians(28))
"""The cosine of the angle that a dash makes with its two neighbours."""
_RUN_ON = 2.2
"""How many of its own periods a dashed line may stop short of the line that it is meant to meet."""


def dashed_lines(ink: Mask) -> list[Line]:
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
    links = _links(middles[marks], areas[marks], np.where(is_dot, 0, lean)[marks], 2 * longest)
    # A word that has run together is long too, but it is not solid; and a letter has others close beside it.
    length, breadth = (
        np.sqrt(6 * (spread + np.abs(lean)) + 1),
        np.sqrt(6 * (spread - np.abs(lean)).clip(0) + 1),
    )
    is_solid = (areas > 0.6 * length * breadth) & (breadth < _BROADEST_STROKE * max(ink.shape) + 2)
    is_apart = np.asarray(KDTree(middles).query(middles, 2)[0])[:, 1] > 0.8 * length
    is_long = (length > np.maximum(1.5 * breadth, _SHORTEST_STROKE)) & (length < 2 * longest)
    strokes = np.flatnonzero(is_solid & is_apart & is_long)
    runs = _end_to_end(middles[strokes], lean[strokes].astype(np.complex128))
    links = np.unique(np.vstack([marks[links], strokes[runs]]), axis=0)
    lines = np.append(False, 3 * spread > longest**2)[blobs]
    segments = list(_segments(middles, links, ink, lines))
    if len(links) >= _FEWEST_KNOWN:
        segments += _segments(middles, _more_like(links, middles, areas, length, is_small), ink, lines)
    return segments


def _more_like(
    links: NDArray[np.intp], middles: Line, areas: NDArray[np.intp], lengths: Line, is_small: Mask
) -> NDArray[np.intp]:
    """Where some lines are surely dashed, so is any row of such marks, however it winds."""
    period = float(np.median(np.hypot(*(middles[links[:, 0]] - middles[links[:, 1]]).T)))
    is_alike = (np.abs(np.log(areas / np.median(areas[links]))) < _ALIKE) & (lengths < period + 1)
    marks, letters = (
        np.flatnonzero(is_alike),
        np.flatnonzero(is_small & ~is_alike & (areas > np.median(areas[links]))),
    )
    if len(letters):
        marks = marks[np.asarray(KDTree(middles[letters]).query(middles[marks])[0]) > period]
    if len(marks) < _FEWEST_STROKES:
        return links
    distances, near = (np.asarray(found)[:, 1:] for found in KDTree(middles[marks]).query(middles[marks], 3))
    mark, which = np.nonzero(np.abs(np.log(distances.clip(min=1e-9) / period)) < _ALIKE)
    return marks[_in_chains(np.column_stack([mark, near[mark, which]]), len(marks), _FEWEST_STROKES)]


def _end_to_end(middles: Line, lean: NDArray[np.complex128]) -> NDArray[np.intp]:
    """Pairs of like strokes that point at each other, as letters never do. So fewer make a chain."""
    if len(middles) < _FEWEST_STROKES:
        return np.zeros((0, 2), dtype=np.intp)
    found = KDTree(middles).query(middles, min(7, len(middles)))
    distances, near = (np.asarray(each)[:, 1:] for each in found)
    steps, lengths = (middles[near] - middles[:, None]) @ (1, 1j), np.sqrt(12 * np.abs(lean)) + 1
    axes = np.exp(0.5j * np.angle(lean))
    own, theirs = ((steps * axis.conj()).real / distances.clip(min=1) for axis in (axes[:, None], axes[near]))
    fits = (np.minimum(np.abs(own), np.abs(theirs)) > _ALONG) & (distances < 3 * lengths[:, None])
    fits &= np.abs(lengths[near] - lengths[:, None]) < 0.12 * lengths[:, None] + 2
    ends = [fits & (own * way > 0) for way in (1, -1)]
    links = [(i, near[i, end[i].argmax()]) for end in ends for i in np.flatnonzero(end.any(axis=1))]
    return _in_chains(np.array(links, dtype=np.intp).reshape(-1, 2), len(middles), _FEWEST_STROKES)


def _links(
    middles: Line, areas: NDArray[np.intp], lean: NDArray[np.complex128], reach: float
) -> NDArray[np.intp]:
    """Pairs of marks in long chains, where each lies midway between two like it and points at them."""
    if len(middles) < _FEWEST_DASHES:
        return np.zeros((0, 2), dtype=np.intp)
    distances, near = (np.asarray(found)[:, 1:] for found in KDTree(middles).query(middles, 3))
    steps = (middles[near] - middles[:, None]) @ (1, 1j)
    turn = (steps[:, 0] * steps[:, 1].conj()).real / distances.prod(axis=1).clip(min=1e-9)
    even = (distances[:, 1] < 1.35 * distances[:, 0]) & (distances[:, 1] < reach)
    alike = (np.abs(np.log(areas[near] / areas[:, None])) < _ALIKE).all(axis=1)
    along = (lean * (steps[:, 0] ** 2).conj()).real >= 0.6 * np.abs(lean * steps[:, 0] ** 2)
    inner = np.flatnonzero((turn < _STRAIGHT) & even & alike & along)
    return _in_chains(np.column_stack([inner.repeat(2), near[inner].ravel()]), len(middles), _FEWEST_DASHES)


def _in_chains(links: NDArray[np.intp], count: int, fewest: int) -> NDArray[np.intp]:
    links = np.unique(np.sort(links, axis=1), axis=0)
    graph = sparse.coo_array((np.ones(len(links)), tuple(links.T)), shape=(count, count))
    _, chain = sparse.csgraph.connected_components(graph, directed=False)
    kept: NDArray[np.intp] = links[np.bincount(chain)[chain[links[:, 0]]] >= fewest]
    return kept


def _segments(middles: Line, links: NDArray[np.intp], ink: Mask, lines: Mask) -> Iterator[Line]:
    uses = np.bincount(links.ravel(), minlength=len(middles))
    for link in links:
        yield middles[link]
        for end, before in (link, link[::-1]):
            if uses[end] == 1:
                yield from _onwards(middles[end], middles[end] - middles[before], ink, lines)


def _onwards(start: Line, period: Line, ink: Mask, lines: Mask) -> Iterator[Line]:
    """A step from the end of a chain to the nearest ink ahead, and one straight on up to any line."""
    length = math.hypot(*period)
    heading, reach = (
        period / length,
        math.ceil(min(_RUN_ON * length, length + _LONGEST_DASH * max(ink.shape))),
    )
    corner = np.maximum(start.astype(int) - reach, 0)
    window = ink[corner[1] : int(start[1]) + reach + 1, corner[0] : int(start[0]) + reach + 1]
    offsets = np.argwhere(window)[:, ::-1] + corner - start
    lengths = np.hypot(*offsets.T)
    ahead = np.flatnonzero((lengths > 0.55 * length) & (offsets @ heading > 0.8 * lengths))
    if len(ahead):
        yield np.array([start, start + offsets[ahead[lengths[ahead].argmin()]]])
    # Dashes that were too ragged to join the chain may lie on the way.
    way = start + heading * np.arange(reach + 1)[:, None]
    x, y = way.round().astype(int).clip(0, np.subtract(ink.shape[::-1], 1)).T
    yield np.array([start, way[lines[y, x].argmax() or -1]])
