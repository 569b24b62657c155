"""Checks for canals, straits, arrows and barriers that do not do what they show."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from marchland.board import Board, Movement, province_of
from marchland.mapmodel import edits
from marchland.mapmodel.borders import borders_of
from marchland.mapmodel.check.problem import Fix, Problem, Severity, named
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.edits.references import coast_location
from marchland.mapmodel.model import Arrow, Canal, Map


def crossing_problems(map: Map, board: Board) -> Iterator[Problem]:
    for arrow in map.arrows:
        yield from _arrow_problems(map, board, arrow)
    for canal in map.canals:
        if _joins_nothing(map, canal):
            message = f"The canal in {named(map, [canal.province])} does not join two coasts."
            at = canal.path[len(canal.path) // 2]
            yield Problem(Severity.WARNING, "idle-canal", message, (canal.province,), at, (_removal(canal),))
    for strait in map.straits:
        pair = strait.first, strait.second
        if not all(id in board.army_links for id in pair) or pair[1] not in borders_of(map, pair[0]):
            message = f"The strait between {named(map, pair)} does nothing: they share no land border."
            yield Problem(Severity.WARNING, "idle-strait", message, pair, None, (_removal(strait),))
    for barrier in map.barriers:
        pair = province_of(barrier.first), province_of(barrier.second)
        if pair[1] not in borders_of(map, pair[0]):
            message = f"The barrier between {named(map, pair)} does nothing: they share no border."
            yield Problem(Severity.WARNING, "idle-barrier", message, pair, None, (_removal(barrier),))


def _removal(thing: edits.Crossing) -> Fix:
    return Fix(f"Remove the {type(thing).__name__.lower()}", partial(edits.remove_crossing, old=thing))


def _joins_nothing(map: Map, canal: Canal) -> bool:
    """Whether a canal fails to join two coasts, even with no other canal or strait to do it."""
    alone, bare = (replace(map, canals=canals, straits=()) for canals in ((canal,), ()))
    return len(coasts(bare, canal.province)) == len(coasts(alone, canal.province))


def _arrow_problems(map: Map, board: Board, arrow: Arrow) -> Iterator[Problem]:
    pair = province_of(arrow.start), province_of(arrow.end)
    tips = dict(zip(pair, (arrow.path[0], arrow.path[-1]), strict=True))

    def problem(code: str, fault: str, at: str, label: str, fixed: Arrow) -> Problem:
        fixes = [_removal(arrow)]
        if fixed.armies or fixed.fleets:
            fixes.insert(0, Fix(label, partial(edits.replace_crossing, old=arrow, new=fixed)))
        message = f"The arrow between {named(map, pair)} {fault}."
        return Problem(Severity.ERROR, code, message, pair, tips[at], tuple(fixes))

    for id, end in zip(pair, (arrow.start, arrow.end), strict=True):
        name = named(map, [id])
        if arrow.armies and not board.locations(id, Movement.ARMY):
            fault = f"is for armies, but no army can stand in {name}"
            yield problem("arrow-terrain", fault, id, "Close it to armies", replace(arrow, armies=False))
        if arrow.fleets and not board.locations(id, Movement.FLEET):
            fault = f"is for fleets, but no fleet can stand in {name}"
            yield problem("arrow-terrain", fault, id, "Close it to fleets", replace(arrow, fleets=False))
        elif arrow.fleets and end not in board.fleet_links:
            start, finish = (coast_location(map, each, tips[each]) for each in pair)
            fixed = replace(arrow, start=start, end=finish)
            yield problem(
                "arrow-coast",
                f"is for fleets, but does not end on one of the coasts of {name}",
                id,
                "Use the nearest coast",
                fixed,
            )
