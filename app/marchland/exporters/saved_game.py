"""A game as the `diplomacy` package saves one, which is the form of the research data sets."""

import json
from typing import Any

from marchland.board import province_of
from marchland.errors import MarchlandError
from marchland.formats import game as game_format
from marchland.game import MASTER, PUBLIC, Status
from marchland.game.session import Session
from marchland.game.view import Result, View
from marchland.standard.state import ADJUSTMENTS, State

_WORDS = {Status.CUT: "cut", Status.VOID: "void", Status.ILLEGAL: "void"}


def saved_game(session: Session, name: str, viewer: str = PUBLIC) -> tuple[bytes, list[str]]:
    """The present branch's played phases and its last position, and notes. Pending orders are left out."""
    record, history = session.record, session.history
    if record.rules != "standard":
        raise MarchlandError("the diplomacy package plays only standard Diplomacy")
    if session.states.hides_from(record, viewer) or (
        record.copy_for not in (None, MASTER) and session.drafts.present.foggy
    ):
        raise MarchlandError("the file would show what the fog hides, so only the game master can export it")
    on_standard = _links(session) == _links(game_format.new("standard"))
    map_name = "standard" if on_standard else session.board.setup.title
    phases = []
    for moment in history.timeline:
        view, state = history.view(moment.id), session.states.load(record, record.nodes[moment.id]).state
        code, orders = "COMPLETED" if view.over else moment.phase, history.orders(moment.id)
        phases.append(
            {
                "name": code,
                "state": {"name": code, "note": _note(view), "map": map_name, "rules": [], **_state(state)},
                "orders": {power: list(orders.get(power, ())) for power in state.board.powers},
                "results": {" ".join(r.order.split()[:2]): _outcome(view, r) for r in view.results if r.at},
                "messages": [],
            }
        )
    game = {"id": name, "map": map_name, "rules": [], "phases": phases}
    notes = [] if on_standard else [f"The package needs the map too: export it as “{map_name}.map”."]
    return f"{json.dumps(game)}\n".encode(), notes


def _links(session: Session) -> object:
    return session.board.army_links, session.board.fleet_links, session.board.powers.keys()


def _note(view: View) -> str:
    return f"Victory by: {', '.join(power[:3] for power in view.winners)}" if view.winners else ""


def _state(state: State) -> dict[str, Any]:
    parts: dict[str, Any] = {key: {} for key in ("units", "retreats", "centers", "homes", "builds")}
    for power in state.board.powers:
        units = sorted(str(unit) for unit in state.units.values() if unit.power == power)
        retreats = {
            str(unit): list(ways) for unit, ways in state.retreats.items() if ways and unit.power == power
        }
        centres = sorted(at for at, owner in state.owners.items() if owner == power)
        homes = sorted(id for id, province in state.board.provinces.items() if province.home == power)
        sites = [at for at in homes if at in centres and at not in state.units]
        count = min(len(centres) - len(units), len(sites)) if state.phase.kind == ADJUSTMENTS else 0
        parts["units"][power] = [*units, *(f"*{unit}" for unit in retreats)]
        parts["retreats"][power], parts["centers"][power], parts["homes"][power] = retreats, centres, homes
        parts["builds"][power] = {"count": count, "homes": sites if count > 0 else []}
    return parts


def _outcome(view: View, result: Result) -> list[str]:
    verb = "".join(result.order.split()[2:3])
    if verb in ("-", "R") and result.status is not Status.DONE:
        words = [
            "no convoy" if result.status in (Status.VOID, Status.CUT) else _WORDS.get(result.status, "bounce")
        ]
    else:
        words = [
            "disrupted" if verb == "C" and result.status is Status.CUT else _WORDS.get(result.status, "")
        ]
    if view.phase.endswith("R") and (verb == "D" or result.status is not Status.DONE):
        words.append("disband")
    elif any(
        piece.dislodged and province_of(piece.at) == province_of(result.at) for piece in view.scene.pieces
    ):
        words += ["dislodged"] * view.phase.endswith("M")
    return [word for word in words if word]
