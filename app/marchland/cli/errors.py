"""What a command says when something other than bad input stops it."""

import contextlib
import errno
import os
import sys

import click

from marchland.bug_report import bug_report
from marchland.game.registry import blame

_DISK_FULL = (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC))
_BAD_PATH = (errno.ENAMETOOLONG, errno.EACCES, errno.ELOOP)
"""Merely asking whether such a path exists raises an error."""


def explain(error: BaseException) -> int:
    """Print what went wrong, and return the exit status."""
    if broken := blame(error):
        lines, status = [broken, *bug_report(error)[1:2]], 2
    elif isinstance(error, OSError) and error.errno in _DISK_FULL:
        lines, status = [f"{error.filename or 'the output'} cannot be written: {error.strerror}"], 2
        with contextlib.suppress(OSError):  # Otherwise Python flushes it again at exit, and fails.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    elif isinstance(error, OSError) and error.errno in _BAD_PATH and error.filename:
        lines, status = [f"{error.filename}: {error.strerror}"], 2
    elif isinstance(error, MemoryError):
        lines, status = ["there is not enough memory for this"], 2
    else:
        heading = "something went wrong that is not your fault, and no file is damaged. Please report this:"
        lines, status = [heading, *bug_report(error)], 3
    click.echo("marchland: " + "\n  ".join(lines), err=True)
    return status
