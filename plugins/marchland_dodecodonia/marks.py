"""The picture: nations and rulers, wars as arrows, pacts as links, and bombs."""

from collections.abc import Iterator, Mapping

from marchland.game import Status
from marchland.game.view import Mark, MarkKind, Scene
from marchland_dodecodonia.orders import Kind, Move
from marchland_dodecodonia.state import State

_KINDS = {Kind.WAR: MarkKind.MOVE, Kind.PACT: MarkKind.LINK, Kind.NUKE: MarkKind.BLAST}
_KEY: dict[str, str] = {
    MarkKind.MOVE: "War",
    MarkKind.LINK: "Pact",
    MarkKind.BLAST: "Bomb dropped",
    MarkKind.HOLD: "Neutral",
    MarkKind.DISBAND: "Fell",
    Status.BEATEN: "Repelled",
    Status.VOID: "Inconclusive",
    Status.CUT: "Not returned",
    Status.ILLEGAL: "Refused",
}


def marks_of(state: State, seat: str, move: Move, status: Status = Status.PLANNED) -> Iterator[Mark]:
    start = state.capital(seat)
    if move.kind is Kind.NEUTRAL:
        yield Mark(MarkKind.HOLD, (start,), seat, status)
    for target in move.targets:
        if target != seat:
            yield Mark(_KINDS[move.kind], (start, state.capital(target)), seat, status)


def scene_of(state: State, drafts: Mapping[str, Move]) -> Scene:
    """`state` holds only what the viewer knows, so every bomb in it may be shown."""
    armed = [id for id in state.standing if state.nations[id].bomb]
    secret = set(armed) - {state.announced}
    marks = [
        Mark(
            MarkKind.BADGE, (state.capital(id),), id, Status.VOID if id in secret else Status.PLANNED, "bomb"
        )
        for id in armed
    ]
    for seat, move in drafts.items():
        if move.refusal(state, seat):
            marks += marks_of(state, seat, move, Status.ILLEGAL)
        else:
            marks += marks_of(state, seat, move.in_effect(state, seat))
    owners = {province: id for id, country in state.countries.items() for province in country.provinces}
    return Scene(
        owners,
        marks=tuple(marks),
        names={
            state.capital(id): f"{state.name(id)}\n{state.rulers.get(id, '')}".strip() for id in state.nations
        },
        faded=frozenset(province for province, id in owners.items() if not state.nations[id].standing),
        key=_KEY | {"bomb": "Has a bomb (faint if secret)" if secret else "Known nuclear power"},
    )
