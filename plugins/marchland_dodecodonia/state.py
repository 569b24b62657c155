"""The nations' lands on the map, and the state of a game between two days."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from msgspec import Struct

from marchland.board import Board, Power, Terrain, province_of
from marchland.errors import MarchlandError
from marchland.game import MASTER

FEWEST_NATIONS = 3


@dataclass(frozen=True, slots=True)
class Country:
    provinces: tuple[str, ...]
    capital: str
    """The province where its name is shown, and where its arrows start and end."""
    landlocked: bool


def with_nations(board: Board) -> Board:
    """Return the board with its nations: its powers or, if it has none, its land provinces."""
    land = [p for _, p in sorted(board.provinces.items()) if p.terrain in (Terrain.LAND, Terrain.COAST)]
    powers = board.setup.powers or tuple(Power(province.id, province.name) for province in land)
    if len(powers) < FEWEST_NATIONS:
        raise MarchlandError(f"Dodecodonia needs three or more nations, and the map has {len(powers)}")
    board = replace(board, setup=replace(board.setup, powers=powers))
    countries(board)
    return board


def countries(board: Board) -> Mapping[str, Country]:
    return {id: _country(board, power) for id, power in board.powers.items()}


def _country(board: Board, power: Power) -> Country:
    dry = {id: p for id, p in board.provinces.items() if p.terrain is not Terrain.SEA}
    land = (
        {id for id, p in dry.items() if (p.owner or p.home) == power.id}
        or {province_of(unit.at) for unit in board.setup.units if unit.power == power.id} & dry.keys()
        or {id for id, p in dry.items() if id == power.id or p.name == power.name}
    )
    if not land:
        raise MarchlandError(f"{power.name} has no land on the map: give it a province")

    def centrality(id: str) -> tuple[bool, int]:
        return dry[id].home == power.id, len(land & board.borders.get(id, frozenset()))

    provinces = tuple(sorted(land))
    landlocked = all(dry[id].terrain is not Terrain.COAST for id in provinces)
    return Country(provinces, max(provinces, key=centrality), landlocked)


@dataclass(frozen=True, slots=True)
class Nation:
    army: int | None = None
    """None where the viewer may not know its forces."""
    navy: int = 0
    bomb: bool = False
    standing: bool = True

    @property
    def strength(self) -> int:
        return (self.army or 0) + self.navy


class OverruleKind(StrEnum):
    """The game master's overrules. Each value is the order's text."""

    ELIMINATE = "ELIMINATE"
    RESTORE = "RESTORE"
    GIVE_BOMB = "GIVE BOMB"
    TAKE_BOMB = "TAKE BOMB"


class Overrule(Struct, frozen=True):
    day: int
    """The day before which it was given."""
    act: OverruleKind
    nation: str
    reason: str
    secret: bool = False
    """It concerns a secret bomb, so only that nation's ruler is told."""


@dataclass(frozen=True)
class State:
    board: Board
    countries: Mapping[str, Country]
    nations: Mapping[str, Nation]
    """Every nation in the map's order, the fallen too, as the game master may restore them."""
    day: int = 1
    announced: str | None = None
    """The known nuclear power, for as long as it has that bomb."""
    names: Mapping[str, str] = field(default_factory=dict)
    rulers: Mapping[str, str] = field(default_factory=dict)
    overrules: tuple[Overrule, ...] = ()
    news: Mapping[str, str] = field(default_factory=dict)
    """Each ruler's private result from the previous day."""

    @property
    def phase(self) -> str:
        return f"D{self.day}"

    @property
    def standing(self) -> tuple[str, ...]:
        return tuple(id for id, nation in self.nations.items() if nation.standing)

    @property
    def over(self) -> bool:
        return len(self.standing) < 2

    @property
    def winners(self) -> tuple[str, ...]:
        return self.standing if self.over else ()

    def name(self, id: str) -> str:
        return self.names.get(id) or self.board.powers[id].name or id

    def listed(self, ids: Iterable[str]) -> str:
        """Return "Ardent, Borea and Calder", always in the map's order so as to reveal no strengths."""
        *most, last = map(self.name, sorted(ids, key=list(self.nations).index))
        return f"{', '.join(most)} and {last}" if most else last

    def capital(self, id: str) -> str:
        return self.countries[id].capital

    def strength(self, *ids: str) -> int:
        return sum(self.nations[id].strength for id in ids)

    def with_nation(self, id: str, **changes: Any) -> Self:
        nation = replace(self.nations[id], **changes)
        announced = None if id == self.announced and not nation.bomb else self.announced
        return replace(self, nations={**self.nations, id: nation}, announced=announced)

    def known_to(self, viewer: str) -> Self:
        """Return the state without the secrets that a viewer may not see. Every view is made from this."""
        if viewer == MASTER:
            return self
        return replace(
            self,
            nations={
                id: nation if id == viewer else Nation(bomb=id == self.announced, standing=nation.standing)
                for id, nation in self.nations.items()
            },
            overrules=tuple(each for each in self.overrules if not each.secret or each.nation == viewer),
            news={id: text for id, text in self.news.items() if id == viewer},
        )
