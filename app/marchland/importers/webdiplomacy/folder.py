"""Finding the files that a variant's PHP names."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from marchland.errors import MarchlandError
from marchland.files import read_bytes
from marchland.importers.input_files import InputFile

_STEP = re.compile(r"\w[\w .()+-]*")


class Folder:
    """A variant's folder, on disk or in a zip.

    The site names files as `variants/Name/...`. Only those in the variant's own folder and in the folders
    beside it can be reached, and never through a link. Letter case is ignored.
    """

    def __init__(self, main: InputFile, packed: Sequence[InputFile]) -> None:
        """`main` is a PHP file at the top of the folder, and `packed` lists the zip that holds it, if any."""
        self.path = Path(main.source.replace("\\", "/") if packed else main.source).parent
        self.name = ""
        """What the variant's PHP calls its own folder, which people may have renamed."""
        self._packed = {_key(file.source): file for file in packed}

    def own(self, name: str) -> InputFile:
        if file := self._inside(self.path, name.split("/")):
            return file
        raise MarchlandError(
            f"{self.path / name}: a webDiplomacy variant needs this file, but it is missing; "
            "import from the variant's whole folder"
        )

    def find(self, path: str) -> InputFile | None:
        top, *steps = path.removeprefix("../").split("/")
        if top != "variants" or len(steps) < 2:
            return None
        if steps[0].casefold() == self.name.casefold():
            return self._inside(self.path, steps[1:])
        return self._inside(self.path.parent if self._packed else self.path.resolve().parent, steps)

    def require(self, path: str, where: str) -> InputFile:
        if file := self.find(path):
            return file
        other = re.match(r"variants/(\w+)/", path)
        beside = other and other[1].casefold() != self.name.casefold()
        advice = f"; put that variant's folder, {other[1]}, beside this one" if other and beside else ""
        raise MarchlandError(f"{where}: it needs {path}, which is missing{advice}")

    def _inside(self, folder: Path, steps: Sequence[str]) -> InputFile | None:
        if not all(map(_STEP.fullmatch, steps)):
            return None
        if self._packed:
            return self._packed.get(_key(str(folder.joinpath(*steps))))
        try:
            for step in steps:
                alike = (path for path in sorted(folder.iterdir()) if _key(path.name) == _key(step))
                folder = folder / step if (folder / step).exists() else next(alike, folder / step)
                if folder.is_symlink():
                    return None
            found = folder.is_file()
        except OSError:
            return None
        return InputFile(steps[-1].lower(), str(folder), partial(read_bytes, folder)) if found else None


def _key(path: str) -> str:
    return unicodedata.normalize("NFC", Path(path.replace("\\", "/")).as_posix().casefold())
