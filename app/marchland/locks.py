"""One writer at a time for each file, among threads and among processes.

The lock is a hidden file beside it. The system releases it when its holder dies, so one that lies about
unheld shows that a save was cut short.
"""

import contextlib
import errno
import hashlib
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

_PAUSE = 0.02
_TAKEN = (errno.EAGAIN, errno.EACCES, errno.EDEADLK)


def companion(target: Path, ending: str) -> Path:
    """A hidden file that belongs to `target`. Its name is short, however long that of `target` is."""
    tag = hashlib.sha256(os.fsencode(target.name.casefold())).hexdigest()[:12]
    return target.parent / f".marchland-{tag}.{ending}"


@contextlib.contextmanager
def locked(target: Path, patience: float) -> Iterator[bool]:
    """Raises TimeoutError after `patience` seconds. Gives False where there can be no lock, as in a
    read-only folder or on some network drives; whether the file can be written is then for the write to say.
    """
    path = companion(target, "lock")
    handle = _acquired(path, time.monotonic() + patience)
    try:
        yield handle is not None
    finally:
        if handle is not None:
            _release(handle, path)


def _acquired(path: Path, deadline: float) -> int | None:
    while True:
        try:
            handle = os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666)
        except OSError:
            return None
        try:
            _lock(handle)
            # Its last holder removes it, and a lock on a removed file keeps nobody out.
            if os.path.samestat(os.fstat(handle), path.stat()):
                return handle
        except OSError as error:
            if error.errno not in (*_TAKEN, errno.ENOENT):
                _release(handle, path)
                return None
        os.close(handle)
        if time.monotonic() >= deadline:
            raise TimeoutError(errno.ETIMEDOUT, "another Marchland is still working on it")
        time.sleep(_PAUSE)


if sys.platform == "win32":
    import msvcrt

    def _lock(handle: int) -> None:
        msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)

    def _release(handle: int, path: Path) -> None:
        os.close(handle)
        with contextlib.suppress(OSError):  # It stays if the next writer has it open already.
            path.unlink()

else:
    import fcntl

    def _lock(handle: int) -> None:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _release(handle: int, path: Path) -> None:
        with contextlib.suppress(OSError):
            path.unlink()
        os.close(handle)
