"""Atomic writes: a file is replaced whole or not at all, by one writer at a time.

The new contents go to a temporary file beside the old one, which is then renamed over it.
"""

import errno
import hashlib
import logging
import os
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from marchland.errors import MarchlandError

_TIMEOUT = 60
"""Seconds to wait for another writer."""
_RETRY_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()
"""Windows will not replace a file that is open, and virus scanners and indexers open each new one."""


class _Held(threading.local):
    def __init__(self) -> None:
        self.locks: set[Path] = set()
        self.digests: dict[Path, str | None] = {}
        """What each file inside `locked` must still hold when it is replaced."""


_held = _Held()


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_on_disk(path: Path) -> str | None:
    """The file's checksum, or None if it is not a regular file or cannot be read."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


@contextmanager
def locked(path: Path, digest: str | None = None, timeout: float = _TIMEOUT) -> Iterator[None]:
    """Lock a file while it is read, changed and written back.

    Other programs ignore the lock, so the write is refused if the file's checksum is no longer `digest`: by
    default, the one that it has when it is first locked.
    """
    with _lock(path, timeout) as target:
        if digest or target not in _held.digests:
            _held.digests[target] = digest or digest_on_disk(target)
        yield


def write_atomic(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a kill or a full disk leaves the old file whole."""
    write_together({path: data})


def write_together(files: Mapping[Path, bytes]) -> None:
    """Replace several files, but none until the new contents of all are on the disk."""
    with ExitStack() as stack:
        staged = []
        for path in sorted(files):
            target = stack.enter_context(_lock(path, _TIMEOUT))
            with _write_errors(path):
                staged.append((path, stack.enter_context(_temporary_copy(files[path], target)), target))
        for path, _, target in staged:
            if target in _held.digests and digest_on_disk(target) not in (None, _held.digests[target]):
                raise MarchlandError(f"{path}: not written: another program has changed it in the meantime")
        for path, temporary, target in staged:
            with _write_errors(path):
                _replace(temporary, target)
            if target in _held.digests:
                _held.digests[target] = digest_of(files[path])


def make_folder(folder: Path) -> None:
    """Create a folder and its parents, unless they exist."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MarchlandError(f"{folder}: cannot be made a folder: {error.strerror}") from None


def report_interrupted_save(path: Path) -> None:
    """Log a warning and remove the temporary files, if the last save of this file was killed."""
    if os.path.lexists(hidden_file(Path(os.path.realpath(path)), "lock")):
        with suppress(MarchlandError), _lock(path, 0):
            pass


def hidden_file(target: Path, suffix: str) -> Path:
    """The name of a lock or temporary file for `target`. It is short, however long that of `target` is."""
    return target.parent / f".marchland-{digest_of(os.fsencode(target.name.casefold()))[:12]}.{suffix}"


@contextmanager
def _lock(path: Path, timeout: float) -> Iterator[Path]:
    """Lock the file that `path` leads to through any symbolic links, and yield that file."""
    import filelock  # Slow to load, and only writers need it.

    with ExitStack() as stack:
        with _write_errors(path):
            target = Path(os.path.realpath(path))
        if target not in _held.locks:
            lock_file = hidden_file(target, "lock")
            interrupted = os.path.lexists(lock_file)
            try:
                target.parent.stat()  # filelock would create a folder that is missing.
                stack.enter_context(filelock.FileLock(lock_file, timeout))
            except filelock.Timeout:
                raise MarchlandError(
                    f"{path}: cannot be written: another Marchland is still working on it"
                ) from None
            except OSError:
                pass  # Some network drives have no locks. If the folder is at fault, the write says so.
            else:
                stack.callback(_remove, lock_file)  # While it is held: filelock notices, and makes another.
                if interrupted:
                    _remove_temporary_files(path, target)
            _held.locks.add(target)
            stack.callback(_held.locks.remove, target)
            stack.callback(_held.digests.pop, target, None)
        yield target


def _remove_temporary_files(path: Path, target: Path) -> None:
    parts = list(target.parent.glob(hidden_file(target, "*.part").name))
    for part in parts:
        _remove(part)
    if parts and target.exists():
        logging.getLogger(__name__).warning(
            "%s: the last save was cut short; the file is whole, as it was before that save", path
        )


@contextmanager
def _temporary_copy(data: bytes, target: Path) -> Iterator[Path]:
    """A flushed file with the data, and with the owner and permissions that `target` has or would get."""
    try:
        old = target.stat()  # A name that no file can have fails here, before any file is replaced.
    except FileNotFoundError:
        old = None
    if old and not target.is_file():
        raise OSError(errno.EINVAL, "not an ordinary file")
    if old and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "the file is read-only")
    handle, name = tempfile.mkstemp(".part", hidden_file(target, "").name, target.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        if old and sys.platform != "win32":
            for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(OSError):  # Only root may change the owner, and a memory stick has none.
                    os.chown(name, owner, group)
        with suppress(OSError):  # mkstemp's file is private. The lock file has the mode of any new file.
            shutil.copystat(target if old else hidden_file(target, "lock"), name)
            os.utime(name)
        yield Path(name)
    finally:
        _remove(Path(name))


def _replace(temporary: Path, target: Path) -> None:
    for pause in _RETRY_PAUSES:
        with suppress(PermissionError):
            temporary.replace(target)
            return
        time.sleep(pause)
    temporary.replace(target)
    with suppress(OSError):  # The rename survives a power cut once the folder is flushed, where it can be.
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MarchlandError(f"{path}: cannot be written: {error.strerror}") from None
    except ValueError:
        raise MarchlandError(f"{str(path)!r} cannot be the name of a file") from None
