"""Giving every pixel a ground, so that provinces touch where the board links them."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

import numpy as np
from scipy import ndimage

from marchland.importers.webdiplomacy.claims import Claims, Plan, claim
from marchland.importers.webdiplomacy.pictures import Pictures
from marchland.importers.webdiplomacy.pixels import (
    Labels,
    Mask,
    Pair,
    Pixel,
    Window,
    around,
    components,
    contacts,
    grown,
    pair,
    thick,
    widened,
    windows,
)
from marchland.mapmodel.cells import fill_gaps

# As fractions of a typical province's width.
_HAIRLINE, _LINE = 0.03, 0.08
"""Half the width of the widest thing that is taken for a line: in any colour, and in that of borders."""
_STRAIT, _SOUND = 0.1, 0.4
"""How far from its province an island may lie, if it is larger than the rest of it, and if it is smaller."""
_SPECK = 0.07
_MARK = 0.3
"""A smaller patch in or beside a land is a supply centre's mark, or the like."""
_ISLET = 0.3
"""A smaller island is only decoration, unless its province needs it."""
_SPOT = 0.22
"""The radius of a province that the picture lacks."""
_GRAZE = 3
"""In pixels. A contact this short is an accident of filling the lines."""


@dataclass
class Regions:
    owners: Labels
    """Each pixel's province, or 0 for scenery and lakes."""
    wet: Mask
    """Whether each pixel is water."""
    typical: float
    """The width of a typical province."""
    added: list[int]
    """The provinces that the picture lacks."""


def find_regions(pictures: Pictures, plan: Plan) -> Regions:
    claims = claim(pictures, plan)
    areas = np.bincount(claims.labels.ravel())[1:]
    # Where a variant colours only a mark in each province, the marks say nothing of the provinces' size.
    least = claims.labels.size / len(plan.points) / 12
    typical = math.sqrt(max(median(areas[areas > 0].tolist() or [0]), least))
    pieces = _Pieces(pictures, plan, claims, typical)
    pieces.adopt()
    pieces.drop_strays()
    regions = pieces.dissolved()
    for province in sorted(plan.points.keys() - set(np.flatnonzero(np.bincount(regions.owners.ravel())))):
        _add_spot(regions, province, plan, claims.seeds)
    return regions


