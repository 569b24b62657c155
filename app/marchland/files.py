"""Reading files: within the limits, and with a plain message when it fails. `storing` writes them."""

import os
import sys
from pathlib import Path

from marchland import limits
from marchland.decoding import decode_text
from marchland.errors import MarchlandError
from marchland.storing import notice_cut_save


def is_file(path: Path) -> bool:
    """`Path.is_file` raises for a name that is too long."""
    try:
        return path.is_file()
    except OSError:
        return False


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            limits.check_bytes(os.fstat(file.fileno()).st_size, str(path))
            data = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise MarchlandError(f"{path}: no such file") from None
    except OSError as error:
        raise MarchlandError(f"{path}: cannot be read: {error.strerror}") from None
    except ValueError:
        raise MarchlandError(f"{str(path)!r} cannot be the name of a file") from None
    limits.check_bytes(len(data), str(path))
    notice_cut_save(path)
    return data


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), str(path))


def read_input(file: str) -> str:
    """A file's text, or that of standard input for `-`."""
    if file != "-":
        return read_text(Path(file))
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if sys.stdin else b""
    limits.check_bytes(len(data), "standard input")
    return decode_text(data, "standard input")
