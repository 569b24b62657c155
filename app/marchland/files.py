"""Reading files within the size limit, and remembering which ones a command has read."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Literal

from marchland import limits
from marchland.atomic_write import report_interrupted_save
from marchland.decoding import decode_text
from marchland.errors import MarchlandError

_inputs: ContextVar[list[os.stat_result]] = ContextVar("inputs")


@contextmanager
def tracking_inputs() -> Iterator[None]:
    """Note every file that is read inside this block, for `is_input`."""
    token = _inputs.set([])
    try:
        yield
    finally:
        _inputs.reset(token)


def is_input(path: Path) -> bool:
    """Whether the running command has read that file, under any name or through any link."""
    with suppress(OSError, ValueError):
        status = path.stat()
        return any(os.path.samestat(status, read) for read in _inputs.get([]))
    return False


def user_folder(kind: Literal["config", "cache", "state"]) -> Path:
    """Where Marchland keeps the user's settings, caches or recovery copies."""
    import platformdirs

    folder = getattr(platformdirs.PlatformDirs("marchland", appauthor=False), f"user_{kind}_dir")
    return Path(os.environ.get("MARCHLAND_HOME") or folder)


def is_file(path: Path) -> bool:
    """Like `Path.is_file`, but a name that is too long is not an error."""
    return os.path.isfile(path)  # noqa: PTH113


def read_bytes(path: Path) -> bytes:
    data, status = _read(path)
    _inputs.get([]).append(status)
    report_interrupted_save(path)
    return data


def peek(path: Path) -> bytes:
    """The contents of a file that may be replaced, or b"" if there is none. It is not noted as an input."""
    return _read(path)[0] if is_file(path) else b""


def _read(path: Path) -> tuple[bytes, os.stat_result]:
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            limits.check_bytes(status.st_size, str(path))
            data = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise MarchlandError(f"{path}: no such file") from None
    except OSError as error:
        raise MarchlandError(f"{path}: cannot be read: {error.strerror}") from None
    except ValueError:
        raise MarchlandError(f"{str(path)!r} cannot be the name of a file") from None
    limits.check_bytes(len(data), str(path))
    return data, status


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), str(path))


def input_name(file: str) -> str:
    """What to call a command's FILE in a message."""
    return "standard input" if file == "-" else file


def read_input(file: str) -> str:
    """A file's text, or that of standard input for `-`."""
    if file != "-":
        return read_text(Path(file))
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if sys.stdin else b""
    limits.check_bytes(len(data), "standard input")
    with suppress(OSError):  # The shell may have connected it to a file.
        _inputs.get([]).append(os.fstat(0))
    return decode_text(data, "standard input")
