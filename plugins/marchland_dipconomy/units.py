"""The three kinds of unit: what they cost, and what they count for in a contest."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from marchland.board import FLEET, Movement, Unit, UnitKind
from marchland.standard import State, Weights, listed, sentence

LIGHT = UnitKind("LA", "light army", Movement.ARMY, convoyable=True, symbol="light-army")
HEAVY = UnitKind("HA", "heavy army", Movement.ARMY, Fraction(2), symbol="heavy-army")
KINDS = (LIGHT, HEAVY, FLEET)
"""The light army comes first, since a plain "army" builds the first kind that it covers."""

COSTS = {LIGHT.letter: 2, HEAVY.letter: 3, FLEET.letter: 2}
"""The yearly cost in DIPS, whether the unit is kept or built."""

_AMONG_LIGHT = Weights({LIGHT.letter: 1, FLEET.letter: 1}, "No heavy army took part, so each unit counted 1.")
_AMONG_HEAVY = {LIGHT.letter: 1, HEAVY.letter: 2, FLEET.letter: 2}


def cost(units: Iterable[Unit]) -> int:
    return sum(COSTS[unit.kind] for unit in units)


def weigh(state: State, contest: Sequence[Unit]) -> Weights:
    """Return the strengths in a contest: a fleet counts 2 if a heavy army takes part on either side."""
    if all(unit.kind != HEAVY.letter for unit in contest):
        return _AMONG_LIGHT
    units, describe = sorted(set(contest), key=lambda unit: unit.at), state.chart.describe
    note = f"Weights: {', '.join(f'{describe(unit)} {_AMONG_HEAVY[unit.kind]}' for unit in units)}."
    if fleets := [f"the {describe(unit)}" for unit in units if unit.kind == FLEET.letter]:
        powers = state.board.powers
        heavy = [
            f"{powers[unit.power].name}'s {describe(unit)}"
            if unit.power in powers
            else f"the neutral {describe(unit)}"
            for unit in units
            if unit.kind == HEAVY.letter
        ]
        note += " " + sentence(f"{listed(fleets)} counted double because {listed(heavy)} took part")
    return Weights(_AMONG_HEAVY, note)
