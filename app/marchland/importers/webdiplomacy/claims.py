"""Finding each province's pixels, from the point where its unit stands.

The site colours a land by changing the palette at that point, so a land is every pixel of its index. Seas
share an index, and are told apart by the lines between them.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage, sparse
from scipy.sparse.linalg import splu

from marchland.importers.webdiplomacy.pictures import Pictures
from marchland.importers.webdiplomacy.pixels import (
    Labels,
    Mask,
    Pixel,
    around,
    components,
    nearest,
    thick,
    widened,
    windows,
)
from marchland.mapmodel.cells import fill_gaps

_WALK_CELLS = 30_000
_LEAST_POOL = 150
"""In pixels. What the picture of names encloses is the inside of a letter, if it is smaller."""
_SEED_PULL, _SHORE_PULL, _LEAK = 1.0, 0.05, 1e-4


@dataclass(frozen=True)
class Plan:
    """What the board says of the provinces, which are numbered from 1."""

    points: Mapping[int, Pixel]
    seas: frozenset[int]
    afloat: frozenset[int]
    """Provinces that the site takes for seas, although armies may enter them."""
    links: Mapping[int, frozenset[int]]
    """For units of either kind, in either direction."""
    lakes: Sequence[Pixel] = ()
    """Points in water that is no province."""

    @cached_property
    def leaps(self) -> bool:
        """Whether a link is no sign that provinces touch. On a flat map they average under six neighbours."""
        return sum(map(len, self.links.values())) > 11 * len(self.links)


@dataclass
class Claims:
    labels: Labels
    """Each pixel's province, or 0."""
    patches: Labels
    """A number for each patch of one colour that no line crosses."""
    seeds: dict[int, Pixel]
    """A pixel of each province that has any."""
    lines: set[int]
    """The keys that borders are drawn in."""


def claim(pictures: Pictures, plan: Plan) -> Claims:
    keys, patches = pictures.keys, components(pictures.keys)
    solid = thick(keys, 1)
    hairlines = np.bincount(keys[~solid], minlength=keys.max() + 1)
    seeds = _seeds(keys, solid, hairlines, plan)
    by_key, by_patch = defaultdict(list), defaultdict(list)
    for province, seed in seeds.items():
        by_key[int(keys[seed])].append(province)
        by_patch[int(patches[seed])].append(province)
    of_key, of_patch = np.zeros(keys.max() + 1, np.int32), np.zeros(patches.max() + 1, np.int32)
    for table, groups in ((of_key, by_key), (of_patch, by_patch)):
        for group, provinces in groups.items():
            table[group] = provinces[0] if len(provinces) == 1 else 0
    lines = set(np.flatnonzero(hairlines > sum(keys.shape) / 2).tolist()) - by_key.keys()
    claims = Claims(np.maximum(of_key[keys], of_patch[patches]), patches, seeds, lines)
    shared = {patch: provinces for patch, provinces in by_patch.items() if len(provinces) > 1}
    boxes, known = windows(patches) if shared else {}, claims.labels.copy()
    for patch, provinces in shared.items():
        window = widened(boxes[patch], 8)
        corner = np.array([window[0].start, window[1].start])
        inside = {p: (int(seeds[p][0] - corner[0]), int(seeds[p][1] - corner[1])) for p in provinces}
        mask = patches[window] == patch
        owners, pools = _divide(mask, pictures.ink[window], known[window], inside, plan)
        claims.labels[window][mask] = owners[mask]
        patches[window][mask] = pools[mask] + patches.max()
    # Rivers and hairlines are left to the ground around them.
    areas = np.bincount(claims.labels[solid], minlength=len(plan.points) + 1)
    claims.labels[~solid & (areas > 0)[claims.labels]] = 0
    for province, seed in list(seeds.items()):
        window = around(seed, 40)
        found = nearest(claims.labels[window] == province, (min(seed[0], 40), min(seed[1], 40)), 40)
        if found:
            seeds[province] = found[0] + window[0].start, found[1] + window[1].start
        else:
            del seeds[province]
    return claims


def _seeds(keys: Labels, solid: Mask, hairlines: NDArray[np.intp], plan: Plan) -> dict[int, Pixel]:
    """Each province's point, moved off any line. Nothing colours a sea, so its point may even be ashore."""
    height, width = keys.shape
    seeds = {p: (y, x) for p, (y, x) in plan.points.items() if 0 <= y < height and 0 <= x < width and x + y}
    reach = int(math.sqrt(keys.size / len(plan.points)) / 3)
    line = int(hairlines.argmax())
    if hairlines[line] > sum(keys.shape):
        off_lines = solid & (keys != line)
        for province, seed in seeds.items():
            if keys[seed] == line and (keys[around(seed, 5)] == line).mean() < 0.7:
                seeds[province] = nearest(off_lines, seed, reach) or seed
    at_sea = Counter(int(keys[seed]) for p, seed in seeds.items() if p in plan.seas)
    ashore = Counter(int(keys[seed]) for p, seed in seeds.items() if p not in plan.seas)
    open_water = solid & np.isin(keys, [key for key, count in at_sea.items() if count > max(1, ashore[key])])
    for sea in plan.seas & seeds.keys():
        key = int(keys[seeds[sea]])
        if not open_water[seeds[sea]] and (at_sea[key] == 1 or at_sea[key] > ashore[key]):
            is_astray = (
                ashore[key] or not solid[seeds[sea]] or (keys[around(seeds[sea], 8)] == key).mean() < 0.5
            )
            seeds[sea] = (nearest(open_water, seeds[sea], reach) if is_astray else None) or seeds[sea]
    return seeds


