"""A map in pixels, each of which knows its ground."""

from collections.abc import Callable, Iterator

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from marchland.errors import MarchlandError
from marchland.mapmodel.model import Ground, Map, Point
from marchland.mapmodel.shapes import pole, shapes

Mask = NDArray[np.bool_]


class PixelMap:
    """`numbers` holds indexes into `grounds`, and `edges` is a line one pixel wide between every two.

    Every province has a pixel that is not an edge, however small it is.
    """

    def __init__(self, map: Map, scale: float) -> None:
        """`scale` is pixels to a grid step."""
        self.map, self.scale, found = map, scale, shapes(map)
        self.size = max(4, round(map.size[0] * scale)), max(4, round(map.size[1] * scale))
        self.grounds = sorted({*found, *(Ground(id) for id in map.provinces)})
        self.number_of = {ground: number for number, ground in enumerate(self.grounds)}
        image = Image.new("I", self.size)
        pen = ImageDraw.Draw(image)
        for points, ground in outer_rings(map, scale):
            pen.polygon(points, self.number_of[ground])
        self.numbers = np.array(image, dtype=np.int32)
        self.edges = self._edges()
        for _ in range(3):
            if not (lost := self._lost()):
                return
            for id in lost:
                x, y = np.clip(self.pixel(pole(map, id)), 1, np.subtract(self.size, 2))
                self.numbers[y - 1 : y + 2, x - 1 : x + 2] = self.number_of[Ground(id)]
            self.edges = self._edges()
        raise MarchlandError(
            f"{', '.join(lost)} would be smaller than a pixel: make them larger, or join them"
        )

    def pixel(self, point: ArrayLike) -> Point:
        x, y = np.clip(np.multiply(point, self.scale), 0, np.subtract(self.size, 1))
        return int(x), int(y)

    def table(self, test: Callable[[Ground], bool]) -> Mask:
        """The test's result for each ground, to be indexed with `numbers`."""
        return np.array([test(ground) for ground in self.grounds])

    def _edges(self) -> Mask:
        edges = np.zeros(self.numbers.shape, dtype=bool)
        edges[:, :-1] = self.numbers[:, :-1] != self.numbers[:, 1:]
        edges[:-1] |= self.numbers[:-1] != self.numbers[1:]
        return edges

    def _lost(self) -> list[str]:
        seen = np.zeros(len(self.grounds), dtype=bool)
        seen[self.numbers[~self.edges]] = True
        return [id for id in sorted(self.map.provinces) if not seen[self.number_of[Ground(id)]]]


def outer_rings(map: Map, scale: float) -> Iterator[tuple[list[float], Ground]]:
    """The outline of each piece of ground, in pixels. The largest comes first, so holes are painted later."""
    found = shapes(map)
    parts = [(shapely.Polygon(p.exterior), ground) for ground in sorted(found) for p in found[ground].geoms]
    for part, ground in sorted(parts, key=lambda part: -part[0].area):
        yield (shapely.get_coordinates(part) * scale).ravel().tolist(), ground
