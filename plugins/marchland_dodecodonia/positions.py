"""Converts a `State` to a `Position`, which is plain data, and back."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game import Position, find_seat
from marchland_dodecodonia.state import Nation, Overrule, State, countries

_T = TypeVar("_T")
_Strength = Annotated[int, Meta(ge=0)]


class _Forces(Struct):
    army: _Strength | None = None
    navy: _Strength = 0
    bomb: bool = False


class _Facts(Struct):
    nations: dict[str, _Forces] = {}


class _Memory(Struct, omit_defaults=True):
    fallen: dict[str, _Forces] = {}
    announced: str | None = None
    overrules: list[Overrule] = []
    news: dict[str, str] = {}


def position_of(state: State) -> Position:
    def listed(standing: bool) -> dict[str, Any]:
        return {
            id: _forces_json(nation) for id, nation in state.nations.items() if nation.standing is standing
        }

    memory = _Memory(listed(False), state.announced, list(state.overrules), dict(state.news))
    return Position(
        state.phase,
        winners=state.winners,
        over=state.over,
        state={"nations": listed(True)},
        memory=msgspec.to_builtins(memory),
        names=dict(state.names),
        players=dict(state.rulers),
    )


def _forces_json(nation: Nation) -> dict[str, int]:
    if nation.army is None:
        return {"bomb": True} if nation.bomb else {}
    return {"army": nation.army, "navy": nation.navy, "bomb": nation.bomb}


def state_of(board: Board, position: Position) -> State:
    day = re.fullmatch(r"D([1-9][0-9]{0,5})", position.phase.strip().upper())
    if not day:
        raise MarchlandError(f"'{position.phase}' is not a day: Dodecodonia's phases are D1, D2 and so on")
    if position.units or position.centres:
        raise MarchlandError("Dodecodonia has no units and no centres")
    try:
        facts, memory = msgspec.convert(position.state, _Facts), msgspec.convert(position.memory, _Memory)
    except msgspec.ValidationError as error:
        raise MarchlandError(f"the nations cannot be read: {error}") from None
    standing, fallen = _by_id(board, facts.nations), _by_id(board, memory.fallen)
    nations = {}
    for id in board.powers:
        forces = standing.get(id) or fallen.get(id) or _Forces()
        nations[id] = Nation(forces.army, forces.navy, forces.bomb, id in standing)
    return State(
        board,
        countries(board),
        nations,
        int(day[1]),
        next((id for id in nations if id == memory.announced and nations[id].bomb), None),
        _by_id(board, position.names),
        _by_id(board, position.players),
        tuple(each for each in memory.overrules if each.nation in nations),
        _by_id(board, memory.news),
    )


def _by_id(board: Board, listed: Mapping[str, _T]) -> dict[str, _T]:
    found = {}
    for name, value in listed.items():
        id = name if name in board.powers else find_seat(board, name)
        if id is None or id not in board.powers:
            raise MarchlandError(f"the map has no nation {name}")
        found[id] = value
    return {id: found[id] for id in board.powers if id in found}
