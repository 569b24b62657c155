"""Canals, straits, arrows and barriers that cannot do what they show."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from marchland.atlas import edits
from marchland.atlas.borders import borders_of
from marchland.atlas.check.problem import Fix, Problem, Severity, named
from marchland.atlas.coasts import coasts
from marchland.atlas.edits.settle import coast_location
from marchland.atlas.model import Arrow, Canal, Map
from marchland.board import Board, Movement, province_of


def exception_problems(map: Map, board: Board) -> Iterator[Problem]:
    for arrow in map.arrows:
        yield from _arrow_problems(map, board, arrow)
    for canal in map.canals:
        if _is_idle(map, canal):
            message = f"The canal in {named(map, [canal.province])} does not join two coasts."
            at = canal.path[len(canal.path) // 2]
            yield Problem(Severity.WARNING, "idle-canal", message, (canal.province,), at, (_removal(canal),))
    for strait in map.straits:
        pair = strait.first, strait.second
        if not all(id in board.army_links for id in pair) or pair[1] not in borders_of(map, pair[0]):
            message = f"{named(map, pair)} have a strait, but no land border for it to follow."
            yield Problem(Severity.WARNING, "idle-strait", message, pair, None, (_removal(strait),))
    for barrier in map.barriers:
        pair = province_of(barrier.first), province_of(barrier.second)
        if pair[1] not in borders_of(map, pair[0]):
            message = f"{named(map, pair)} have a barrier, but no border for it to close."
            yield Problem(Severity.WARNING, "idle-barrier", message, pair, None, (_removal(barrier),))


def _removal(thing: edits.MapException) -> Fix:
    return Fix(f"Remove the {type(thing).__name__.lower()}", partial(edits.remove_exception, old=thing))


def _is_idle(map: Map, canal: Canal) -> bool:
    """Judged alone: a canal that a strait or another canal doubles still shows something true."""
    alone, bare = (replace(map, canals=canals, straits=()) for canals in ((canal,), ()))
    return len(coasts(bare, canal.province)) == len(coasts(alone, canal.province))


def _arrow_problems(map: Map, board: Board, arrow: Arrow) -> Iterator[Problem]:
    pair = province_of(arrow.start), province_of(arrow.end)
    tips = dict(zip(pair, (arrow.path[0], arrow.path[-1]), strict=True))

    def problem(code: str, fault: str, at: str, label: str, mended: Arrow) -> Problem:
        fixes = [_removal(arrow)]
        if mended.armies or mended.fleets:
            fixes.insert(0, Fix(label, partial(edits.replace_exception, old=arrow, new=mended)))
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
            mended = replace(arrow, start=start, end=finish)
            yield problem("arrow-coast", f"ends on no coast of {name}", id, "Use the nearest coast", mended)
