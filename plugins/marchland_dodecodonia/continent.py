"""What the rules take from a map: who the nations are, where they lie, and which have a coast."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from marchland.board import Board, Power, Terrain, province_of
from marchland.errors import MarchlandError

FEWEST_NATIONS = 3


@dataclass(frozen=True, slots=True)
class Country:
    provinces: tuple[str, ...]
    capital: str
    """The province that bears its name, and where its arrows start and end."""
    landlocked: bool


def prepared(board: Board) -> Board:
    """The nations are the map's powers. On a map that has none, each land province is one."""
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
