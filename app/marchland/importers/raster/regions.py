"""The graph of a picture's regions, which begin as its cells and are merged into provinces."""

import math
import operator
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage
from skimage.segmentation import find_boundaries

from marchland.importers.raster.cells import WIDEST_LINE, Cells
from marchland.importers.raster.pixels import (
    SAME_COLOUR,
    Floats,
    Labels,
    Mask,
    around,
    closed,
    opened,
    to_yuv,
)
from marchland.mapmodel.cells import fill_gaps

_RIDGE = 14
"""Out of 255: how much darker or lighter than both its sides a thin line is."""
STRAY = 0.15
"""So little of a word, or of a border, may stray over its bounds."""
_RINGING = 0.15
"""JPEG makes ridges beside a line, with up to this fraction of its contrast."""
_DARK_INK = 0.85
"""As a fraction of the brightness of its ground."""


class Border(NamedTuple):
    """What lies between two regions, as lengths in pixels."""

    open: int
    """Nothing: the colour runs through."""
    hidden: int
    """Lettering or a symbol, under which there may be anything."""
    line: int
    step: int
    """A change of colour, with no line."""
    ink: float
    """The darkness of its line and its step, summed along them."""
    widest: float
    """The width of its widest opening."""
    thinnest: float
    """How much ink it has where it has least."""

    def joined(self, other: "Border") -> "Border":
        sums = map(operator.add, self[:-2], other[:-2])
        return Border._make((*sums, max(self.widest, other.widest), min(self.thinnest, other.thinnest)))

    @property
    def length(self) -> int:
        return self.open + self.hidden + self.drawn

    @property
    def drawn(self) -> int:
        return self.line + self.step

    @property
    def darkness(self) -> float:
        """From 0 for a pale line or none, to 1 for a black one."""
        return self.ink / max(self.drawn, 1)

    @property
    def is_drawn(self) -> bool:
        return 2 * self.drawn >= self.length


@dataclass(eq=False)
class Region:
    cells: list[int]
    area: int
    colour: tuple[float, float, float]
    is_textured: bool
    enclosure: int
    """Regions that differ in this have an unbroken dark line between them."""
    borders: "dict[Region, Border]" = field(default_factory=dict, repr=False)
    lettering: Counter[int] = field(default_factory=Counter)
    """For each line of text, by its number, the fraction of it that lies here."""
    blots: int = 0
    """How many of its pixels are marks that were not read."""

    def __post_init__(self) -> None:
        self.yuv: list[float] = to_yuv(np.array(self.colour)).tolist()

    def matches(self, other: "Region") -> bool:
        """Whether the two have the same colour."""
        return math.dist(self.yuv, other.yuv) < SAME_COLOUR and self.is_textured == other.is_textured

    def is_amid(self, others: "Collection[Region]") -> bool:
        """Whether some regions make most of its outline."""
        shared = sum(border.length for other, border in self.borders.items() if other in others)
        return 2 * shared > self.perimeter

    @property
    def is_blank(self) -> bool:
        """Whether nothing is written on it. On an island blots do not count, since shores make them."""
        inland = sum(border.length for other, border in self.borders.items() if self.matches(other))
        is_clear = self.blots < STRAY * self.area or 3 * inland < self.perimeter
        return is_clear and self.lettering.total() < STRAY

    @property
    def lines(self) -> set[int]:
        """The lines of text that have a good part in it."""
        return {line for line, share in self.lettering.items() if share > 2 * STRAY}

    @property
    def perimeter(self) -> int:
        return sum(border.length for border in self.borders.values())


