"""What several commands share: `--force`, and printing text that comes from players and files."""

import sys
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

import click

from marchland.files import tracking_inputs

_P = ParamSpec("_P")
_R = TypeVar("_R")


def force_option(command: Callable[_P, _R]) -> Callable[_P, _R]:
    """For every command that writes a file: adds `--force`, and protects each file that the command reads."""
    option = click.option("--force", is_flag=True, help="Replace a file even if its contents would be lost.")
    return option(tracking_inputs()(command))


def print_safely(text: str, err: bool = False) -> None:
    """Print without control characters, and with "?" for any character that the console lacks."""
    stream = sys.stderr if err else sys.stdout  # None if it was closed, or where there is no console.
    encoding = getattr(stream, "encoding", None) or "utf-8"
    safe = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    click.echo(safe.encode(encoding, "replace").decode(encoding), err=err)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print_safely(f"note: {note}", err=True)
