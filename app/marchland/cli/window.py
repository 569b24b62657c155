"""The commands that open the window."""

import sys
from contextlib import closing

import click

from marchland.bundled import map_path


@click.command("open")
@click.argument("file", required=False)
def open_command(file: str | None) -> None:
    """Open the window, on the start screen or on a map, a game or a file to import."""
    _show(file, None)


@click.command("edit")
@click.argument("file", metavar="[MAP]", required=False)
def edit_command(file: str | None) -> None:
    """Open a map, or an empty page, in the editor."""
    _show(file, "edit")


@click.command("play")
@click.argument("file", metavar="MAP|GAME")
def play_command(file: str) -> None:
    """Start a game on a map, or go on with a saved one."""
    _show(file, "play")


def _show(file: str | None, mode: str | None) -> None:
    from marchland.render.qt import require_window
    from marchland.ui.app.notices import Notices
    from marchland.ui.app.opening import load

    with closing(Notices()) as notices:
        opened = None if file is None else load(map_path(file))
        require_window()
        from marchland.ui.app.app import run

        sys.exit(run(opened, mode, notices))
