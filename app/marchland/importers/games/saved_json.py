"""Games saved as JSON: by the `diplomacy` package, as the research data sets are, and by Diplicity."""

import re
from collections import defaultdict
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from marchland.errors import MarchlandError
from marchland.formats import json_limits
from marchland.importers.games.source import END, SourceGame, SourceOrder, SourcePhase, SourcePosition

T = TypeVar("T")

_SEASONS = {"spring": "S", "fall": "F", "autumn": "F"}
_PHASE_NAME = re.compile(
    r'"name"\s*:\s*"([SFW]\d+[MRA])"|"season"\s*:\s*"(\w+)",\s*"year"\s*:\s*(\d+),\s*"type"\s*:\s*"(\w+)"'
)


class _Game(Struct):
    phases: list[dict[str, Any]]
    map: str = "standard"
    variant: str | None = None
    outcome: dict[str, Any] | None = None


class _State(Struct):
    units: dict[str, list[str]]
    centers: dict[str, tuple[str, ...]]
    retreats: dict[str, dict[str, Any]] = {}
    note: str = ""


class _Phase(Struct):
    name: str
    state: _State
    orders: dict[str, list[str] | None] | tuple[()] | None = None
    messages: list[Any] | dict[str, Any] | None = None


class _DiplicityOrder(Struct):
    nation: str
    selected: list[str]


class _DiplicityUnit(Struct):
    nation: str
    type: Literal["Army", "Fleet"]
    province: str
    dislodged: bool = False


class _DiplicityState(Struct):
    units: list[_DiplicityUnit]
    supply_centers: dict[str, str | None]


class _DiplicityPhase(Struct):
    season: str
    year: int
    type: Literal["Movement", "Retreat", "Adjustment"]
    orders: list[_DiplicityOrder]
    expected_state_after: _DiplicityState | None = None


def read_json(text: str, source: str, number: int | None) -> SourceGame:
    """`number` picks a game from a file with one on each line."""
    lines = [line for line in text.split("\n") if line.strip()]
    games = lines if all(line.startswith("{") for line in lines) else [text]
    if not 1 <= (number or 1) <= len(games) or (len(games) > 1 and not number):
        raise MarchlandError(f"it holds {len(games):,} games; `marchland import --game N` takes one of them")
    text = games[(number or 1) - 1]
    json_limits.check_size(text.encode(), source)
    try:
        game = _as(msgspec.json.decode(text), _Game, "it is no record of a game")
    except msgspec.DecodeError as error:
        names = [" ".join(filter(None, groups)) for groups in _PHASE_NAME.findall(text)]
        where = f"in or after {names[-1]}" if names else "before its first phase"
        raise MarchlandError(f"the record is cut short or damaged {where}: {error}") from None
    if not game.phases:
        raise MarchlandError("the record has no phases")
    return _from_package(game) if game.variant is None else _from_diplicity(game)


def _as(value: object, kind: type[T], fault: str) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise MarchlandError(f"{fault}: {error}") from None


def _from_package(game: _Game) -> SourceGame:
    saved = [
        _as(phase, _Phase, f"{phase.get('name') or f'phase {number}'} is incomplete")
        for number, phase in enumerate(game.phases, 1)
    ]
    phases = [
        SourcePhase(
            phase.name.upper(),
            [SourceOrder(power, text) for power, own in (phase.orders or {}).items() for text in own or ()],
            _package_position(phase.state),
            played=phase is not saved[-1],
        )
        for phase in saved
    ]
    winners = saved[-1].state.note.partition("Victory by:")[2].replace(",", " ").split()
    return SourceGame(phases, game.map, tuple(winners), any(phase.messages for phase in saved), step=1)


def _package_position(state: _State) -> SourcePosition:
    """A star marks a dislodged unit. Some writers list those only under `retreats`."""
    units = {power: tuple(unit for unit in own if unit[:1] != "*") for power, own in state.units.items()}
    dislodged = {
        power: tuple({*(unit[1:] for unit in own if unit[:1] == "*"), *state.retreats.get(power, ())})
        for power, own in state.units.items()
    }
    return SourcePosition(units, dislodged, state.centers)


def _from_diplicity(game: _Game) -> SourceGame:
    phases, position = [], None
    turn, springs = "W", list[int]()
    for number, saved in enumerate(game.phases, 1):
        name = " ".join(str(saved.get(key, "")) for key in ("season", "year", "type")).strip()
        phase = _as(saved, _DiplicityPhase, f"{name or f'phase {number}'} is incomplete")
        season, year = _SEASONS.get(phase.season.lower()), phase.year
        if not season:  # In Hundred every season is "Year", and 1425 and 1430 are one Spring and Fall.
            if phase.type == "Movement":
                turn = "F" if turn == "S" else "S"
                springs += [year] * (turn == "S")
            season, year = turn, springs[-1] if springs else year
        season = "W" if phase.type == "Adjustment" else season
        orders = [
            SourceOrder(order.nation, _order_text(order.selected, phase.type)) for order in phase.orders
        ]
        after = phase.expected_state_after
        phases.append(SourcePhase(f"{season}{year}{phase.type[0]}", orders, position, after is not None))
        if after is None and number < len(game.phases):
            raise MarchlandError(f"{name} is incomplete: it has no position after it")
        position = _diplicity_position(after) if after else position
    winners = _as((game.outcome or {}).get("winners") or (), tuple[str, ...], "its winners are damaged")
    if winners or phases[-1].played:
        phases.append(SourcePhase(END if winners else "", [], position, played=False))
    step = max(1, springs[1] - springs[0]) if len(springs) > 1 else None
    return SourceGame(phases, game.variant or "", winners, step=step)


def _diplicity_position(state: _DiplicityState) -> SourcePosition:
    units, dislodged, centres = (defaultdict[str, tuple[str, ...]](tuple) for _ in range(3))
    for unit in state.units:
        (dislodged if unit.dislodged else units)[unit.nation] += (f"{unit.type[0]} {unit.province}",)
    for centre, nation in state.supply_centers.items():
        if nation:
            centres[nation] += (centre,)
    return SourcePosition(units, dislodged, centres)


def _order_text(selected: list[str], phase_type: str) -> str:
    """From what the player clicked. A coast, where one was asked for, comes last."""
    match selected:
        case [at, "Move", *_, to]:
            return f"{at} {'R' if phase_type == 'Retreat' else '-'} {to}"
        case [at, "MoveViaConvoy", to, *_]:
            return f"{at} - {to} VIA"
        case [at, "Support", other, to, *_] if other != to:
            return f"{at} S {other} - {to}"
        case [at, "Support", other, *_]:
            return f"{at} S {other}"
        case [at, "Convoy", army, to, *_]:
            return f"{at} C {army} - {to}"
        case [at, "Build", kind, *coast]:
            return f"{kind[:1]} {coast[-1] if coast else at} B"
        case [at, "Hold" | "Disband" as verb]:
            return f"{at} {verb[0]}"
    return " ".join(selected)
