"""Keeping an error in a method that Qt calls from ending the process.

PySide 6.12 dies of a segmentation fault when an error such as IndexError escapes an override on Python 3.11,
and when two errors of any kind escape during one call into Qt. So none is let through to PySide: each goes to
`sys.excepthook`, as those of slots do, and Qt gets None.
"""

import dis
import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from types import FrameType
from typing import Any

from shiboken6 import Shiboken

_NATIVE = ("PySide6.", "Shiboken")


def guard_all_overrides() -> None:
    """For every Python class that is derived from one of Qt's, before this call or after it."""
    root: Any = Shiboken.Object
    root.__init_subclass__ = classmethod(_on_subclass)
    waiting = [root]
    while waiting:
        waiting += type.__subclasses__(kind := waiting.pop())
        if not kind.__module__.startswith(_NATIVE):
            _guard(kind)


def _on_subclass(kind: Any, /, **named: Any) -> None:
    super(Shiboken.Object, kind).__init_subclass__(**named)
    _guard(kind)


def _guard(kind: type) -> None:
    """The overrides that it takes from a plain Python class count too."""
    native = [vars(base) for base in kind.__mro__ if base.__module__.startswith(_NATIVE)]
    mixed_in = [base for base in kind.__mro__ if not issubclass(base, Shiboken.Object)]
    for owner in (kind, *mixed_in):
        for name, method in list(vars(owner).items()):
            bare = isfunction(method) and method.__code__ is not _CATCHING
            if bare and not name.startswith("_") and any(name in names for names in native):
                setattr(owner, name, _catching(name, method))


def _catching(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any, **named: Any) -> Any:
        try:
            return method(*arguments, **named)
        except (Exception, SystemExit) as error:
            if _calls(sys._getframe().f_back, name):
                raise  # The caller is Python code, which must not go on as if all were well.
            sys.excepthook(type(error), error, error.__traceback__)
            return None

    return call


def _calls(frame: FrameType | None, name: str) -> bool:
    """Qt leaves no frames, so the nearest is the caller only if its present line has the method's name."""
    return frame is not None and any(
        step.argval == name and step.positions and step.positions.lineno == frame.f_lineno
        for step in dis.get_instructions(frame.f_code)
    )


_CATCHING = _catching("", id).__code__
