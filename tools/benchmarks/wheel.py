"""A board that is the same for every power, on which the lab must find no favourite."""

from dataclasses import replace
from random import Random

from marchland.board import Board, Power, Province, Setup, Terrain, Unit

_HOMES = {"capital": "A", "fort": "A", "port": "F"}
_NEUTRALS = ("cape", "mine")
_TERRAINS = {"port": Terrain.COAST, "cape": Terrain.COAST, "sea": Terrain.SEA}
# A plus marks a province of the next power's sector.
_ARMY = (
    "capital fort, capital port, capital field, fort field, fort mine, field mine, field cape, port cape, "
    "cape port+, field fort+, mine mine+"
)
_FLEET = "sea port, sea cape, sea port+, sea sea+, port cape, cape port+"


def wheel(powers: int = 5, shuffle: int | None = None) -> Board:
    """Like sectors in a ring. With `shuffle`, the ids of the provinces sort differently in each."""
    parts = [(part, n) for n in range(powers) for part in (*_HOMES, *_NEUTRALS, "field", "sea")]
    numbers = list(range(100, 100 + len(parts)))
    if shuffle is not None:
        Random(shuffle).shuffle(numbers)
    ids = {key: f"X{number}" for key, number in zip(parts, numbers, strict=True)}

    def links(*pairs: str) -> dict[str, frozenset[str]]:
        linked: dict[str, frozenset[str]] = {}
        for n in range(powers):
            for pair in ", ".join(pairs).split(", "):
                a, b = (ids[part.rstrip("+"), (n + part.count("+")) % powers] for part in pair.split())
                linked[a], linked[b] = linked.get(a, frozenset()) | {b}, linked.get(b, frozenset()) | {a}
        return linked

    provinces = {}
    for (part, n), id in sorted(ids.items(), key=lambda item: item[1]):
        home = f"P{n}" if part in _HOMES else None
        centre = bool(home) or part in _NEUTRALS
        provinces[id] = Province(id, f"{part} {n}", _TERRAINS.get(part, Terrain.LAND), centre, home, home)
    setup = Setup(
        "Wheel",
        powers=tuple(Power(f"P{n}", f"Power {n}") for n in range(powers)),
        units=tuple(Unit(f"P{n}", _HOMES[part], ids[part, n]) for part, n in parts if part in _HOMES),
    )
    return Board(setup, provinces, links(_ARMY), links(_FLEET), links(_ARMY, _FLEET))


def favouring(board: Board, n: int, parts: tuple[str, ...] = ("mine",)) -> Board:
    """One power starts with neutral centres of its sector as homes, and an army in each."""
    power, names = f"P{n}", [f"{part} {n}" for part in parts]
    gifts = {id: replace(p, home=power, owner=power) for id, p in board.provinces.items() if p.name in names}
    units = (*board.setup.units, *(Unit(power, "A", id) for id in gifts))
    return replace(board, provinces={**board.provinces, **gifts}, setup=replace(board.setup, units=units))
