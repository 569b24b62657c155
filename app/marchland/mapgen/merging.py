"""Merging small pieces into compact provinces of similar size."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from marchland.mapgen.geometry import Floats
from marchland.mapgen.raster import Labels, neighbour_pairs, renumber
from marchland.mapmodel.shapes import polygons_in

Grouping = tuple[Labels, float]
"""Each piece's group, such as its country, and the factor on the cost of merging across groups."""


class _Merger:
    def __init__(
        self, pieces: Labels, weights: Floats, groupings: Sequence[Grouping], min_weight: float
    ) -> None:
        self.weight: list[float] = weights.tolist()
        self.parent = list(range(len(weights)))
        self._min_weight = min_weight
        self._groupings = [(groups.tolist(), penalty) for groups, penalty in groupings]
        self.shared: dict[int, Counter[int]] = defaultdict(Counter)
        self._perimeter = Counter[int]()
        first, second = neighbour_pairs(pieces)
        parted = first != second
        for (a, b), length in Counter(
            zip(first[parted].tolist(), second[parted].tolist(), strict=True)
        ).items():
            self._perimeter.update({a: length, b: length})
            if a and b:
                self.shared[a][b] += length
                self.shared[b][a] += length

    def priority(self, a: int, b: int) -> tuple[bool, float, int, int]:
        """Return a pair's place in the queue. Pairs with a piece too small to stand alone come first."""
        small, large = sorted((self.weight[a], self.weight[b]))
        contact = self.shared[a][b] / min(self._perimeter[a], self._perimeter[b])
        cost = small**0.6 * (small + large) ** 0.9 / contact
        for groups, penalty in self._groupings:
            cost *= 1 if groups[a] == groups[b] else penalty
        return small >= self._min_weight, cost, a, b

    def count(self) -> int:
        """Count the merged pieces, ignoring stray cells that narrow places cut off."""
        return sum(
            i == parent and self.weight[i] > self._min_weight / 2 for i, parent in enumerate(self.parent) if i
        )

    def join(self, a: int, b: int) -> int:
        """Merge the smaller piece into the larger, and return the larger."""
        a, b = (a, b) if self.weight[a] >= self.weight[b] else (b, a)
        self.parent[b] = a
        self.weight[a] += self.weight[b]
        self._perimeter[a] += self._perimeter[b] - 2 * self.shared[a][b]
        for other, length in self.shared.pop(b).items():
            del self.shared[other][b]
            if other != a:
                self.shared[a][other] += length
                self.shared[other][a] += length
        return a


def merge_pieces(
    pieces: Labels, weights: Floats, count: int, min_weight: float, groupings: Sequence[Grouping]
) -> Labels:
    """Merge neighbours until `count` remain, and none that has a neighbour is too light."""
    merger, left = _Merger(pieces, weights, groupings, min_weight), None
    queue = sorted(merger.priority(a, b) for a, others in merger.shared.items() for b in others if a < b)
    while queue:
        optional, _, a, b = priority = heapq.heappop(queue)
        if b not in merger.shared.get(a, ()) or priority != merger.priority(a, b):
            continue
        if optional:
            left = merger.count() if left is None else left - 1
            if left <= count:
                break
        joined = merger.join(a, b)
        for other in merger.shared[joined]:
            heapq.heappush(queue, merger.priority(joined, other))
    parents = np.array(merger.parent)
    while (parents != parents[parents]).any():
        parents = parents[parents]
    return renumber(parents[pieces])


def merge_slivers(faces: list[Polygon], is_sliver: Sequence[bool]) -> list[Polygon]:
    """Merge each flagged face into the face with which it shares the longest border, if any."""
    kept = [face for face, sliver in zip(faces, is_sliver, strict=True) if not sliver]
    waiting = sorted((face for face in faces if face not in kept), key=lambda face: face.area)
    while waiting:
        sliver = waiting.pop(0)
        boundary = sliver.boundary
        contacts = [
            (shapely.intersection(boundary, among[i].boundary).length, among is kept, i)
            for among in (kept, waiting)
            for i in shapely.STRtree(among).query(sliver).tolist()
        ]
        length, is_kept, i = max(contacts, default=(0, True, 0))
        if length:
            among = kept if is_kept else waiting
            among[i] = max(polygons_in(among[i] | sliver), key=lambda part: part.area)
        else:
            kept.append(sliver)
    return kept
