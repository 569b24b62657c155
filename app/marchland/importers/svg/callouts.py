"""Finding the province of a name that stands on a plate, or at the end of a line that points to it."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

import numpy as np
import shapely

from marchland.formats.svg.shapes import Node
from marchland.importers.svg.regions import Region, RegionIndex
from marchland.importers.svg.text import Text

_MARGIN = 2
"""How much wider and higher than its name a plate may be, as a multiple of the name's height."""


def plates(regions: Sequence[Region], names: Sequence[Text]) -> set[Region]:
    """Return the unnamed shapes that fit closely around a name, and lie on a region that has no other."""
    index, found = RegionIndex(regions), set()
    homes = {text: index.at(text.middle) for text in names}
    taken = set(homes.values())
    for text, home in homes.items():
        if home and not home.keys and home.shape.area > 0.75 * home.shape.envelope.area:
            size = np.ptp(np.reshape(home.shape.bounds, (2, 2)), axis=0)
            is_snug = (size < np.add((text.width, text.height), _MARGIN * text.height)).all()
            found |= {home} if is_snug and set(index.near(text.middle, 0)) - taken else set()
    grounds = {region.pieces[0].colour for region in regions if region not in found}
    return {region for region in found if region.pieces[0].colour not in grounds}


def follow_leaders(
    regions: Sequence[Region], names: Sequence[Text], lines: Sequence[Node], grid: int
) -> list[Node]:
    """Move each name along its line into a region that has none. Returns those lines."""
    index, tree = RegionIndex(regions), shapely.STRtree([text.line for text in names])
    counts, used = Counter(index.at(text.middle) for text in names), []
    for node in (node for node in lines if names and len(node.lines) == 1 and len(node.lines[0]) <= 3):
        for start, tip in permutations(map(shapely.Point, node.lines[0][[0, -1]] * grid)):
            text = names[int(tree.nearest(start))]
            home, target = index.at(text.middle), index.at((tip.x, tip.y))
            is_spare = not home or counts[home] > 1
            is_wanted = (
                target and not counts[target] and not target.shape.boundary.dwithin(tip, text.height / 5)
            )
            if is_spare and is_wanted and text.line.dwithin(start, text.height):
                text.middle = tip.x, tip.y
                counts.update({home: -1, target: 1})
                used.append(node)
    return used
