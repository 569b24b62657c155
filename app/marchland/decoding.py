"""Turning a file's bytes into text. chardet finds the encoding."""

import re
from collections.abc import Iterable

from marchland.errors import MarchlandError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")))
WESTERN = (*_UNICODE, "cp1252")
_USUAL = (*WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "cp949", "gb18030", "big5")
"""Unicode and the common Windows code pages. Of 473 short order files in Windows-1252, chardet misread 8 when
it could choose any encoding, and none with these."""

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
    (
        rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}(\[Content_Types\]|_rels/|mimetypeapplication/vnd\.oasis)",
        "an office document",
    ),
    (rb"\{\\rtf", "a rich text (RTF) document"),
    (rb"PK\x03\x04|PK\x05\x06", "a zip archive"),
    (rb"\x1f\x8b", "a compressed (gzip) file"),
)


def encoding_of(data: bytes, choices: Iterable[str] = _USUAL) -> str | None:
    """The name of Python's codec for the data, or None if it is not text."""
    import chardet  # It takes 0.1 s to load, with its models.

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=choices, prefer_superset=True, compat_names=False
    )
    return found["encoding"]


def decode_text(data: bytes, source: str) -> str:
    """A file's text, with no byte order marks or padding, and with "\\n" for every line end."""
    if kind := binary_kind(data):
        raise MarchlandError(f"{source}: seems to be {kind}; save it as plain text")
    if b"\0" not in (unpadded := data.rstrip(b"\0")):  # In UTF-16 and UTF-32, zeros are not padding.
        data = unpadded
    if not (encoding := encoding_of(data.removesuffix(b"\x1a"))):  # DOS ends a file with that.
        raise MarchlandError(f"{source}: not a text file; save it as plain text in UTF-8")
    try:
        text = data.decode(encoding).rstrip("\0\x1a")
    except UnicodeDecodeError:
        raise MarchlandError(f"{source}: its {encoding.upper()} is cut short or damaged") from None
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise MarchlandError(f"{source}: line {line} has a NUL character, which is no part of any text")
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n")  # Files that were joined keep their marks.


def binary_kind(data: bytes) -> str | None:
    """What a file that is not plain text seems to be, such as "a PNG picture"."""
    return next((kind for mark, kind in _SIGNATURES if re.match(mark, data, re.DOTALL)), None)


def ascii_start(data: bytes) -> str:
    """The ASCII characters at the start of a file in any encoding, which are enough to tell XML from JSON."""
    return data[:4096].replace(b"\0", b"").decode("ascii", "ignore").lstrip()


def without_surrogates(text: str) -> str:
    """Text that can be saved, from a file name in which Python kept the bytes that it could not decode."""
    if not re.search("[\ud800-\udfff]", text):
        return text
    data = re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", text).encode(errors="surrogateescape")
    return data.decode(encoding_of(data, WESTERN) or "utf-8", "replace")
