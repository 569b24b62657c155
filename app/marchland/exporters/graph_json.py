"""A map's board as JSON, for other programs: what `marchland graph` prints."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from marchland.board import Board, Terrain
from marchland.board.variant_json import rules_in_use
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import pole


def graph(map: Map) -> dict[str, Any]:
    board = derive(map)
    return {
        "name": map.setup.title,
        "size": _on_page(map.size, map.grid),
        "victory": board.victory,
        "provinces": {
            id: {
                "name": province.name,
                "terrain": province.terrain,
                "supply_centre": province.supply_centre,
                "home": province.home,
                "coasts": list(province.coasts),
                "at": _on_page(pole(map, id), map.grid),
                "canal": province.canal,
                "region": province.region,
            }
            for id, province in board.provinces.items()
        },
        "army_edges": _pairs(board.army_links),
        "fleet_edges": _pairs(board.fleet_links),
        "borders": _pairs(board.borders),
        "arrows": [list(pair) for pair in sorted({(min(pair), max(pair)) for pair in board.arrows})],
        "one_way": [list(pair) for pair in sorted(board.one_way)],
        "units": _by_power((unit.power, str(unit)) for unit in map.setup.units),
        "centres": _by_power((owner, id) for id, owner in board.opening_owners.items()),
        **_rules(board),
    }


def _rules(board: Board) -> dict[str, Any]:
    setup, provinces = board.setup, board.provinces
    return {
        "rules": setup.rules,
        "first_year": setup.first_year,
        "builds": setup.builds,
        "variant": rules_in_use(board),
        "powers": {
            id: {"name": p.name, "adjective": p.adjective, "colour": p.colour, "settings": dict(p.settings)}
            for id, p in board.powers.items()
        },
        "unit_kinds": {
            letter: {
                "name": kind.name,
                "moves": kind.moves,
                "strength": str(kind.strength),
                "support_range": kind.support_range,
                "convoyable": kind.convoyable,
            }
            for letter, kind in board.kinds.items()
        },
        "no_retreat": [list(link) for link in sorted(board.no_retreat)],
        "convoy_coasts": [id for id, p in provinces.items() if p.convoys and p.terrain is Terrain.COAST],
        "aliases": {id: list(p.aliases) for id, p in provinces.items() if p.aliases},
    }


def dumps(map: Map) -> str:
    """One province, pair or power a line."""

    def block(key: str, value: object) -> str:
        if isinstance(value, dict) and value:
            rows = (f"  {json.dumps(name)}: {json.dumps(item)}" for name, item in value.items())
            return "{\n" + ",\n".join(rows) + "\n }"
        if isinstance(value, list) and value and key != "size":
            return "[\n" + ",\n".join(f"  {json.dumps(item)}" for item in value) + "\n ]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f' "{key}": {block(key, value)}' for key, value in graph(map).items()) + "\n}"


def _on_page(point: tuple[int, int], grid: int) -> list[float]:
    return [value / grid if value % grid else value // grid for value in point]


def _pairs(links: Mapping[str, Iterable[str]]) -> list[list[str]]:
    pairs = {(min(start, end), max(start, end)) for start, ends in links.items() for end in ends}
    return [list(pair) for pair in sorted(pairs)]


def _by_power(items: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for power, item in sorted(items):
        grouped[power].append(item)
    return dict(grouped)
