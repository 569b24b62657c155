"""Results that are kept between starts, each under a key such as the board that it is true of."""

import hashlib
import logging
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

import msgspec

from marchland import __version__
from marchland.atomic_write import make_folder, write_atomic
from marchland.errors import MarchlandError
from marchland.files import peek, user_folder

T = TypeVar("T")

_KEPT = 100
"""How many results are kept. Those that were least recently used go first."""
_ENCODER = msgspec.msgpack.Encoder(enc_hook=str)


def keep(key: object, results: object) -> None:
    """Replace any results of the same type and key. A failure is only logged: they can be made again."""
    path = _path(key, type(results))
    try:
        make_folder(path.parent)
        write_atomic(path, _ENCODER.encode(results))
        for old in sorted(path.parent.glob("*.msgpack"), key=lambda file: file.stat().st_mtime)[:-_KEPT]:
            old.unlink()
    except (MarchlandError, OSError, OverflowError) as error:
        logging.getLogger(__name__).warning("the lab's results cannot be kept: %s", error)


def recall(key: object, kind: type[T]) -> T | None:
    """Return what was kept, or None if nothing was or the file is damaged."""
    path = _path(key, kind)
    with suppress(MarchlandError, OSError, ValueError, ZeroDivisionError, msgspec.MsgspecError):
        results = msgspec.msgpack.decode(peek(path), type=kind, dec_hook=lambda _, text: Fraction(text))
        with suppress(OSError):
            path.touch()
        return results
    return None


def _path(key: object, kind: type) -> Path:
    """Another version of Marchland has other bots, so it does not use these results."""
    facts = msgspec.json.encode([__version__, key], enc_hook=str, order="deterministic")
    return user_folder("cache") / "lab" / f"{hashlib.sha256(facts).hexdigest()[:32]}-{kind.__name__}.msgpack"
