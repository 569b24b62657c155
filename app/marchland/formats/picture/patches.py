"""The patches of a picture, and what is known of the seams between them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from marchland.formats.drawing.colours import is_blue
from marchland.formats.picture.fills import Cells
from marchland.formats.picture.rasters import CALM, Floats, Labels, ink_on, tones

ALIKE = 9
"""In tones."""
_BLUR = 2.2
"""In pixels. Ink is weighed over this much, so that a thick line outweighs a thin one."""


@dataclass(eq=False)
class Patch:
    """Cells that are taken to be one province, or one island or lake."""

    cells: list[int]
    area: float
    colour: Floats
    blot: bool
    calm: float
    """How many of its pixels are far from any edge or ink."""
    moments: NDArray[np.complex128]
    """With each pixel's place as a complex number: the sums of 1, of that, of its square and of its norm."""
    shades: "list[Patch]" = field(default_factory=list, repr=False)
    """What it has taken in by fading into it."""
    seams: "dict[Patch, Floats]" = field(default_factory=dict, repr=False)
    """For each neighbour, a row for each pixel of the border: the weight of ink there, and the contrast."""

    def __post_init__(self) -> None:
        self.tone: list[float] = tones(self.colour).tolist()

    def unlikeness(self, other: "Patch") -> float:
        return math.dist(self.tone, other.tone)

    def is_like(self, other: "Patch") -> bool:
        return self.unlikeness(other) < ALIKE

    @property
    def is_blue(self) -> bool:
        red, green, blue = self.colour.tolist()
        return is_blue((red, green, blue))

    @property
    def perimeter(self) -> int:
        return sum(map(len, self.seams.values()))

    @property
    def lean(self) -> complex:
        """At twice the angle of its long axis. Its length is 0 for a disc, and 1 for a straight line."""
        _, middle, square, norm = (self.moments / max(self.moments[0].real, 1)).tolist()
        return complex((square - middle**2) / max(norm.real - abs(middle) ** 2, 1))


def patches_of(cells: Cells) -> list[Patch]:
    """One for each cell."""
    areas = np.bincount(cells.labels.ravel()).tolist()
    calm = np.bincount(cells.labels[cells.contrast <= 2 * CALM], minlength=len(areas)).tolist()
    moments = _moments(cells.labels, len(areas))
    patches = [
        Patch([cell], area, cells.colours[cell], bool(cells.blots[cell]), calm[cell], moments[cell])
        for cell, area in enumerate(areas)
    ]
    for one, other, samples in _seams(cells):
        patches[one].seams[patches[other]] = patches[other].seams[patches[one]] = samples
    return patches


def _moments(labels: Labels, count: int) -> NDArray[np.complex128]:
    coarse = labels[::3, ::3]
    y, x = np.indices(coarse.shape, dtype=np.float64).reshape(2, -1)
    n, sx, sy, xx, yy, xy = (np.bincount(coarse.ravel(), w, count) for w in (None, x, y, x * x, y * y, x * y))
    return np.column_stack([n, sx + 1j * sy, xx - yy + 2j * xy, xx + yy])


def _seams(cells: Cells) -> Iterator[tuple[int, int, Floats]]:
    weight = ndimage.gaussian_filter(ink_on(cells.rgb, cells.labels, cells.colours), _BLUR, truncate=3)
    labels, count = cells.labels, len(cells.colours)
    pairs: list[NDArray[np.int64]] = []
    samples = []
    for down, across in ((0, 1), (1, 0)):
        y, x = np.nonzero(labels[down:, across:] != labels[: len(labels) - down, : labels.shape[1] - across])
        here, there = (y, x), (y + down, x + across)
        one, other = labels[here].astype(np.int64), labels[there]
        pairs.append(np.minimum(one, other) * count + np.maximum(one, other))
        samples.append(np.column_stack([np.maximum(weight[here], weight[there]), cells.contrast[here]]))
    keys = np.concatenate(pairs)
    order = np.argsort(keys, kind="stable")
    found, starts = np.unique(keys[order], return_index=True)
    for key, rows in zip(found.tolist(), np.split(np.concatenate(samples)[order], starts[1:]), strict=False):
        yield key // count, key % count, rows
