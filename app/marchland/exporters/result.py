"""The result of an export, before it is saved."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Folder:
    files: Mapping[str, bytes]
    """By their paths inside it."""
    notes: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    """Files that an earlier export may have left there. They are removed, unless they have been edited."""


@dataclass(frozen=True)
class Exported:
    data: bytes = b""
    notes: tuple[str, ...] = ()
    """What was left out or changed."""
    picture: bytes = b""
    """An SVG to go beside it."""
    endings: tuple[str, ...] = ()
    """If the other program finds only names that end in one of these, a copy gets the first."""
    folder: Callable[[str], Folder] | None = None
    """In place of `data`: makes the files for a folder of that name."""
