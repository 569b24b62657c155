"""Keeping an error in a method that Qt calls from ending the process."""

from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)


def guarded(kind: _Class) -> _Class:
    """Let errors in a class's overrides reach the crash report.

    Python 3.11 makes an instance of an error such as IndexError only when something catches it. PySide 6.12
    takes the instance for granted, and dies of a segmentation fault.
    """
    for name, method in list(vars(kind).items()):
        if isfunction(method) and not name.startswith("_") and hasattr(kind.__mro__[1], name):
            setattr(kind, name, _catching(method))
    return kind


def _catching(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any, **named: Any) -> Any:
        try:
            return method(*arguments, **named)
        except Exception:
            raise

    return call
