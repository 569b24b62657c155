"""What a command says when something other than bad input stops it."""

import contextlib
import errno
import os
import sys

import click

from marchland.faults import report
from marchland.game.registry import blame

_NO_ROOM = (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC))
_OUT_OF_REACH = (errno.ENAMETOOLONG, errno.EACCES, errno.ELOOP)
"""Merely asking whether such a path exists raises an error."""


def explain(error: BaseException) -> int:
    """Prints what went wrong, and gives the exit status."""
    if broken := blame(error):
        lines, status = [broken, *report(error)[1:2]], 2
    elif isinstance(error, OSError) and error.errno in _NO_ROOM:
        lines, status = [f"{error.filename or 'the output'} cannot be written: {error.strerror}"], 2
        with contextlib.suppress(OSError):  # Or Python would try again, and complain, as it ends.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    elif isinstance(error, OSError) and error.errno in _OUT_OF_REACH and error.filename:
        lines, status = [f"{error.filename}: {error.strerror}"], 2
    elif isinstance(error, MemoryError):
        lines, status = ["there is not enough memory for this"], 2
    else:
        heading = "something went wrong that is not your fault, and no file is damaged. Please report this:"
        lines, status = [heading, *report(error)], 3
    click.echo("marchland: " + "\n  ".join(lines), err=True)
    return status
