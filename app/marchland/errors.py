"""The errors that users are shown in place of a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from marchland.wording import counted


class MarchlandError(Exception):
    """Bad input or a refused action. The message is one line that names the file, place and cause."""


class OverwriteError(MarchlandError):
    """Writing would lose a file's contents. `force` overrides it."""

    def __init__(self, paths: list[Path], reason: str) -> None:
        others = f" (and so would {counted(len(paths) - 1, 'other file')})" if paths[1:] else ""
        super().__init__(f"{paths[0]}: {reason}{others}")
        self.paths, self.reason = paths, reason


@contextmanager
def about(source: object) -> Iterator[None]:
    """Put a file's name in front of the message of any MarchlandError from this block."""
    try:
        yield
    except MarchlandError as error:
        raise MarchlandError(f"{source}: {error}") from None
