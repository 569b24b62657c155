"""The survey: what the opening position says about each power's prospects, with no game played."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from math import inf

import numpy as np

from marchland.board import Board, BuildSites, Movement, Terrain, Unit, province_of
from marchland.game import MASTER, PUBLIC, Chance, Options, Position, View
from marchland.game.position import units_in
from marchland.game.registry import find_rules
from marchland.game.rules import AnyRules, settle_options
from marchland.lab.chokepoints import chokepoints
from marchland.lab.reach import MOVES_A_YEAR, Moves, Reach
from marchland.lab.results import NeutralCentre, PathToWin, Prospects, Survey
from marchland.standard import Phase, State
from marchland.standard.chart import chart_of
from marchland.standard.variants.builds import homes_in, sites
from marchland.standard.variants.crossings import Pairs, without_links
from marchland.wording import listed

Spheres = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Opening:
    """A game as it begins."""

    rules: AnyRules
    board: Board
    """As the rules use it."""
    position: Position
    view: View

    @property
    def has_units(self) -> bool:
        """Whether there are any, or centres to build them in."""
        return bool(self.position.units or self.position.centres)


def opening_of(board: Board, rules: str | None, options: Options | None = None) -> Opening:
    rule_set = find_rules(rules or board.setup.rules)
    board = rule_set.prepare(board)
    state = rule_set.start(board, settle_options(rule_set.options, options or {}), Chance(0))
    # Fog hides the opening from the public, but not from the map's author.
    viewer = MASTER if board.setup.variant.fog and board.kinds else PUBLIC
    return Opening(rule_set, board, rule_set.position(state, viewer), rule_set.view(state, viewer, {}))


def passable(board: Board) -> list[str]:
    return sorted(id for id, facts in board.provinces.items() if facts.terrain is not Terrain.IMPASSABLE)


@dataclass(frozen=True)
class _Distances:
    """How far one power is from each province."""

    centres: frozenset[str]
    units: tuple[Unit, ...]
    first_year: Mapping[str, int]
    """The provinces that it reaches in the first year, with the moves to them."""
    unconvoyed: Mapping[str, int]
    """The same with no convoy."""
    first_arrival: Moves
    """With its opening units, and a year later whatever it builds."""
    from_home: Moves
    """With any unit that it has or can build."""


def survey(board: Board, rules: str | None = None, options: Options | None = None) -> Survey:
    """Survey the opening position, under the map's own rules unless others are named."""
    opening = opening_of(board, rules, options)
    board, units, owners = opening.board, units_in(opening.position.units), opening.position.owners
    if not opening.has_units:
        return _without_units(board, opening.view.scene.owners)
    units = [unit for unit in units if unit.power != board.neutral]
    owners = {centre: owner for centre, owner in owners.items() if owner != board.neutral}
    state = State(chart_of(board), Phase("S", board.setup.first_year, "M"), {}, owners)
    state = state.changed(land=state.chart.starting_land, homes=homes_in(board, state.phase, owners, None))
    reaches = cache(lambda closed: Reach(without_links(board, closed) if closed else board))
    reach = reaches(frozenset())
    neutrals = tuple(centre for centre in board.centres if centre not in owners)
    distances = {power: _distances(reaches, state, power, units) for power in board.powers}
    spheres = _spheres(reach, distances)
    neighbours = _neighbours(board, spheres, _links(board))
    spheres_alone = Counter(spheres.get(centre) for centre in board.centres)
    contenders: dict[str, list[str]] = {centre: [] for centre in neutrals}
    for power, own in distances.items():
        for centre in own.first_year.keys() & contenders.keys():
            contenders[centre].append(power)
    # Of centres that are equally far, a power takes the neutral ones first.
    targets = sorted(board.centres, key=owners.__contains__)
    numbers = np.array([reach.numbers[centre] for centre in targets], int)
    powers = {
        power: Prospects(
            len(own.centres),
            len(own.units),
            tuple(_neutral_centres(power, own, contenders)),
            _moves_to_powers(reach, own, {other: distances[other] for other in neighbours[power]}),
            _path_to_win(board, power, own, targets, own.from_home[numbers], owners),
            spheres_alone[(power,)],
        )
        for power, own in distances.items()
    }
    return Survey(
        board,
        len(passable(board)),
        len(board.centres),
        neutrals,
        powers,
        chokepoints(board),
        spheres,
        True,
        tuple(_notes(board, powers)),
    )


