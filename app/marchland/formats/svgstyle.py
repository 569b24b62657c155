"""The properties that attributes, style sheets and `style` give to an SVG element."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import cssselect
from lxml import etree

from marchland.formats.xmltree import Element

Style = Mapping[str, str]

FARTHEST = 1e12
"""No real drawing has a number this large, and arithmetic on larger ones overflows."""

_INHERITED = ("fill", "fill-rule", "fill-opacity", "stroke", "visibility", "font-size", "text-anchor")
_PROPERTIES = (*_INHERITED, "display", "opacity", "clip-path")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_PLAIN = re.compile(r"[.#][A-Za-z_][\w-]*")
_LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*([a-zA-Z%]*)")
_PIXELS = {"in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16, "em": 16, "ex": 8}


class _AnyNamespace(cssselect.GenericTranslator):
    def xpath_element(self, selector: Any) -> Any:
        path = self.xpathexpr_cls()
        if selector.element:
            path.add_condition(f"local-name() = {self.xpath_literal(selector.element)}")
        return path


class StyleSheet:
    def __init__(self, root: Element) -> None:
        text = _COMMENT.sub("", "\n".join(sheet.text or "" for sheet in root.iter("{*}style")))
        rules, named = [], _by_class_and_id(root)
        for rule in text.split("}"):
            head, _, body = rule.rpartition("{")
            if "{" not in head and (declared := _declarations(body)):
                rules += [(*found, declared) for found in _selected(root, named, head.rpartition(";")[2])]
        self._declared: dict[Element, dict[str, str]] = defaultdict(dict)
        for _, elements, declared in sorted(rules, key=lambda rule: rule[0]):
            for element in elements:
                self._declared[element] |= declared

    def style(self, element: Element, parent: Style) -> Style:
        own = {name: value.strip() for name, value in element.items() if name in _PROPERTIES}
        own |= self._declared.get(element, {}) | _declarations(element.get("style", ""))
        inherited = {name: parent[name] for name in _INHERITED if name in parent}
        return inherited | {name: value for name, value in own.items() if value != "inherit"}


def _by_class_and_id(root: Element) -> dict[str, list[Element]]:
    """Illustrator writes a rule for each of thousands of classes, which XPath would seek one by one."""
    named = defaultdict(list)
    for element in root.iter("{*}*"):
        for name in (f"#{element.get('id', '')}", *(f".{name}" for name in element.get("class", "").split())):
            named[name].append(element)
    return named


def _selected(
    root: Element, named: Mapping[str, list[Element]], selectors: str
) -> list[tuple[tuple[int, int, int], list[Element]]]:
    if all(map(_PLAIN.fullmatch, names := [name.strip() for name in selectors.split(",")])):
        return [((1, 0, 0) if name[0] == "#" else (0, 1, 0), named.get(name, [])) for name in names]
    try:
        return [
            (selector.specificity(), root.xpath(_AnyNamespace().selector_to_xpath(selector)))
            for selector in cssselect.parse(selectors)
        ]
    except (cssselect.SelectorError, etree.XPathError, RecursionError):
        return []  # A browser skips a rule that it cannot read, too.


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
