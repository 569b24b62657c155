"""Plays the cases of `marchland replay`, and compares them with what they expect."""

import dataclasses
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from marchland import limits
from marchland.board import NEUTRAL, Board, Power
from marchland.board.variant_json import lay_over
from marchland.errors import MarchlandError
from marchland.game.chance import Chance
from marchland.game.messages.headings import find_seat
from marchland.game.position import ByPower, Position
from marchland.game.registry import find_rules
from marchland.game.rules import MASTER, AnyRules, Options, Reading, settle_options

Json = dict[str, Any]


class _Step(Struct):
    phase: str | None = None
    orders: dict[str, list[str] | str] | None = None
    dice: dict[str, int] | None = None


class _Case(Struct):
    """A null stands for the default."""

    steps: list[_Step]
    map: str | None = None
    rules: str | None = None
    seed: int | None = None
    options: dict[str, int | str] | None = None
    variant: Json | None = None
    phase: str | None = None
    units: ByPower | None = None
    centres: ByPower | None = None
    state: Json | None = None


class _ExpectedStep(Struct):
    expect: Json | None = None


class _Expected(Struct):
    """The part of a case that only a check reads. It is most of the file."""

    steps: list[_ExpectedStep]


def step_json(played: str | None, read: Mapping[str, Sequence[str | None]], after: Position) -> Json:
    """Return a played phase and the position that it led to, as `replay` and `show` print them."""
    return {
        "phase": played,
        "next": None if after.over else after.phase,
        "read": {seat: read[seat] for seat in sorted(read) if read[seat]},
        "units": after.units,
        "dislodged": after.dislodged,
        "centres": after.centres,
        "winners": list(after.winners),
        "state": after.state,
    }


class Replayer:
    def __init__(self, boards: Callable[[str], Board]) -> None:
        """`boards` returns the board for a case's `map`."""
        self._find_board = cache(boards)
        self._boards: dict[tuple[str, str, tuple[str, ...], bytes], Board] = {}

    def play(self, case: bytes) -> Json:
        """Play a case that is given as JSON. Return `{"steps"}`, or `{"error"}` if it cannot be played."""
        try:
            return {"steps": list(self._steps(msgspec.json.decode(case, type=_Case)))}
        except (MarchlandError, msgspec.DecodeError) as error:
            return {"error": str(error)}

    def _steps(self, case: _Case) -> Iterator[Json]:
        board, name = self._board(case)
        rules, seed = find_rules(name), case.seed or 0
        options = settle_options(rules.options, case.options or {})
        position = rules.position(rules.start(board, options, Chance(seed)), MASTER)
        given = {
            key: value
            for key in ("phase", "units", "centres", "state")
            if (value := getattr(case, key)) is not None
        }
        state = rules.load(board, options, replace(position, **given, memory={}) if given else position)
        earliest = None
        if case.phase is None and board.setup.variant.winter_start:
            state, earliest = _from_winter(rules, board, options, state)
        position = rules.position(state, MASTER)
        played = None
        for number, step in enumerate(case.steps, 1):
            phase = position.phase
            named = (step.phase or phase).upper()
            if named != phase and named in (
                _between(rules.phases(state), played, phase) if played else (earliest,)
            ):
                played = named
                yield step_json(named, {}, position)
                continue
            if position.over or named != phase:
                now = "is over" if position.over else f"is in {phase}"
                raise MarchlandError(
                    f"step {number} is for {step.phase or 'another phase'}, but the game {now}"
                )
            played, lines = phase, _lines_by_seat(board, step.orders or {})
            orders, read = {}, {}
            for seat, texts in lines.items():
                if seat == board.neutral:  # Nobody orders it.
                    read[seat] = _by_line((), len(texts))
                    continue
                checked = rules.read(state, seat, texts)
                orders[seat], read[seat] = checked.orders, _by_line(checked.readings, len(texts))
            dice = step.dice and {find_seat(board, name) or name: value for name, value in step.dice.items()}
            state, _ = rules.resolve(state, orders, Chance(seed, phase, dice))
            position = rules.position(state, MASTER)
            yield step_json(phase, read, position)

    def _board(self, case: _Case) -> tuple[Board, str]:
        """Return the case's board and rule set. A map with no powers, such as an import, gets the case's."""
        board = self._find_board(map := "standard" if case.map is None else case.map)
        name = case.rules or board.setup.rules
        named = {power.upper() for listed in (case.units, case.centres) for power in listed or ()} - {NEUTRAL}
        powers = () if board.powers else tuple(Power(power, power.title()) for power in sorted(named))
        key = map, name, tuple(power.id for power in powers), msgspec.json.encode(case.variant)
        if key not in self._boards:
            if powers:
                board = dataclasses.replace(board, setup=dataclasses.replace(board.setup, powers=powers))
            if case.variant:
                board = lay_over(board, case.variant)
            self._boards[key] = find_rules(name).prepare(board)
        return self._boards[key], name


