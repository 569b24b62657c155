"""The files that an import may read: those that were named, and those in the same folder or zip."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from marchland import limits
from marchland.decoding import decode_text
from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.formats import xmltree

SVG_SUFFIXES = (".svg", ".svgz")
_MAC_RESOURCE_FORK = "._"
_ZIP_ENTRY = b"PK\x01\x02"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


class InputFile(NamedTuple):
    """A file on disk or in a zip, which is read only on demand."""

    name: str
    """In lower case, without its folder."""
    source: str
    """Its path, for messages."""
    read: Callable[[], bytes]

    def text(self) -> str:
        return decode_text(self.read(), self.source)

    def xml(self) -> xmltree.Element:
        return xmltree.parse(self.read(), self.source)


class InputFiles:
    """`given` lists the files that were named, and `nearby` those in a folder or zip that was named.

    One file can refer to another only by its bare name, so nothing outside these two lists is ever read.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        self.given: list[InputFile] = []
        self.nearby: list[InputFile] = []
        for path in paths:
            if path.is_dir():
                self.nearby += _in_folder(path) or [_on_disk(path)]
            elif path.suffix.lower() in (".zip", ".jar"):
                self.nearby += _in_zip(path) or [_on_disk(path)]
            else:
                self.given.append(_on_disk(path))

    def add_folder_of(self, file: InputFile) -> None:
        """Make the files beside this one available, unless a folder or zip was named."""
        self.nearby = self.nearby or _in_folder(Path(file.source).parent)

    def named(self, name: str, suffixes: tuple[str, ...]) -> InputFile | None:
        return _first_named([name], [f for f in self.given + self.nearby if f.name.endswith(suffixes)])

    def require(
        self, main: InputFile, what: str, names: Sequence[str], suffixes: tuple[str, ...]
    ) -> InputFile:
        """Find a file that `main` needs: one with one of the names, or else the only one of its kind."""
        for files in (self.given, self.nearby):
            kind = [file for file in files if file.name.endswith(suffixes) and file.source != main.source]
            if found := _first_named(names, kind) or (kind[0] if len(kind) == 1 else None):
                return found
        raise MarchlandError(f"{main.source}: its {what} {names[-1]} is not beside it; give that file too")


def innermost(path: Path) -> Path:
    """Go down through folders that hold only one other folder, as unpacking a zip leaves them."""
    try:
        inner = [each for each in path.iterdir() if not each.name.startswith((".", "__MACOSX"))]
        is_wrapped = len(inner) == 1 and inner[0].is_dir() and not inner[0].is_symlink()
    except OSError:
        return path
    return innermost(inner[0]) if is_wrapped else path


def _first_named(names: Sequence[str], files: Sequence[InputFile]) -> InputFile | None:
    return next((file for name in names for file in files if file.name == _bare_name(name)), None)


def _bare_name(path: str) -> str:
    """The last part of a path in lower case and in NFC, since macOS stores accents decomposed."""
    return unicodedata.normalize("NFC", PurePosixPath(path.replace("\\", "/")).name.lower())


def _on_disk(path: Path) -> InputFile:
    return InputFile(_bare_name(path.name), str(path), partial(read_bytes, path))


def _in_folder(folder: Path) -> list[InputFile]:
    """List a folder, and its `svg` folder, where the `diplomacy` package keeps its pictures."""
    inner = folder / "svg"
    try:
        paths = sorted(folder.iterdir())
        paths += sorted(inner.iterdir()) if inner.is_dir() and not inner.is_symlink() else []
        files = [_on_disk(path) for path in paths if path.is_file() and not path.is_symlink()]
        return [file for file in files if not file.name.startswith(_MAC_RESOURCE_FORK)]
    except OSError as error:
        raise MarchlandError(f"{folder}: cannot be read: {error.strerror}") from None


def _in_zip(path: Path) -> list[InputFile]:
    damaged = MarchlandError(f"{path}: the zip archive is cut short, damaged or locked")
    data = read_bytes(path)
    limits.check(data.count(_ZIP_ENTRY), limits.ARCHIVE_FILES, "files", str(path))
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_ERRORS:
        raise damaged from None
    limits.check_bytes(sum(member.file_size for member in archive.infolist()), str(path), "it unpacks to")

    def read(member: zipfile.ZipInfo) -> bytes:
        # zipfile unpacks bzip2 and LZMA in one go, so a member that lies about its size could fill memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise MarchlandError(f"{path}: it is packed in an unusual way; unpack it, and import the folder")
        try:
            with archive.open(member) as file:
                return file.read(member.file_size + 1)
        except _ZIP_ERRORS:
            raise damaged from None

    return [
        InputFile(name, f"{path}/{member.filename}", partial(read, member))
        for member in archive.infolist()
        if not member.is_dir() and not (name := _bare_name(member.filename)).startswith(_MAC_RESOURCE_FORK)
    ]
