"""The files that make up a variant: those that were given, and those beside them or in the same zip."""

import io
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from marchland.errors import MarchlandError
from marchland.files import MAX_FILE_BYTES, read_bytes

PICTURES = (".svg", ".svgz")


class File(NamedTuple):
    name: str
    """In lower case, without its folder."""
    source: str
    read: Callable[[], bytes]


def on_disk(path: Path) -> File:
    return File(path.name.lower(), str(path), partial(read_bytes, path))


def in_folder(folder: Path) -> list[File]:
    """With those in its `svg` folder, where the `diplomacy` package keeps its pictures."""
    inner = folder / "svg"
    try:
        paths = sorted(folder.iterdir())
        paths += sorted(inner.iterdir()) if inner.is_dir() and not inner.is_symlink() else []
        return [on_disk(path) for path in paths if path.is_file() and not path.is_symlink()]
    except OSError as error:
        raise MarchlandError(f"{folder}: cannot be read: {error.strerror}") from None


def in_zip(path: Path) -> list[File]:
    damaged = MarchlandError(f"{path}: the zip archive is cut short, damaged or locked")
    try:
        archive = zipfile.ZipFile(io.BytesIO(read_bytes(path)))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise damaged from None

    def read(member: zipfile.ZipInfo) -> bytes:
        if member.file_size > MAX_FILE_BYTES:
            raise MarchlandError(
                f"{path}: {member.filename} is over the limit of {MAX_FILE_BYTES // 2**20} MB"
            )
        try:
            with archive.open(member) as file:
                return file.read(member.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
            raise damaged from None

    return [
        File(name, f"{path}/{member.filename}", partial(read, member))
        for member in archive.infolist()
        if not member.is_dir() and not (name := _bare(member.filename)).startswith("._")
    ]


def _bare(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name.lower()


def named(names: Sequence[str], files: Sequence[File]) -> File | None:
    """A folder in a name counts for nothing, so a file can point to nothing but its own companions."""
    return next((file for name in names for file in files if file.name == _bare(name)), None)


def find(names: Sequence[str], suffixes: tuple[str, ...], *choices: Sequence[File]) -> File | None:
    """The file of such a name, or else the only one of its kind, in the first choice that has either."""
    for files in choices:
        kind = [file for file in files if file.name.endswith(suffixes)]
        if found := named(names, kind) or (kind[0] if len(kind) == 1 else None):
            return found
    return None
