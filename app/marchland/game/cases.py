"""Playing the cases of `marchland replay`, and comparing them with what they expect."""

import dataclasses
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from marchland import limits
from marchland.board import Board, Power
from marchland.errors import MarchlandError
from marchland.game.chance import Chance
from marchland.game.headings import find_seat
from marchland.game.position import ByPower, Position
from marchland.game.registry import find_rules
from marchland.game.rules import MASTER, Reading, settle_options

Json = dict[str, Any]


class _Step(Struct):
    phase: str | None = None
    orders: dict[str, list[str] | str] | None = None
    dice: dict[str, int] | None = None
    expect: Json | None = None


class _Case(Struct):
    steps: list[_Step]
    map: str = "standard"
    rules: str | None = None
    seed: int = 0
    options: dict[str, int | str] = {}
    phase: str | None = None
    units: ByPower | None = None
    centres: ByPower | None = None
    state: Json | None = None


def step_json(played: str | None, read: Mapping[str, Sequence[str | None]], after: Position) -> Json:
    """A played phase and the position that it led to, as `replay` and `show` print them."""
    return {
        "phase": played,
        "next": None if after.over else after.phase,
        "read": {seat: list(lines) for seat, lines in sorted(read.items()) if lines},
        "units": msgspec.to_builtins(after.units),
        "dislodged": msgspec.to_builtins(after.dislodged),
        "centres": msgspec.to_builtins(after.centres),
        "winners": list(after.winners),
        "state": after.state,
    }


class Replayer:
    def __init__(self, boards: Callable[[str], Board]) -> None:
        """`boards` gives the board for a case's `map`."""
        self._find_board = cache(boards)
        self._boards: dict[tuple[str, str, tuple[str, ...]], Board] = {}

    def play(self, data: Json) -> Json:
        """`{"id", "steps"}`, or `{"id", "error"}` for a case that cannot be played."""
        try:
            given = {key: value for key, value in data.items() if value is not None}
            return {"id": data.get("id"), "steps": list(self._steps(msgspec.convert(given, _Case)))}
        except (MarchlandError, msgspec.ValidationError) as error:
            return {"id": data.get("id"), "error": str(error)}

    def _steps(self, case: _Case) -> Iterator[Json]:
        board, name = self._board(case)
        rules = find_rules(name)
        options = settle_options(rules.options, case.options)
        position = rules.position(rules.start(board, options, Chance(case.seed)), MASTER)
        given = {
            key: value
            for key in ("phase", "units", "centres", "state")
            if (value := getattr(case, key)) is not None
        }
        state = rules.load(board, options, replace(position, **given, memory={}) if given else position)
        position = rules.position(state, MASTER)
        for number, step in enumerate(case.steps, 1):
            phase = position.phase
            if position.over or (step.phase or phase).upper() != phase:
                now = "is over" if position.over else f"is in {phase}"
                raise MarchlandError(
                    f"step {number} is for {step.phase or 'another phase'}, but the game {now}"
                )
            lines = _lines(board, step.orders or {})
            checked = {seat: rules.read(state, seat, texts) for seat, texts in lines.items()}
            dice = {find_seat(board, name) or name: value for name, value in (step.dice or {}).items()}
            orders = {seat: submission.orders for seat, submission in checked.items()}
            state, _ = rules.resolve(state, orders, Chance(case.seed, phase, dice))
            position = rules.position(state, MASTER)
            read = {seat: _by_line(checked[seat].readings, len(texts)) for seat, texts in lines.items()}
            yield step_json(phase, read, position)

    def _board(self, case: _Case) -> tuple[Board, str]:
        """A map that has no powers yet, such as a fresh import, takes them from the case."""
        board = self._find_board(case.map)
        name = case.rules or board.setup.rules
        named = {power.upper() for listed in (case.units, case.centres) for power in listed or ()}
        guests = () if board.powers else tuple(Power(power, power.title()) for power in sorted(named))
        key = case.map, name, tuple(power.id for power in guests)
        if key not in self._boards:
            if guests:
                board = dataclasses.replace(board, setup=dataclasses.replace(board.setup, powers=guests))
            self._boards[key] = find_rules(name).prepare(board)
        return self._boards[key], name


def differences(case: Json, played: Json) -> Iterator[str]:
    """A line for each way in which a played case is not as it expects."""
    if "error" in played:
        yield played["error"]
        return
    for step, got in zip(case["steps"], played["steps"], strict=True):
        for key, expected in (step.get("expect") or {}).items():
            pairs = [(key, expected, got[key])] if key in got else []
            if key == "state" and isinstance(expected, dict):
                pairs = [(f"state.{name}", value, got[key].get(name)) for name, value in expected.items()]
            for name, wanted, found in pairs:
                ordered = key in ("read", "state")
                for line in _compare(name, _normal(wanted, ordered), _normal(found, ordered)):
                    yield f"{got['phase']} {line}"


def _compare(name: str, expected: Any, got: Any) -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(got, dict):
        for key in sorted(expected.keys() | got.keys()):
            yield from _compare(f"{name}.{key}", expected.get(key), got.get(key))
    elif (expected or None) != (got or None):
        yield f"{name}: expected {json.dumps(expected)}, got {json.dumps(got)}"


def _normal(value: Any, ordered: bool) -> Any:
    """In upper case, and sorted where the order means nothing."""
    if isinstance(value, dict):
        return {key.upper(): _normal(item, ordered) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_normal(item, ordered) for item in value]
        return items if ordered else sorted(items, key=str)
    return value.upper() if isinstance(value, str) else value


def _lines(board: Board, orders: Mapping[str, list[str] | str]) -> dict[str, list[str]]:
    lines: dict[str, list[str]] = {}
    for name, texts in orders.items():
        seat = name if name in board.powers else find_seat(board, name)
        if seat is None:
            raise MarchlandError(f"the map has no power {name}")
        lines.setdefault(seat, []).extend(texts.splitlines() if isinstance(texts, str) else texts)
    limits.check_orders("\n".join(line for texts in lines.values() for line in texts))
    return lines


def _by_line(readings: Sequence[Reading], count: int) -> list[str | None]:
    """Several orders on one line are joined by semicolons."""
    lines: list[list[str | None]] = [[] for _ in range(count)]
    for reading in readings:
        lines[reading.line].append(reading.order)
    return ["; ".join(filter(None, orders)) if orders and all(orders) else None for orders in lines]
