"""Reading jDip's conditional borders as special crossings.

A border belongs to a province, and holds for units that come from the provinces in its `from`. With no `from`
it holds for all that enter, and, if it forbids, for those that leave. It forbids a crossing when all of its
conditions are met, and its `baseMoveModifier` holds whatever they are.
"""

import re
from collections import defaultdict

from marchland.board import Movement, Season, SpecialCrossing, Weak, province_of
from marchland.formats.xmltree import Element
from marchland.importers.variant.definition import Link, Variant

_CONDITIONS = {
    "unitTypes": "for {}",
    "orderTypes": "on {}",
    "season": "in {}",
    "phase": "in {}",
    "year": "in the years {}",
}
_MOVEMENTS = {"army": Movement.ARMY, "a": Movement.ARMY, "fleet": Movement.FLEET, "f": Movement.FLEET}
_Effect = Season | Weak


def read_borders(variant: Variant, root: Element, source: str) -> None:
    """A special crossing holds both ways, so a border that holds one way only is noted as unsupported."""
    neighbours: dict[str, set[str]] = defaultdict(set)
    for start, end in variant.province_links():
        neighbours[start].add(end)
        neighbours[end].add(start)
    provinces = defaultdict(list)
    for entry, id in zip(root.findall("PROVINCE"), variant.provinces, strict=True):
        for name in _words(entry, "borders"):
            provinces[name].append(id)

    effects: dict[tuple[Link, _Effect], Element] = {}
    unsupported: list[Element] = []
    for border in root.iterfind("BORDER_DEFINITIONS/BORDER"):
        ids, where = provinces.get(border.get("id", "").lower(), []), f"{source}, line {border.sourceline}"
        starts = {province_of(variant.place(word, where)) for word in _words(border, "from") if ids}
        entering = {(start, id) for id in ids for start in neighbours[id] & (starts or neighbours[id])}
        forbidden = entering if starts else entering | {(end, start) for start, end in entering}
        conditions = {name: words for name in _CONDITIONS if (words := _words(border, name))}
        modifier = border.get("baseMoveModifier", "").strip()
        if modifier == "-1":
            effects |= {(link, Weak.RIVER): border for link in entering}
        elif modifier not in ("", "0"):
            unsupported.append(border)
        if conditions in ({"season": ["spring"]}, {"season": ["fall"]}):
            effects |= {(link, Season(conditions["season"][0])): border for link in forbidden}
        elif conditions.keys() == {"unitTypes"} and _MOVEMENTS.keys() >= set(conditions["unitTypes"]):
            for way in {_MOVEMENTS[word] for word in conditions["unitTypes"]}:
                variant.links[way] = {
                    (a, b) for a, b in variant.links[way] if (province_of(a), province_of(b)) not in forbidden
                }
        elif conditions:
            unsupported.append(border)

    links = variant.province_links()
    kept: dict[Link, list[_Effect]] = defaultdict(list)
    for ((start, end), effect), border in effects.items():
        if (start, end) not in links:
            continue
        if (end, start) in links and ((end, start), effect) not in effects:
            unsupported.append(border)
        elif effect not in (held := kept[min(start, end), max(start, end)]):
            held.append(effect)
    crossings = (
        SpecialCrossing(pair, closed_in=effect)
        if isinstance(effect, Season)
        else SpecialCrossing(pair, weak=effect)
        for pair in sorted(kept)
        for effect in sorted(kept[pair])
    )
    variant.set_rules(crossings=tuple(crossings))
    for border in dict.fromkeys(unsupported):
        if ids := provinces.get(border.get("id", "").lower(), []):
            variant.unsupported_rule(f"the border of {', '.join(ids)}: {_describe(border)}", ids)


def _words(element: Element, attribute: str) -> list[str]:
    return re.findall(r"[^\s,]+", element.get(attribute, "").lower())


def _describe(border: Element) -> str:
    """Describe a conditional border, in the file's own words if it has any."""
    if description := border.get("description", "").strip():
        return description
    strength = border.get("baseMoveModifier")
    effect = f"a move's strength changes by {strength}" if strength else "it is closed"
    forms = {"from": "from {}", **_CONDITIONS}
    return " ".join(
        [effect, *(form.format(border.get(name)) for name, form in forms.items() if border.get(name))]
    )