def _distances(
    reaches: Callable[[Pairs], Reach], state: State, power: str, everyone: list[Unit]
) -> _Distances:
    """`reaches` gives the distances without some links. Gates stay with their first owners."""
    board, variant = state.board, state.board.setup.variant
    spring, fall = (state.changed(phase=state.phase._replace(season=s)).closed_to(power) for s in "SF")
    reach = reaches(spring & fall)
    units = tuple(unit for unit in everyone if unit.power == power)
    centres = frozenset(centre for centre, owner in state.owners.items() if owner == power)
    builds = [
        Unit(power, kind.letter, at)
        for centre in sites(state, power)
        for kind in board.setup.kinds
        for at in board.locations(centre, kind.moves)
    ]
    # A game with no opening units begins with builds.
    opening = [unit for unit in units if province_of(unit.at) not in variant.immobile] if everyone else builds
    if everyone and variant.winter_start and len(centres) > len(units):
        taken = {province_of(unit.at) for unit in everyone}
        opening += (unit for unit in builds if province_of(unit.at) not in taken)
    # Where it may build away from home, even a landlocked power gets its fleets in the end.
    anywhere = board.setup.builds is not BuildSites.HOME or variant.transform or variant.homes_fixed
    kinds = board.kinds if anywhere else {unit.kind for unit in (*units, *builds)}
    convoys = any(board.kinds[kind].moves is Movement.FLEET for kind in kinds)
    from_units, from_builds = reach.moves(opening, convoys), reach.moves(builds, convoys)
    first_arrival = np.minimum(from_units, from_builds + MOVES_A_YEAR)
    first_arrival[[reach.numbers[centre] for centre in centres]] = 0
    return _Distances(
        centres,
        units,
        reaches(spring).first_year(opening, fall=reaches(fall)),
        reaches(spring).first_year(opening, convoys=False, fall=reaches(fall)),
        first_arrival,
        np.minimum(from_units, from_builds),
    )


def _neutral_centres(
    power: str, own: _Distances, contenders: Mapping[str, list[str]]
) -> Iterator[NeutralCentre]:
    for moves, centre in sorted((moves, id) for id, moves in own.first_year.items() if id in contenders):
        rivals = tuple(other for other in contenders[centre] if other != power)
        yield NeutralCentre(centre, moves, rivals, own.unconvoyed.get(centre) != moves)


def _spheres(reach: Reach, distances: Mapping[str, _Distances]) -> Spheres:
    powers, arrivals = [*distances], np.array([own.first_arrival for own in distances.values()])
    is_first = (arrivals == arrivals.min(axis=0)) & np.isfinite(arrivals)
    firsts = {id: np.flatnonzero(is_first[:, reach.numbers[id]]).tolist() for id in passable(reach.board)}
    return {id: tuple(powers[n] for n in first) for id, first in firsts.items() if first}


def _links(board: Board) -> Iterator[tuple[str, str]]:
    for movement in {kind.moves for kind in board.setup.kinds}:
        for at, ends in board.links(movement).items():
            yield from ((province_of(at), province_of(end)) for end in ends)


def _neighbours(board: Board, spheres: Spheres, links: Iterator[tuple[str, str]]) -> dict[str, list[str]]:
    """The powers that tie for a province, or meet on a border where one of them has its side to itself."""
    sides = {(first, first) for first in spheres.values()}
    for start, end in links:
        here, there = spheres.get(start, ()), spheres.get(end, ())
        if len(here) == 1 or len(there) == 1:
            sides |= {(here, there), (there, here)}
    others = defaultdict[str, set[str]](set)
    for here, there in sides:
        for power in here:
            others[power].update(there)
    order = {power: n for n, power in enumerate(board.powers)}
    return {power: sorted(others[power] - {power}, key=order.__getitem__) for power in board.powers}


