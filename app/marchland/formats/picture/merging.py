"""Putting together the cells that lettering, dots and noise have cut from one province."""

import heapq
import math
from collections.abc import Callable
from copy import copy
from functools import partial
from itertools import compress

import numpy as np
from scipy.spatial import KDTree

from marchland.formats.picture.fills import Cells
from marchland.formats.picture.names import find_writing
from marchland.formats.picture.patches import ALIKE, Patch, patches_of
from marchland.formats.picture.rasters import Floats, Labels, ink_on

_SHADING = 9
"""A change of colour over a few pixels that is less than this, of 255, is no edge."""
_DEEPEST_SHADOW = 70
"""Of 255: the most that a shadow or a band differs from its ground."""
_FEWEST_STRIPES = 4
_STRAIGHT, _PARALLEL = 0.85, 0.25
"""Of a stripe's `lean`."""
_SHARED = 0.7
"""The part of the provinces whose colour another has too, on a map that is coloured by owners."""
_FLAT = 0.3
"""The least part of a province that is calm, unless it is crowded."""
_WIDEST_MARK, _NECK = 0.2, 0.5
"""As parts of a typical province's width."""
_SLIGHT = 1 / 25
"""Of a large province's area. Where the median patch has less, ornament crowds the picture."""
_BOLD = 36
"""In tones: the least weight of a seam that runs through letters, and not beside them."""
_STEPPED = 0.55
"""A thin line has less ink where it slants across the pixels, but no less than this part of its most."""
_FEWEST_COUNTERS = 8
"""A picture with names on it has at least this many holes in letters such as O."""
_COMPACT, _STRIPE = 40, 45
"""Of the perimeter squared over the area, which is about 16 for a disc: the most, and the least."""
_THINNEST = 5
"""In pixels."""
_WORD, _LONG_WORD = 5, 8
"""Lengths of a seam that a name could make, in widths of the largest letter."""
_CORNER = 4
"""In pixels: a shorter seam is only a corner."""
_MOST_MARKERS = 1000
_SURELY_LARGE = 2.5e-4
"""As a part of the picture: larger than any letter."""
_BAND = 0.1
"""As a part of a typical province's width."""
# As parts of a typical province's area.
_SPECK = 1 / 150
_SCRAP = 1 / 22
_SCRAP_OF_LETTERING = 1 / 11
_SYMBOL = 1 / 12
_PIECE = 1 / 3.5
_HALF = 1 / 2


