"""Lookup tables of a board's moves and distances, computed once for each board."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from marchland.board import Board, Movement, Unit, UnitKind
from marchland.standard.chart import Chart, chart_of

UNIT_STRENGTH = 12
"""A strength of 1. Halves, thirds and quarters are whole numbers too."""
_STRONGEST = 8 * UNIT_STRENGTH
_DECAY = 0.35
"""What is left of a centre's pull one move further away."""
_BY_CONVOY = 0.03
"""What is left of it where an army would need a convoy."""
_BY_GATE = 0.02
"""What is left of it through a gate, so that a unit goes round rather than wait at one that is shut to it."""
_MOST_MOVES = 255
"""The most moves that are counted, so that a count fits in a byte."""
_NO_WEAK_STEPS: Mapping[int, int] = {}


class Placement:
    """A kind of unit in a location where it may stand. Provinces are numbers here."""

    __slots__ = (
        "at",
        "can_convoy",
        "closed",
        "is_fleet",
        "kind",
        "province",
        "reach",
        "row",
        "seas",
        "stays",
        "steps",
        "strength",
        "text",
        "weak",
    )

    def __init__(self, kind: UnitKind, at: str, province: int, row: int) -> None:
        self.kind, self.at, self.province, self.text = kind.letter, at, province, f"{kind.letter} {at}"
        self.row = row
        """In `Tables.pull`. Kinds that move alike share their rows."""
        self.strength = _scaled(float(kind.strength))
        self.is_fleet = kind.moves is Movement.FLEET
        self.steps: tuple[Placement, ...] = ()
        """Where it can move to."""
        self.reach: tuple[int, ...] = ()
        """Where it may support."""
        self.seas: tuple[int, ...] = ()
        """The seas from which a fleet could convoy it."""
        self.can_convoy = False
        """It may convoy from here."""
        self.stays = False
        """It never moves, being neutral or immobile."""
        self.weak: Mapping[int, int] = _NO_WEAK_STEPS
        """For each of its steps over a weak crossing, the strength that it adds to its supports."""
        self.closed: frozenset[tuple[str, str]] = frozenset()
        """The links, by provinces' ids, that no convoy of it may use."""

    def with_strength(self, strength: float) -> "Placement":
        placement = copy(self)
        placement.strength = _scaled(strength)
        return placement


def _scaled(strength: float) -> int:
    return min(max(1, round(strength * UNIT_STRENGTH)), _STRONGEST)


class Tables:
    def __init__(self, board: Board) -> None:
        self.chart = chart = chart_of(board)
        self.ids = sorted(board.provinces)
        self.number = number = {id: n for n, id in enumerate(self.ids)}
        self.powers = {power: n for n, power in enumerate(board.powers)}
        self.targets = targets = _targets(board)
        """The provinces worth owning, which the bots all count as centres. The real ones come first."""
        self.centres = np.array([number[id] for id in targets], dtype=np.intp)
        self.centre_number = {number[id]: n for n, id in enumerate(targets)}
        """By province."""
        self.real_centres = np.array([id in chart.centres for id in self.ids], float)
        """By province, 1 for a supply centre."""
        homes = [board.provinces[id].home if id in chart.centres else None for id in self.ids]
        numbers = np.array([self.powers.get(home or "", -1) for home in homes], int)
        self.homes = (np.arange(len(self.powers))[:, None] == numbers).astype(int)
        """By power and province, 1 for a home centre."""
        self.ranged = any(kind.support_range > 1 for kind in board.kinds.values())
        """Some kind supports further than it moves."""
        self.convoy_seas = frozenset(number[id] for id in chart.convoy_seas)
        self.fleet_neighbours = [
            tuple(sorted(number[other] for other in chart.fleet_neighbours[id])) for id in self.ids
        ]
        """For each province, those that a fleet reaches from any of its coasts."""
        self.placements: dict[str, dict[str, Placement]] = {}
        """By kind and location."""
        firsts: dict[tuple[Movement, bool], int] = {}
        pulls, overland = [np.zeros((0, len(targets)))], [np.zeros((0, len(targets)), bool)]
        spring, fall = (chart.crossings.closed(season, opens=lambda gate: False) for season in "SF")
        gated = spring & fall
        for kind in board.kinds.values():
            places = sorted(board.links(kind.moves))
            passenger = kind.letter in chart.convoyable_kinds
            movement = kind.moves, passenger
            if movement not in firsts:
                firsts[movement] = sum(map(len, pulls))
                pull = _pull(chart, places, board.links(kind.moves))
                if gated:
                    free = chart.without(gated).board.links(kind.moves)
                    pull = np.maximum(_pull(chart, places, free), _BY_GATE * pull)
                overland.append(pull > 0)
                if passenger:
                    pull = pull + _BY_CONVOY * _pull(chart, places, _convoy_links(chart))
                pulls.append(pull)
            self._add(kind, places, firsts[movement])
        self.pull = np.concatenate(pulls)
        """By row and centre: 1 in the centre itself, and less with each move that it takes to get there."""
        self.reachable = bits(np.concatenate(overland))
        """By row, a bit for each centre that the unit can get to without a convoy."""
        self._moves: dict[int, dict[str, int]] = {}
        self.provinces = np.zeros(len(self.pull), np.intp)
        """By row."""
        self.at_sea = np.zeros(len(self.pull))
        """By row, 1 where a fleet may convoy."""
        for placements in self.placements.values():
            for placement in placements.values():
                self.provinces[placement.row], self.at_sea[placement.row] = (
                    placement.province,
                    placement.can_convoy,
                )

    def moves_to(self, sea: int) -> Mapping[str, int]:
        """How many moves a fleet needs to get to a sea, from each location."""
        if sea not in self._moves:
            edge = list(self.chart.board.locations(self.ids[sea], Movement.FLEET))
            moves = dict.fromkeys(edge, 0)
            for at in edge:
                for start in self._sources.get(at, ()):
                    if start not in moves:
                        moves[start] = moves[at] + 1
                        edge.append(start)
            self._moves[sea] = moves
        return self._moves[sea]

    @cached_property
    def rows(self) -> list[list[int]]:
        """By province."""
        rows: list[list[int]] = [[] for _ in self.ids]
        for row, province in enumerate(self.provinces.tolist()):
            rows[province].append(row)
        return rows

    @cached_property
    def between_centres(self) -> dict[str, frozenset[str]]:
        """Each province that is no centre but lies next to several, and those."""
        chart = self.chart
        beside = {id: chart.adjacent[id] & chart.centres for id in self.ids if id not in chart.centres}
        return {id: frozenset(centres) for id, centres in beside.items() if len(centres) > 1}

    @cached_property
    def _sources(self) -> Mapping[str, list[str]]:
        sources: dict[str, list[str]] = {}
        for start, ends in self.chart.board.fleet_links.items():
            for end in ends:
                sources.setdefault(end, []).append(start)
        return sources

    def _add(self, kind: UnitKind, places: Sequence[str], first: int) -> None:
        chart, number = self.chart, self.number
        placements = {
            at: Placement(kind, at, number[chart.province[at]], first + n) for n, at in enumerate(places)
        }
        for at, placement in placements.items():
            placement.steps = tuple(placements[to] for to in sorted(chart.links[kind.letter][at]))
            placement.reach = tuple(
                sorted(number[id] for id in chart.support_reach(Unit("", kind.letter, at)))
            )
            placement.can_convoy = placement.is_fleet and placement.province in self.convoy_seas
            if kind.letter in chart.convoyable_kinds:
                placement.seas = tuple(
                    sea for sea in self.fleet_neighbours[placement.province] if sea in self.convoy_seas
                )
        self.placements[kind.letter] = placements


