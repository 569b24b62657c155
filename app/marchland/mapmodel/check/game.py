"""Checks of the names, units, powers, rules and victory count."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from marchland.board import Board, BuildSites, Unit, province_of
from marchland.errors import MarchlandError
from marchland.game.registry import find_rules
from marchland.mapmodel import edits
from marchland.mapmodel.check.problem import Fix, Problem, Severity, named
from marchland.mapmodel.check.reachability import provinces_in, reach_of, reach_problems
from marchland.mapmodel.check.rules import reference_problems, rule_problems
from marchland.mapmodel.model import Map
from marchland.wording import listed, sentence


def game_problems(map: Map, board: Board) -> Iterator[Problem]:
    yield from _name_clashes(map)
    yield from (missing := list(reference_problems(board)))
    if not board.powers:
        yield Problem(Severity.WARNING, "no-powers", "The map has no powers yet, so nobody can play it.")
    elif not missing:
        yield from _rules_problems(board)
    if not board.kinds:
        if board.setup.variant:
            yield Problem(Severity.WARNING, "idle-rule", "Special rules do nothing in a game without units.")
        return  # A game without units has no use for links, homes or centres.
    yield from _unit_problems(map, board)
    yield from _power_problems(board)
    reach = reach_of(board)
    yield from reach_problems(map, board, reach)
    if not missing:
        yield from rule_problems(map, board, provinces_in(reach))
    if board.powers:
        yield from _victory_problems(board, len(provinces_in(reach).intersection(board.centres)))


def _rules_problems(board: Board) -> Iterator[Problem]:
    """Missing rules are only a warning, since they may be installed where the map is played."""
    severity = Severity.WARNING
    try:
        rules = find_rules(board.setup.rules)
        severity = Severity.ERROR
        rules.prepare(board)
    except MarchlandError as error:
        yield Problem(severity, "rules", sentence(str(error)))


def _name_clashes(map: Map) -> Iterator[Problem]:
    by_name = defaultdict(list)
    for id, province in map.provinces.items():
        name = province.name.upper()
        by_name[name].append(id)
        if name != id and name in map.provinces:
            message = f"{province.name} is the name of {id}, and the abbreviation of {named(map, [name])}."
            yield Problem(Severity.WARNING, "name-clash", message, (id, name))
    for ids in by_name.values():
        if len(ids) > 1:
            ids.sort()
            message = f"{listed(ids)} are {'both' if len(ids) == 2 else 'all'} called {named(map, ids[:1])}."
            yield Problem(Severity.WARNING, "name-clash", message, tuple(ids))


def _unit_problems(map: Map, board: Board) -> Iterator[Problem]:
    held = set()
    for unit in board.setup.units:
        id, kind = province_of(unit.at), board.kinds[unit.kind]
        if id in held:
            fix = Fix(
                "Keep only one unit", partial(edits.set_unit, at=unit.at, power=unit.power, kind=unit.kind)
            )
            yield Problem(
                Severity.ERROR, "two-units", f"{named(map, [id])} starts with two units.", (id,), None, (fix,)
            )
        held.add(id)
        if unit.at not in board.links(kind.moves):
            fault = (
                "must stand on one of the coasts of" if board.locations(id, kind.moves) else "cannot stand in"
            )
            power = board.powers.get(unit.power)
            whose = f"{kind.name} of {power.name}" if power else f"neutral {kind.name}"
            message = f"The {whose} {fault} {named(map, [id])}."
            yield Problem(Severity.ERROR, "unit-terrain", message, (id,), None, _unit_fixes(board, unit))


def _unit_fixes(board: Board, unit: Unit) -> tuple[Fix, ...]:
    id = province_of(unit.at)
    kinds = sorted(board.kinds.values(), key=lambda kind: kind.letter != unit.kind)
    fitting = [
        Fix(f"Make it {kind.letter} {at}", partial(edits.set_unit, at=at, power=unit.power, kind=kind.letter))
        for kind in kinds
        for at in board.locations(id, kind.moves)
    ]
    return (*fitting[:2], Fix("Remove the unit", partial(edits.remove_units, provinces=[id])))


def _power_problems(board: Board) -> Iterator[Problem]:
    centres = [board.provinces[id] for id in board.centres]
    homes, owners = {centre.home for centre in centres}, {centre.owner for centre in centres}
    with_units, variant = {unit.power for unit in board.setup.units}, board.setup.variant
    builders = {power for _, powers in variant.build_sites for power in powers or board.powers}
    needs_home = board.setup.builds in (BuildSites.HOME, BuildSites.OWNED_IF_HOME) and not variant.homes_fixed
    for power in board.powers.values():
        if power.id not in homes | owners | with_units:
            message = f"{power.name} has no home centre and no unit, so it is out before the game starts."
            yield Problem(Severity.ERROR, "no-home", message)
        elif power.id not in homes | builders and needs_home:
            owned = tuple(centre.id for centre in centres if centre.owner == power.id)
            fix = Fix(
                "Make its centres home centres", partial(edits.set_properties, provinces=owned, home=power.id)
            )
            message = f"{power.name} has no home centre, so it can never build."
            yield Problem(Severity.WARNING, "no-home", message, owned, None, (fix,) if owned else ())


def _victory_problems(board: Board, centres: int) -> Iterator[Problem]:
    majority = Fix("Require more than half of the centres", partial(edits.set_setup, victory=None))
    fixes = (majority,) if board.setup.victory and len(board.centres) // 2 < centres else ()
    variant = board.setup.variant
    counts = dict(variant.victory_by_power)
    if not board.centres:
        yield Problem(Severity.ERROR, "victory", "The map has no supply centres, so nobody can win.")
    elif board.victory > centres and variant.last_year is None and board.powers.keys() - counts.keys():
        message = f"Winning takes {board.victory} centres, but only {centres} can be reached."
        yield Problem(Severity.ERROR, "victory", message, fixes=fixes)
    else:
        owner_of = {id: province.owner for id, province in board.provinces.items()}
        owners = [board.provinces[id].owner for id in board.centres]
        for power in board.powers.values():
            needs = dict(variant.victory_needs).get(power.id) or ((),)
            has_needs = any(all(power.id == owner_of.get(id) for id in ids) for ids in needs)
            if owners.count(power.id) >= counts.get(power.id, board.victory) and has_needs:
                message = f"{power.name} starts with enough centres to win."
                yield Problem(Severity.WARNING, "victory", message, fixes=fixes)