class Patchwork:
    """The patches of a picture. `labels` gives each pixel's place in `patches`."""

    def __init__(self, cells: Cells) -> None:
        self._least, self._marks = _SURELY_LARGE * cells.labels.size, set[Patch]()
        self._live = dict.fromkeys(patches_of(cells))
        self._join_all(self._shading)
        self._join_hatching()
        self.typical = self._typical_area()
        self._marks = self._find_marks()
        self._join_all(self._under_mark)
        self._join_all(_under_band)
        self.typical = self._typical_area()
        self._lightest, self._usual = self._line_weights()
        counters = sum(len(p.seams) == 1 and p.is_like(next(iter(p.seams))) for p in self._live)
        self._lettering = counters >= _FEWEST_COUNTERS
        self._markers = self._find_markers()
        self._join_all(self._scrap_heir)
        self._number(cells)
        self.ink = ink_on(cells.rgb, self.labels, np.array([patch.colour for patch in self.patches]))
        writing = find_writing(self.labels, self.ink, self.typical)
        self._written, self.nameless, self.bare, self.unlabelled = (
            set(compress(self.patches, flags)) for flags in writing
        )
        self._join_all(self._heir)
        self._join_all(self._named_heir)
        self._number(cells)

    def _number(self, cells: Cells) -> None:
        self.patches = list(self._live)
        numbers = np.zeros(len(cells.colours), dtype=np.int32)
        for number, patch in enumerate(self.patches):
            numbers[patch.cells] = number
        self.labels: Labels = numbers[cells.labels]

    def _typical_area(self) -> float:
        areas = [patch.area for patch in self._live]
        large = np.sort([area for area in areas if area > self._least] or areas)
        # Ornaments and symbols may outnumber the provinces, but not outweigh them.
        weights = np.cumsum(np.minimum(large, sum(areas) / 50))
        weighty = large[np.searchsorted(weights, 0.35 * weights[-1])]
        is_crowded = np.median(large) < _SLIGHT * weighty
        return float(np.median(large[large > _SLIGHT * weighty] if is_crowded else large))

    def _find_marks(self) -> set[Patch]:
        """Symbols, and bands along borders: hardly flat anywhere, and in no province's colour."""
        fills = [p for p in self._live if p.area > _PIECE * self.typical and p.calm > _FLAT * p.area]
        if not fills:
            return set()
        known = KDTree([each.tone for fill in fills for each in (fill, *fill.shades)])
        own = [fill.tone for fill in fills if not fill.is_blue] or [fills[0].tone]
        is_shared = np.mean(KDTree(own).query_ball_point(own, ALIKE / 3, return_length=True) > 1) > _SHARED

        def is_mark(patch: Patch) -> bool:
            flatness, is_small = patch.calm / patch.area, patch.area < _SYMBOL * self.typical
            if not is_shared:  # Where each province has a colour of its own, a strange one means little.
                return is_small and flatness < _FLAT / 10
            is_narrow = 2 * patch.area < _WIDEST_MARK * math.sqrt(self.typical) * patch.perimeter
            is_ashore = not any(other.is_blue for other in patch.seams)
            return is_narrow and (flatness < _FLAT or (is_small and is_ashore))

        return {p for p in self._live if not p.blot and is_mark(p) and known.query(p.tone)[0] > ALIKE}

    def _under_mark(self, patch: Patch) -> Patch | None:
        if patch not in self._marks:
            return None
        grounds = [other for other in patch.seams if other not in self._marks] or patch.seams
        return min(grounds, key=partial(_strangeness, patch), default=None)

    def _find_markers(self) -> set[Patch]:
        """Dots and units: small, compact, and repeated in one size and colour on ground of another."""
        small = [
            patch
            for patch in self._live
            if _SPECK < patch.area / self.typical < _PIECE
            and patch.perimeter**2 < _COMPACT * patch.area
            and not any(patch.is_like(other) for other in patch.seams)
        ][:_MOST_MARKERS]
        return {
            patch
            for patch in small
            if sum(patch.is_like(each) and abs(each.area / patch.area - 1) < 0.05 for each in small) >= 3
        }

    def _line_weights(self) -> list[float]:
        """The lightest and the usual weight of the lines that are surely borders, being long and even."""
        weights, lengths = [], []
        for patch in self._live:
            for other, seam in patch.seams.items():
                if (
                    min(patch.area, other.area) > self._least
                    and patch.is_like(other)
                    and self._is_ruled(seam)
                ):
                    weights.append(np.median(seam[:, 0]))
                    lengths.append(len(seam))
        return np.percentile(np.repeat(weights, lengths), (8, 60)).tolist() if weights else [0, 0]

    def _is_ruled(self, seam: Floats) -> bool:
        """Whether a good length of a seam is one even line."""
        weights = seam[:, 0]
        even = np.count_nonzero(np.abs(weights / max(float(np.median(weights)), 1) - 1) < 0.08)
        return bool(even > max(0.5 * len(seam), math.sqrt(self._least)))

    def _join_all(self, heir_of: Callable[[Patch], Patch | None]) -> None:
        """Offer each patch to a neighbour, smallest first, and again whenever it has grown."""
        waiting = [(patch.area, patch.cells[0], patch) for patch in self._live]
        heapq.heapify(waiting)
        while waiting:
            area, _, patch = heapq.heappop(waiting)
            if patch in self._live and area == patch.area and (heir := heir_of(patch)):
                self._join(patch, heir)
                heapq.heappush(waiting, (heir.area, heir.cells[0], heir))

    def _join(self, patch: Patch, heir: Patch) -> None:
        if (patch.calm, patch.area) > (heir.calm, heir.area) and patch not in self._marks:
            heir.colour, heir.tone, heir.blot = patch.colour, patch.tone, patch.blot
        heir.cells += patch.cells
        heir.area += patch.area
        heir.calm += patch.calm
        heir.moments = heir.moments + patch.moments
        del self._live[patch]
        for other, seam in patch.seams.items():
            del other.seams[patch]
            if other is not heir:
                whole = np.concatenate([heir.seams[other], seam]) if other in heir.seams else seam
                heir.seams[other] = other.seams[heir] = whole

    def _shading(self, patch: Patch) -> Patch | None:
        """The neighbour that a patch fades into, with no line and no edge between them."""
        is_band = 2 * patch.area < 0.8 * math.sqrt(self._least) * patch.perimeter
        open_to = {}
        for other, seam in patch.seams.items():
            # A shadow along a shore changes steeply, but by less in a few pixels than in all.
            change = float(np.abs(patch.colour - other.colour).max())
            is_darker = abs(patch.tone[0] - other.tone[0]) > math.dist(patch.tone[1:], other.tone[1:])
            is_shadow = is_band and change < _DEEPEST_SHADOW and (is_darker or patch.is_like(other))
            limit = _SHADING + (0.6 * change if is_shadow else 0)
            if (length := np.count_nonzero(seam.max(axis=1) < limit)) > 0.55 * len(seam):
                open_to[other] = length
        heir = max(open_to, key=open_to.__getitem__, default=None)
        if heir and patch.area > self._least:
            heir.shades += [patch, copy(heir), *patch.shades]
        return heir

    def _join_hatching(self) -> None:
        """Several long stripes side by side are one hatched area."""
        widest = 1.2 * math.sqrt(self._least)
        stripes = {
            patch
            for patch in self._live
            if 3 < 2 * patch.area / max(patch.perimeter, 1) < widest
            and patch.perimeter**2 > _STRIPE * patch.area
            and abs(patch.lean) > _STRAIGHT
        }
        for first in [patch for patch in self._live if patch in stripes]:
            group = [first] if first in stripes and first in self._live else []
            stripes.discard(first)
            for patch in group:
                for other, seam in patch.seams.items():
                    is_beside = len(seam) > min(patch.perimeter, other.perimeter) / 3
                    if other in stripes and is_beside and abs(other.lean - first.lean) < _PARALLEL:
                        stripes.remove(other)
                        group.append(other)
            if len(group) >= _FEWEST_STRIPES:
                for patch in group[1:]:
                    self._join(patch, first)
                first.blot = True
                self._join_all(partial(self._short_stripe, first, widest))

    def _short_stripe(self, hatched: Patch, widest: float, patch: Patch) -> Patch | None:
        beside = len(patch.seams.get(hatched, ()))
        return hatched if 3 * beside > patch.perimeter > 2 * patch.area / widest else None

    def _scrap_heir(self, patch: Patch) -> Patch | None:
        """The neighbour of what is too small or thin to be a province."""
        if not patch.seams:
            return None
        share = patch.area / self.typical
        alike = {other: seam[:, 0] for other, seam in patch.seams.items() if patch.is_like(other)}
        is_thin = 2 * patch.area < _THINNEST * patch.perimeter
        if patch in self._markers and share < _PIECE:
            return max(patch.seams, key=lambda other: len(patch.seams[other]))
        if not alike:
            if share < _SPECK or is_thin:
                return min(patch.seams, key=partial(_strangeness, patch))
            return None
        is_scrap = share < (_SCRAP_OF_LETTERING if self._lettering else _SCRAP) or is_thin
        return min(alike, key=lambda other: _weakest(alike[other])) if is_scrap else None

    def _heir(self, patch: Patch) -> Patch | None:
        """The other half of a province that a name or a symbol runs across."""
        alike = sorted(
            filter(patch.is_like, patch.seams), key=lambda other: _weakest(patch.seams[other][:, 0])
        )
        # A name that cuts a province in two leaves no whole word on both sides.
        halves = (other for other in alike if not self._written.issuperset((patch, other)))
        heir = next((other for other in halves if self._is_no_border(patch, other)), None)
        for flagged in (self.bare, self.unlabelled) if heir else ():
            flagged.discard(heir)
        return heir

    def _named_heir(self, patch: Patch) -> Patch | None:
        """The province from which a symbol, a name or a neck has cut a piece that has no name of its own."""
        if patch not in self.bare or patch.area > self.typical:
            return None
        longest = _NECK * math.sqrt(self.typical)
        cuts = {
            other: seam[:, 0]
            for other, seam in patch.seams.items()
            if patch.is_like(other) and len(seam) < longest and not _is_even(seam[:, 0])
        }
        heir = min(cuts, key=lambda other: _weakest(cuts[other]), default=None)
        for flagged in (self.nameless, self.bare, self.unlabelled):
            if heir and patch not in flagged:
                flagged.discard(heir)
        return heir

    def _is_lettered(self, patch: Patch, other: Patch) -> bool:
        """Whether two patches could be the halves of a province that a name runs across."""
        if self._lettering:
            return min(patch.area, other.area) < self.typical
        return self._lightest > float(patch.seams[other][:, 0].min()) * 5

    def _is_no_border(self, patch: Patch, other: Patch) -> bool:
        """Whether what parts two patches of one colour is lettering, or their own outline at a neck."""
        seam = patch.seams[other]
        weights = seam[:, 0]
        dip, usual = np.percentile(weights, (20, 55))
        letters, is_ruled = len(seam) / math.sqrt(self._least), self._is_ruled(seam)
        share = min(patch.area, other.area) / self.typical
        is_light = self._lettering and share < _HALF and usual < 0.88 * self._lightest
        if is_light and letters < (_WORD if is_ruled else _LONG_WORD):
            return True
        if usual < ALIKE and 2 * patch.area < _BAND * math.sqrt(self.typical) * patch.perimeter:
            return True  # JPEG tints a band beside a straight line.
        if is_ruled:
            return False
        # Letters have hairlines and joints, where a line has none.
        is_broken = dip < 0.85 * min(usual, self._lightest) and np.mean(weights > self._lightest) < 0.55
        is_uneven = weights.min() < _STEPPED * np.percentile(weights, 90)
        if is_broken and is_uneven and letters < _WORD and self._is_lettered(patch, other):
            return True
        if share > _PIECE:
            return False
        is_heavy = (
            weights.min() > self._usual > 0
            and dip > max(1.2 * self._usual, _BOLD)
            and np.percentile(weights, 80) > 1.25 * dip
        )
        if is_heavy and self._lettering and letters < _WORD:
            return True  # A symbol, or a name that is bolder than the lines.
        alike = sum(len(seam) for each, seam in patch.seams.items() if patch.is_like(each))
        return len(seam) == alike and len(seam) < min(0.07 * patch.perimeter, 0.65 * math.sqrt(self._least))


