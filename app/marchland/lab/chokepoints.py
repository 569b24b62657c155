"""Chokepoints: the provinces that many routes pass through, and that are hard to go round."""

from collections import Counter
from collections.abc import Sequence

import rustworkx

from marchland.board import Board, Movement, province_of
from marchland.lab.results import Chokepoint

_Graph = rustworkx.PyDiGraph[str, float]

LEAST_TRAFFIC = 0.1
LEAST_DETOUR = 2
_MOST = 12
_STEPS = 500_000
"""About how many links are followed for each kind of movement. A large map's routes are a sample."""


def chokepoints(board: Board) -> tuple[Chokepoint, ...]:
    graphs = {kind.moves: _graph(board, kind.moves) for kind in board.setup.kinds}
    busy = [
        (round(share, 9), province, movement)
        for movement in graphs
        for province, share in _traffic(board, movement, graphs[movement]).items()
    ]
    found: dict[str, Chokepoint] = {}
    for share, province, movement in sorted(busy, key=lambda entry: (-entry[0], entry[1:])):
        if share < LEAST_TRAFFIC or len(found) == _MOST:
            break
        if province not in found:
            detour = _detour(graphs[movement], province)
            if detour is None or detour >= LEAST_DETOUR:
                found[province] = Chokepoint(province, movement, share, detour)
    return tuple(found.values())


def _graph(board: Board, movement: Movement) -> _Graph:
    links, graph = board.links(movement), _Graph()
    nodes = {at: graph.add_node(at) for at in sorted(links)}
    graph.add_edges_from([(node, nodes[end], 1.0) for at, node in nodes.items() for end in links[at]])
    return graph


def _traffic(board: Board, movement: Movement, graph: _Graph) -> dict[str, float]:
    """Each province's share of the shortest routes between centres; between provinces, if there are none."""
    places = graph.nodes()
    index = {at: n for n, at in enumerate(places)}
    onward = [sorted(graph.successor_indices(node)) for node in graph.node_indices()]
    provinces = [province_of(at) for at in places]
    ends = {id: board.locations(id, movement) for id in board.centres or sorted(board.provinces)}
    starts = [[index[at] for at in places if at in index] for places in ends.values() if places]
    stride = 1 + len(starts) * sum(map(len, onward)) // _STEPS
    goals = [province if province in ends else None for province in provinces]
    passing, routes = [0.0] * len(places), 0
    for start in starts[::stride]:
        routes += _add_routes(onward, start, goals, passing)
    shares: dict[str, float] = {}
    for province, count in zip(provinces, passing, strict=True):
        if count:
            shares[province] = shares.get(province, 0) + count / routes
    return shares


def _add_routes(
    onward: Sequence[Sequence[int]], start: Sequence[int], goals: Sequence[str | None], passing: list[float]
) -> int:
    """Add the routes from one centre to `passing`, by Brandes's algorithm. Returns the centres reached.

    rustworkx has no betweenness between chosen nodes. That of networkx cannot treat two coasts as one centre,
    takes three times as long on 800 provinces, and needs 0.2 s to load, where a whole survey takes 0.03 s.
    """
    size = len(onward)
    moves, ways, beyond = [-1] * size, [0] * size, [0.0] * size
    for here in start:
        moves[here], ways[here] = 0, 1
    order = list(start)
    # A province with two coasts is reached at the nearer, or at both.
    arrival, arrivals = dict[str, int](), Counter[str]()
    for here in order:
        if (goal := goals[here]) and arrival.setdefault(goal, moves[here]) == moves[here]:
            arrivals[goal] += ways[here]
        following = moves[here] + 1
        for there in onward[here]:
            if moves[there] < 0:
                moves[there] = following
                order.append(there)
            if moves[there] == following:
                ways[there] += ways[here]
    for here in reversed(order[len(start) :]):
        following = moves[here] + 1
        share = sum([beyond[there] for there in onward[here] if moves[there] == following])
        passing[here] += share * ways[here]
        goal = goals[here]
        beyond[here] = share + (1 / arrivals[goal] if goal and arrival[goal] == moves[here] else 0)
    return len(arrival) - bool(start)


def _detour(graph: _Graph, province: str) -> int | None:
    """The most moves that closing a province adds to a route of two moves through it; None if one is cut."""
    closed = [node for node, at in enumerate(graph.nodes()) if province_of(at) == province]
    routes = {
        (start, end)
        for node in closed
        for start in graph.predecessor_indices(node)
        for end in graph.successor_indices(node)
        if start != end and start not in closed and end not in closed
    }
    (without := graph.copy()).remove_nodes_from(closed)
    worst = 0
    for start, end in routes:
        if not (lengths := rustworkx.dijkstra_shortest_path_lengths(without, start, float, goal=end)):
            return None
        worst = max(worst, int(lengths[end]) - 2)
    return worst
