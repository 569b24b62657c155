"""From a name, a point or a mark on a drawing to the region that it stands for."""

from collections.abc import Sequence

import numpy as np
import shapely

from marchland.atlas.shapes import Place
from marchland.formats.drawing import words
from marchland.formats.drawing.regions import Region, by_key
from marchland.formats.svgshapes import Node


class Finder:
    """Finds the region that a name or a point stands for."""

    def __init__(self, regions: Sequence[Region]) -> None:
        self._regions, self._by_key = regions, by_key(regions)
        self._tree = shapely.STRtree([region.shape for region in regions])

    def named(self, name: str) -> tuple[Region | None, str]:
        province, coast = words.split_coast(name)
        return self._by_key.get(words.key(province)), coast

    def at(self, place: Place) -> Region | None:
        """The smallest there, since a sea may lie under the land."""
        return min(self.near(place, 0), key=lambda region: region.shape.area, default=None)

    def near(self, place: Place, reach: float) -> list[Region]:
        return [self._regions[i] for i in sorted(self._tree.query(shapely.Point(place), "dwithin", reach))]


def middle(node: Node, grid: int) -> Place | None:
    lines = [line for shape in node.walk() for line in shape.lines]
    if not lines:
        return None
    points = np.vstack(lines)
    x, y = ((points.min(axis=0) + points.max(axis=0)) / 2 * grid).tolist()
    return x, y
