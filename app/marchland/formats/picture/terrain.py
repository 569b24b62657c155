"""Saying what each patch of a picture is: sea, land, impassable ground or scenery."""

import math
from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from statistics import median

import numpy as np
from scipy import ndimage

from marchland.formats.picture.merging import Patchwork
from marchland.formats.picture.patches import Patch

_SHADE_OF_SEA = 14
"""In tones."""
_WHITE, _BLACK, _GREY = 245, 40, 14
"""Of 255: bounds on a colour's channels, and on how far apart they are."""
_WET = 0.9
"""The least `wetness` of a sea's colour. Being blue is enough, over a wide area."""
_ALL = 0.97
"""Of a length or an area."""
_SEAS_IN_ONE_COLOUR = 5
# As parts of a typical province's area.
_ISLET = 1 / 13
_POND = 1 / 5
_CHANNEL = 1 / 4
_HALF = 1 / 2


class Kind(Enum):
    LAND = auto()
    SEA = auto()
    IMPASSABLE = auto()
    SCENERY = auto()
    LAKE = auto()


def kinds_of(work: Patchwork, dotted: Collection[Patch]) -> dict[Patch, Kind]:
    margins = _margins(work)
    inner = [patch for patch in work.patches if patch not in margins]
    seas = _seas(work, [patch for patch in inner if not patch.blot], dotted)
    closed = _closed([patch for patch in inner if patch not in seas], dotted)
    dry = [patch for patch in inner if patch not in seas and patch not in work.nameless]
    lands = [group[0] for group in _tints(dry) if group[0].area > _ISLET * work.typical]

    def kind(patch: Patch) -> Kind:
        share = patch.area / work.typical
        ashore = [other for other in patch.seams if other not in seas and other not in margins]
        if patch in margins:
            return Kind.SCENERY
        if patch in seas:
            is_slight = share < _POND or patch in work.unlabelled
            return Kind.LAKE if is_slight and seas.isdisjoint(patch.seams) else Kind.SEA
        if patch in closed:
            return Kind.IMPASSABLE if share > _ISLET and set(ashore) - closed else Kind.SCENERY
        if patch in dotted:
            return Kind.LAND
        if not work.bare.issuperset(ashore):
            # An islet's outline may run into the mainland's.
            is_afloat = 2 * sum(len(patch.seams[other]) for other in ashore) < patch.perimeter
            is_apart = patch in work.unlabelled or not any(map(patch.is_like, lands))
            return Kind.SCENERY if share < _ISLET and is_afloat and is_apart else Kind.LAND
        is_strange = patch in work.bare and not any(map(patch.is_like, lands))
        is_unused = patch in work.unlabelled or is_strange or (share < _ISLET and not ashore)
        return Kind.SCENERY if is_unused else Kind.LAND

    return {patch: kind(patch) for patch in work.patches}


def enclosures(work: Patchwork, kinds: Mapping[Patch, Kind], dotted: Collection[Patch]) -> dict[Patch, Patch]:
    """The patches that belong to a land province beside them, each with that province.

    Water that is too small for a sea is ruled off round a province's islands, or runs between its halves.
    """
    owners: dict[Patch, Patch] = {}
    for water in work.patches:
        if kinds[water] not in (Kind.SEA, Kind.LAKE):
            continue
        share = water.area / work.typical
        shores = [p for p in water.seams if kinds[p] is Kind.LAND and p not in owners]
        shores.sort(key=lambda shore: -len(water.seams[shore]))
        islands = [shore for shore in shores if 2 * len(water.seams[shore]) > shore.perimeter]
        lands: list[Patch] = []
        if len(islands) == 1 and islands[0].area < _HALF * work.typical and share < _HALF:
            mainland = [shore for shore in shores if shore not in islands and shore.area < work.typical]
            lands = islands + mainland[:1]
        elif len(islands) == 1 and islands[0] in dotted and islands[0].area < _POND * work.typical:
            lands = islands if share < 1.5 and len(shores) == 1 else []
        elif share < _CHANNEL and len(shores) > 1:
            banks = sum(len(water.seams[shore]) for shore in shores[:2])
            if banks > 0.7 * water.perimeter and min(s.area for s in shores[:2]) < _HALF * work.typical:
                lands = shores[:2]
        is_one = all(land.is_like(lands[0]) for land in lands) and sum(land in dotted for land in lands) < 2
        if lands and is_one and set(lands).isdisjoint(owners.values()):
            owner = max(lands, key=lambda land: land.area)
            owners |= {patch: owner for patch in (water, *lands) if patch is not owner}
    return owners


def _edge_lengths(work: Patchwork) -> dict[Patch, int]:
    labels = work.labels
    edge = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return dict(zip(work.patches, np.bincount(edge, minlength=len(work.patches)).tolist(), strict=True))


