"""The decorator for methods that Qt calls."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")


def qt_override(method: Callable[P, R]) -> Callable[P, R]:
    """Send the method's exceptions to `sys.excepthook`, as Qt does for slots, and return None instead.

    Every override of a Qt method needs this, and a test checks that it has it. On Python 3.11, PySide 6.12
    dies of a segmentation fault when an exception such as IndexError escapes an override, and when two
    exceptions of any kind escape during one call into Qt.
    """

    @wraps(method)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return method(*args, **kwargs)
        except (Exception, SystemExit) as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return cast(R, None)

    return guarded
