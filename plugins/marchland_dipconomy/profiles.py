"""Reads each power's capital, stability, neighbours, compulsory unit and refuge from the map."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from marchland.board import FLEET, Board, Movement, Power, Unit, province_of
from marchland.errors import MarchlandError
from marchland.game import find_seat, fold
from marchland.game.view import Field
from marchland.standard import listed
from marchland_dipconomy.units import HEAVY, LIGHT

T = TypeVar("T")

SETTINGS = (
    Field("capital", "Capital", "", hint="One of its home centres, such as PAR"),
    Field("stability", "Base stability", "", hint="Such as 0.13"),
    Field("neighbours", "Neighbours", "", hint="Such as ITALY, half ENGLAND; or none"),
    Field("compulsory", "Compulsory unit", "", hint="Optional, such as A MAR or F STP/SC"),
    Field(
        "refuge", "Refuge", "", hint="Optional: where it may build a fleet once it has no home centre or unit"
    ),
)
_REQUIRED = SETTINGS[:3]
_LETTERS = {"A": (LIGHT, HEAVY), "LA": (LIGHT,), "HA": (HEAVY,), "F": (FLEET,)}


@dataclass(frozen=True, slots=True)
class Profile:
    capital: str
    base: Fraction
    neighbours: Mapping[str, Fraction]
    """Each neighbour, with the share of its centres that counts."""
    compulsory: tuple[Unit, ...]
    """The first budget must build one of these, and gets the first if it does not."""
    refuge: str | None
    """Where it may build a fleet once it has no home centre and no unit."""


def read_profiles(board: Board) -> dict[str, Profile]:
    """Return each power's profile, or raise an error that names every missing setting."""
    lacking: dict[str, list[str]] = {}
    for field in _REQUIRED:
        if powers := _without(board, field):
            lacking.setdefault(powers, []).append(field.label.lower())
    if missing := [f"the {listed(facts)} of {powers}" for powers, facts in lacking.items()]:
        raise MarchlandError(
            f"the map lacks what Dipconomy needs: {'; '.join(missing)}. "
            "In the editor, choose these rules under Variant, and fill them in under Powers"
        )
    return {power.id: _profile(board, power) for power in board.setup.powers}


def _without(board: Board, field: Field) -> str:
    """Return the names of the powers that lack a setting, as a phrase."""
    names = [power.name for power in board.setup.powers if not power.settings.get(field.key, "").strip()]
    return "every power" if len(names) == len(board.powers) else listed(names)


def _profile(board: Board, power: Power) -> Profile:
    def read(field: Field, parse: Callable[[Board, Power, str], T]) -> T:
        text = power.settings.get(field.key, "").strip()
        try:
            return parse(board, power, text)
        except ValueError as error:
            raise MarchlandError(f"{power.name}'s {field.label.lower()}, '{text}': {error}") from None

    capital, base, neighbours, compulsory, refuge = SETTINGS
    return Profile(
        read(capital, _home),
        read(base, _base),
        read(neighbours, _neighbours),
        read(compulsory, _compulsory),
        read(refuge, _refuge),
    )


def _province(board: Board, text: str) -> str:
    if text.upper() in board.provinces:
        return text.upper()
    named = [id for id, province in board.provinces.items() if fold(province.name) == fold(text)]
    if len(named) != 1:
        raise ValueError("several provinces have that name" if named else "the map has no such province")
    return named[0]


def _home(board: Board, power: Power, text: str) -> str:
    province = board.provinces[_province(board, text)]
    if province.home != power.id or not province.supply_centre:
        raise ValueError(f"{province.name} is not one of its home centres")
    return province.id


def _base(board: Board, power: Power, text: str) -> Fraction:
    if not re.fullmatch(r"0|0?\.[0-9]{1,6}", text):
        raise ValueError("it must be a decimal below 1, such as 0.13")
    return Fraction(text)


def _neighbours(board: Board, power: Power, text: str) -> dict[str, Fraction]:
    shares: dict[str, Fraction] = {}
    if text.lower() == "none":
        return shares
    for entry in filter(None, map(str.strip, text.split(","))):
        name = re.sub(r"^(?:half(?: of)? |½ ?|1/2 )", "", entry, flags=re.IGNORECASE)
        other = name if name in board.powers else find_seat(board, name)
        if other is None or other not in board.powers:
            raise ValueError(f"the map has no power '{name}' (put commas between the powers)")
        if other in (power.id, *shares):
            raise ValueError(
                "it cannot be its own neighbour" if other == power.id else f"{name} is listed twice"
            )
        shares[other] = Fraction(1) if name == entry else Fraction(1, 2)
    return shares


def _compulsory(board: Board, power: Power, text: str) -> tuple[Unit, ...]:
    if not text:
        return ()
    letter, _, place = text.partition(" ")
    if letter.upper() not in _LETTERS:
        raise ValueError("it must be A, LA, HA or F and a home centre, such as A MAR")
    kinds, (name, _, coast) = _LETTERS[letter.upper()], place.partition("/")
    at = _location(board, _home(board, power, name.strip()), coast, kinds[0].moves)
    return tuple(Unit(power.id, kind.letter, at) for kind in kinds)


def _refuge(board: Board, power: Power, text: str) -> str | None:
    if not text:
        return None
    province = _province(board, province_of(text))
    if not board.locations(province, Movement.FLEET):
        raise ValueError("no fleet can stand there")
    return province


def _location(board: Board, province: str, coast: str, moves: Movement) -> str:
    places = board.locations(province, moves)
    at = f"{province}/{coast.strip().upper()}" if coast else province
    if at not in places:
        raise ValueError(f"it must stand in {listed(places, 'or')}" if places else "it cannot stand there")
    return at
