"""Switching to Play: start a game, repair the running one, or say what the map still needs."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import partial

from msgspec import structs
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from marchland.errors import MarchlandError
from marchland.formats import game
from marchland.game import PUBLIC
from marchland.game.permissions import Permissions
from marchland.game.session import Session
from marchland.mapmodel.check import Fix, errors_of
from marchland.mapmodel.edits import EditRefused
from marchland.mapmodel.model import Map
from marchland.ui.app.documents import GameDocument
from marchland.ui.app.saving import may_close
from marchland.ui.app.workspace import Workspace
from marchland.ui.widgets.controls import button, label
from marchland.ui.widgets.layouts import column, row
from marchland.ui.widgets.message_boxes import CANCEL, ask

_REPAIR, _RESTART, _KEEP = "Repair the Game", "Start Again", "Keep the Old Map"
_MOST_LISTED = 7


def _with_powers(map: Map) -> Map:
    from marchland.mapgen.powers import with_powers  # Slow to import: it loads scipy.

    placed = with_powers(map)
    if not placed.setup.powers:
        raise EditRefused("There is no room for two powers yet. Draw at least four provinces.")
    return placed


PLACE_POWERS = Fix("Place Powers for Me", _with_powers)


@dataclass(frozen=True)
class Advice:
    """Why a map is not ready to be played."""

    heading: str
    lines: tuple[str, ...]
    panel: str
    """The editor's dock where it can be put right."""
    session: Session | None = None
    """A game that can be played all the same."""
    fix: Fix | None = None
    """An edit after which it could be."""


def prepare(parent: QWidget, workspace: Workspace) -> Advice | bool:
    """Give the workspace a game that suits its map. False if the user would rather stay in the editor."""
    played = workspace.game
    if played and not workspace.game_is_behind:
        return True
    if played and (played.dirty or played.path):
        answer = _ask_about_repair(parent, workspace, played)
        if answer != _RESTART:
            return answer != CANCEL
        if played.path and not may_close(parent, workspace, [played]):
            return False
    started = start_or_advise(workspace.map_to_play, played)
    if isinstance(started, Advice):
        return started
    workspace.set_game(GameDocument(started))
    return True


def _ask_about_repair(parent: QWidget, workspace: Workspace, played: GameDocument) -> str:
    map, heading = workspace.map_to_play, "The map has changed since this game began"
    again = (
        "If you start again, the saved game stays in its file."
        if played.path
        else "Starting again discards the game."
    )
    # A new title, author or notes, or a dismissed warning, changes no play, so it needs no question.
    old = played.map.setup
    as_before = replace(map, setup=replace(map.setup, title=old.title, author=old.author, notes=old.notes))
    as_before = replace(as_before, import_guesses=played.map.import_guesses)
    try:
        text = game.map_text(map if as_before == map else as_before)
        changes = (*_repair_changes(played.session, text), *_opening_changes(played.map, map))
    except MarchlandError as error:
        answer = ask(parent, heading, f"The game cannot continue on it: {error}. {again}", [_KEEP, _RESTART])
    else:
        text = f"The game can continue on the new map. Phases already played keep the old one. {again}"
        answer = ask(parent, heading, text, [_REPAIR, _RESTART, _KEEP], changes) if changes else _REPAIR
    if answer == _REPAIR:
        workspace.repair_game()
    elif answer == _KEEP:
        workspace.last_played_map = workspace.map.map
    return answer


def _repair_changes(session: Session, map_text: str) -> tuple[str, ...]:
    """What would change in the real game. It names no order that whoever is in Edit may not see."""
    real = copy(session)
    real.record = record = session.record.at_end_of(session.record.real)
    host = Permissions(record, real.states).host
    return real.repair_changes(map_text, host if host and not real.states.hides_from(record) else PUBLIC)


def _opening_changes(old: Map, new: Map) -> list[str]:
    def opening(map: Map) -> object:
        owners = {id: province.owner for id, province in map.provinces.items() if province.owner}
        return map.setup.rules, map.setup.first_year, set(map.setup.units), owners

    same = opening(old) == opening(new)
    return (
        [] if same else ["The opening position or the rule set has changed. Only a new game would use that."]
    )


def start_or_advise(map: Map, previous: GameDocument | None = None) -> Session | Advice:
    """A new game like the previous one, or what the map needs first."""
    if not map.setup.powers:
        steps = (
            "Marchland can place powers, homes and units evenly. Undo in Edit takes them away again.",
            "To choose them yourself: in Edit, press H, type the powers' names, and click their homes.",
        )
        return Advice("This map has no powers yet", steps, "Powers", fix=PLACE_POWERS)
    errors = [f"•  {problem.message}" for problem in errors_of(map)]
    if len(errors) > _MOST_LISTED:
        errors[_MOST_LISTED - 1 :] = [f"and {len(errors) - _MOST_LISTED + 1} more."]
    try:
        session = _game_like(previous, map)
    except MarchlandError as error:
        others = (line for line in errors if str(error)[1:] not in line)
        return Advice("A game cannot start on this map", (f"•  {error}", *others), "Problems")
    if errors:
        return Advice("This map has errors that would spoil a game", tuple(errors), "Problems", session)
    if not session.seats:
        step = "Select each power's home provinces, and give them opening units in the Province panel."
        return Advice("Nobody has anything to order yet", (step,), "Province", session)
    return session


def _game_like(previous: GameDocument | None, map: Map) -> Session:
    if previous is None or previous.map.setup.rules != map.setup.rules:
        return game.new(map)
    record = previous.session.record
    session = game.new(map, record.rules, options=record.options)
    session.record = structs.replace(session.record, table=record.table)
    return session


class AdvicePage(QWidget):
    """Shown in place of the board while the map is not ready to be played."""

    def __init__(
        self,
        advice: Advice,
        edit: Callable[[], object],
        play: Callable[[Session], object],
        apply_fix: Callable[[Fix], object],
    ) -> None:
        super().__init__()
        self.advice = advice
        card = QFrame()
        card.setObjectName("card")
        card.setFixedWidth(620)
        offers: dict[str, Callable[[], object]] = {f"Open the {advice.panel} Panel": edit}
        if advice.fix:
            offers = {advice.fix.label: partial(apply_fix, advice.fix), **offers}
        if advice.session:
            offers["Play Anyway"] = partial(play, advice.session)
        (text, run), *others = offers.items()
        first = button(text, run, kind="primary")
        buttons = row(first, *(button(text, run) for text, run in others), None, spacing=10)
        heading = label(advice.heading, scale=1.5, bold=True)
        note = label("F5 switches between Edit and Play, and loses nothing.", quiet=True)
        lines = (heading, *map(label, advice.lines), note)
        card.setLayout(column(*lines, 8, buttons, margin=(30, 26, 30, 24), spacing=10))
        self.setFocusProxy(first)
        grid = QGridLayout(self)
        grid.addWidget(card, 1, 1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(2, 1)
        grid.setRowStretch(0, 2)
        grid.setRowStretch(2, 3)
