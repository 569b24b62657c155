"""The guard that every command and dialog goes through before it replaces a file.

A file may be replaced if nothing would be lost: it is empty, it already has the new contents, or it is an
export that nobody has changed. Any other needs `force`, and a file that the command has read is never
replaced.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from marchland import export_marks
from marchland.atomic_write import locked, make_folder, write_together
from marchland.errors import MarchlandError, OverwriteError
from marchland.files import is_input, peek


def check_not_input(path: Path) -> None:
    if is_input(path):
        raise MarchlandError(f"{path}: this command reads that file, so the output needs another name")


def check_overwrite(paths: Iterable[Path], force: bool = False) -> None:
    """Raise what `write_outputs` would raise for these paths, before any slow work is done."""
    _check(dict.fromkeys(paths, b""), force, _never)


def write_outputs(
    files: Mapping[Path, bytes], force: bool = False, is_superseded: Callable[[bytes], bool] | None = None
) -> None:
    """Write all of the files or none. Old contents for which `is_superseded` is true may be replaced."""
    with ExitStack() as locks:
        for path in sorted(files):
            locks.enter_context(locked(path))
        _check(files, force, is_superseded or _never)
        write_together(files)


def write_exports(files: Mapping[Path, bytes], force: bool = False, folder: Path | None = None) -> None:
    """Write files that a later export may replace while they are unchanged. `folder` is made if need be."""
    marked = {
        path: export_marks.add_mark(data) if export_marks.takes_mark(path) else data
        for path, data in files.items()
    }
    if folder:
        make_folder(folder)
    write_outputs(marked, force)
    for path, data in marked.items():
        export_marks.remember(path, data)


def is_replaceable(path: Path, new: bytes = b"") -> bool:
    """Whether writing `new` to `path` would lose nothing."""
    return not is_input(path) and _loss(path, new, _never) is None


def _check(files: Mapping[Path, bytes], force: bool, is_superseded: Callable[[bytes], bool]) -> None:
    for path in files:
        check_not_input(path)
    if force:
        return
    losses = {path: loss for path, new in files.items() if (loss := _loss(path, new, is_superseded))}
    if losses:
        raise OverwriteError(list(losses), next(iter(losses.values())))


def _loss(path: Path, new: bytes, is_superseded: Callable[[bytes], bool]) -> str | None:
    """What replacing the file would lose, in words, or None."""
    try:
        old = peek(path)
    except MarchlandError:
        return "that file cannot be read, and its contents would be lost"
    if not old or old == new or export_marks.is_unchanged_export(path, old) or is_superseded(old):
        return None
    start = old[:4096].replace(b"\0", b"")  # So that UTF-16 matches too.
    if b'"marchland-game"' in start:
        return "that file holds a game, which would be lost"
    if b"urn:marchland:map" in start:
        return "that file holds a map, which would be lost"
    if export_marks.has_mark(old):
        return "that file has been edited since it was exported, and the edits would be lost"
    return "that file exists, and its contents would be lost"


def _never(_: bytes) -> bool:
    return False
