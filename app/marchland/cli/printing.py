"""Printing other people's words."""

import sys

import click


def print_safely(text: str, err: bool = False) -> None:
    """Players' text neither steers the terminal nor stops a console that lacks one of its characters."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    safe = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    click.echo(safe.encode(encoding, "replace").decode(encoding), err=err)
