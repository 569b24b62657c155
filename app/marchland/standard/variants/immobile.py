"""Immobile units: the opening unit of certain provinces never moves, and is disbanded if dislodged."""

from marchland.standard.state import MOVEMENT, RETREATS, State


def still_immobile(before: State, after: State) -> frozenset[str]:
    """Return the provinces whose opening unit is still there, once a phase has led to another.

    A dislodged one counts until its retreat phase is over. Where the players start with an empty board,
    the units of the first builds are the opening ones.
    """
    opening = before.phase.kind not in (MOVEMENT, RETREATS) and not any(before.forces.values())

    def stays(province: str) -> bool:
        old, new = before.units.get(province), after.units.get(province)
        if before.phase.kind == RETREATS and province in before.dislodged:
            return False
        if after.phase.kind == RETREATS and province in after.dislodged:
            return True
        return new is not None and (old.power == new.power if old else opening)

    return frozenset(filter(stays, before.immobile))
