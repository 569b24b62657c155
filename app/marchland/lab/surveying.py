"""What the board alone tells of each power's prospects."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from marchland.board import Board, BuildSites, Movement, Unit, province_of
from marchland.game import Options
from marchland.game.position import units_in
from marchland.lab.chokepoints import chokepoints
from marchland.lab.figures import Prize, Prospects, Road, Survey
from marchland.lab.opening import opening_of, passable
from marchland.lab.reach import MOVES_A_YEAR, Reach
from marchland.prose import listed

Spheres = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class _Range:
    """Where one power gets to. Each mapping gives the moves to a province."""

    centres: frozenset[str]
    units: tuple[Unit, ...]
    first_year: Mapping[str, int]
    unconvoyed: Mapping[str, int]
    """The same with no convoy."""
    race: Mapping[str, int]
    """With its opening units, and a year later whatever it builds."""
    supply: Mapping[str, int]
    """With any unit that it has or can build."""


def survey(board: Board, rules: str | None = None, options: Options | None = None) -> Survey:
    """The opening position, by the map's own rules unless others are named."""
    opening = opening_of(board, rules, options)
    board, units, owners = opening.board, units_in(opening.position.units), opening.position.owners
    if not opening.has_units:
        return _without_units(board, opening.view.scene.owners)
    reach = Reach(board)
    neutrals = tuple(centre for centre in board.centres if centre not in owners)
    ranges = {power: _range(reach, power, units, owners) for power in board.powers}
    spheres = _spheres(board, ranges)
    touching = _touching(spheres, _passages(board))
    powers = {
        power: Prospects(
            len(own.centres),
            len(own.units),
            tuple(_prizes(power, ranges, neutrals)),
            _neighbours(own, {other: ranges[other] for other in ranges if (power, other) in touching}),
            _road(board, own, owners),
            sum(spheres.get(centre) == (power,) for centre in board.centres),
        )
        for power, own in ranges.items()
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


def _range(reach: Reach, power: str, everyone: list[Unit], owners: Mapping[str, str]) -> _Range:
    board, sites = reach.board, reach.board.setup.builds
    units = tuple(unit for unit in everyone if unit.power == power)
    centres = frozenset(centre for centre, owner in owners.items() if owner == power)
    builds = [
        Unit(power, kind.letter, at)
        for centre in sorted(centres)
        if (home := board.provinces[centre].home) == power
        or sites is BuildSites.OWNED
        or (sites is BuildSites.ANY_HOME and home)
        for kind in board.setup.kinds
        for at in board.locations(centre, kind.moves)
    ]
    # A game with no opening units begins with builds.
    opening = units if everyone else builds
    # Where it may build away from home, even a landlocked power gets its fleets in the end.
    kinds = board.kinds if sites is not BuildSites.HOME else {unit.kind for unit in (*units, *builds)}
    convoys = any(board.kinds[kind].moves is Movement.FLEET for kind in kinds)
    held = dict.fromkeys(centres, 0)
    starts = [(unit, 0) for unit in opening]
    return _Range(
        centres,
        units,
        reach.first_year(opening),
        reach.first_year(opening, convoys=False),
        reach.moves([*starts, *((unit, MOVES_A_YEAR) for unit in builds)], convoys) | held,
        reach.moves([*starts, *((unit, 0) for unit in builds)], convoys),
    )


def _prizes(power: str, ranges: Mapping[str, _Range], neutrals: tuple[str, ...]) -> Iterator[Prize]:
    own = ranges[power]
    for moves, centre in sorted((own.first_year[id], id) for id in neutrals if id in own.first_year):
        rivals = tuple(other for other in ranges if other != power and centre in ranges[other].first_year)
        yield Prize(centre, moves, rivals, own.unconvoyed.get(centre) != moves)


def _spheres(board: Board, ranges: Mapping[str, _Range]) -> Spheres:
    spheres = {}
    for id in passable(board):
        arrivals = {power: own.race[id] for power, own in ranges.items() if id in own.race}
        if arrivals:
            first = min(arrivals.values())
            spheres[id] = tuple(power for power, moves in arrivals.items() if moves == first)
    return spheres


def _passages(board: Board) -> Iterator[tuple[str, str]]:
    for movement in {kind.moves for kind in board.setup.kinds}:
        for at, ends in board.links(movement).items():
            yield from ((province_of(at), province_of(end)) for end in ends)


def _touching(spheres: Spheres, passages: Iterator[tuple[str, str]]) -> set[tuple[str, str]]:
    """The powers that tie for a province, or meet on a border where one of them has its side to itself."""
    sides = {(first, first) for first in spheres.values()}
    for start, end in passages:
        here, there = spheres.get(start, ()), spheres.get(end, ())
        if len(here) == 1 or len(there) == 1:
            sides |= {(here, there), (there, here)}
    return {(one, other) for here, there in sides for one in here for other in there if one != other}


def _neighbours(own: _Range, others: Mapping[str, _Range]) -> dict[str, int]:
    """A power with no centre is measured by its units. One that cannot be got at is left out."""
    moves = {}
    for power, other in others.items():
        goals = other.centres or {province_of(unit.at) for unit in other.units}
        if near := [own.supply[goal] for goal in goals if goal in own.supply]:
            moves[power] = min(near)
    return dict(sorted(moves.items(), key=lambda item: item[1]))


def _road(board: Board, own: _Range, owners: Mapping[str, str]) -> Road | None:
    """Of centres that are equally far, it takes neutral ones first."""
    needed = max(0, board.victory - len(own.centres))
    open_ = [centre for centre in board.centres if centre not in own.centres and centre in own.supply]
    if not board.centres or len(open_) < needed:
        return None
    open_.sort(key=lambda centre: (own.supply[centre], centre in owners, centre))
    taken = {centre: own.supply[centre] for centre in open_[:needed]}
    losers = Counter(owners[centre] for centre in taken if centre in owners)
    return Road(taken, sum(taken.values()), max(taken.values(), default=0), dict(losers.most_common()))


def _notes(board: Board, powers: Mapping[str, Prospects]) -> Iterator[str]:
    if not any(own.units for own in powers.values()):
        yield "The game opens with no units, so each power is taken to build whichever suit it."
    if not board.centres:
        yield "The map has no supply centres, so there are no neutrals to race for, and nobody can win."
    elif stuck := [board.powers[power].name for power, own in powers.items() if own.road is None]:
        yield f"{listed(stuck)} can never reach the {board.victory} centres that win."


def _without_units(board: Board, land: Mapping[str, str]) -> Survey:
    spheres = {id: (power,) for id, power in sorted(land.items())}
    touching = _touching(spheres, ((id, other) for id, others in board.borders.items() for other in others))
    powers = {
        power: Prospects(
            0, 0, (), {other: 1 for other in board.powers if (power, other) in touching}, None, 0
        )
        for power in board.powers
    }
    note = (
        "This game starts with no units and no owned centres, so neutral centres, moves to win and "
        "chokepoints do not apply. Neighbours are those that share a border."
    )
    return Survey(board, len(passable(board)), 0, (), powers, (), spheres, False, (note,))
