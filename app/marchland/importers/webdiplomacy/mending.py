"""Small changes to a picture's regions, where the width of a line is all that sets them against the board."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from marchland.importers.webdiplomacy.claims import Plan
from marchland.importers.webdiplomacy.pixels import Mask, Pair, Window, contacts, grown, widened, windows
from marchland.importers.webdiplomacy.regions import Regions

# As fractions of a typical province's width.
_SHORT_CONTACT = 0.45
_NARROW_GAP = 0.14


def mend(regions: Regions, plan: Plan) -> None:
    """Part provinces that touch briefly with no link, and join linked ones that almost touch."""
    mender = _Mender(regions, plan)
    linked = sorted((a, b) for a in plan.links for b in plan.links[a] if a < b)
    for _ in range(2):
        for a, b in sorted(mender.touching):
            if a and b not in plan.links[a] and 0 < mender.touching[a, b] < _SHORT_CONTACT * regions.typical:
                mender.part(a, b)
        for a, b in () if plan.leaps else linked:
            if not mender.touching[a, b]:
                mender.join(a, b)


class _Mender:
    def __init__(self, regions: Regions, plan: Plan) -> None:
        self._regions, self._plan = regions, plan
        self.touching = contacts(regions.owners)
        self._boxes = windows(regions.owners)
        self._areas = np.bincount(regions.owners.ravel())
        self._reach = max(3, round(_NARROW_GAP * regions.typical))

    def _overlap(self, a: int, b: int) -> Window | None:
        boxes = (widened(self._boxes[province], 2 * self._reach + 4) for province in (a, b))
        rows, columns = (
            slice(max(p.start, q.start), min(p.stop, q.stop)) for p, q in zip(*boxes, strict=True)
        )
        return (rows, columns) if rows.start < rows.stop and columns.start < columns.stop else None

    def part(self, a: int, b: int) -> None:
        if not (window := self._overlap(a, b)):
            return
        owners = self._regions.owners[window]
        seam = grown(owners == a, 1) & grown(owners == b, 1)
        near = set(np.unique(owners[grown(seam, 2)]).tolist()) - {a, b}
        between = sorted(near & self._plan.links[a] & self._plan.links[b])
        for province in between + [0] * (0 in near):
            if self._paint(window, grown(seam, 1), province):
                return

    def join(self, a: int, b: int) -> None:
        if not (window := self._overlap(a, b)):
            return
        owners = self._regions.owners[window]
        if not (grown(owners == a, self._reach) & (owners == b)).any():
            return
        for bridge, province in self._bridges(window, a, b):
            if self._paint(window, bridge, province):
                return

    def _bridges(self, window: Window, a: int, b: int) -> Iterator[tuple[Mask, int]]:
        owners, wet = self._regions.owners[window], self._regions.wet[window]
        way = ndimage.distance_transform_edt(owners != a) + ndimage.distance_transform_edt(owners != b)
        for slack in (3, 1.5):
            gap = (way <= way.min() + slack) & (owners != a) & (owners != b)
            # Lands that face each other over water are better shown by an arrow.
            if gap.any() and (not wet[gap].any() or self._plan.seas & {a, b}):
                for province in sorted(
                    (a, b), key=lambda p: (p in self._plan.seas) != (wet[gap].mean() > 0.5)
                ):
                    yield gap, province

    def _paint(self, window: Window, mask: Mask, province: int) -> bool:
        """Give some pixels to a province, if fewer links then differ from the board's."""
        before = self._regions.owners[window]
        lost = np.bincount(before[mask], minlength=len(self._areas))
        if mask[[0, -1]].any() or mask[:, [0, -1]].any() or (3 * lost[1:] > self._areas[1:]).any():
            return False
        after = np.where(mask, province, before)
        change: Counter[Pair] = contacts(after)
        change.subtract(contacts(before))
        gain = 0
        for (a, b), length in change.items():
            was, now = self.touching[a, b] > 0, self.touching[a, b] + length > 0
            gain += (now - was) * (1 if b in self._plan.links[a] else -1) if a else 0
        if gain <= 0:
            return False
        self.touching.update(change)
        self._areas -= lost
        self._areas[province] += mask.sum()
        self._regions.owners[window] = after
        self._regions.wet[window][mask] |= province in self._plan.seas
        return True