def bits(rows: NDArray[np.bool_]) -> list[int]:
    """Each row as one number, a bit for each column."""
    return [int.from_bytes(row.tobytes()) for row in np.packbits(rows, axis=1)]


def _targets(board: Board) -> tuple[str, ...]:
    """The supply centres, then any other land that victory needs or that is a gate or a build site."""
    variant = board.setup.variant
    named = {id for _, sets in variant.victory_needs for needed in sets for id in needed}
    named.update(dict(variant.build_sites), (crossing.gate or "" for crossing in variant.crossings))
    return (*board.centres, *sorted(named.intersection(board.army_links).difference(board.centres)))


def _convoy_links(chart: Chart) -> dict[str, frozenset[str]]:
    """An army's links, if there were a fleet in every sea."""
    land = chart.board.army_links
    links = {id: ends | (chart.fleet_neighbours[id] & chart.convoy_seas) for id, ends in land.items()}
    return links | {
        sea: chart.fleet_neighbours[sea] | links.get(sea, frozenset()) for sea in chart.convoy_seas
    }


def _pull(chart: Chart, places: Sequence[str], links: Mapping[str, frozenset[str]]) -> NDArray[np.float64]:
    """A breadth-first search from all the centres at once, with a bit for each."""
    centres = {id: n for n, id in enumerate(_targets(chart.board))}
    if not places or not centres:
        return np.zeros((len(places), len(centres)))
    rows = {at: n for n, at in enumerate(dict.fromkeys([*places, *links]))}
    ends = [[rows[to] for to in (at, *links[at]) if to in rows] for at in rows]
    starts, flat = np.cumsum([0, *map(len, ends[:-1])]), np.concatenate(ends)
    there = np.zeros((len(rows), len(centres)), bool)
    for at, row in rows.items():
        if chart.province[at] in centres:
            there[row, centres[chart.province[at]]] = True
    moves, reached = np.zeros(there.shape, np.uint8), np.packbits(there, axis=1)
    for _ in range(_MOST_MOVES):
        further = np.bitwise_or.reduceat(reached[flat], starts)
        if np.array_equal(further, reached):
            break
        moves += np.unpackbits(~reached, axis=1, count=len(centres))
        reached = further
    pull: NDArray[np.float64] = np.cumprod([1.0, *[_DECAY] * _MOST_MOVES], dtype=np.float64)[moves]
    pull *= np.unpackbits(reached, axis=1, count=len(centres))
    return pull[: len(places)]


@lru_cache(maxsize=4)
def tables_of(board: Board) -> Tables:
    return Tables(board)
