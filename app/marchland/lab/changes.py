"""The changes to centres, homes and opening units that the search for balance may try."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from marchland.board import Board, Movement, Unit, province_of
from marchland.game.registry import find_rules
from marchland.lab.results import Survey
from marchland.standard.chart import chart_of
from marchland.wording import sentence

_CHOICES = 3
"""How many provinces are tried for each power and each sort of change."""
_FARTHEST = 2
"""How many moves from a power's own centres a change in its favour may be."""
_FEWEST_HOMES = 2

# First guesses of what things are worth to a power, in home centres. Games then correct them.
_NEUTRAL, _HOME, _UNIT = 0.35, 1.0, 0.25


class Start(NamedTuple):
    """How one province starts."""

    centre: bool
    home: str | None
    owner: str | None
    unit: Unit | None


@dataclass(frozen=True, slots=True)
class Edit:
    province: str
    before: Start
    after: Start
    power: str
    """The power that it most concerns."""
    guess: float
    """What it may be worth to that power."""

    @property
    def centres(self) -> int:
        """How many it adds to the map."""
        return self.after.centre - self.before.centre


Change = tuple[Edit, ...]
"""One edit, or two that move a centre. The number of centres, and so the count that wins, never changes."""


def start_in(board: Board, province: str) -> Start:
    facts = board.provinces[province]
    unit = next((unit for unit in board.setup.units if province_of(unit.at) == province), None)
    return Start(facts.supply_centre, facts.home, facts.owner, unit)


def edited(board: Board, edits: Iterable[Edit]) -> Board:
    after = {edit.province: edit.after for edit in edits}
    changed = {
        id: replace(board.provinces[id], supply_centre=new.centre, home=new.home, owner=new.owner)
        for id, new in after.items()
    }
    kept = (unit for unit in board.setup.units if province_of(unit.at) not in after)
    units = (*kept, *(new.unit for new in after.values() if new.unit))
    return replace(board, provinces={**board.provinces, **changed}, setup=replace(board.setup, units=units))


def holdings(board: Board, power: str) -> frozenset[str]:
    """Return a power's centres and the provinces of its units. Locking them all locks the power."""
    centres = (id for id in board.centres if power in (board.provinces[id].home, board.provinces[id].owner))
    return frozenset(centres).union(province_of(unit.at) for unit in board.setup.units if unit.power == power)


def named_by_rules(board: Board) -> set[str]:
    """Return the provinces that a special rule or a power's setting depends on, which are never changed."""
    setup, variant = board.setup, board.setup.variant
    keys = [setting.key for setting in find_rules(setup.rules).power_settings]
    words = " ".join(power.settings.get(key, "") for power in setup.powers for key in keys).upper()
    named = {
        *re.findall(r"\w+", words),
        *variant.immobile,
        *(id for id, _ in variant.build_sites),
        *(id for pair in variant.neutral_supports for id in pair),
        *(id for _, sets in variant.victory_needs for needed in sets for id in needed),
        *(crossing.gate or "" for crossing in variant.crossings),
        *(province_of(unit.at) for unit in setup.units if unit.power == board.neutral),
    }
    by_name = (
        id
        for id in board.centres
        if re.search(rf"\b{re.escape(board.provinces[id].name.upper() or id)}\b", words)
    )
    return named.intersection(board.provinces).union(by_name)


def spare_homes(board: Board, power: str) -> int:
    """Return how many of a power's home centres may be taken away."""
    homes = sum(board.provinces[id].home == power for id in board.centres)
    return max(0, homes - min(_FEWEST_HOMES, max(homes - 1, 1)))


def candidates(
    board: Board, survey: Survey, locked: Collection[str], weak: Iterable[str], strong: Iterable[str]
) -> list[Edit]:
    """Return edits that may help the weak powers or hold back the strong ones."""
    fixed, edits = named_by_rules(board).union(locked), list[Edit]()
    for powers, sort in ((weak, _gains), (strong, _losses)):
        for power in powers:
            own = holdings(board, power)
            near = {id: n for id, n in _near(board, survey, power, own).items() if id not in fixed}
            for edit in (*sort(board, power, near), *_other_units(board, power, near)):
                if not (own.issubset(locked) and edit.after.home == power) and edit not in edits:
                    edits.append(edit)
    return edits


def _near(board: Board, survey: Survey, power: str, own: Collection[str]) -> dict[str, int]:
    """Return the power's own provinces and those near them in its sphere, nearest and safest first."""
    moves, adjacent = dict.fromkeys(own, 0), chart_of(board).adjacent
    for move in range(1, _FARTHEST + 1):
        moves = dict.fromkeys((other for id in moves for other in adjacent[id]), move) | moves
    ours = (id for id in moves if id in own or power in survey.spheres.get(id, ()))

    def rank(id: str) -> tuple[int, int, int, str]:
        return len(survey.spheres.get(id, ())), moves[id], -len(adjacent[id].intersection(own)), id

    return {id: moves[id] for id in sorted(ours, key=rank)}


def _unit_for(board: Board, power: str, province: str) -> Unit | None:
    """An army, or a fleet where an army could go nowhere. None on a map that opens with builds."""
    chart = chart_of(board)
    kind = chart.army if chart.army and board.army_links.get(province) else chart.fleet
    if not kind or all(unit.power == board.neutral for unit in board.setup.units):
        return None
    return next((Unit(power, kind, at) for at in board.locations(province, board.kinds[kind].moves)), None)