class _Pieces:
    """The picture with its lines filled in, cut into connected pieces. A loose piece has no owner."""

    def __init__(self, pictures: Pictures, plan: Plan, claims: Claims, typical: float) -> None:
        self._plan, self._typical, first_loose = plan, typical, len(plan.points) + 1
        loose = (claims.labels == 0) & thick(claims.patches, max(2, round(_HAIRLINE * typical)))
        loose &= thick(claims.patches, max(4, round(_LINE * typical))) | ~np.isin(
            pictures.keys, [*claims.lines]
        )
        unfilled = np.where(loose, claims.patches + first_loose, claims.labels)
        filled = fill_gaps(unfilled) if unfilled.any() else unfilled + first_loose
        self._pieces = pieces = components(filled)
        label, self._key = np.zeros((2, pieces.max() + 1), np.int32)
        label[pieces], self._key[pieces[unfilled > 0]] = filled, pictures.keys[unfilled > 0]
        self._owner = np.where(label < first_loose, label, 0)
        self._area = np.bincount(pieces.ravel())
        self._beside: dict[int, dict[int, int]] = defaultdict(dict)
        for (a, b), length in contacts(pieces).items():
            self._beside[a][b] = self._beside[b][a] = length
        self._main = {int(pieces[seed]) for seed in claims.seeds.values()}
        self._keys = {province: int(pictures.keys[seed]) for province, seed in claims.seeds.items()}
        self._lakes = [int(pictures.keys[point]) for point in plan.lakes]
        self._colours = pictures.colours.astype(int)
        self._touching = Counter[Pair]()
        for piece in self._beside:
            for other in self._neighbours(piece) if self._owner[piece] else ():
                self._touching[pair(self._owner[piece], other)] += 1

    def _wet(self) -> Mask:
        """Which pieces are water."""
        seas = self._plan.seas
        dry = Counter(key for province, key in self._keys.items() if province not in seas)
        at_sea = Counter(key for province, key in self._keys.items() if province in seas)
        wet = np.isin(self._key, [key for key in at_sea if at_sea[key] > dry[key]])
        wet |= np.isin(self._key, [key for key in self._lakes if not dry[key]])
        wet |= np.isin(self._owner, [*seas, *self._plan.afloat])
        if 20 * len(seas) < len(self._plan.points):
            # Where armies may go to sea, the site calls all provinces coasts, and only colour tells.
            red, green, blue = self._colours[self._key].T
            pale_blue = (blue > 200) & (green > 190) & (blue > red + 15)
            shares = np.bincount(self._owner, self._area * (2 * pale_blue - 1)) > 0
            if shares[1:].sum() > max(3, len(self._plan.points) / 6):
                wet |= np.where(self._owner, shares[self._owner], pale_blue)
        return wet

    def _neighbours(self, piece: int, least: int = 1) -> Counter[int]:
        """How long a border a piece has with each province but its own."""
        found = Counter[int]()
        for other, length in self._beside[piece].items():
            found[int(self._owner[other])] += length
        return Counter({p: n for p, n in found.items() if p not in (0, self._owner[piece]) and n >= least})

    def _give(self, piece: int, owner: int) -> None:
        for province, change in ((int(self._owner[piece]), -1), (owner, 1)):
            self._owner[piece] = province
            for other in self._beside[piece] if province else ():
                if self._owner[other] not in (0, province):
                    self._touching[pair(province, self._owner[other])] += change
        self._owner[piece] = owner

    def adopt(self) -> None:
        """Give loose pieces to the provinces whose links they explain, such as a sea's far half."""
        links, count, wet = self._plan.links, len(self._plan.points), self._wet()
        sizes = np.maximum(np.bincount(self._owner, self._area, count + 1), self._pieces.size / count)
        loose = sorted((p for p in self._beside if not self._owner[p]), key=lambda p: -self._area[p])
        for needs_gain in (True, True, False, True, False):
            for piece in (piece for piece in loose if not self._owner[piece]):
                near, offers = self._neighbours(piece, _GRAZE), []
                for province in near.keys() | {
                    p for other in near for p in links[other] if not self._plan.leaps
                }:
                    alike = self._is_alike(piece, province)
                    if (
                        not (alike or wet[piece] or province in self._plan.seas)
                        and self._area[piece] > 1.5 * sizes[province]
                    ):
                        continue  # It is the background, or the lands beyond the board.
                    others = near.keys() - {province}
                    gain = sum(self._touching[pair(province, p)] <= 0 for p in others & links[province])
                    wrong = len(others - links[province])
                    if needs_gain:
                        fits = gain > 2 * wrong and (alike or (not wrong and (province in near or gain > 1)))
                    else:
                        fits = province in near and not wrong and (alike or self._is_marked(piece, near))
                    if fits and (alike or not self._plan.leaps):
                        offers.append((gain - 2 * wrong, alike, near[province], province))
                if offers:
                    self._give(piece, max(offers)[-1])

    def _is_alike(self, piece: int, province: int) -> bool:
        key, own = self._key[piece], self._keys.get(province)
        if own is None or key == own:
            return bool(key == own)
        return province in self._plan.seas and bool(abs(self._colours[key] - self._colours[own]).max() < 6)

    def _is_marked(self, piece: int, near: Counter[int]) -> bool:
        """Whether a piece is the inside of a province that is coloured only by its rim and a mark."""
        around_it = self._beside[piece].keys()
        is_enclosed = len(near) == 1 and all(self._owner[other] for other in around_it)
        return is_enclosed and any(self._beside[other].keys() == {piece} for other in around_it & self._main)

    def _is_offshore(self, piece: int, box: Window) -> bool:
        """Whether a piece lies close to the rest of its province."""
        owner = self._owner[piece]
        main = max((self._area[other] for other in self._main if self._owner[other] == owner), default=0)
        is_larger = self._area[piece] > max(main, self._typical**2 / 2)
        reach = max(3, round((_STRAIT if is_larger else _SOUND) * self._typical))
        pieces = self._pieces[widened(box, reach)]
        close = np.unique(pieces[grown(pieces == piece, reach)])
        return bool(((self._owner[close] == owner) & (close != piece)).any())

    def drop_strays(self) -> None:
        """Loosen the outlying pieces that are islets or decoration, or that touch what they should not."""
        totals, boxes = np.bincount(self._owner, self._area), windows(self._pieces)
        for piece in sorted(self._beside.keys() - self._main, key=lambda piece: self._area[piece]):
            owner = int(self._owner[piece])
            if not owner or any(self._owner[other] == owner for other in self._beside[piece]):
                continue
            near, links = self._neighbours(piece, _GRAZE).keys(), self._plan.links[owner]
            small = self._area[piece] < min((_ISLET * self._typical) ** 2, totals[owner] / 5)
            fits = not (small or near - links or not near)
            fits = fits and (owner in self._plan.seas or self._is_offshore(piece, boxes[piece]))
            self._give(piece, 0)
            needed = sum(self._touching[pair(owner, other)] <= 0 for other in near & links)
            if (needed >= max(1, len(near - links)) and not self._plan.leaps) or fits:
                self._give(piece, owner)

    def dissolved(self) -> Regions:
        """Let the ground around them close over specks, marks, legends, and rivers that armies cross."""
        owners, wet = self._owner[self._pieces], self._wet()[self._pieces]
        loose, _ = ndimage.label(owners == 0)
        links, touching = self._plan.links, +self._touching
        for blob, box in windows(loose.astype(np.int32)).items():
            window = widened(box, 2)
            mask, before = loose[window] == blob, owners[window]
            area, ring = int(mask.sum()), ndimage.binary_dilation(mask) & ~mask
            near = set(np.unique(before[ring]).tolist())
            if not near:
                continue
            rows, columns = ndimage.distance_transform_edt(~ring, return_distances=False, return_indices=True)
            after = np.where(mask, before[rows, columns], before)
            new = {(a, b) for a, b in contacts(after) if a and (a, b) not in touching}
            gain = sum(b in links[a] for a, b in new)
            wrong, at_sea = len(new) - gain, near <= self._plan.seas
            is_mark = not wrong and not at_sea and area < (_MARK * self._typical) ** 2
            is_legend = area > 0.93 * math.prod(side.stop - side.start for side in box) and len(near) < 5
            narrow = area < 0.15 * self._typical * ring.sum()
            if (
                area < (_SPECK * self._typical) ** 2
                or is_mark
                or (is_legend and not wrong)
                or (narrow and gain > wrong and not self._plan.leaps)
            ):
                wet[window][mask] = wet[window][rows, columns][mask]
                touching.update(new)
            elif not (at_sea and not wrong and area < self._typical**2 and not wet[window][mask].any()):
                continue
            owners[window] = after
        return Regions(owners, wet, self._typical, [])


def _add_spot(regions: Regions, province: int, plan: Plan, seeds: dict[int, Pixel]) -> None:
    """Paint a disc as near to a province's point as it can be without wiping out another province."""
    owners, radius = regions.owners, max(2, round(_SPOT * regions.typical))
    areas, limit = np.bincount(owners.ravel()), np.array(owners.shape) - 1
    for turn in range(2000):
        offset = radius * math.sqrt(turn) * np.array([math.sin(2.4 * turn), math.cos(2.4 * turn)])
        row, column = np.clip(
            np.clip(plan.points[province], 0, limit) + offset, radius, limit - radius
        ).astype(int)
        window = around((row, column), radius)
        rows, columns = np.indices(owners[window].shape)
        disc = np.hypot(rows + window[0].start - row, columns + window[1].start - column) <= radius
        covered = np.bincount(owners[window][disc], minlength=len(areas))
        if (2 * covered[1:] <= areas[1:]).all() and not covered[regions.added].any():
            break
    owners[window][disc], regions.wet[window][disc] = province, province in plan.seas
    regions.added.append(province)
