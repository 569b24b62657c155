"""The one XML reader. It loads nothing that a file points to, and lets no file grow without bound."""

import gzip
import io
import re
import zlib

from lxml import etree

from marchland import limits
from marchland.decoding import binary_kind, decode_text, opening
from marchland.errors import MarchlandError

Element = etree._Element

SVG = "http://www.w3.org/2000/svg"
XLINK = "http://www.w3.org/1999/xlink"

_TEXT_KINDS = (
    (r"(?i)<(!doctype\s+html|html)", "a web page"),
    (r"\{\s*[\"}]|\[\s*[\[{\"\d\]]", "a JSON file"),
)
_DECLARED_ENCODING = re.compile(r"<\?xml[^>]*?encoding\s*=\s*[\"']([\w.:-]+)")
_CUT_SHORT = re.compile(r"Premature end|Couldn't find end of Start Tag|not finished|not terminated")
_TOO_DEEP = "/*" * (limits.NESTING + 1)
_NESTED = f"its elements are nested deeper than the limit of {limits.NESTING}"
_ENTITY = re.compile(r"<!ENTITY\s+(?:%\s+)?([^\s<]+)\s+(\"[^\"]*\"|'[^']*')")
_MARKUP = re.compile(r"<|&#0*(60|38);|&#x0*(3[cC]|26);|&(?!#|amp;|lt;|gt;|quot;|apos;)")


def parse(data: bytes, source: str) -> Element:
    """The root of a document, which may be gzipped. `source` names the file in messages."""
    text = _decoded(unzipped(data, source), source)
    content = text.lstrip()
    if not content.startswith("<"):
        what = "seems to be plain text, not an SVG or XML file" if content else "the file is empty"
        raise MarchlandError(f"{source}: {what}")
    _check_size(content, source)
    # libxml2 bounds the growth of entities whatever `huge_tree` says, which is here for embedded pictures.
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities="internal", load_dtd=False, no_network=True, huge_tree=True
    )
    try:
        root = etree.fromstring(content.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        skipped_lines = text.count("\n", 0, len(text) - len(content))
        raise MarchlandError(f"{source}: {_fault(error, content, skipped_lines)}") from None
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
    """The content of a gzipped file, and any other as it is."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        raise MarchlandError(f"{source}: the compressed file is cut short or damaged") from None
    limits.check_bytes(len(data), source, "it unpacks to")
    return data


def _decoded(data: bytes, source: str) -> str:
    start = opening(data)
    kind = binary_kind(data) or next((kind for mark, kind in _TEXT_KINDS if re.match(mark, start)), None)
    if kind:
        raise MarchlandError(f"{source}: seems to be {kind}, not an SVG or XML file")
    declared = _DECLARED_ENCODING.match(start)
    try:
        return decode_text(data, source, declared[1] if declared else None)
    except MarchlandError:
        if start.startswith("<"):
            raise
        raise MarchlandError(f"{source}: seems to be binary data, not an SVG or XML file") from None


def _check_size(text: str, source: str) -> None:
    """Counted before parsing, as the tree takes fifty times the room of a file of empty elements."""
    limits.check(text.count("<") - text.count("</"), limits.XML_ELEMENTS, "elements", source)
    limits.check(text.count("="), limits.XML_ATTRIBUTES, "attributes", source)
    # libxml2 lets entities add five times a file's size, which is too much of a large file.
    if len(text) > limits.MB and (values := [value for _, value in _ENTITY.findall(text)]):
        uses = text.count("&")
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
            sizes[name] = 0  # What shows itself is not followed.
            shown = sum(size(href(use), depth + 1) for use in targets[name].iter("{*}use"))
            sizes[name] = shown + int(targets[name].xpath("count(descendant-or-self::*)"))
            if sizes[name] > limits.DRAWING_PARTS:
                what = f"its `use` elements multiply to more than {limits.DRAWING_PARTS:,} parts"
                raise MarchlandError(f"{source}: line {targets[name].sourceline}: {what}")
        return sizes.get(name, 0)

    for name in targets:
        size(name, 0)


def _fault(error: etree.XMLSyntaxError, text: str, skipped_lines: int) -> str:
    line, column = error.position
    cause = " ".join(re.sub(r", line \d+, column \d+$", "", error.msg).split())[:200]
    if "amplification" in cause or "entity reference loop" in cause:
        return "its entities expand without bound"
    if "Excessive depth" in cause:
        return f"line {line + skipped_lines}: {_NESTED}"
    last_line = text.rstrip().count("\n") + 1
    if _CUT_SHORT.search(cause) or (line >= last_line and not text.rstrip().endswith(">")):
        cause = "the file is cut short"
    elif missing := re.match(r"Entity '(.*)' not defined", cause):
        cause = f"the entity &{missing[1]}; is not defined in this file, and other files are never read"
    else:
        cause = f"broken XML: {cause}"
    return f"line {line + skipped_lines}, column {column}: {cause}"
