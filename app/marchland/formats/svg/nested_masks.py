"""Counting how often a renderer would draw the masks and patterns that other masks and patterns use."""

import re
from collections import Counter
from graphlib import CycleError, TopologicalSorter

from marchland.formats.xmltree import Element, href, local_name

_LINK = re.compile(r"url\(\s*['\"]?#([^'\")\s]+)")
_PAINTED_APART = ("{*}mask", "{*}pattern")


def count_nested_masks(root: Element) -> int:
    """Return the count for the one that multiplies most. Those that style sheets refer to are not counted."""
    by_id = {element.get("id", ""): element for element in root.iter(*_PAINTED_APART)}
    uses = {id: _uses(element, by_id) for id, element in by_id.items()}
    try:
        order = list(TopologicalSorter(uses).static_order())
    except CycleError:  # The renderer breaks the circle, at a place of its own choosing.
        order = list(reversed(uses))
    counts: dict[str, int] = {}
    for id in order:
        count = sum(times * (1 + counts.get(other, 0)) for other, times in uses[id].items())
        counts[id] = min(count, 2**32)
    return max(counts.values(), default=0)


def _uses(definition: Element, by_id: dict[str, Element]) -> Counter[str]:
    values = (value for part in definition.iter("{*}*") for value in part.values())
    links = [id for value in values for id in _LINK.findall(value)]
    if local_name(definition) == "pattern":
        links.append(href(definition).removeprefix("#"))
    return Counter(id for id in links if id and id in by_id)
