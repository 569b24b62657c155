"""The CSS cascade of an SVG document. tinycss2 parses the CSS, and cssselect2 tests its selectors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, TypeVar

import tinycss2
from cssselect2 import ElementWrapper, SelectorError, compiler, parser

from marchland import limits
from marchland.errors import MarchlandError
from marchland.formats.svg.values import (
    FONT_SIZE,
    WIDE_KEYWORDS,
    font_size,
    length,
    plain_value,
    size_in_font,
)
from marchland.formats.xmltree import Element

Style = Mapping[str, str]
_T = TypeVar("_T")

GEOMETRY = frozenset({"x", "y", "width", "height", "cx", "cy", "r", "rx", "ry", "d"})
TRANSFORMS = frozenset({"transform", "translate", "rotate", "scale", "transform-origin", "transform-box"})
_INHERITED = frozenset(
    {"fill", "fill-rule", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"}
    | {"color", "clip-rule", "visibility", "marker-start", "marker-end"}
    | {"font-size", "text-anchor", "dominant-baseline", "writing-mode", "direction", "white-space"}
)
_ATTRIBUTES = _INHERITED | {"display", "opacity", "clip-path", "mask", "mask-type", "overflow", "filter"}
_ATTRIBUTES |= {"stop-color", "stop-opacity", "flood-color", "transform-origin"}
"""The presentation attributes that are read."""
_SHAPING = TRANSFORMS | GEOMETRY | {"fill", "clip-path", "mask", "offset-path", "all"}
_ALIASES = {"mask-image": "mask", "-webkit-mask-image": "mask", "-webkit-clip-path": "clip-path"}
_INITIAL = {"fill": "black", "color": "black", "stroke": "none", "visibility": "visible", "font-size": "16"}
_INITIAL |= {"fill-opacity": "1", "fill-rule": "nonzero", "text-anchor": "start"}
_EMBEDDED_FILE = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]+")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+))?\)")
_MAX_SUBSTITUTIONS, _MAX_VALUE = 16, 2000
_MAX_RULE_DEPTH = 8
_BOUNDS = {">": "min", "<": "max"}
_SCREEN = 1280
"""The width and height in pixels that media queries are asked about."""


class _Block(NamedTuple):
    normal: dict[str, str]
    important: dict[str, str]
    unread: dict[str, str]


class StyleSheet:
    """The rules of a document's `style` elements, as a browser applies them on a light screen."""

    def __init__(self, root: Element, source: str) -> None:
        self._source = source
        self._inline = cache(lambda text: _block(_contents(self._checked(text))))
        self._matched: dict[Element, list[tuple[int, _Block]]] = defaultdict(list)
        self._declared: dict[Element, dict[str, str]] = {}
        self._layers: dict[str, int] = {}
        self.unread: dict[Element, str] = {}
        """For each element, a declaration that would have shaped or coloured it, and could not be read."""
        self.unread_rules: list[str] = []
        """The heads of the at-rules that a browser would apply, and that could not be read."""
        self._namespaces: dict[str, str] = {}
        sheets = [
            (sheet.text or "") + "".join(child.tail or "" for child in sheet)
            for sheet in root.iter("{*}style")
            if _is_for_screen(sheet.get("media", "all")) and sheet.get("type", "").lower() in ("", "text/css")
        ]
        self._checked("".join(sheets))
        parsed = (tinycss2.parse_stylesheet(self._checked(css), skip_comments=True) for css in sheets)
        if not (rules := [rule for items in parsed for rule in self._rules(items, "", "", 0)]):
            return
        index = ElementIndex(root, source)
        matches = [
            (self._layers.get(layer, len(self._layers)), *match, block)
            for selectors, layer, block in rules
            for match in index.select(selectors, self._namespaces)
        ]
        for layer, _, elements, block in sorted(matches, key=lambda match: match[:2]):
            index.add_steps(len(elements) * (len(block.normal) + len(block.important)) // 20)
            for element in elements:
                self._matched[element].append((layer, block))

    def _rules(self, items: Any, outer: str, layer: str, depth: int) -> Iterator[tuple[str, str, _Block]]:
        """Yield the selectors, the cascade layer and the declarations of each rule, nested or not."""
        if outer and any(block := _block(items)):
            yield outer, layer, block
        for item in items if depth < _MAX_RULE_DEPTH else ():
            if item.type not in ("qualified-rule", "at-rule") or (head := _text(item.prelude)) is None:
                continue
            selectors, inner = outer, layer
            if item.type == "qualified-rule":
                size = (1 + head.count("&")) * len(outer)
                limits.check(size, limits.STYLE_CHARACTERS // 100, "characters in a selector", self._source)
                nested = head if "&" in head else f"& :is({head})"
                selectors = nested.replace("&", f":is({outer})") if outer else head
            elif item.lower_at_keyword == "layer":
                for name in head.split(","):
                    inner = f"{layer}.{name.strip() or len(self._layers)}"
                    self._layers.setdefault(inner, len(self._layers))
            elif item.lower_at_keyword == "scope" and " to " not in head and head.startswith("("):
                selectors = f":is{head}"
            elif item.lower_at_keyword in ("scope", "container", "property"):
                self.unread_rules.append(f"@{item.lower_at_keyword} {head}")
                continue
            elif item.lower_at_keyword == "namespace":
                if named := re.fullmatch(r"([\w-]+)\s+(?:url\()?['\"]?([^'\")]*)['\")]*", head):
                    self._namespaces[named[1]] = named[2]
            elif not _applies(item.lower_at_keyword, head):
                continue
            yield from self._rules(_contents(item.content or []), selectors, inner, depth + 1)

    def declared(self, element: Element) -> Style:
        """Return the values that win the cascade on an element itself."""
        if element not in self._declared:
            attributes = {name: value.strip() for name, value in element.items() if name in _ATTRIBUTES}
            plain = {name: plain_value(name, value) for name, value in attributes.items()}
            own = {name: value for name, value in plain.items() if value is not None}
            unread = {name: value for name, value in attributes.items() if value and name not in own}
            matched, inline = self._matched.get(element, []), self._inline(element.get("style", ""))
            for _, block in (*matched, (0, inline)):
                own |= block.normal
                unread |= block.unread
            for _, block in (*sorted(matched, key=lambda match: -match[0]), (0, inline)):
                own |= block.important
            if lost := sorted(unread.keys() & _SHAPING - own.keys()):
                self.unread[element] = f"{lost[0]}: {unread[lost[0]]}"
            self._declared[element] = own
        return self._declared[element]

    def own_style(self, element: Element, ancestors: Sequence[Element]) -> dict[str, str]:
        """Return `declared` with its variables filled in, and with `inherit` for its only wide keyword."""
        own = {}
        for name, value in self.declared(element).items():
            if name.startswith("--"):
                continue
            if "var(" in value:
                value = plain_value(name, self._substituted(value, [element, *ancestors])) or "unset"
            if value == "initial" and name in _INITIAL:
                own[name] = _INITIAL[name]
            elif value not in WIDE_KEYWORDS:
                own[name] = value
            elif value == "inherit" or name in _INHERITED:
                own[name] = "inherit"
        return own

    def style(self, element: Element, parent: Style, ancestors: Sequence[Element] = ()) -> Style:
        """Return an element's computed style. Under a `use`, its ancestors are not those in the document."""
        style = {name: value for name, value in parent.items() if name in _INHERITED}
        for name, value in self.own_style(element, ancestors).items():
            if value == "inherit" or (name, value) == ("color", "currentColor"):
                style |= {name: parent[name]} if name in parent else {}
            elif name == "font-size":
                style[name] = f"{font_size(value, length(parent.get(name), default=FONT_SIZE)):g}"
            else:
                style[name] = value
        return style

    def _substituted(self, value: str, scopes: Sequence[Element]) -> str:
        def lookup(match: re.Match[str]) -> str:
            found = (own[match[1]] for own in map(self.declared, scopes) if match[1] in own)
            return next(found, match[2] or "")[:_MAX_VALUE]

        for _ in range(_MAX_SUBSTITUTIONS):
            if "var(" not in value or len(value) > _MAX_VALUE:
                break
            value = _VARIABLE.sub(lookup, value)
        return "" if "var(" in value else value.strip()

    def _checked(self, css: str) -> str:
        """Return CSS without the data of its embedded fonts, or refuse it if it is still too long."""
        css = _EMBEDDED_FILE.sub("", css)
        limits.check(len(css), limits.STYLE_CHARACTERS, "characters of CSS", self._source)
        return css


def _contents(css: Any) -> Any:
    return tinycss2.parse_blocks_contents(css, skip_comments=True)


def _text(tokens: Any) -> str | None:
    with suppress(RecursionError, TypeError):  # Brackets nested too deep, or a broken token.
        return str(tinycss2.serialize(tokens)).strip()
    return None


def _block(items: Any) -> _Block:
    """Read declarations. As in a browser, one that cannot be read leaves an earlier one standing."""
    block = _Block({}, {}, {})
    for item in items:
        if item.type != "declaration" or (written := _text(item.value)) is None:
            continue
        name = item.name if item.name.startswith("--") else _ALIASES.get(item.lower_name, item.lower_name)
        values = block.important if item.important else block.normal
        if (value := plain_value(name, written)) is None:
            block.unread[name] = written
            continue
        values[name] = value
        if name == "font" and (size := size_in_font(value)):
            values["font-size"] = size
        elif name == "marker":
            values |= {"marker-start": value, "marker-end": value}
    return block


def _applies(keyword: str, condition: str) -> bool:
    if keyword == "media":
        return _is_for_screen(condition)
    tested = re.fullmatch(r"(?:not\s*)?\(\s*([\w-]+)\s*:(.*)\)", condition := condition.lower())
    is_known = (
        not tested or " and " in condition or " or " in condition or plain_value(tested[1], tested[2].strip())
    )
    return keyword == "supports" and bool(is_known) != condition.startswith("not")


def _is_for_screen(queries: str) -> bool:
    def holds(query: str) -> bool:
        fails = bool(re.search(r"\b(print|speech|dark|forced-colors)\b", query))
        query = re.sub(r"(?:width|height)\s*([<>])=?", lambda sign: f"{_BOUNDS[sign[1]]}-width:", query)
        for bound, size in re.findall(r"(min|max)-(?:width|height)\s*:([^():]*)", query):
            fails |= length(size) > _SCREEN if bound == "min" else length(size) < _SCREEN
        return fails == query.lstrip().startswith("not")

    return any(map(holds, queries.lower().split(",")))


class ElementIndex:
    """Finds the elements that selectors match, within `limits.STYLE_STEPS`.

    `cssselect2.Matcher` indexes a selector by its last part alone, so it would try `#par path` on every path.
    With such a rule for each of 2,000 provinces it takes 3.9 s, and this index takes 0.3 s.
    """

    def __init__(self, root: Element, source: str) -> None:
        self._source, self._steps = source, 0
        counted = self._counted

        class Wrapper(ElementWrapper):  # type: ignore[misc]
            """Counts each element that a selector visits, since backtracking can take exponential time."""

            ancestors = property(lambda self: counted(_chain(self, "parent")))
            previous_siblings = property(lambda self: counted(_chain(self, "previous")))

            def iter_children(self) -> Iterator[Any]:
                return counted(super().iter_children())

        self._wrappers = {each.etree_element: each for each in Wrapper.from_xml_root(root).iter_subtree()}
        self._steps = 0
        self._named: dict[str, list[Element]] = defaultdict(list)
        self._inside: dict[str, set[Element]] = {}
        for element, wrapper in self._wrappers.items():
            for name in (f"#{wrapper.id}", *(f".{name}" for name in wrapper.classes)):
                self._named[name].append(element)

    def select(
        self, selectors: Any, namespaces: Style | None = None
    ) -> list[tuple[tuple[int, int, int], list[Element]]]:
        """Return the specificity and the matches of each selector in a list, given as text or as tokens."""
        try:
            parsed = [
                selector for selector in parser.parse(selectors, namespaces) if not selector.pseudo_element
            ]
            return [(selector.specificity, list(self._matches(selector))) for selector in parsed]
        except (SelectorError, NotImplementedError, RecursionError, SyntaxError, MemoryError):
            return []  # The last three are how Python refuses to compile a selector that is nested too deep.

    def _matches(self, selector: Any) -> Iterator[Element]:
        test, scans_siblings = compiler.CompiledSelector(selector).test, "of-type" in repr(selector)
        for element in self._counted(min(self._candidates(selector.parsed_tree), key=len)):
            wrapper = self._wrappers[element]
            self._steps += scans_siblings * len(wrapper.etree_siblings) // 20
            if test(wrapper):
                yield element

    def _candidates(self, tree: Any) -> Iterator[Any]:
        """Yield collections of elements, each of which holds all that a selector can match."""
        yield self._wrappers
        yield from (self._named[name] for name in _last_names(tree))
        while isinstance(tree, parser.CombinedSelector):
            for name in _last_names(tree.left) if tree.combinator in " >" else ():
                if name not in self._inside:
                    inside = (each for top in self._named[name] for each in top.iterdescendants("{*}*"))
                    self._inside[name] = set(self._counted(inside))
                yield self._inside[name]
            tree = tree.left

    def _counted(self, elements: Iterable[_T]) -> Iterator[_T]:
        for element in elements:
            self.add_steps(1)
            yield element

    def add_steps(self, more: int) -> None:
        self._steps += more
        if self._steps > limits.STYLE_STEPS:
            what = f"more than the limit of {limits.STYLE_STEPS:,} elements"
            raise MarchlandError(f"{self._source}: its CSS rules must be tried on {what}")


def _chain(wrapper: Any, link: str) -> Iterator[Any]:
    while wrapper := getattr(wrapper, link):
        yield wrapper


def _last_names(tree: Any) -> Iterator[str]:
    """Yield the `#id` and each `.class` in the last part of a selector."""
    for part in (tree.right if isinstance(tree, parser.CombinedSelector) else tree).simple_selectors:
        if isinstance(part, parser.IDSelector):
            yield f"#{part.ident}"
        elif isinstance(part, parser.ClassSelector):
            yield f".{part.class_name}"
