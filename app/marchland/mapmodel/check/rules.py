"""Checks for special rules that name what the map lacks, cannot work, or do nothing."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial

from marchland.board import (
    Board,
    BuildSites,
    Calendar,
    Movement,
    Season,
    SpecialCrossing,
    Terrain,
    province_of,
)
from marchland.board.variant_check import variant_faults
from marchland.mapmodel import edits
from marchland.mapmodel.check.problem import Fix, Problem, Severity, named
from marchland.mapmodel.edits.rule_references import (
    with_rules,
    without_missing,
)
from marchland.mapmodel.edits.rules import support_fault
from marchland.mapmodel.model import Map


def reference_problems(board: Board) -> Iterator[Problem]:
    """Rules that name a province, a power or a link that the map does not have."""
    for fault in variant_faults(board):
        fix = Fix("Remove what names nothing on the map", _without_missing)
        if fault.place.startswith("variant.calendar"):
            fix = Fix("Use the usual calendar", partial(edits.set_rules, calendar=Calendar()))
        message = f"A rule cannot work: {fault.cause} (at {fault.place})."
        yield Problem(Severity.ERROR, "rule-reference", message, fault.provinces, None, (fix,))


def _without_missing(map: Map) -> Map:
    return with_rules(map, without_missing(map, map.setup.variant))


def rule_problems(map: Map, board: Board, reached: Collection[str]) -> Iterator[Problem]:
    """For rules with no `reference_problems`. `reached` has the provinces that a unit could ever enter."""
    if board.setup.variant:
        yield from _unit_problems(map, board)
        yield from _victory_problems(map, board, reached)
        yield from _year_problems(board)
        yield from _build_problems(map, board)
        yield from _crossing_problems(map, board, reached)


def _idle(message: str, provinces: tuple[str, ...], fix: Fix) -> Problem:
    return Problem(Severity.WARNING, "idle-rule", message, provinces, None, (fix,))


def _unit_problems(map: Map, board: Board) -> Iterator[Problem]:
    variant, held = board.setup.variant, {province_of(unit.at) for unit in board.setup.units}
    for id in (id for id in variant.immobile if id not in held):
        fix = Fix("Remove the rule", partial(edits.set_immobile, provinces=[id], immobile=False))
        yield _idle(f"{named(map, [id])} has no opening unit to be immobile.", (id,), fix)
    given = Counter(start for start, _ in set(variant.neutral_supports))
    for start, end in variant.neutral_supports:
        twice = f"The neutral unit in {named(map, [start])} can give only one support."
        if fault := support_fault(map, start, end) or (given.pop(start, 0) > 1 and twice):
            fix = Fix("Remove its support", partial(edits.set_neutral_support, start=start, end=None))
            yield _idle(fault, (start, end), fix)
    if variant.neutral_rebuild and board.neutral not in board.opening_owners.values():
        fix = Fix("Remove the rule", partial(edits.set_rules, neutral_rebuild=False))
        yield _idle("No neutral army is ever rebuilt: no neutral unit starts in an unowned centre.", (), fix)
    if variant.transform and not (
        {kind.moves for kind in board.kinds.values()} == set(Movement)
        and any(board.provinces[id].terrain is Terrain.COAST for id in board.centres)
    ):
        fix = Fix("Remove the rule", partial(edits.set_rules, transform=False))
        yield _idle("No unit can transform: that takes armies, fleets and a centre on a coast.", (), fix)


def _victory_problems(map: Map, board: Board, reached: Collection[str]) -> Iterator[Problem]:
    variant, centres = board.setup.variant, sum(id in reached for id in board.centres)
    for power, count in variant.victory_by_power:
        if count > centres:
            message = f"{board.powers[power].name} needs {count} centres, but only {centres} can be reached."
            fix = Fix("Give it the usual count", partial(edits.set_victory_count, power=power, centres=None))
            yield Problem(Severity.ERROR, "victory", message, fixes=(fix,))
    for power, sets in variant.victory_needs:
        own = {id for id, province in board.provinces.items() if province.owner == power}
        lost = {id for ids in sets for id in ids if id not in own and not _can_be_taken(board, id, reached)}
        if lost:
            possible = [ids for ids in sets if lost.isdisjoint(ids)]
            name, places = board.powers[power].name, named(map, sorted(lost))
            message = f"Victory for {name} needs {places}, which it can never own."
            fix = Fix("Remove that need", partial(edits.set_victory_needs, power=power, sets=possible))
            severity = Severity.WARNING if possible else Severity.ERROR
            yield Problem(severity, "victory", message, tuple(sorted(lost)), None, (fix,))


def _can_be_taken(board: Board, id: str, reached: Collection[str]) -> bool:
    province = board.provinces[id]
    return id in reached and (province.supply_centre or province.terrain is not Terrain.SEA)


def _year_problems(board: Board) -> Iterator[Problem]:
    variant, first = board.setup.variant, board.setup.first_year
    if variant.last_year is not None and variant.last_year < first:
        message = f"The last year, {variant.last_year}, comes before the first, {first}."
        fix = Fix("Remove the last year", partial(edits.set_rules, last_year=None))
        yield Problem(Severity.ERROR, "rule-year", message, fixes=(fix,))
    # A game that opens with builds does so in the Winter before its first year.
    if variant.homes_fixed is not None and variant.homes_fixed < first - 1:
        message = f"Homes are fixed in {variant.homes_fixed}, before the game begins in {first}."
        fix = Fix("Remove the rule", partial(edits.set_rules, homes_fixed=None))
        yield Problem(Severity.ERROR, "rule-year", message, fixes=(fix,))


def _build_problems(map: Map, board: Board) -> Iterator[Problem]:
    for id, powers in board.setup.variant.build_sites:
        province = board.provinces[id]
        fix = Fix("Remove the build site", partial(edits.set_build_site, province=id, powers=None))
        if province.terrain is Terrain.IMPASSABLE or (
            province.terrain is Terrain.SEA and id not in board.centres
        ):
            yield _idle(f"Nobody can build in {province.name}, since nobody can own it.", (id,), fix)
        elif powers == (province.home,) or (
            province.supply_centre and board.setup.builds is BuildSites.OWNED
        ):
            yield _idle(
                f"The build site in {province.name} allows nothing that is not allowed already.", (id,), fix
            )


def _crossing_problems(map: Map, board: Board, reached: Collection[str]) -> Iterator[Problem]:
    closed: dict[tuple[str, str], set[Season | None]] = {}
    for crossing in board.setup.variant.crossings:
        pair, gate = crossing.between, crossing.gate
        closed.setdefault(pair, set()).add(crossing.closed_in)
        fix = Fix("Remove the special crossing", partial(edits.remove_crossing, old=crossing))
        if not _is_used(board, crossing):
            yield _idle(
                f"The crossing between {named(map, pair)} does nothing: no unit moves there.", pair, fix
            )
        elif closed[pair].issuperset(Season):
            yield _idle(f"The crossing between {named(map, pair)} is closed all year.", pair, fix)
        elif gate and not (board.provinces[gate].owner or _can_be_taken(board, gate, reached)):
            message = (
                f"Nobody can pass the gate between {named(map, pair)}: nobody can own {named(map, [gate])}."
            )
            yield Problem(Severity.ERROR, "gate", message, (*pair, gate), None, (fix,))


def _is_used(board: Board, crossing: SpecialCrossing) -> bool:
    return any(
        province_of(to) == end
        for start, end in (crossing.between, crossing.between[::-1])
        for movement in Movement
        for at in board.locations(start, movement)
        for to in board.links(movement)[at]
    )
