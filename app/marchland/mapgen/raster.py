"""The page as an array of labelled cells, for finding what lies next to what. Label 0 means empty."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage, sparse
from scipy.cluster.vq import vq
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from marchland.mapgen.geometry import Floats
from marchland.mapmodel.cells import lines_between
from marchland.mapmodel.model import Point
from marchland.mapmodel.shapes import polygons_in

CELL = 2.5
"""In units of the page."""

Labels = NDArray[np.int64]
Mask = NDArray[np.bool_]


def rasterise(size: Point, shapes: Sequence[BaseGeometry]) -> Labels:
    """Label each cell with the number, from 1, of the shape that it lies in."""
    image = Image.new("I", (int(np.ceil(size[0] / CELL)), int(np.ceil(size[1] / CELL))))
    pen = ImageDraw.Draw(image)
    parts = [(part, number) for number, shape in enumerate(shapes, 1) for part in polygons_in(shape)]
    # What lies in a hole is smaller than what is around it, and so is drawn later.
    for part, number in sorted(parts, key=lambda pair: -Polygon(pair[0].exterior).area):
        for ring, fill in ((part.exterior, number), *((hole, 0) for hole in part.interiors)):
            pen.polygon((shapely.get_coordinates(ring) / CELL).ravel().tolist(), fill)
    return np.asarray(image).astype(np.int64)


def neighbour_pairs(cells: Labels) -> tuple[Labels, Labels]:
    """Return the labels on the two sides of every edge between cells."""
    return (
        np.concatenate([cells[:, :-1].ravel(), cells[:-1].ravel()]),
        np.concatenate([cells[:, 1:].ravel(), cells[1:].ravel()]),
    )


def components(within: Labels, *others: Labels) -> Labels:
    """Label each connected part of `within` in which none of the other layers changes."""
    same = np.logical_and.reduce([np.equal(*neighbour_pairs(layer)) for layer in (within, *others)])
    first, second = neighbour_pairs(np.arange(within.size).reshape(within.shape))
    graph = sparse.coo_matrix((same[same], (first[same], second[same])), (within.size, within.size))
    found = sparse.csgraph.connected_components(graph, directed=False)[1].reshape(within.shape)
    return renumber(np.where(within > 0, found + 1, 0))


def renumber(labels: Labels) -> Labels:
    """Renumber labels from 1, with no gaps."""
    used = np.bincount(labels.ravel()).clip(max=1)
    used[0] = 0
    numbers: Labels = np.cumsum(used)[labels]
    return numbers


def value_by_label(labels: Labels, layer: Labels) -> Labels:
    """Return a layer's value for each label. It must be constant within a label."""
    values = np.zeros(labels.max() + 1, np.int64)
    values[labels] = layer
    return values


def overlaps(labels: Labels, layer: Labels, counts: tuple[int, int]) -> Labels:
    """Count the cells that each label shares with each label of another layer, ignoring 0."""
    rows, columns = counts[0] + 1, counts[1] + 1
    table = np.bincount((labels * columns + layer).ravel(), minlength=rows * columns)
    return table.reshape(rows, columns)[1:, 1:]


def noise(shape: tuple[int, ...], wavelength: float, roughness: float, rng: np.random.Generator) -> Floats:
    """Return fractal noise with a standard deviation of 1.

    Each octave is `roughness` times as strong as the last.
    """
    field, height = np.zeros(shape), 1.0
    while wavelength >= 1.5:
        knots = rng.standard_normal([int(side / wavelength) + 3 for side in shape]).astype(np.float32)
        field += height * np.asarray(
            Image.fromarray(knots).resize((shape[1], shape[0]), Image.Resampling.BICUBIC)
        )
        wavelength, height = wavelength / 2, height * roughness
    field -= field.mean()
    field /= field.std()
    return field


def clusters(places: Floats, count: int, rng: np.random.Generator, weights: Floats | None = None) -> Labels:
    """Cluster points by k-means into about `count` groups of similar weight, labelled from 1."""
    odds = None if weights is None else weights / weights.sum()
    sample = places[rng.choice(len(places), 80 * count, p=odds)]
    means = sample[:count]
    for _ in range(10):
        nearest = vq(sample, means)[0]
        sizes = np.bincount(nearest)
        sums = np.column_stack([np.bincount(nearest, axis) for axis in sample.T])
        means = sums[sizes > 0] / sizes[sizes > 0, None]
    return vq(places, means)[0].astype(np.int64) + 1


def outline(mask: Mask, margin: int = 0) -> BaseGeometry:
    """Return the area of the true cells. What touches the page's edge runs on for `margin` cells."""
    areas = ndimage.label(np.pad(np.pad(mask, margin, "edge"), 1))[0]
    shores = [shapely.LineString((line - 1 - margin) * CELL) for line in lines_between(areas, 1)]
    return shapely.build_area(shapely.union_all(shores))


def cell_at(point: shapely.Point, labels: Labels) -> tuple[int, int]:
    """Return the row and column of a point on the page."""
    return min(int(point.y / CELL), labels.shape[0] - 1), min(int(point.x / CELL), labels.shape[1] - 1)
