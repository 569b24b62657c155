"""Reading and writing files: whole or not at all, and with a plain message when it fails."""

import codecs
import contextlib
import os
import secrets
import shutil
from pathlib import Path

from marchland.errors import MarchlandError

MAX_FILE_BYTES = 256 * 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def is_file(path: Path) -> bool:
    """`Path.is_file` raises for a name that is too long."""
    try:
        return path.is_file()
    except OSError:
        return False


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise MarchlandError(f"{path}: no such file") from None
    except OSError as error:
        raise MarchlandError(f"{path}: cannot be read: {error.strerror}") from None
    except ValueError:
        raise MarchlandError(f"{str(path)!r} cannot be the name of a file") from None
    if len(data) > MAX_FILE_BYTES:
        raise MarchlandError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    return data


def decode_text(data: bytes, source: str) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, and turn every line end into a newline."""
    for encoding in _encodings(data):
        with contextlib.suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if "\0" not in text:
                return text.replace("\r\n", "\n").replace("\r", "\n")
    raise MarchlandError(f"{source}: not a text file in UTF-8, UTF-16 or Windows-1252")


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    # Without a mark, UTF-16 shows in the zero half of its Latin letters.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 4:
        return ("utf-16-be" if even > odd else "utf-16-le",)
    return ("utf-8", "cp1252")


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), str(path))


def write_atomic(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a kill or a full disk leaves the old file whole."""
    target = Path(os.path.realpath(path))
    scratch = target.parent / f".{secrets.token_hex(6)}.marchland-part"
    try:
        if target.exists() and not target.is_file():
            raise MarchlandError(f"{path}: cannot be written: not an ordinary file")
        with scratch.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise MarchlandError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            scratch.unlink()
