"""Finds the rules of a variant that name something which the board does not have."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from marchland.board.graph import Board
from marchland.errors import MarchlandError


class VariantFault(NamedTuple):
    place: str
    """Where in the JSON, such as `variant.crossings[2].gate`."""
    cause: str
    provinces: tuple[str, ...] = ()
    """Those concerned that the board does have."""

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def check_variant(board: Board) -> None:
    """Raise a MarchlandError for the first fault."""
    for fault in variant_faults(board):
        raise MarchlandError(str(fault))


def variant_faults(board: Board) -> Iterator[VariantFault]:
    variant = board.setup.variant
    for number, pair in enumerate(variant.neutral_supports):
        yield from _provinces(board, f"neutral_supports[{number}]", pair)
    yield from _powers(board, "victory_by_power", dict(variant.victory_by_power))
    yield from _powers(board, "victory_needs", dict(variant.victory_needs))
    for power, sets in variant.victory_needs:
        for number, needed in enumerate(sets):
            yield from _provinces(board, f"victory_needs.{power}[{number}]", needed)
    yield from _provinces(board, "build_sites", dict(variant.build_sites))
    for site, powers in variant.build_sites:
        yield from _powers(board, f"build_sites.{site}", powers)
    yield from _crossings(board)
    yield from _provinces(board, "immobile", variant.immobile)
    if variant.calendar.first == 0:
        yield VariantFault("variant.calendar.first", "there is no year 0; 1 BC is -1")
    spring, fall = variant.calendar.seasons
    if not spring or not fall or spring.casefold() == fall.casefold():
        yield VariantFault("variant.calendar.seasons", "the two seasons need two different names")


def _crossings(board: Board) -> Iterator[VariantFault]:
    for number, crossing in enumerate(board.setup.variant.crossings):
        place, (first, second) = f"crossings[{number}]", crossing.between
        missing = list(_provinces(board, f"{place}.between", crossing.between))
        yield from missing
        if not missing and second not in board.borders[first] and first not in board.borders[second]:
            cause = f"no border or arrow joins {first} and {second}"
            yield VariantFault(f"variant.{place}.between", cause, crossing.between)
        if crossing.gate is not None:
            yield from _provinces(board, f"{place}.gate", [crossing.gate])


def _provinces(board: Board, place: str, ids: Iterable[str]) -> Iterator[VariantFault]:
    for id in ids:
        if id not in board.provinces:
            yield VariantFault(f"variant.{place}", f"the map has no province {id}")


def _powers(board: Board, place: str, ids: Iterable[str]) -> Iterator[VariantFault]:
    for id in ids:
        if id not in board.powers:
            yield VariantFault(f"variant.{place}", f"the map has no power {id}")