def _margins(work: Patchwork) -> set[Patch]:
    """The paper round a map, and strips for its title: at the edge, in a colour that no province has."""
    height, width = work.labels.shape
    on_edge, margins = _edge_lengths(work), set()
    for patch, (rows, columns) in zip(work.patches, ndimage.find_objects(work.labels + 1), strict=True):
        if not on_edge[patch]:
            continue
        tall, wide = rows.stop - rows.start, columns.stop - columns.start
        spans = (tall > _ALL * height, wide > _ALL * width)
        is_strip = any(spans) and patch.area > 0.9 * tall * wide and tall * wide < height * width / 6
        is_frame = all(spans) and patch.area < height * width / 5
        alone = not any(other.is_like(patch) and not on_edge[other] for other in work.patches)
        is_paper = alone and (patch.colour.min() > _WHITE or patch.colour.max() < _BLACK)
        if is_strip or is_frame or (is_paper and patch.area < height * width / 3):
            margins.add(patch)
    return margins if 2 * len(margins) < len(work.patches) else set()


def _tints(patches: Sequence[Patch]) -> list[list[Patch]]:
    """Patches by colour, each group with its largest first."""
    groups: list[list[Patch]] = []
    for patch in sorted(patches, key=lambda patch: -patch.area):
        if group := next((group for group in groups if group[0].is_like(patch)), None):
            group.append(patch)
        else:
            groups.append([patch])
    return groups


def _seas(work: Patchwork, patches: Sequence[Patch], dotted: Collection[Patch]) -> set[Patch]:
    """Seas are mostly blue, but so are some powers. They are also wide, bare of dots, and round islands."""
    tints, on_edge = _tints(patches), _edge_lengths(work)
    if len(tints) < 2:
        return set()
    whole = sum(patch.area for patch in patches)

    def wetness(group: list[Patch]) -> float:
        large = [patch for patch in group if patch.area > work.typical * _POND] or group
        area = sum(patch.area for patch in group) / whole
        edge = sum(on_edge[patch] for patch in group) / sum(on_edge.values())
        settled = sum(patch in dotted for patch in large) / len(large)
        wide = median(patch.area for patch in large) > work.typical
        members = set(group)
        islands = sum(other not in members and other.seams.keys() <= members for other in patches)
        if not (group[0].is_blue or len(group) > 1 or (islands and not all(on_edge.values()))):
            return 0  # Where provinces are few, any of them is wide and at the edge.
        looks = 1.5 * group[0].is_blue + 0.4 * wide + edge + 0.15 * min(islands, 4) - 4 * settled
        return looks * math.sqrt(min(1, area / 0.1)) + min(area, 0.3)

    sea = max(tints, key=wetness)
    if wetness(sea) < _WET or sum(patch.area for patch in sea) > _ALL * whole:
        return set()
    # Where there are dots, a power's blue has some, so every wide and bare blue is sea.
    # That is not so where the seas share one blue, and need no more.
    is_shared = sum(patch.area > _HALF * work.typical for patch in sea) >= _SEAS_IN_ONE_COLOUR
    least = _HALF * work.typical if dotted and sea[0].is_blue else math.inf
    shades = [
        group
        for group in tints
        if group[0].is_blue
        and (group[0].unlikeness(sea[0]) < _SHADE_OF_SEA or group[0].area > least)
        and not (is_shared and len(group) > 1 and group[0].unlikeness(sea[0]) > _SHADE_OF_SEA)
        and not any(patch in dotted for patch in group)
    ]
    # Narrow water lies all in the shadow of its shores.
    shadows = [shade for patch in sea for shade in patch.shades]
    known = [*shadows, *(patch for patch in patches if patch in dotted)]
    narrows = [
        patch
        for patch in patches
        if patch.calm < 0.8 * patch.area
        and any(map(patch.is_like, shadows))
        and min(known, key=patch.unlikeness) in shadows
    ]
    open_sea = set(sea)
    tinted = (patch for group in (*shades, narrows) for patch in group)
    return open_sea | {patch for patch in tinted if not _is_among(patch, open_sea)}


def _is_among(patch: Patch, others: Collection[Patch]) -> bool:
    return sum(len(seam) for other, seam in patch.seams.items() if other in others) > 0.9 * patch.perimeter


def _closed(land: Sequence[Patch], dotted: Collection[Patch]) -> set[Patch]:
    """What is hatched or black; and what is grey, where the provinces are all of one other colour."""
    tints = _tints([patch for patch in land if not patch.blot])
    usual = max(tints, key=len, default=[])
    plain = len(usual) > 0.7 * len(land)
    grey = [
        patch
        for group in tints
        if plain and group is not usual and np.ptp(group[0].colour) < _GREY
        for patch in group
    ]
    return {patch for patch in land if patch not in dotted and (patch.blot or patch in grey)}
