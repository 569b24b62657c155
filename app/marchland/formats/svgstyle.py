"""The properties that attributes, style sheets and `style` give to an SVG element."""

import re
from collections import defaultdict
from collections.abc import Mapping

from marchland.formats.svgselectors import Selectors
from marchland.formats.xmltree import Element

Style = Mapping[str, str]

FARTHEST = 1e12
"""No real drawing has a number this large, and arithmetic on larger ones overflows."""

_INHERITED = ("fill", "fill-rule", "fill-opacity", "stroke", "visibility", "font-size", "text-anchor")
_PROPERTIES = (*_INHERITED, "display", "opacity", "clip-path")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*([a-zA-Z%]*)")
_PIXELS = {"in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16, "em": 16, "ex": 8}


class StyleSheet:
    def __init__(self, root: Element, source: str) -> None:
        text = _COMMENT.sub("", "\n".join(sheet.text or "" for sheet in root.iter("{*}style")))
        rules, selectors = [], Selectors(root, source)
        for rule in text.split("}"):
            head, _, body = rule.rpartition("{")
            if "{" not in head and (declared := _declarations(body)):
                rules += [(*found, declared) for found in selectors.select(head.rpartition(";")[2])]
        self._declared: dict[Element, dict[str, str]] = defaultdict(dict)
        for _, elements, declared in sorted(rules, key=lambda rule: rule[0]):
            for element in elements:
                self._declared[element] |= declared

    def style(self, element: Element, parent: Style) -> Style:
        own = {name: value.strip() for name, value in element.items() if name in _PROPERTIES}
        own |= self._declared.get(element, {}) | _declarations(element.get("style", ""))
        inherited = {name: parent[name] for name in _INHERITED if name in parent}
        return inherited | {name: value for name, value in own.items() if value != "inherit"}


def _declarations(text: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in text.split(";"))
    return {
        name.strip(): value.replace("!important", "").strip()
        for name, _, value in pairs
        if name.strip() in _PROPERTIES
    }


def length(text: str | None, whole: float = 0, default: float = 0) -> float:
    """A length in user units. Percentages are of `whole`."""
    if not (match := _LENGTH.match(text or "")):
        return default
    unit = match[2].lower()
    value = float(match[1]) * (whole / 100 if unit == "%" else _PIXELS.get(unit, 1))
    return value if abs(value) < FARTHEST else default
