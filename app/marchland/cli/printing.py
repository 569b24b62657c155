"""Printing other people's words."""

import sys

import click


def print_safely(text: str, err: bool = False) -> None:
    """Players' text neither steers the terminal nor stops a console that lacks one of its characters."""
    stream = sys.stderr if err else sys.stdout  # None if it was closed, or where there is no console.
    encoding = getattr(stream, "encoding", None) or "utf-8"
    safe = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    click.echo(safe.encode(encoding, "replace").decode(encoding), err=err)
