"""Comparing an imported board with a `truth.json` of the shared maps."""

import json
from pathlib import Path
from typing import NamedTuple

from marchland.board import Terrain, province_of

SHARED_MAPS = Path(__file__).parents[3] / "shared" / "maps"


class Comparison(NamedTuple):
    found: set
    true: set

    @property
    def f1(self):
        return 2 * len(self.found & self.true) / (len(self.found) + len(self.true) or 1)

    @property
    def extra(self):
        return sorted(self.found - self.true)

    @property
    def missing(self):
        return sorted(self.true - self.found)


class Score(NamedTuple):
    borders: Comparison
    armies: Comparison
    fleets: Comparison
    seas: Comparison
    centres: Comparison
    provinces: Comparison

    @property
    def terrain(self):
        """The part of the true provinces that were found, as land or as sea, rightly."""
        wrong = (self.seas.found ^ self.seas.true) | set(self.provinces.missing)
        return 1 - len(wrong & self.provinces.true) / len(self.provinces.true)


def score(board, folder, by_name=False, ids=None):
    """Impassable ground is left out on both sides. `by_name` matches provinces by name where ids differ."""
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    facts = truth["provinces"]
    names = {fact["name"].casefold(): id for id, fact in facts.items()} if by_name else {}
    ids = ids or {id: names.get(province.name.casefold(), id) for id, province in board.provinces.items()}
    closed = {id for id, fact in facts.items() if fact["terrain"] == "impassable"}
    closed |= {ids[id] for id, p in board.provinces.items() if p.terrain is Terrain.IMPASSABLE} - facts.keys()

    def pairs(edges):
        return {tuple(sorted(edge)) for edge in edges if closed.isdisjoint(map(province_of, edge))}

    def links(found):
        def renamed(place):
            return place.replace(province_of(place), ids[province_of(place)], 1)

        return pairs((renamed(start), renamed(end)) for start, ends in found.items() for end in ends)

    def having(found, true):
        return Comparison(
            {ids[id] for id, province in board.provinces.items() if found(province)} - closed,
            {id for id, fact in facts.items() if true(fact)} - closed,
        )

    edges = truth["army_edges"] + truth["fleet_edges"]
    return Score(
        Comparison(links(board.borders), pairs([province_of(a), province_of(b)] for a, b in edges)),
        Comparison(links(board.army_links), pairs(truth["army_edges"])),
        Comparison(links(board.fleet_links), pairs(truth["fleet_edges"])),
        having(lambda p: p.terrain is Terrain.SEA, lambda fact: fact["terrain"] == "sea"),
        having(lambda p: p.supply_centre, lambda fact: fact["supply_centre"]),
        having(lambda p: True, lambda fact: True),
    )
