"""The page as numbered cells, where 0 is nothing: the easy way to ask what lies next to what."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import sparse
from scipy.cluster.vq import vq
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from marchland.atlas.model import Point
from marchland.atlas.shapes import polygons_in
from marchland.world.lines import Floats

CELL = 2.5
"""In units of the page."""

Labels = NDArray[np.int64]
Mask = NDArray[np.bool_]


def numbered(size: Point, shapes: Sequence[BaseGeometry]) -> Labels:
    """Each cell has the number, from 1, of the shape that it lies in."""
    image = Image.new("I", (int(np.ceil(size[0] / CELL)), int(np.ceil(size[1] / CELL))))
    pen = ImageDraw.Draw(image)
    parts = [(part, number) for number, shape in enumerate(shapes, 1) for part in polygons_in(shape)]
    # What lies in a hole is smaller than what is around it, and so is drawn later.
    for part, number in sorted(parts, key=lambda pair: -Polygon(pair[0].exterior).area):
        for ring, fill in ((part.exterior, number), *((hole, 0) for hole in part.interiors)):
            pen.polygon((shapely.get_coordinates(ring) / CELL).ravel().tolist(), fill)
    return np.asarray(image).astype(np.int64)


def sides(cells: Labels) -> tuple[Labels, Labels]:
    """What is on the two sides of every edge between cells."""
    return (
        np.concatenate([cells[:, :-1].ravel(), cells[:-1].ravel()]),
        np.concatenate([cells[:, 1:].ravel(), cells[1:].ravel()]),
    )


def pieces(within: Labels, *others: Labels) -> Labels:
    """A number for each unbroken piece of `within` in which no layer changes."""
    same = np.logical_and.reduce([np.equal(*sides(layer)) for layer in (within, *others)])
    first, second = sides(np.arange(within.size).reshape(within.shape))
    graph = sparse.coo_matrix((same[same], (first[same], second[same])), (within.size, within.size))
    found = sparse.csgraph.connected_components(graph, directed=False)[1].reshape(within.shape)
    return renumbered(np.where(within > 0, found + 1, 0))


def renumbered(labels: Labels) -> Labels:
    """From 1 with no number left out."""
    used = np.bincount(labels.ravel()).clip(max=1)
    used[0] = 0
    numbers: Labels = np.cumsum(used)[labels]
    return numbers


def value_in(labels: Labels, layer: Labels) -> Labels:
    """For each number, what a layer that does not change within it holds there."""
    values = np.zeros(labels.max() + 1, np.int64)
    values[labels] = layer
    return values


def overlaps(labels: Labels, layer: Labels, counts: tuple[int, int]) -> Labels:
    """How many cells each number has in common with each of a layer's, leaving out the 0 of both."""
    rows, columns = counts[0] + 1, counts[1] + 1
    table = np.bincount((labels * columns + layer).ravel(), minlength=rows * columns)
    return table.reshape(rows, columns)[1:, 1:]


def noise(shape: tuple[int, ...], wavelength: float, roughness: float, chance: np.random.Generator) -> Floats:
    """Hills upon hills, with a deviation of 1. Each is half as wide and `roughness` times as high."""
    field, height = np.zeros(shape), 1.0
    while wavelength >= 1.5:
        knots = chance.standard_normal([int(side / wavelength) + 3 for side in shape]).astype(np.float32)
        field += height * np.asarray(
            Image.fromarray(knots).resize((shape[1], shape[0]), Image.Resampling.BICUBIC)
        )
        wavelength, height = wavelength / 2, height * roughness
    field -= field.mean()
    field /= field.std()
    return field


def clusters(
    places: Floats, count: int, chance: np.random.Generator, weights: Floats | None = None
) -> Labels:
    """Puts places into about so many round groups of like weight, numbered from 1."""
    odds = None if weights is None else weights / weights.sum()
    sample = places[chance.choice(len(places), 80 * count, p=odds)]
    means = sample[:count]
    for _ in range(10):
        nearest = vq(sample, means)[0]
        sizes = np.bincount(nearest)
        sums = np.column_stack([np.bincount(nearest, axis) for axis in sample.T])
        means = sums[sizes > 0] / sizes[sizes > 0, None]
    return vq(places, means)[0].astype(np.int64) + 1
