"""The provinces that much must pass through, and that are hard to go round."""

from collections import Counter
from collections.abc import Mapping, Sequence

from marchland.board import Board, Movement, province_of
from marchland.lab.figures import Chokepoint

LEAST_TRAFFIC = 0.1
LEAST_DETOUR = 2
_MOST = 12
_STEPS = 500_000
"""About how many links are followed for each kind of movement. A large map's routes are a sample."""


def chokepoints(board: Board) -> tuple[Chokepoint, ...]:
    busy = [
        (round(share, 9), province, movement)
        for movement in {kind.moves for kind in board.setup.kinds}
        for province, share in _traffic(board, movement).items()
    ]
    found: dict[str, Chokepoint] = {}
    for share, province, movement in sorted(busy, key=lambda entry: (-entry[0], entry[1:])):
        if share < LEAST_TRAFFIC or len(found) == _MOST:
            break
        if province not in found:
            detour = _detour(board, movement, province)
            if detour is None or detour >= LEAST_DETOUR:
                found[province] = Chokepoint(province, movement, share, detour)
    return tuple(found.values())


def _traffic(board: Board, movement: Movement) -> dict[str, float]:
    """Each province's share of the shortest routes between centres; between provinces, if there are none."""
    links = board.links(movement)
    places = sorted(links)
    index = {at: n for n, at in enumerate(places)}
    onward = [sorted(index[end] for end in links[at]) for at in places]
    homes = [province_of(at) for at in places]
    ends = {id: board.locations(id, movement) for id in board.centres or sorted(board.provinces)}
    starts = [[index[at] for at in places if at in index] for places in ends.values() if places]
    stride = 1 + len(starts) * sum(map(len, onward)) // _STEPS
    goals = [home if home in ends else None for home in homes]
    passing, routes = [0.0] * len(places), 0
    for start in starts[::stride]:
        routes += _add_routes(onward, start, goals, passing)
    shares: dict[str, float] = {}
    for home, count in zip(homes, passing, strict=True):
        if count:
            shares[home] = shares.get(home, 0) + count / routes
    return shares


def _add_routes(
    onward: Sequence[Sequence[int]], start: Sequence[int], goals: Sequence[str | None], passing: list[float]
) -> int:
    """Brandes's count of the routes from one centre through each place. Returns the goals reached."""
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


def _detour(board: Board, movement: Movement, province: str) -> int | None:
    """The most moves that closing a province adds to a way of two moves through it; None if one is cut."""
    links: Mapping[str, frozenset[str]] = board.links(movement)
    closed = set(board.locations(province, movement))
    worst = 0
    for start, ends in links.items():
        wanted = {end for through in ends & closed for end in links[through]} - closed - {start}
        seen, edge, moves = closed | {start}, {start}, 0
        while wanted:
            edge = {end for at in edge for end in links[at]} - seen
            if not edge:
                return None
            seen |= edge
            wanted -= edge
            moves += 1
        worst = max(worst, moves - 2)
    return worst
