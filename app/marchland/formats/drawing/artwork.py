"""A drawing as a picture that is safe to keep and to draw."""

import copy
from collections.abc import Collection

from lxml import etree

from marchland.formats import inert
from marchland.formats.svgshapes import Drawing
from marchland.formats.xmltree import SVG, Element, local_name

_PLACEHOLDERS = frozenset({"CurrentNote", "CurrentNote2", "CurrentPhase", "currentnoterect"})
"""Where the `diplomacy` package writes the state of a game."""


def picture(drawing: Drawing, hiding: Collection[Element] = ()) -> Element:
    """A copy of the page with no scripts, outside references, placeholders or programs' own data."""
    source = drawing.root.element
    root = copy.deepcopy(source)
    for original, element in list(zip(source.iter(), root.iter(), strict=True)):
        if element is not root and _is_unwanted(element):
            inert.remove(element)
            continue
        element.tag = f"{{{SVG}}}{local_name(element)}"
        if original in hiding:
            element.set("style", f"{element.get('style', '').rstrip('; ')};display:none".lstrip(";"))
    inert.disarm(root)
    (x, y), (width, height) = drawing.origin, drawing.size
    root.attrib.update({"viewBox": f"{x} {y} {width} {height}", "width": str(width), "height": str(height)})
    return root


def _is_unwanted(element: Element) -> bool:
    if not local_name(element) or etree.QName(element).namespace not in (SVG, None):
        return True
    return is_placeholder(element)


def is_placeholder(element: Element) -> bool:
    return bool({element.get("id"), element.get("class")} & _PLACEHOLDERS)
