"""Stalemate lines on an empty map. The search is split into small questions, by direction and size."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from math import inf
from typing import NamedTuple

import rustworkx

from marchland.board import province_of
from marchland.errors import MarchlandError
from marchland.stalemates.check import find_breach, movement_step
from marchland.stalemates.line import Line, line_of
from marchland.stalemates.program import Duty, Program, duties_of, largest_region
from marchland.stalemates.threats import threats_of
from marchland.standard import Standard, State

NO_LINES = "this game has no units that hold and support, so it has no stalemate lines"
_DIRECTIONS = 8
_SHARES = (0.44, 0.32, 0.2, 0.1)
"""The sizes that are tried besides the one that blocks a victory, as shares of all centres."""
_LAST_RESORTS = (0.4, 0.75)
"""Larger sizes, as shares of the way from that size to all centres."""
_PLAY, _MOST_PLAY = 0.6, 14
"""How far the solver may move a line from where it is first put: a share of its centres, and a count."""
_NODES = 100


class Question(NamedTuple):
    """Which line holds so many centres with the fewest units, on the side of one centre?"""

    towards: str
    centres: int
    last_resort: bool = False
    """It is much larger than blocking a victory needs, and so of interest only if no smaller line does."""


class LineSearch:
    def __init__(self, rules: Standard, state: State) -> None:
        """Only the board of `state` matters, and whatever a rule set keeps there for its strengths."""
        step, board = movement_step(rules), state.board
        if not step:
            raise MarchlandError(NO_LINES)
        self._rules, self._state, self._board = rules, state, board
        self._threats = threats_of(state.chart, tuple(step.strengths(state).items()))
        self._centres = [id for id in board.centres if id in self._threats.moves]
        self._gates = frozenset(
            gate
            for crossing in board.setup.variant.crossings
            if (gate := crossing.gate) and (gate in board.army_links or gate in board.centres)
        )
        self._duties: dict[str, list[Duty]] = {}

    def questions(self) -> list[Question]:
        """Each size and each direction comes up early, so that a search that is cut short is still varied."""
        board, total = self._board, len(self._centres)
        blocking = len(board.centres) - min(map(board.centres_to_win, board.powers)) + 1
        wanted = (blocking, *(max(round(share * total), 1) for share in _SHARES))
        larger = [round(blocking + share * (total - blocking)) for share in _LAST_RESORTS]
        sizes = [size for size in dict.fromkeys((*wanted, *larger)) if 0 < size < total]
        poles = [*self._poles()] if sizes else []
        return [
            Question(poles[(turn + number) % len(poles)], size, size not in wanted)
            for turn in range(len(poles))
            for number, size in enumerate(sizes)
        ]

    def answer(self, question: Question, seconds: float | None = None) -> Line | None:
        """Return the best line that is found and that the adjudicator cannot break."""
        threats, size = self._threats, question.centres
        order = self._from(question.towards)
        places = [number for number, id in enumerate(order) if id in threats.chart.centres]
        play = min(round(_PLAY * min(size, len(places) - size)) + 1, _MOST_PLAY)
        first, last = places[max(size - play - 1, 0)] + 1, places[min(size + play, len(places) - 1)]
        duties = {id: self._duties_in(id) for id in order[:last]}
        possible = largest_region(threats, duties, order[:last])
        if len(possible & threats.chart.centres) < size:
            return None
        program = Program(threats, duties, possible.intersection(order[:first]), possible)
        program.require(program.centres(), size, size + max(2, size // 10))
        program.require([*program.units(), *program.centres(-1)], high=0)
        if not (found := program.solve(program.units(), _NODES, seconds)):
            return None
        homes = [self._board.provinces[id].home for id in found.region]
        power = max(self._board.powers, key=homes.count)
        needed = [
            duty._replace(unit=duty.unit._replace(power=power))
            for duty in found.duties
            if duty.aim or threats.is_front(province_of(duty.unit.at), found.region)
        ]
        line = line_of(self._board, found.region, needed, self._board.powers)
        return line if needed and not find_breach(self._rules, holding(self._state, line), line) else None

    def _duties_in(self, province: str) -> list[Duty]:
        """Only the strongest unit is tried for each duty."""
        if province not in self._duties:
            threats, best = self._threats, dict[object, Duty]()
            for unit in sorted(threats.units_in(province, ""), key=lambda u: -threats.strengths[u.kind]):
                for duty in duties_of(threats, unit, self._gates):
                    best.setdefault(duty[1:], duty)
            self._duties[province] = [*best.values()]
        return self._duties[province]

    @cached_property
    def _graph(self) -> "rustworkx.PyGraph[str, None]":
        graph, adjacent = rustworkx.PyGraph(), self._threats.chart.adjacent
        nodes = {id: graph.add_node(id) for id in self._threats.provinces}
        graph.add_edges_from_no_data([(nodes[a], nodes[b]) for a in nodes for b in adjacent[a] if a < b])
        return graph

    def _distances(self, start: str) -> Mapping[str, int]:
        """What cannot be reached counts as farther than anything else."""
        ids = self._threats.provinces
        layers = rustworkx.bfs_layers(self._graph, [ids.index(start)])
        reached = {ids[node]: moves for moves, layer in enumerate(layers) for node in layer}
        return dict.fromkeys(ids, len(layers)) | reached

    def _poles(self) -> Iterator[str]:
        """Yield centres that are spread round the map: each is the farthest from those before it."""
        nearest: dict[str, float] = dict.fromkeys(self._centres, inf)
        pole = max(self._centres, key=self._distances(self._centres[0]).__getitem__)
        for _ in range(min(_DIRECTIONS, len(self._centres))):
            yield pole
            distances = self._distances(pole)
            nearest = {id: min(moves, distances[id]) for id, moves in nearest.items()}
            pole = max(nearest, key=nearest.__getitem__)

    def _from(self, pole: str) -> list[str]:
        """Return the provinces from one centre across the map to the farthest one."""
        near = self._distances(pole)
        far = self._distances(max(self._centres, key=near.__getitem__))
        return sorted(near, key=lambda id: (2 * near[id] - far[id], near[id]))


def holding(state: State, line: Line) -> State:
    """Return a position with the line's units alone, in which their power owns all that is behind them."""
    power, chart = line.units[0].power, state.chart
    land = {id: power for id in line.provinces if id in state.board.army_links and id not in chart.centres}
    return state.changed(
        units={chart.province[unit.at]: unit for unit in line.units},
        owners={id: owner for id, owner in state.owners.items() if owner != power}
        | dict.fromkeys(line.centres, power),
        land={id: owner for id, owner in state.land.items() if owner != power} | land,
        immobile=frozenset(),
    )
