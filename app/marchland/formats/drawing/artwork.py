"""A drawing as a picture that is safe to keep and to draw."""

import copy
import re
from collections.abc import Collection

from lxml import etree

from marchland.formats.svgshapes import Drawing
from marchland.formats.xmltree import SVG, XLINK, Element, local_name

_ACTIVE = frozenset({"script", "foreignObject", "animate", "animateMotion", "animateTransform", "set"})
_WITHIN_FILE = re.compile(r"\s*(#|data:image/(png|jpe?g|gif|webp)[;,])", re.IGNORECASE)
_OUTSIDE_URL = re.compile(r"url\((?!\s*['\"]?\s*(#|data:))[^)]*\)", re.IGNORECASE)
_AT_RULES = re.compile(r"@import[^;]*;?|@font-face\s*\{[^}]*\}", re.IGNORECASE)
_PLACEHOLDERS = frozenset({"CurrentNote", "CurrentNote2", "CurrentPhase", "currentnoterect"})
"""Where the `diplomacy` package writes the state of a game."""


def picture(drawing: Drawing, hiding: Collection[Element] = ()) -> Element:
    """A copy of the page with no scripts, outside references, placeholders or programs' own data."""
    source = drawing.root.element
    root = copy.deepcopy(source)
    for original, element in list(zip(source.iter(), root.iter(), strict=True)):
        if element is not root and _is_unwanted(element):
            _remove(element)
            continue
        _disarm(element)
        if original in hiding:
            element.set("style", f"{element.get('style', '').rstrip('; ')};display:none".lstrip(";"))
    (x, y), (width, height) = drawing.origin, drawing.size
    root.attrib.update({"viewBox": f"{x} {y} {width} {height}", "width": str(width), "height": str(height)})
    return root


def _is_unwanted(element: Element) -> bool:
    if not local_name(element) or etree.QName(element).namespace not in (SVG, None):
        return True
    return local_name(element) in _ACTIVE or is_placeholder(element)


def is_placeholder(element: Element) -> bool:
    return bool({element.get("id"), element.get("class")} & _PLACEHOLDERS)


def _remove(element: Element) -> None:
    parent, before = element.getparent(), element.getprevious()
    assert parent is not None
    if element.tail and element.tail.strip():
        if before is None:
            parent.text = (parent.text or "") + element.tail
        else:
            before.tail = (before.tail or "") + element.tail
    parent.remove(element)


def _disarm(element: Element) -> None:
    element.tag = f"{{{SVG}}}{local_name(element)}"
    if local_name(element) == "style":
        element.text = _OUTSIDE_URL.sub("none", _AT_RULES.sub("", element.text or ""))
    for name, value in element.items():
        links = name in ("href", f"{{{XLINK}}}href")
        if name.lower().startswith("on") or (links and not _WITHIN_FILE.match(value)):
            del element.attrib[name]
        elif not links and "(" in value:
            element.set(name, _OUTSIDE_URL.sub("none", value))
