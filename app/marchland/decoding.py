"""From bytes to text, whichever way an editor saved them. Every reader of text comes through here."""

import codecs
import contextlib
import re
from collections.abc import Iterator

from marchland.errors import MarchlandError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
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
_SAMPLE = 4096
_LEAST_ASCII = 0.1
_OTHER_SCRIPT = re.compile(rb"(?!(.)\1\1)[\xc0-\xff]{4}")
"""No language of Windows-1252 has four accented letters in a row; the code pages of other scripts do."""
_BY_CHANCE = re.compile("(?<=[A-Za-z])[\u0180-\u07ff]")
"""What a word's last accented letter and the quote or dash after it happen to spell in UTF-8."""
_WINDOWS = {0xDC00 + n: bytes([n]).decode("cp1252", "replace") for n in range(0x80, 0x100)}
_HALF = re.compile("[\ud800-\udfff]")
_OTHER_HALF = re.compile("[\ud800-\udc7f\udd00-\udfff]")
_WESTERN = ("iso8859-1", "cp1252", "ascii")
_NOT_FOR_FILES = ("utf", "idna", "punycode", "unicode", "raw")


def binary_kind(data: bytes) -> str | None:
    """What a file that is not plain text seems to be, such as "a PNG picture"."""
    return next((kind for mark, kind in _SIGNATURES if re.match(mark, data, re.DOTALL)), None)


def decode_text(data: bytes, source: str, declared: str | None = None) -> str:
    """The text, with no byte order marks and a newline for every line end.

    An encoding that the file `declared` counts only if it is not Unicode, since editors encode a file
    anew and leave its declaration as it was.
    """
    if kind := binary_kind(data):
        raise MarchlandError(f"{source}: seems to be {kind}; save it as plain text")
    text = _unicode(data, source)
    if text is None:
        text = _in_code_page(data, source, declared)
    text = text.rstrip("\0\x1a")  # Padding, and the end mark of DOS.
    if text.count("\0") > text.count("\n") + 1:
        raise _binary(source)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise MarchlandError(f"{source}: line {line} has a NUL character, which is no part of any text")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n")  # Joined files keep their marks.


def opening(data: bytes) -> str:
    """A file's first words, well enough to tell its kind by."""
    head = data[:_SAMPLE]
    return head.decode(next(_wide_encodings(head), "utf-8"), "replace").lstrip("\ufeff").lstrip()


def mended(text: str) -> str:
    """Text that came from a file's name, in which Python has kept the bytes that it could not decode."""
    if text.isascii() or not _HALF.search(text):
        return text
    data = _OTHER_HALF.sub("\ufffd", text).encode(errors="surrogateescape")
    return data.decode(errors="surrogateescape").translate(_WINDOWS)


def _unicode(data: bytes, source: str) -> str | None:
    for encoding in _wide_encodings(data[:_SAMPLE]):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            if encoding in ("utf-16", "utf-32"):
                raise MarchlandError(f"{source}: its {encoding.upper()} is cut short or damaged") from None
    with contextlib.suppress(UnicodeDecodeError):
        return data.decode()
    return None


def _wide_encodings(head: bytes) -> Iterator[str]:
    """Without a mark, they show in the zero bytes of spaces, digits and line ends, in any script."""
    yield from (encoding for mark, encoding in _MARKS if head.startswith(mark))
    if b"\0" not in head.rstrip(b"\0"):
        return
    counts = {}
    for encoding in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
        sample = head.decode(encoding, "replace")[:-1]
        plain = len(sample.encode("ascii", "ignore"))
        if plain > _LEAST_ASCII * len(sample) and not re.search("[\0-\x08\x0e-\x19\ufffd]", sample):
            counts[encoding] = plain
    yield from sorted(counts, key=counts.__getitem__, reverse=True)


def _in_code_page(data: bytes, source: str, declared: str | None) -> str:
    with contextlib.suppress(LookupError, ValueError):
        name = codecs.lookup(declared or "utf-8").name
        if name not in _WESTERN and not name.startswith(_NOT_FOR_FILES):
            return data.decode(name)
    if b"\0" in data.rstrip(b"\0"):
        raise _binary(source)
    if found := _OTHER_SCRIPT.search(data):
        raise _unknown_encoding(source, data.count(b"\n", 0, found.start()))
    # Text from two programs may have been pasted together, so what is good UTF-8 stays that.
    text = _BY_CHANCE.sub(_as_bytes, data.decode(errors="surrogateescape"))
    if stray := re.search("[\udc81\udc8d\udc8f\udc90\udc9d]", text):
        raise _unknown_encoding(source, text.count("\n", 0, stray.start()))
    return text.translate(_WINDOWS)


def _as_bytes(letter: re.Match[str]) -> str:
    return letter[0].encode().decode("ascii", "surrogateescape")


def _binary(source: str) -> MarchlandError:
    return MarchlandError(f"{source}: not a text file in UTF-8, UTF-16 or Windows-1252")


def _unknown_encoding(source: str, lines_before: int) -> MarchlandError:
    return MarchlandError(
        f"{source}: line {lines_before + 1} is not in UTF-8, UTF-16 or Windows-1252; save the file as UTF-8"
    )
