"""Recognising a file that Marchland exported and that nobody has changed since.

A picture or a zip carries a comment with the checksum of the rest of the file. An editor that keeps the
comment does not keep the checksum true. CSV, JSON and plain text have no place for a comment, so their
checksums are kept in the user's cache folder; once that is cleared, replacing them needs `force`.
"""

import os
import struct
import zlib
from contextlib import suppress
from pathlib import Path

from marchland.atomic_write import digest_of
from marchland.files import user_folder

_PREFIX = b"Exported by Marchland, checksum "
_LENGTH = len(_PREFIX) + 64


def takes_mark(path: Path) -> bool:
    """Diplicity's upload fails on an SVG that has a comment."""
    return path.suffix != ".dsvg"


def add_mark(data: bytes) -> bytes:
    """The file with the comment near its end, where its format allows one. Any other file as it is."""
    if data.startswith(b"\x89PNG"):
        chunk = b"tEXtComment\0"
        head = data[:-12] + struct.pack(">I", len(chunk) - 4 + _LENGTH) + chunk
        mark = _mark(head, 4 + 12)
        return head + mark + struct.pack(">I", zlib.crc32(chunk + mark)) + data[-12:]
    if data.startswith(b"\xff\xd8\xff"):
        head, tail = data[:-2] + b"\xff\xfe" + struct.pack(">H", 2 + _LENGTH), data[-2:]
    elif data.startswith(b"GIF89a"):
        head, tail = data[:-1] + b"\x21\xfe" + bytes([_LENGTH]), b"\0;"
    elif data.startswith(b"RIFF"):
        size = struct.pack("<I", len(data) + _LENGTH)
        head, tail = b"RIFF" + size + data[8:] + b"MARK" + struct.pack("<I", _LENGTH), b""
    elif data.startswith(b"%PDF"):
        at = data.rindex(b"startxref")
        head, tail = data[:at] + b"% ", b"\n" + data[at:]
    elif data.startswith(b"PK\x03\x04") and data[-22:-18] == b"PK\x05\x06":
        head, tail = data[:-2] + struct.pack("<H", _LENGTH), b""
    elif data.rstrip().endswith(b"</svg>"):
        at = data.rindex(b"</svg>")
        head, tail = data[:at] + b"<!-- ", b" -->\n" + data[at:]
    else:
        return data
    return head + _mark(head, len(tail)) + tail


def has_mark(data: bytes) -> bool:
    return _PREFIX in data


def remember(path: Path, data: bytes) -> None:
    """Keep the checksum of an export that could not be marked."""
    if not has_mark(data):
        with suppress(OSError):
            (entry := _cache_entry(path)).parent.mkdir(parents=True, exist_ok=True)
            entry.write_bytes(digest_of(data).encode())


def is_unchanged_export(path: Path, data: bytes) -> bool:
    """`data` is what the file at `path` holds."""
    if (at := data.rfind(_PREFIX)) >= 0:
        return data[at : at + _LENGTH] == _mark(data[:at], len(data) - at - _LENGTH)
    with suppress(OSError):
        return _cache_entry(path).read_bytes() == digest_of(data).encode()
    return False


def _mark(head: bytes, tail_length: int) -> bytes:
    """Only the format's closing bytes follow the mark, so their length shows whether more was appended."""
    return _PREFIX + digest_of(b"%d " % tail_length + head).encode()


def _cache_entry(path: Path) -> Path:
    return user_folder("cache") / "exports" / digest_of(os.fsencode(os.path.realpath(path)))