def _under_band(patch: Patch) -> Patch | None:
    """A band has a line on one side and its province on the other. It may be in the colour of the sea."""
    soft = {
        other: np.count_nonzero((seam < (ALIKE, _DEEPEST_SHADOW)).all(axis=1))
        for other, seam in patch.seams.items()
    }
    ground = max(soft, key=soft.__getitem__, default=None)
    if not ground or patch.is_like(ground) or ground.area < patch.area:
        return None
    is_thin = 2 * patch.area < _WIDEST_MARK * math.sqrt(ground.area) * patch.perimeter
    is_lined = patch.perimeter < 4 * soft[ground] and 3 * sum(soft.values()) < 2 * patch.perimeter
    return ground if is_thin and is_lined else None


def _is_even(weights: Floats) -> bool:
    return bool(np.mean(np.abs(weights / max(float(np.median(weights)), 1) - 1) < 0.15) > 0.6)


def _strangeness(patch: Patch, other: Patch) -> float:
    """Least for the neighbour that is most like a patch, and most round it."""
    return (patch.unlikeness(other) + 10) / len(patch.seams[other])


def _weakest(weights: Floats) -> float:
    """How much ink a seam has at its thinnest stretch. One that is only a corner counts as heavy."""
    if len(weights) < _CORNER:
        return 1000 + float(weights.min())
    return float(np.partition(weights, _CORNER - 1)[_CORNER - 1])