def _gains(board: Board, power: str, near: Mapping[str, int]) -> Iterator[Edit]:
    now = {id: start_in(board, id) for id in near if id in board.army_links}
    free = [id for id, was in now.items() if not was.unit and {was.owner, was.home} <= {None, power}]
    neutral = [id for id in free if now[id].centre and not now[id].owner]
    plain = [id for id in free if not now[id].centre]

    def home(id: str) -> Start:
        return Start(True, power, power, _unit_for(board, power, id))

    yield from (Edit(id, now[id], home(id), power, _HOME - _NEUTRAL) for id in neutral[:_CHOICES])
    yield from (Edit(id, now[id], home(id), power, _HOME) for id in plain[:_CHOICES] if near[id] == 1)
    yield from (Edit(id, now[id], Start(True, None, None, None), power, _NEUTRAL) for id in plain[:_CHOICES])
    units, centres = (
        sum(unit.power == power for unit in board.setup.units),
        [*board.opening_owners.values()],
    )
    for id in free if units < centres.count(power) else ():
        if now[id].centre and now[id].owner and (unit := _unit_for(board, power, id)):
            yield Edit(id, now[id], now[id]._replace(unit=unit), power, _UNIT)


def _losses(board: Board, power: str, near: Mapping[str, int]) -> Iterator[Edit]:
    now = {id: start_in(board, id) for id in near}
    centres = [id for id, was in now.items() if was.centre and (not was.unit or was.unit.power == power)]
    neutral = [id for id in centres if not (now[id].owner or now[id].home or now[id].unit)]
    owned = [id for id in reversed(centres) if now[id].owner == power and now[id].home in (None, power)]
    for id in neutral[:_CHOICES]:
        yield Edit(id, now[id], Start(False, None, None, None), power, -_NEUTRAL)
    for id in owned[: 2 * _CHOICES]:
        if not now[id].home or spare_homes(board, power):
            yield Edit(id, now[id], Start(True, None, None, None), power, _NEUTRAL - _HOME)
            yield Edit(id, now[id], Start(False, None, power, None), power, -_HOME)
    for id, was in now.items():
        if was.unit and was.unit.power == power and not was.centre:
            yield Edit(id, was, was._replace(unit=None), power, -_UNIT)


def _other_units(board: Board, power: str, near: Mapping[str, int]) -> Iterator[Edit]:
    """Yield a fleet for an army, or an army for a fleet."""
    chart = chart_of(board)
    others = {chart.army: chart.fleet, chart.fleet: chart.army}
    units = [unit for unit in board.setup.units if unit.power == power and province_of(unit.at) in near]
    for unit in units[: 2 * _CHOICES]:
        id, kind = province_of(unit.at), others.get(unit.kind)
        moves = board.kinds[kind].moves if kind else Movement.ARMY
        for at in board.locations(id, moves)[:1] if kind else ():
            if kind and board.links(moves)[at]:
                was = start_in(board, id)
                yield Edit(id, was, was._replace(unit=Unit(power, kind, at)), power, 0)


def describe(board: Board, change: Change) -> str:
    """Return a change in a sentence."""

    def name(edit: Edit) -> str:
        return board.provinces[edit.province].name or edit.province

    def unit(of: Unit) -> str:
        kind = board.kinds[of.kind].name
        return f"{'an' if kind[:1].lower() in 'aeiou' else 'a'} {kind}"

    def role(start: Start) -> str:
        if not start.owner:
            return "a neutral centre"
        whose = f"a {'home ' if start.home else ''}centre of {board.powers[start.owner].name}"
        return f"{whose}, with {unit(start.unit)}" if start.unit else whose

    first, last = min(change, key=lambda edit: edit.centres), max(change, key=lambda edit: edit.centres)
    was, new, power = first.before, last.after, board.powers[first.power].name
    if first is not last:
        if not (was.owner or new.owner):
            return f"Move the neutral centre from {name(first)} to {name(last)}."
        whose = f"{power}'s centre" if was.owner else "the neutral centre"
        gone = f"{whose}{' and unit' if was.unit else ''} from {name(first)}"
        return f"Remove {gone}, and make {name(last)} {role(new)}."
    if was[:3] != new[:3]:
        return f"Make {name(first)} {role(new)}{', with no unit' if was.unit else ''}."
    if not new.unit:
        return f"Remove {power}'s unit in {name(first)}."
    instead = f", not {unit(was.unit)}" if was.unit else ""
    return sentence(f"start {power} with {unit(new.unit)} in {name(first)}{instead}")


def is_made(board: Board, edits: Iterable[Edit]) -> bool:
    return all(
        edit.province in board.provinces and start_in(board, edit.province) == edit.after for edit in edits
    )


def is_open(board: Board, edits: Iterable[Edit], locked: Collection[str]) -> bool:
    """Whether edits that were found on another version of the board can be made on this one."""
    return all(
        edit.province in board.provinces
        and edit.province not in locked
        and start_in(board, edit.province) == edit.before
        and edit.power in board.powers
        and not (
            edit.after.unit and edit.after.unit.at not in chart_of(board).links.get(edit.after.unit.kind, ())
        )
        for edit in edits
    )


def same_but_for(board: Board, other: Board, edits: Collection[Edit]) -> bool:
    """Whether a board is the other one with any of these edits made."""

    def in_order(one: Board) -> Board:
        return replace(one, setup=replace(one.setup, units=tuple(sorted(one.setup.units))))

    return in_order(board) == in_order(edited(other, (edit for edit in edits if is_made(board, [edit]))))
