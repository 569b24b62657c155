"""One power's orders for a movement phase, to and from their text."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from marchland.board import province_of
from marchland.bots.tactics.tables import Placement, Tables

HOLD, MOVE, VIA_CONVOY, SUPPORT, CONVOY = range(5)

Move = tuple[int, Placement, Placement]
"""One unit's order: a verb, the unit that is to move or stay, and where that unit is to end up."""
Plan = dict[Placement, Move]


def text(tables: Tables, unit: Placement, move: Move) -> str:
    verb, mover, to = move
    if verb == MOVE:
        return f"{unit.text} - {to.at}"
    if verb == SUPPORT:
        return f"{unit.text} S {mover.text}" + ("" if to is mover else f" - {tables.ids[to.province]}")
    if verb == HOLD:
        return f"{unit.text} H"
    return f"{unit.text} - {to.at} VIA" if verb == VIA_CONVOY else f"{unit.text} C {mover.text} - {to.at}"


def end_of(plan: Plan, unit: Placement) -> Placement:
    """Where a unit is if its order succeeds."""
    verb, _, to = plan[unit]
    return to if verb in (MOVE, VIA_CONVOY) else unit


class Kept(NamedTuple):
    """What a player has already decided."""

    ordered: frozenset[Placement]
    plan: Plan
    """Their moves, and those of the power's other units that their supports and convoys count on."""


NOTHING_KEPT = Kept(frozenset(), {})


def read_kept(tables: Tables, forces: Iterable[Placement], lines: Iterable[str]) -> Kept:
    """From canonical orders. A unit whose order helps another power, or makes no sense, holds."""
    own = {unit.text: unit for unit in forces}
    plan: Plan = {}
    implied: Plan = {}
    for line in lines:
        words = line.split()
        if unit := own.get(" ".join(words[:2])):
            verb, mover, to = plan[unit] = parse_move(tables, own, unit, words[2:]) or (HOLD, unit, unit)
            if mover is not unit and to is not mover:
                implied[mover] = MOVE if to in mover.steps and verb != CONVOY else VIA_CONVOY, mover, to
            elif mover is not unit:
                implied[mover] = HOLD, mover, mover
    return Kept(frozenset(plan), implied | plan)


def origins(tables: Tables, forces: Iterable[Placement], lines: Iterable[str]) -> dict[Placement, int]:
    """For each unit that stands where one of those canonical orders sent it, the province that it left."""
    own, found = {unit.text: unit for unit in forces}, {}
    for line in lines:
        match line.split():
            case [kind, start, "-", end, *_] if unit := own.get(f"{kind} {end}"):
                if (left := tables.number.get(province_of(start))) is not None:
                    found[unit] = left
    return found


def parse_move(
    tables: Tables, own: Mapping[str, Placement], unit: Placement, words: list[str]
) -> Move | None:
    """From the words after the unit. `own` has the units that it may help, by their text."""
    match words:
        case ["-", at, *via] if to := _landing(tables, unit, at):
            return VIA_CONVOY if via or to not in unit.steps else MOVE, unit, to
        case ["S", kind, at] if mover := own.get(f"{kind} {at}"):
            return SUPPORT, mover, mover
        case ["S" | "C" as verb, kind, at, "-", end] if mover := own.get(f"{kind} {at}"):
            to = _landing(tables, mover, end)
            return (SUPPORT if verb == "S" else CONVOY, mover, to) if to else None
    return None


def _landing(tables: Tables, unit: Placement, at: str) -> Placement | None:
    step = next((to for to in unit.steps if at in (to.at, tables.ids[to.province])), None)
    return step or (tables.placements[unit.kind].get(at) if unit.seas else None)
