"""The commands that open the window."""

import gc
import sys
from contextlib import ExitStack, closing

import click

from marchland.bundled import map_path


@click.command("open")
@click.argument("file", required=False)
def open_command(file: str | None) -> None:
    """Open the window: the start screen, or a map, a game or someone else's drawing."""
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
    # Nearly all that a start allocates is kept, so Python's collector would only slow it.
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    from marchland.render.qt import require_window
    from marchland.ui.shell.notices import Notices
    from marchland.ui.shell.opening import load

    with closing(Notices()) as notices, ExitStack() as haste:
        haste.callback(gc.set_threshold, *usual)
        opened = None if file is None else load(map_path(file))
        require_window()
        from marchland.ui.shell.app import run

        sys.exit(run(opened, mode, notices, haste.close))