def _moves_to_powers(reach: Reach, own: _Distances, others: Mapping[str, _Distances]) -> dict[str, int]:
    """To each one's nearest centre, or its nearest unit if it has none. One out of reach is left out."""
    moves = {}
    for power, other in others.items():
        goals = other.centres or {province_of(unit.at) for unit in other.units}
        if (nearest := min((own.from_home[reach.numbers[goal]] for goal in goals), default=inf)) < inf:
            moves[power] = int(nearest)
    return dict(sorted(moves.items(), key=lambda item: item[1]))


def _path_to_win(
    board: Board, power: str, own: _Distances, centres: list[str], moves: Moves, owners: Mapping[str, str]
) -> PathToWin | None:
    """`moves` has the moves to each of `centres`, whose order breaks ties."""
    needed = max(0, board.centres_to_win(power) - len(own.centres))
    required = _required_centres(board, power, own)
    if required is None:
        return None
    order = np.argsort(moves, kind="stable")[: np.isfinite(moves).sum()]
    nearest = zip(map(centres.__getitem__, order.tolist()), moves[order].astype(int).tolist(), strict=True)
    others = ((centre, n) for centre, n in nearest if centre not in own.centres and centre not in required)
    taken = dict(islice(others, max(0, needed - len(required)))) | required
    if not centres or len(taken) < needed:
        return None
    losers = Counter(owners[centre] for centre in taken if centre in owners)
    return PathToWin(taken, sum(taken.values()), max(taken.values(), default=0), dict(losers.most_common()))


def _required_centres(board: Board, power: str, own: _Distances) -> dict[str, int] | None:
    """The moves to each lacking centre of the nearest set that victory needs; None if out of reach."""
    if not (sets := dict(board.setup.variant.victory_needs).get(power)):
        return {}
    moves = dict(zip(sorted(board.provinces), own.from_home.tolist(), strict=True))
    lacking = [
        {id: int(moves[id]) for id in needed if id in board.centres and id not in own.centres}
        for needed in sets
        if all(moves[id] < inf for id in needed)
    ]
    return min(lacking, key=lambda centres: sum(centres.values()), default=None)


def _notes(board: Board, powers: Mapping[str, Prospects]) -> Iterator[str]:
    if not any(own.units for own in powers.values()):
        yield "The game opens with no units, so the survey lets each power build whichever units suit it."
    if not board.centres:
        yield "The map has no supply centres, so there are no neutrals to race for, and nobody can win."
    elif stuck := [board.powers[power].name for power, own in powers.items() if own.road is None]:
        variant = board.setup.variant
        goal = (
            "what victory takes"
            if variant.victory_by_power or variant.victory_needs
            else f"the {board.victory} centres that win"
        )
        yield f"{listed(stuck)} can never reach {goal}."
    held = {province_of(unit.at) for unit in board.setup.units if unit.power == board.neutral}
    if garrisoned := sorted(board.provinces[id].name for id in held.intersection(board.centres)):
        yield f"Neutral units hold {listed(garrisoned)}. The survey counts only the moves to get there."


def _without_units(board: Board, land: Mapping[str, str]) -> Survey:
    spheres = {id: (power,) for id, power in sorted(land.items())}
    borders = ((id, other) for id, others in board.borders.items() for other in others)
    powers = {
        power: Prospects(0, 0, (), dict.fromkeys(others, 1), None, 0)
        for power, others in _neighbours(board, spheres, borders).items()
    }
    note = (
        "This game starts with no units and no owned centres, so neutral centres, moves to win and "
        "chokepoints do not apply. Neighbours are those that share a border."
    )
    return Survey(board, len(passable(board)), 0, (), powers, (), spheres, False, (note,))
