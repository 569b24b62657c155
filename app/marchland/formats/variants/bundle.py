"""The files that make up a variant: those that were given, and those beside them or in the same zip."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from marchland import limits
from marchland.errors import MarchlandError
from marchland.files import read_bytes

PICTURES = (".svg", ".svgz")
_MAC_FORK = "._"
_ENTRY = b"PK\x01\x02"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


class File(NamedTuple):
    name: str
    """In lower case, without its folder."""
    source: str
    read: Callable[[], bytes]


def on_disk(path: Path) -> File:
    return File(_bare(path.name), str(path), partial(read_bytes, path))


def in_folder(folder: Path) -> list[File]:
    """With those in its `svg` folder, where the `diplomacy` package keeps its pictures."""
    inner = folder / "svg"
    try:
        paths = sorted(folder.iterdir())
        paths += sorted(inner.iterdir()) if inner.is_dir() and not inner.is_symlink() else []
        files = [on_disk(path) for path in paths if path.is_file() and not path.is_symlink()]
        return [file for file in files if not file.name.startswith(_MAC_FORK)]
    except OSError as error:
        raise MarchlandError(f"{folder}: cannot be read: {error.strerror}") from None


def in_zip(path: Path) -> list[File]:
    damaged = MarchlandError(f"{path}: the zip archive is cut short, damaged or locked")
    data = read_bytes(path)
    limits.check(data.count(_ENTRY), limits.ARCHIVE_FILES, "files", str(path))
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE:
        raise damaged from None
    limits.check_bytes(sum(member.file_size for member in archive.infolist()), str(path), "it unpacks to")

    def read(member: zipfile.ZipInfo) -> bytes:
        # Python unpacks the other methods in one go, however large a size they have kept quiet about.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise MarchlandError(f"{path}: it is packed in an unusual way; unpack it, and import the folder")
        try:
            with archive.open(member) as file:
                return file.read(member.file_size + 1)
        except _DAMAGE:
            raise damaged from None

    return [
        File(name, f"{path}/{member.filename}", partial(read, member))
        for member in archive.infolist()
        if not member.is_dir() and not (name := _bare(member.filename)).startswith(_MAC_FORK)
    ]


def _bare(name: str) -> str:
    """macOS spells an accented letter in a file's name as two characters."""
    return unicodedata.normalize("NFC", PurePosixPath(name.replace("\\", "/")).name.lower())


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
