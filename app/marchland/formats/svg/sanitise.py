"""Removing scripts and external references from SVG, so that it is safe to store, render and share."""

import re

from lxml import etree

from marchland.formats import xmltree
from marchland.formats.xmltree import Element, local_name

_ACTIVE = frozenset(
    {"script", "handler", "listener", "foreignobject", "iframe", "embed", "object", "audio", "video", "link"}
    | {"animate", "animatemotion", "animatetransform", "animatecolor", "set", "discard"}
)
_ACTIVE_NAMESPACES = tuple(
    f"{{http://www.w3.org/{name}}}"
    for name in ("1999/xhtml", "2001/XInclude", "2003/XInclude", "1999/XSL/Transform", "1998/Math/MathML")
)
_LINKS = frozenset({"href", "src", "base", "ping", "absref"})
_WITHIN_FILE = r"#|data:image/(?:png|jpe?g|gif|webp)[;,]"
_INNER_LINK = re.compile(rf"\s*(?:{_WITHIN_FILE})", re.IGNORECASE)
_OUTSIDE_URL = re.compile(
    rf"(?:url\((?!\s*+['\"]?\s*+(?:{_WITHIN_FILE}))|\b(?:image-set|image|src)\()[^)]*\)?", re.IGNORECASE
)
_AT_RULES = re.compile(r"@import[^;]*;?|@font-face\s*+\{[^}]*\}?", re.IGNORECASE)
_ESCAPED_LETTER = re.compile(r"\\(?:0{0,4}([46][1-9a-f]|[57][0-9a])\s?|([g-z-]))", re.IGNORECASE)


def sanitise_tree(root: Element) -> bool:
    """Remove scripts, event handlers and references to other files. Returns whether there were any."""
    changed = False
    for element in list(root.iter()):
        if element is not root and _is_active(element):
            remove(element)
            changed = True
        elif local_name(element):
            changed |= _sanitise_element(element)
    return changed


def sanitised(data: bytes, source: str) -> bytes:
    """Return an SVG file sanitised, decompressed and in UTF-8. If it needs no change, its bytes are kept."""
    root = xmltree.parse(data, source)
    typed = root.getroottree().docinfo.doctype
    instructed = next(root.itersiblings(etree.ProcessingInstruction, preceding=True), None) is not None
    if sanitise_tree(root) or typed or instructed or not _is_plain_utf8(data):
        return etree.tostring(root, encoding="utf-8")
    return data


def remove(element: Element) -> None:
    """Remove an element but keep the text after it, which lxml would remove too."""
    parent, before = element.getparent(), element.getprevious()
    assert parent is not None
    if element.tail and element.tail.strip():
        if before is None:
            parent.text = (parent.text or "") + element.tail
        else:
            before.tail = (before.tail or "") + element.tail
    parent.remove(element)


def _is_plain_utf8(data: bytes) -> bool:
    """Whether every XML parser will decode these bytes as ours did."""
    start = data[:100].lower()
    declared = b"encoding" not in start or b"utf-8" in start
    is_utf_8 = b"\0" not in start and data.decode(errors="ignore").encode() == data
    return start.startswith(b"<") and declared and is_utf_8


def _is_active(element: Element) -> bool:
    if not isinstance(element.tag, str):
        return isinstance(element, etree._ProcessingInstruction)
    return local_name(element).lower() in _ACTIVE or element.tag.startswith(_ACTIVE_NAMESPACES)


def _sanitise_element(element: Element) -> bool:
    changed = False
    if local_name(element) == "style":
        sheet = (element.text or "") + "".join(child.tail or "" for child in element)
        if (safe := _sanitise_css(sheet)) != sheet:
            element[:], element.text, changed = [], safe, True
    for name, value in element.items():
        local = name.rpartition("}")[2].lower()
        if local.startswith("on") or (local in _LINKS and not _INNER_LINK.match(value)):
            del element.attrib[name]
            changed = True
        elif local not in _LINKS and "(" in value and (safe := _sanitise_css(value)) != value:
            element.set(name, safe)
            changed = True
    return changed


def _sanitise_css(text: str) -> str:
    """Remove external references from CSS, even if escaped. A space is left, so that none forms anew."""
    plain = _ESCAPED_LETTER.sub(lambda escape: escape[2] or chr(int(escape[1], 16)), text)
    safe = _OUTSIDE_URL.sub("none", _AT_RULES.sub(" ", plain))
    if safe == plain:
        return text
    return "" if _ESCAPED_LETTER.search(safe) else safe
