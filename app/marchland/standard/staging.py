"""Setting up a retreat phase by hand: what a movement phase would have left behind."""

from collections.abc import Callable
from dataclasses import replace

from marchland.errors import MarchlandError
from marchland.standard.state import Dislodged, State


def _dislodge(state: State, province: str) -> State:
    """A unit that is already dislodged goes back, or off the board if its place has been taken."""
    units, dislodged = dict(state.units), dict(state.dislodged)
    if province in dislodged:
        units.setdefault(province, dislodged.pop(province).unit)
    elif province in units:
        dislodged[province] = Dislodged(units.pop(province), "")
    else:
        raise MarchlandError(f"there is no unit in {state.chart.name(province)}")
    return replace(state, units=units, dislodged=dislodged)


def _attack_from(state: State, province: str) -> State:
    """Where it borders several dislodged units, each use goes on to the next."""
    dislodged = dict(state.dislodged)
    near = [
        at
        for at, beaten in sorted(dislodged.items())
        if province in state.board.borders.get(at, ()) and beaten.attacked_from in ("", province)
    ]
    if not near:
        raise MarchlandError(f"{state.chart.name(province)} borders no dislodged unit that lacks an attacker")
    now = next((n for n, at in enumerate(near) if dislodged[at].attacked_from), -1)
    for n, at in enumerate(near):
        dislodged[at] = Dislodged(dislodged[at].unit, province if n == now + 1 else "")
    return replace(state, dislodged=dislodged)


def _stand_off(state: State, province: str) -> State:
    return replace(state, standoffs=state.standoffs ^ {province})


BRUSHES: dict[str, tuple[str, Callable[[State, str], State]]] = {
    "dislodge": ("Dislodge unit", _dislodge),
    "attacker": ("Attack came from", _attack_from),
    "standoff": ("Standoff", _stand_off),
}
