"""Briefings: a picture and a text for each player, holding only what that power may know."""

import re
from dataclasses import replace
from pathlib import Path

from marchland.errors import MarchlandError
from marchland.formats.game import map_of
from marchland.game import PUBLIC
from marchland.game.full_report import full_report
from marchland.game.report import write_report
from marchland.game.session import Session
from marchland.overwriting import write_exports
from marchland.render.export.options import Options
from marchland.render.export.pictures import export

_PICTURE = Options(width=1400, heading=True, legend=True, report=True)


def powers_to_brief(session: Session) -> list[str]:
    """The powers in the game, and those that the last phase put out."""
    if session.record.copy_for is not None:
        raise MarchlandError("this is a player's copy, which lacks the others' secrets")
    last = session.record.current if session.history.previous is None else session.history.previous
    playing = {*session.view(PUBLIC).scores, *session.past(last, PUBLIC).scores}
    return [power for power in session.board.powers if power in playing]


def write_briefing(session: Session, power: str, folder: Path) -> None:
    write_exports(briefing_files(session, power, folder))


def briefing_files(session: Session, power: str, folder: Path) -> dict[Path, bytes]:
    """Make a power's text and picture. Their names have the phase, the power and its player."""
    whose = " ".join((session.phase, power.title(), session.position().players.get(power, "")))
    stem = re.sub(r"[^\w -]", "_", whose.strip())
    past = full_report(session.history, session.states, power) if session.history.last_resolved else []
    text = "\n".join(write_report(view, session.board) for view in (*past, session.view(power)))
    picture = export(map_of(session), session, replace(_PICTURE, viewer=power))
    return {folder / f"{stem}.txt": text.encode(), folder / f"{stem}.png": picture}
