"""Parsing XML within the limits, without loading anything that the file refers to."""

import gzip
import io
import re
import zlib

from lxml import etree

from marchland import limits
from marchland.decoding import WESTERN, ascii_start, binary_kind, encoding_of
from marchland.errors import MarchlandError

Element = etree._Element

SVG = "http://www.w3.org/2000/svg"
XLINK = "http://www.w3.org/1999/xlink"

_TEXT_KINDS = (
    (r"(?i)<(!doctype\s+html|html)", "a web page"),
    (r"(?i)<\?php", "PHP"),
    (r"\{\s*[\"}]|\[\s*[\[{\"\d\]]", "a JSON file"),
)
_DECLARED_ENCODING = re.compile(r"^<\?xml[^>]*?encoding\s*=\s*[\"']([\w.:-]+)")
_BLANK_START = re.compile(rb"(?:\xef\xbb\xbf|\s)++(?=<)")
_CUT_SHORT = re.compile(r"Premature end|Couldn't find end of Start Tag|not finished|not terminated")
_TOO_DEEP = "/*" * (limits.NESTING + 1)
_NESTED = f"its elements are nested deeper than the limit of {limits.NESTING}"
_ENTITY = re.compile(rb"<!ENTITY\s+(?:%\s+)?([^\s<]+)\s+(\"[^\"]*\"|'[^']*')")
_MARKUP = re.compile(rb"<|&#0*(60|38);|&#x0*(3[cC]|26);|&(?!#|amp;|lt;|gt;|quot;|apos;)")


def parse(data: bytes, source: str, encoding: str | None = None) -> Element:
    """The root of a document, which may be gzipped. `source` names the file in messages.

    Give `encoding` for text that was encoded here, and did not come straight from a file.
    """
    data = unzipped(data, source)
    _check_kind(data, source)
    blank = found[0] if (found := _BLANK_START.match(data)) else b""  # lxml would refuse it.
    content, skipped_lines = data[len(blank) :], blank.count(b"\n")
    _check_size(content.replace(b"\0", b""), source)
    try:
        # libxml2 bounds the growth of entities even with `huge_tree`, which embedded pictures need.
        parser = etree.XMLParser(
            encoding=encoding or _encoding(content),
            resolve_entities="internal",
            load_dtd=False,
            no_network=True,
            huge_tree=True,
        )
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise MarchlandError(f"{source}: {_describe(error, content, skipped_lines)}") from None
    if deepest := root.xpath(_TOO_DEEP):
        raise MarchlandError(f"{source}: line {deepest[0].sourceline}: {_NESTED}")
    _check_uses(root, source)
    return root


def href(element: Element) -> str:
    return (element.get("href") or element.get(f"{{{XLINK}}}href") or "").strip()


def local_name(element: Element) -> str:
    """An element's tag without its namespace. Comments and processing instructions have none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def unzipped(data: bytes, source: str) -> bytes:
    """Decompress the data if it is gzipped."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        raise MarchlandError(f"{source}: the compressed file is cut short or damaged") from None
    limits.check_bytes(len(data), source, "it unpacks to")
    return data


def _check_kind(data: bytes, source: str) -> None:
    start = ascii_start(data)
    kind = binary_kind(data) or next((kind for mark, kind in _TEXT_KINDS if re.match(mark, start)), None)
    if not kind and not start.startswith("<"):
        if not data.strip():
            raise MarchlandError(f"{source}: the file is empty")
        kind = "plain text" if encoding_of(data) else "binary data"
    if kind:
        raise MarchlandError(f"{source}: seems to be {kind}, not an SVG or XML file")


def _encoding(data: bytes) -> str | None:
    """The encoding to tell lxml, or None where the file's declaration names a code page and is right.

    Editors save a file in another encoding and leave its declaration as it was, so that is only a candidate.
    """
    from chardet.registry import lookup_encoding

    declared = map(lookup_encoding, _DECLARED_ENCODING.findall(ascii_start(data)))
    # UTF-7 could hide elements from `_check_size`.
    found = encoding_of(data, [*WESTERN, *(name for name in declared if name and name != "utf-7")]) or "utf-8"
    return re.sub("-sig|-(?=[lb]e)", "", found) if found in WESTERN else None  # As libxml2 spells it.


def _check_size(data: bytes, source: str) -> None:
    """Count before parsing, since the tree takes fifty times the memory of a file of empty elements."""
    limits.check(data.count(b"<") - data.count(b"</"), limits.XML_ELEMENTS, "elements", source)
    limits.check(data.count(b"="), limits.XML_ATTRIBUTES, "attributes", source)
    # libxml2 lets entities add five times a file's size, which is too much of a large file.
    if len(data) > limits.MB and (values := [value for _, value in _ENTITY.findall(data)]):
        uses = data.count(b"&")
        if uses * max(map(len, values)) > limits.FILE_BYTES or any(map(_MARKUP.search, values)):
            raise MarchlandError(f"{source}: its entities hold markup or too much text for so large a file")


def _check_uses(root: Element, source: str) -> None:
    """A `use` of a group of `use`s multiplies, so a few lines can stand for billions of parts."""
    if not (wanted := {href(use) for use in root.iter("{*}use")}):
        return
    targets = {
        name: part for part in reversed(root.findall(".//*[@id]")) if (name := f"#{part.get('id')}") in wanted
    }
    sizes: dict[str, int] = {}

    def size(name: str, depth: int) -> int:
        if name in targets and name not in sizes and depth < limits.NESTING:
            sizes[name] = 0  # Stops a `use` that refers to itself.
            shown = sum(size(href(use), depth + 1) for use in targets[name].iter("{*}use"))
            sizes[name] = shown + int(targets[name].xpath("count(descendant-or-self::*)"))
            if sizes[name] > limits.DRAWING_PARTS:
                what = f"its `use` elements multiply to more than {limits.DRAWING_PARTS:,} parts"
                raise MarchlandError(f"{source}: line {targets[name].sourceline}: {what}")
        return sizes.get(name, 0)

    for name in targets:
        size(name, 0)


def _describe(error: etree.XMLSyntaxError, data: bytes, skipped_lines: int) -> str:
    line, column = error.position
    cause = " ".join(re.sub(r", line \d+, column \d+$", "", error.msg).split())[:200]
    if "amplification" in cause or "entity reference loop" in cause:
        return "its entities expand without bound"
    if "Excessive depth" in cause:
        return f"line {line + skipped_lines}: {_NESTED}"
    last_line = (data := data.rstrip(b"\0 \t\r\n")).count(b"\n") + 1
    if _CUT_SHORT.search(cause) or (line >= last_line and not data.endswith(b">")):
        cause = "the file is cut short"
    elif missing := re.match(r"Entity '(.*)' not defined", cause):
        cause = f"the entity &{missing[1]}; is not defined in this file, and other files are never read"
    else:
        cause = f"broken XML: {cause}"
    return f"line {line + skipped_lines}, column {column}: {cause}"