def _divide(
    mask: Mask, ink: Mask, known: Labels, seeds: Mapping[int, Pixel], plan: Plan
) -> tuple[Labels, Labels]:
    """Share out one patch. Gives each pixel's province, and its pool among those that the ink encloses."""
    clear = mask & ~ink if 2 * (mask & ink).sum() < mask.sum() else mask
    pools = ndimage.label(clear)[0]
    pools[(np.bincount(pools.ravel()) < _LEAST_POOL)[pools]] = 0
    if not pools.any():
        pools = mask.astype(np.int32)
    clear, pools = pools > 0, fill_gaps(pools)
    by_pool = defaultdict(list)
    for province, seed in seeds.items():
        by_pool[int(pools[seed])].append(province)
    owners = np.zeros(mask.shape, np.int32)
    boxes = windows(np.where(mask, pools, 0))
    for pool, provinces in by_pool.items():
        window = widened(boxes[pool], 8)
        own = mask[window] & (pools[window] == pool)
        # A land whose point is in open water is too small for the picture, and gets a spot later.
        provinces = [p for p in provinces if p in plan.seas] or provinces
        if len(provinces) == 1:
            owners[window][own] = provinces[0]
            continue
        points = [(seeds[p][0] - window[0].start, seeds[p][1] - window[1].start) for p in provinces]
        shores = [plan.links[province] for province in provinces]
        shares = _random_walk(own & clear[window], known[window], points, shores)
        owners[window][own] = np.array(provinces)[shares[own]]
    return owners, pools.astype(np.int32)


def _random_walk(
    mask: Mask, known: Labels, seeds: Sequence[Pixel], shores: Sequence[frozenset[int]]
) -> Labels:
    """Give each pixel to the seed whose point or shores a random walk from it is likeliest to reach first.

    Few walks pass a gap in a line or a narrow strait, so borders fall there. `shores` lists the provinces
    in `known` that each seed's province should touch. The result counts seeds from 0.
    """
    step = max(1, math.ceil(math.sqrt(mask.sum() / _WALK_CELLS)))
    height, width = (-(-side // step) for side in mask.shape)
    padded = np.pad(mask, ((0, height * step - mask.shape[0]), (0, width * step - mask.shape[1])))
    cells = padded[::step, ::step]
    if not (count := int(cells.sum())):
        return np.zeros(mask.shape, np.int32)
    numbers = np.cumsum(cells).reshape(cells.shape) - 1
    south = np.asarray(padded[:, ::step].reshape(height, step, width).all(axis=1))[:-1] & cells[1:]
    east = np.asarray(padded[::step].reshape(height, width, step).all(axis=2))[:, :-1] & cells[:, 1:]
    starts = np.concatenate([numbers[:-1][south], numbers[:, :-1][east]])
    ends = np.concatenate([numbers[1:][south], numbers[:, 1:][east]])
    ways = sparse.coo_array((np.ones(len(starts)), (starts, ends)), (count, count))
    beside = ndimage.maximum_filter(known[::step, ::step], 3 + 2 * (3 // step))[cells]
    pull = _SHORE_PULL * (beside > 0) + _LEAK / count
    gains = np.stack([_SHORE_PULL * np.isin(beside, list(shore)) for shore in shores], axis=1)
    places = np.argwhere(cells)
    for n, seed in enumerate(seeds):
        near = np.argsort(((places * step - seed) ** 2).sum(axis=1), kind="stable")[:5]
        pull[near] += _SEED_PULL
        gains[near, n] += _SEED_PULL
    ways = ways + ways.T
    system = sparse.diags_array(ways.sum(axis=1) + pull) - ways
    chances = splu(sparse.csc_array(system), permc_spec="MMD_AT_PLUS_A").solve(gains)
    reached = np.zeros(cells.shape, np.int32)
    reached[cells] = np.where(chances.max(axis=1) > 0, np.arange(1, count + 1), 0)
    nearest_cell = fill_gaps(reached) - 1
    shares, best = np.zeros(mask.shape, np.int32), np.zeros(mask.shape, np.float32)
    for n, chance in enumerate((chances / np.maximum(chances.max(axis=1, keepdims=True), 1e-300)).T):
        coarse = Image.fromarray(chance[nearest_cell].astype(np.float32))
        enlarged = coarse.resize(padded.shape[::-1], Image.Resampling.BILINEAR)
        fine = np.asarray(enlarged)[: len(mask), : mask.shape[1]]
        shares[fine > best], best = n, np.maximum(best, fine)
    return shares