class RegionGraph:
    """Iterates over the regions that are left."""

    def __init__(self, cells: Cells, lettering: Labels, symbols: Mask, blots: Mask, hidden: Mask) -> None:
        """`lettering` numbers each line of text from 1. `hidden` flags whatever may hide a border."""
        self.cells, self._labels = cells, cells.labels
        areas, colours = np.bincount(cells.labels.ravel()).tolist(), cells.colours.tolist()
        self._kinds, self._weights = _border_kinds(cells, hidden), _ink_weights(cells)
        self.darkness = around(cells.darkness, 2, np.maximum)
        enclosures = _enclosures(cells)
        self._of_cell = [
            Region([cell], area, tuple(colours[cell]), bool(cells.is_textured[cell]), enclosures[cell])
            for cell, area in enumerate(areas)
        ]
        self._left = dict.fromkeys(self._of_cell)
        self.guesses: list[tuple[int, int]] = []
        """For each merge across what may be a border, the smaller region's area and one of its cells."""
        written, sizes = lettering > 0, np.bincount(lettering.ravel())
        shares = Counter(zip(lettering[written].tolist(), cells.labels[written].tolist(), strict=True))
        for (line, cell), count in shares.items():
            self._of_cell[cell].lettering[line - 1] = count / sizes[line]
        for cell, count in enumerate(np.bincount(cells.labels[blots]).tolist()):
            self._of_cell[cell].blots = count
        covered = np.bincount(cells.labels[symbols & (cells.clearance > 0)], minlength=len(areas))
        inside = np.bincount(cells.labels[cells.clearance > 0], minlength=len(areas))
        self._measure_borders()
        self.dissolve(self._of_cell[cell] for cell in np.flatnonzero((covered == inside) & (inside > 0)))

    def __iter__(self) -> Iterator[Region]:
        return iter(list(self._left))

    def __len__(self) -> int:
        return len(self._left)

    def now(self, region: Region) -> Region:
        """Return the region that one has been merged into, or itself."""
        return self._of_cell[region.cells[0]]

    def count(self, x: ArrayLike, y: ArrayLike) -> Counter[Region]:
        """Count how many of some points lie in each region."""
        at = np.ravel_multi_index((np.asarray(y, int), np.asarray(x, int)), self._labels.shape, "clip")
        return Counter(map(self._of_cell.__getitem__, self._labels.take(at).ravel().tolist()))

    def labels(self) -> Labels:
        """Return the number of each pixel's region, in the order of iteration."""
        numbers = {region: number for number, region in enumerate(self._left)}
        return np.array([numbers.get(region, -1) for region in self._of_cell], dtype=np.int32)[self._labels]

    def unused_ink(self) -> Mask:
        """Flag the ink that is no border, frame, lettering, symbol or speck."""
        explained = find_boundaries(self.labels()) | (self._kinds == 1)
        explained[[0, -1]] = explained[:, [0, -1]] = True
        reach = round(WIDEST_LINE * max(explained.shape) / 2)
        unused: Mask = self.cells.ink & ~around(explained, reach, np.maximum)
        return unused

    def merge(self, region: Region, target: Region, is_sure: bool = False) -> None:
        border, here, there = region.borders[target], region.lines, target.lines
        is_marked = border.ink > STRAY * border.length or (here and there and here != there)
        if is_marked and border.open < STRAY * border.length and not is_sure:
            self.guesses.append((min(region.area, target.area), region.cells[0]))
        for cell in region.cells:
            self._of_cell[cell] = target
        target.cells += region.cells
        target.area += region.area
        target.blots += region.blots
        target.lettering.update(region.lettering)
        del self._left[region]
        for other, border in region.borders.items():
            del other.borders[region]
            if other is not target:
                whole = target.borders[other].joined(border) if other in target.borders else border
                target.borders[other] = other.borders[target] = whole

    def dissolve(self, regions: Iterable[Region]) -> None:
        """Treat regions as ink: share out their pixels among the nearest others."""
        gone = set(regions)
        if not gone or len(gone) == len(self):
            return
        is_gone = np.array([region in gone for region in self._of_cell])[self._labels]
        self._kinds[is_gone] = 1
        self._labels = fill_gaps(np.where(is_gone, -1, self._labels), -1)
        self._left = {region: None for region in self._left if region not in gone}
        areas = np.bincount(self._labels.ravel(), minlength=len(self._of_cell))
        for region in self._left:
            region.area, region.borders = int(areas[region.cells].sum()), {}
        self._measure_borders()

    def _measure_borders(self) -> None:
        labels, regions, clearance = self.labels(), list(self._left), self.cells.clearance
        keys, kinds, widths, weights, inks = [], [], [], [], []
        for down, across in ((0, 1), (1, 0)):
            y, x = np.nonzero(np.diff(labels, axis=across))
            here, there = (y, x), (y + down, x + across)
            one, other = labels[here].astype(np.int64), labels[there]
            keys.append(np.minimum(one, other) * len(regions) + np.maximum(one, other))
            widths.append(2 * np.minimum(clearance[here], clearance[there]))
            weights.append(np.maximum(self._weights[here], self._weights[there]))
            kinds.append(np.where((widths[-1] > 0) & (self._kinds[here] != 1), 0, self._kinds[here]))
            inks.append(self.darkness[here] * (kinds[-1] > 1))
        pairs, which = np.unique(np.concatenate(keys), return_inverse=True)
        lengths = np.bincount(4 * which + np.concatenate(kinds), minlength=4 * len(pairs)).reshape(-1, 4)
        np.maximum.at(widest := np.zeros(len(pairs), np.float32), which, np.concatenate(widths))
        np.minimum.at(thinnest := np.full(len(pairs), np.inf, np.float32), which, np.concatenate(weights))
        columns = pairs, *lengths.T, np.bincount(which, np.concatenate(inks)), widest, thinnest
        for key, *fields in zip(*(column.tolist() for column in columns), strict=True):
            first, second = (regions[number] for number in divmod(key, len(regions)))
            first.borders[second] = second.borders[first] = Border(*fields)


def _ink_weights(cells: Cells) -> Floats:
    """Return how much ink is near each pixel, so that a thick line outweighs a thin one."""
    ink = abs(to_yuv(cells.rgb)[..., 0] - to_yuv(cells.colours)[cells.labels, 0])
    return ndimage.gaussian_filter(ink, 2, truncate=3)


def _enclosures(cells: Cells) -> list[int]:
    """Number the areas that dark ink encloses, and return the number of each cell's."""
    light = cells.rgb.sum(axis=2, dtype=np.int16)
    dark = light < (_DARK_INK * cells.colours.sum(axis=1)).astype(np.int16)[cells.labels]
    areas, _ = ndimage.label(~dark)
    numbers, inside = np.zeros(len(cells.colours), dtype=np.int32), (cells.clearance > 0) & (areas > 0)
    numbers[cells.labels[inside]] = areas[inside]
    return numbers.tolist()


def _border_kinds(cells: Cells, hidden: Mask) -> NDArray[np.int8]:
    """Return what ink at each pixel would be, as the index of a field of `Border`."""
    light = (cells.rgb.sum(axis=2, dtype=np.int16) // 3).astype(np.uint8)
    ridge = max(_RIDGE, np.ptp(np.percentile(light[::3, ::3], (0.5, 50))) * _RINGING)
    is_line = around((closed(light, 2) - opened(light, 2) > ridge) | opened(cells.ink, 1), 1, np.maximum)
    return np.where(hidden, np.int8(1), np.int8(2) + ~is_line)
