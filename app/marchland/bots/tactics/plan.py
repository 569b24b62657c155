"""One power's orders for a movement phase, to and from their text."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from marchland.bots.tactics.tables import Post, Tables

HOLD, MOVE, VOYAGE, SUPPORT, CONVOY = range(5)

Deed = tuple[int, Post, Post]
"""A verb, the unit that is to move or stay, and where that unit is to end up."""
Plan = dict[Post, Deed]


def text(tables: Tables, unit: Post, deed: Deed) -> str:
    verb, mover, to = deed
    if verb == MOVE:
        return f"{unit.text} - {to.at}"
    if verb == SUPPORT:
        return f"{unit.text} S {mover.text}" + ("" if to is mover else f" - {tables.ids[to.province]}")
    if verb == HOLD:
        return f"{unit.text} H"
    return f"{unit.text} - {to.at} VIA" if verb == VOYAGE else f"{unit.text} C {mover.text} - {to.at}"


class Kept(NamedTuple):
    """What a player has already decided."""

    ordered: frozenset[Post]
    plan: Plan
    """Their deeds, and those of the power's other units that their supports and convoys count on."""


def read_kept(tables: Tables, forces: Iterable[Post], lines: Iterable[str]) -> Kept:
    """From canonical orders. A unit whose order is for another power's good, or makes no sense, holds."""
    own = {unit.text: unit for unit in forces}
    plan: Plan = {}
    implied: Plan = {}
    for line in lines:
        words = line.split()
        if unit := own.get(" ".join(words[:2])):
            verb, mover, to = plan[unit] = _deed(tables, own, unit, words[2:]) or (HOLD, unit, unit)
            if mover is not unit and to is not mover:
                implied[mover] = MOVE if to in mover.steps and verb != CONVOY else VOYAGE, mover, to
            elif mover is not unit:
                implied[mover] = HOLD, mover, mover
    return Kept(frozenset(plan), implied | plan)


def _deed(tables: Tables, own: Mapping[str, Post], unit: Post, words: list[str]) -> Deed | None:
    match words:
        case ["-", at, *via] if to := _landing(tables, unit, at):
            return VOYAGE if via or to not in unit.steps else MOVE, unit, to
        case ["S", kind, at] if mover := own.get(f"{kind} {at}"):
            return SUPPORT, mover, mover
        case ["S" | "C" as verb, kind, at, "-", end] if mover := own.get(f"{kind} {at}"):
            to = _landing(tables, mover, end)
            return (SUPPORT if verb == "S" else CONVOY, mover, to) if to else None
    return None


def _landing(tables: Tables, unit: Post, at: str) -> Post | None:
    step = next((to for to in unit.steps if at in (to.at, tables.ids[to.province])), None)
    return step or (tables.posts[unit.kind].get(at) if unit.seas else None)
