"""The modes that the window has. Each is imported when it is first shown, which keeps the start quick."""

from collections.abc import Callable
from typing import NamedTuple

from marchland.ui.shell.documents import Document
from marchland.ui.shell.mode import Mode
from marchland.ui.shell.workspace import Workspace


class ModeKind(NamedTuple):
    title: str
    icon_name: str
    hint: str
    document: Callable[[Workspace], Document | None]
    """What the mode works on. When that is replaced, so is the mode."""
    make: Callable[[Workspace], Mode]


def _edit(workspace: Workspace) -> Mode:
    from marchland.ui.editor.mode import EditMode

    return EditMode(workspace.map)


def _play(workspace: Workspace) -> Mode:
    from marchland.ui.table.mode import PlayMode

    assert workspace.game
    return PlayMode(workspace.game)


def _lab(workspace: Workspace) -> Mode:
    from marchland.ui.lab.mode import LabMode

    return LabMode(workspace.map)


MODES = {
    "edit": ModeKind("&Edit", "pencil-outline", "Draw the map and state its facts", lambda w: w.map, _edit),
    "play": ModeKind("Pla&y", "chess-rook", "Play a game on the map", lambda w: w.game, _play),
    "lab": ModeKind("La&b", "flask-outline", "Find out whether the map is fair", lambda w: w.map, _lab),
}
