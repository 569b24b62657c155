"""Gathering small pieces into provinces that are compact and of a like size."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from marchland.atlas.shapes import polygons_in
from marchland.world.lines import Floats
from marchland.world.raster import Labels, renumbered, sides

Kinship = tuple[Labels, float]
"""Each piece's family, and how many times less willingly it joins another family's."""


class _Gathering:
    def __init__(self, atoms: Labels, weights: Floats, kinships: Sequence[Kinship], least: float) -> None:
        self.weight: list[float] = weights.tolist()
        self.leader = list(range(len(weights)))
        self._least = least
        self._kinships = [(families.tolist(), reluctance) for families, reluctance in kinships]
        self.shared: dict[int, Counter[int]] = defaultdict(Counter)
        self._rim = Counter[int]()
        first, second = sides(atoms)
        parted = first != second
        for (a, b), length in Counter(
            zip(first[parted].tolist(), second[parted].tolist(), strict=True)
        ).items():
            self._rim.update({a: length, b: length})
            if a and b:
                self.shared[a][b] += length
                self.shared[b][a] += length

    def offer(self, a: int, b: int) -> tuple[bool, float, int, int]:
        """Lowest for the pair to join first. A piece too small to stand alone comes before all others."""
        small, large = sorted((self.weight[a], self.weight[b]))
        snugness = self.shared[a][b] / min(self._rim[a], self._rim[b])
        cost = small**0.6 * (small + large) ** 0.9 / snugness
        for families, reluctance in self._kinships:
            cost *= 1 if families[a] == families[b] else reluctance
        return small >= self._least, cost, a, b

    def standing(self) -> int:
        """How many there are, without the stray cells that narrow places cut off."""
        return sum(
            i == leader and self.weight[i] > self._least / 2 for i, leader in enumerate(self.leader) if i
        )

    def join(self, a: int, b: int) -> int:
        """The larger one lives on."""
        a, b = (a, b) if self.weight[a] >= self.weight[b] else (b, a)
        self.leader[b] = a
        self.weight[a] += self.weight[b]
        self._rim[a] += self._rim[b] - 2 * self.shared[a][b]
        for other, length in self.shared.pop(b).items():
            del self.shared[other][b]
            if other != a:
                self.shared[a][other] += length
                self.shared[other][a] += length
        return a


def gathered(atoms: Labels, weights: Floats, count: int, least: float, kinships: Sequence[Kinship]) -> Labels:
    """Joins neighbours until `count` are left, and none that has a neighbour weighs less than `least`."""
    state, left = _Gathering(atoms, weights, kinships, least), None
    offers = sorted(state.offer(a, b) for a, others in state.shared.items() for b in others if a < b)
    while offers:
        optional, _, a, b = offer = heapq.heappop(offers)
        if b not in state.shared.get(a, ()) or offer != state.offer(a, b):
            continue
        if optional:
            left = state.standing() if left is None else left - 1
            if left <= count:
                break
        joined = state.join(a, b)
        for other in state.shared[joined]:
            heapq.heappush(offers, state.offer(joined, other))
    leaders = np.array(state.leader)
    while (leaders != leaders[leaders]).any():
        leaders = leaders[leaders]
    return renumbered(leaders[atoms])


def without_scraps(faces: list[Polygon], scraps: Sequence[bool]) -> list[Polygon]:
    """Each scrap goes to the face with which it shares the most border, if there is one."""
    kept = [face for face, scrap in zip(faces, scraps, strict=True) if not scrap]
    waiting = sorted((face for face in faces if face not in kept), key=lambda face: face.area)
    while waiting:
        scrap = waiting.pop(0)
        rim = scrap.boundary
        contacts = [
            (shapely.intersection(rim, among[i].boundary).length, among is kept, i)
            for among in (kept, waiting)
            for i in shapely.STRtree(among).query(scrap).tolist()
        ]
        length, is_kept, i = max(contacts, default=(0, True, 0))
        if length:
            among = kept if is_kept else waiting
            among[i] = max(polygons_in(among[i] | scrap), key=lambda part: part.area)
        else:
            kept.append(scrap)
    return kept
