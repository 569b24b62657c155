"""A board as the numbers that the bots work with, made once for each board."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from marchland.board import Board, Movement, Unit, UnitKind
from marchland.standard.chart import Chart, chart_of

FULL = 12
"""A strength of 1. Halves, thirds and quarters are whole numbers too."""
_STRONGEST = 8 * FULL
_FADING = 0.35
"""What is left of a centre's pull one move further away."""
_OVERSEAS = 0.03
"""What is left of it where an army would need a convoy."""
_FAR = 255
"""The most moves that are counted, so that a count fits in a byte."""


class Post:
    """A kind of unit in a location where it may stand. Provinces are numbers here."""

    __slots__ = (
        "at",
        "carries",
        "kind",
        "province",
        "reach",
        "row",
        "sails",
        "seas",
        "steps",
        "strength",
        "text",
    )

    def __init__(self, kind: UnitKind, at: str, province: int, row: int) -> None:
        self.kind, self.at, self.province, self.text = kind.letter, at, province, f"{kind.letter} {at}"
        self.row = row
        """In `Tables.pull`. Kinds that move alike share their rows."""
        self.strength = _scaled(float(kind.strength))
        self.sails = kind.moves is Movement.FLEET
        self.steps: tuple[Post, ...] = ()
        """Where it gets in one move."""
        self.reach: tuple[int, ...] = ()
        """Where it may support."""
        self.seas: tuple[int, ...] = ()
        """Where a fleet could take it aboard."""
        self.carries = False
        """It may convoy from here."""

    def with_strength(self, strength: float) -> "Post":
        post = copy(self)
        post.strength = _scaled(strength)
        return post


def _scaled(strength: float) -> int:
    return min(max(1, round(strength * FULL)), _STRONGEST)


class Tables:
    def __init__(self, board: Board) -> None:
        self.chart = chart = chart_of(board)
        self.ids = sorted(board.provinces)
        self.number = number = {id: n for n, id in enumerate(self.ids)}
        self.powers = {power: n for n, power in enumerate(board.powers)}
        self.centres = np.array([number[id] for id in board.centres], dtype=np.intp)
        homes = (self.powers.get(board.provinces[id].home or "", -1) for id in board.centres)
        self.homes = np.arange(len(self.powers))[:, None] == np.fromiter(homes, np.intp)
        """By power and centre."""
        self.ranged = any(kind.support_range > 1 for kind in board.kinds.values())
        """Some kind supports further than it moves."""
        self.waters = frozenset(number[id] for id in chart.waters)
        self.sails = [tuple(sorted(number[other] for other in chart.sails[id])) for id in self.ids]
        """For each province, those that a fleet reaches from any of its coasts."""
        self.posts: dict[str, dict[str, Post]] = {}
        """By kind and location."""
        firsts: dict[tuple[Movement, bool], int] = {}
        pulls, overland = [np.zeros((0, len(board.centres)))], [np.zeros((0, len(board.centres)), bool)]
        for kind in board.kinds.values():
            places = sorted(board.links(kind.moves))
            passenger = kind.letter in chart.passengers
            gait = kind.moves, passenger
            if gait not in firsts:
                firsts[gait] = sum(map(len, pulls))
                pull = _pull(chart, places, board.links(kind.moves))
                overland.append(pull > 0)
                if passenger:
                    pull = pull + _OVERSEAS * _pull(chart, places, _voyages(chart))
                pulls.append(pull)
            self._add(kind, places, firsts[gait])
        self.pull = np.concatenate(pulls)
        """By row and centre: 1 in the centre itself, and less with each move that it takes to get there."""
        self.unaided = bits(np.concatenate(overland))
        """By row, a bit for each centre that the unit can get to without a convoy."""
        self._moves: dict[int, dict[str, int]] = {}
        self.provinces = np.zeros(len(self.pull), np.intp)
        """By row."""
        self.afloat = np.zeros(len(self.pull))
        """By row, 1 where a fleet may convoy."""
        for posts in self.posts.values():
            for post in posts.values():
                self.provinces[post.row], self.afloat[post.row] = post.province, post.carries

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
    def _sources(self) -> Mapping[str, list[str]]:
        sources: dict[str, list[str]] = {}
        for start, ends in self.chart.board.fleet_links.items():
            for end in ends:
                sources.setdefault(end, []).append(start)
        return sources

    def _add(self, kind: UnitKind, places: Sequence[str], first: int) -> None:
        chart, number = self.chart, self.number
        posts = {at: Post(kind, at, number[chart.province[at]], first + n) for n, at in enumerate(places)}
        for at, post in posts.items():
            post.steps = tuple(posts[to] for to in sorted(chart.links[kind.letter][at]))
            post.reach = tuple(sorted(number[id] for id in chart.support_reach(Unit("", kind.letter, at))))
            post.carries = post.sails and post.province in self.waters
            if kind.letter in chart.passengers:
                post.seas = tuple(sea for sea in self.sails[post.province] if sea in self.waters)
        self.posts[kind.letter] = posts


def bits(rows: NDArray[np.bool_]) -> list[int]:
    """Each row as one number, a bit for each column."""
    return [int.from_bytes(row.tobytes()) for row in np.packbits(rows, axis=1)]


def _voyages(chart: Chart) -> dict[str, frozenset[str]]:
    """An army's links, if there were a fleet in every sea."""
    land = chart.board.army_links
    links = {id: ends | (chart.sails[id] & chart.waters) for id, ends in land.items()}
    return links | {sea: chart.sails[sea] | links.get(sea, frozenset()) for sea in chart.waters}


def _pull(chart: Chart, places: Sequence[str], links: Mapping[str, frozenset[str]]) -> NDArray[np.float64]:
    """Spreads from all the centres at once, a bit for each."""
    centres = {id: n for n, id in enumerate(chart.board.centres)}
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
    for _ in range(_FAR):
        further = np.bitwise_or.reduceat(reached[flat], starts)
        if np.array_equal(further, reached):
            break
        moves += np.unpackbits(~reached, axis=1, count=len(centres))
        reached = further
    pull: NDArray[np.float64] = np.cumprod([1.0, *[_FADING] * _FAR], dtype=np.float64)[moves]
    pull *= np.unpackbits(reached, axis=1, count=len(centres))
    return pull[: len(places)]


class _Identity:
    """Lets a board, which has no hash, be a cache's key."""

    def __init__(self, board: Board) -> None:
        self.board = board

    def __hash__(self) -> int:
        return id(self.board)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.board is self.board


@lru_cache(maxsize=4)
def _tables(key: _Identity) -> Tables:
    return Tables(key.board)


def tables_of(board: Board) -> Tables:
    return _tables(_Identity(board))
