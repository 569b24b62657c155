"""What to send each player: a picture and a text that hold only what that power may know."""

import re
from dataclasses import replace
from pathlib import Path

from marchland.errors import MarchlandError
from marchland.formats.game import map_of
from marchland.game import PUBLIC, Session, write_report
from marchland.render.export.options import Options
from marchland.render.export.writing import export
from marchland.storing import write_together

_PICTURE = Options(width=1400, heading=True, legend=True, report=True)


def briefed(session: Session) -> list[str]:
    """The powers in the game, and those that the last phase put out."""
    if session.record.copy_for is not None:
        raise MarchlandError("this is a player's copy, which lacks the others' secrets")
    last = session.record.current if session.previous is None else session.previous
    playing = {*session.view(PUBLIC).scores, *session.past(last, PUBLIC).scores}
    return [power for power in session.board.powers if power in playing]


def write_briefing(session: Session, power: str, folder: Path) -> list[Path]:
    """Saves the two files, named for the phase, the power and its player."""
    whose = " ".join((session.phase, power.title(), session.players.get(power, "")))
    stem = re.sub(r"[^\w -]", "_", whose.strip())
    past = [] if session.previous is None else [session.past(session.previous, power)]
    text = "\n".join(write_report(view, session.board) for view in (*past, session.view(power)))
    picture = export(map_of(session), session, replace(_PICTURE, viewer=power))
    files = {folder / f"{stem}.txt": text.encode(), folder / f"{stem}.png": picture}
    write_together(files)
    return list(files)
