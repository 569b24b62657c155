"""The one XML reader. It loads nothing that a file points to, and lets no file grow without bound."""

import codecs
import gzip
import io
import re
import zlib

from lxml import etree

from marchland.errors import MarchlandError
from marchland.files import MAX_FILE_BYTES, decode_text

Element = etree._Element

SVG = "http://www.w3.org/2000/svg"
XLINK = "http://www.w3.org/1999/xlink"

_SIGNATURES = (
    (rb"\x89PNG", "a PNG picture"),
    (rb"\xff\xd8\xff", "a JPEG picture"),
    (rb"GIF8[79]a", "a GIF picture"),
    (rb"BM....\0\0\0\0", "a BMP picture"),
    (rb"II\*\0|MM\0\*", "a TIFF picture"),
    (rb"RIFF....WEBP", "a WebP picture"),
    (rb"8BPS", "a Photoshop picture"),
    (rb"gimp xcf", "a GIMP picture"),
    (rb"%PDF", "a PDF or Illustrator document"),
    (rb"%!PS|\xc5\xd0\xd3\xc6", "a PostScript drawing"),
    (rb"PK\x03\x04|PK\x05\x06", "a zip archive"),
    (rb"(?i)\s*<(!doctype\s+html|html)", "a web page"),
    (rb"\s*(\{\s*[\"}]|\[\s*[\[{\"\d\]])", "a JSON file"),
)
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*?encoding\s*=\s*[\"']([\w.:-]+)")
_CUT_SHORT = re.compile(r"Premature end|Couldn't find end of Start Tag|not finished|not terminated")


def parse(data: bytes, source: str) -> Element:
    """The root of a document, which may be gzipped. `source` names the file in messages."""
    data = _unzipped(data, source)
    if kind := _foreign_kind(data):
        raise MarchlandError(f"{source}: seems to be {kind}, not an SVG or XML file")
    text = _decoded(data, source)
    content = text.lstrip()
    if not content.startswith("<"):
        what = "seems to be plain text, not an SVG or XML file" if content else "the file is empty"
        raise MarchlandError(f"{source}: {what}")
    # libxml2 bounds the growth of entities whatever `huge_tree` says, which is here for embedded pictures.
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities="internal", load_dtd=False, no_network=True, huge_tree=True
    )
    try:
        return etree.fromstring(content.encode(), parser)
    except etree.XMLSyntaxError as error:
        skipped_lines = text.count("\n", 0, len(text) - len(content))
        raise MarchlandError(f"{source}: {_fault(error, content, skipped_lines)}") from None


def local_name(element: Element) -> str:
    """An element's tag without its namespace. Comments and processing instructions have none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _unzipped(data: bytes, source: str) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        raise MarchlandError(f"{source}: the compressed file is cut short or damaged") from None
    if len(data) > MAX_FILE_BYTES:
        raise MarchlandError(f"{source}: unpacks to more than the limit of {MAX_FILE_BYTES // 2**20} MB")
    return data


def _foreign_kind(data: bytes) -> str | None:
    head = data[:512].removeprefix(codecs.BOM_UTF8)
    return next((kind for mark, kind in _SIGNATURES if re.match(mark, head, re.DOTALL)), None)


def _decoded(data: bytes, source: str) -> str:
    """Believe the declared encoding only while it fits: editors re-encode files and leave it as it was."""
    declared = _DECLARED_ENCODING.match(data[:512].lstrip())
    if declared and not declared[1].lower().startswith(b"utf"):
        try:
            return data.decode(declared[1].decode())
        except (LookupError, UnicodeError):
            pass
    try:
        return decode_text(data, source)
    except MarchlandError:
        raise MarchlandError(f"{source}: seems to be binary data, not an SVG or XML file") from None


def _fault(error: etree.XMLSyntaxError, text: str, skipped_lines: int) -> str:
    line, column = error.position
    cause = " ".join(re.sub(r", line \d+, column \d+$", "", error.msg).split())[:200]
    if "amplification" in cause or "entity reference loop" in cause:
        return "its entities expand without bound"
    last_line = text.rstrip().count("\n") + 1
    if _CUT_SHORT.search(cause) or (line >= last_line and not text.rstrip().endswith(">")):
        cause = "the file is cut short"
    elif missing := re.match(r"Entity '(.*)' not defined", cause):
        cause = f"the entity &{missing[1]}; is not defined in this file, and other files are never read"
    else:
        cause = f"broken XML: {cause}"
    return f"line {line + skipped_lines}, column {column}: {cause}"