def _between(phases: Sequence[str], first: str, last: str) -> Sequence[str]:
    return phases[phases.index(first) + 1 : phases.index(last)] if first in phases and last in phases else ()


def _from_winter(rules: AnyRules, board: Board, options: Options, state: Any) -> tuple[Any, str | None]:
    """A case's own units may leave builds to open with, where the map's leave none.

    Return the state to start from, and the name of the opening Winter if it is skipped.
    """
    position, phases = rules.position(state, MASTER), rules.phases(state)
    if not position.phase.endswith("M"):
        return state, None
    name = phases[phases.index(position.phase) - 1]
    winter = rules.load(board, options, position.with_phase(name))
    return (winter, None) if rules.view(winter, MASTER, {}).seats else (state, name)


def differences(case: bytes, played: Json) -> Iterator[str]:
    """Yield a line for each difference between a case's result and what it expects."""
    if "error" in played:
        yield played["error"]
        return
    try:
        steps = msgspec.json.decode(case, type=_Expected).steps
    except msgspec.DecodeError as error:
        yield str(error)
        return
    for step, got in zip(steps, played["steps"], strict=True):
        for key, expected in (step.expect or {}).items():
            pairs = [(key, expected, got[key])] if key in got else []
            if key == "state" and isinstance(expected, dict):
                pairs = [(f"state.{name}", value, got[key].get(name)) for name, value in expected.items()]
            for name, wanted, found in pairs:
                ordered = key in ("read", "state")
                for line in _compare(name, _normalise(wanted, ordered), _normalise(found, ordered)):
                    yield f"{got['phase']} {line}"


def _compare(name: str, expected: Any, got: Any) -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(got, dict):
        for key in sorted(expected.keys() | got.keys()):
            yield from _compare(f"{name}.{key}", expected.get(key), got.get(key))
    elif (expected or None) != (got or None):
        yield f"{name}: expected {json.dumps(expected)}, got {json.dumps(got)}"


def _normalise(value: Any, ordered: bool) -> Any:
    """Return the value in upper case, with its lists sorted unless their order matters."""
    if isinstance(value, dict):
        return {key.upper(): _normalise(item, ordered) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_normalise(item, ordered) for item in value]
        return items if ordered else sorted(items, key=str)
    return value.upper() if isinstance(value, str) else value


def _lines_by_seat(board: Board, orders: Mapping[str, list[str] | str]) -> dict[str, list[str]]:
    lines: dict[str, list[str]] = {}
    for name, texts in orders.items():
        seat = name if name in board.powers else find_seat(board, name)
        if seat is None and name.upper() == NEUTRAL:
            seat = NEUTRAL
        if seat is None:
            raise MarchlandError(f"the map has no power {name}")
        lines.setdefault(seat, []).extend(texts.splitlines() if isinstance(texts, str) else texts)
    limits.check_orders("\n".join(map("\n".join, filter(None, lines.values()))))
    return lines


def _by_line(readings: Sequence[Reading], count: int) -> list[str | None]:
    """Return each line's orders joined by semicolons, or None unless all of the line was read."""
    lines: list[str | None] = [None] * count
    last = None
    for reading in readings:
        order, line = reading.order, reading.line
        lines[line] = order and lines[line] and f"{lines[line]}; {order}" if line == last else order
        last = line
    return lines
