"""Reading texts such as `(nc)` and `South Coast`, which name the coast that they stand beside."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import shapely

from marchland.importers.svg import naming
from marchland.importers.svg.regions import Region, RegionIndex
from marchland.importers.svg.text import Text
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.model import Map

_LABEL = re.compile(
    r"(?:(?P<province>[^(/]+?) ?(?=[(/]))?(?P<bracket>[(/])?"
    r"(?P<side>[nsew](?=\.?c\.?(?!\w))|(?:north|south|east|west|[nsew])(?=(?:ern|\.)? coast))"
    r"(?:\.?c\.?|(?:ern|\.)? coast)\)?",
    re.IGNORECASE,
)
_REACH = 3
"""How far outside its province a label may be, as a multiple of its height."""


def take_coast_labels(texts: Sequence[Text], regions: Sequence[Region]) -> tuple[list[Text], dict[Text, str]]:
    """Return the other texts, and each label with its coast, such as `NC`.

    Where nothing else names a region, `West Coast` is its name, and `Spain (nc)` gives it one.
    """
    found = {text: match for text in texts if (match := _LABEL.fullmatch(text.words[:200]))}
    if not found:
        return list(texts), {}
    index, others, labels = RegionIndex(regions), [text for text in texts if text not in found], {}
    named, counts = {index.at(t.middle) for t in others}, Counter(index.at(t.middle) for t in found)
    for text, match in found.items():
        home = index.at(text.middle)
        is_bare = home and home not in named and home.keys <= {naming.key(text.words)}
        if is_bare and not match["bracket"] and counts[home] == 1:
            others.append(text)
            continue
        labels[text] = f"{match['side'][0]}c".upper()
        if is_bare and match["province"]:
            others.append(replace(text, words=match["province"]))
            named.add(home)
    return others, labels


def mark_coasts(map: Map, regions: Sequence[Region], labels: Mapping[Text, str]) -> None:
    """Give each label to the nearest province that has several coasts, unless a shape marks those."""
    split = [region for region in regions if labels and len(coasts(map, region.id)) > 1]
    index, marked = RegionIndex(split), {region for region in split if region.coasts}
    for text, coast in labels.items():
        near = index.near(text.middle, _REACH * text.height + text.width / 2)
        point = shapely.Point(text.middle)
        if (
            region := min(near, key=lambda r: r.shape.distance(point), default=None)
        ) and region not in marked:
            region.coasts = {coast: point, **region.coasts}
