"""The lab's figures as tables. One that does not apply to the game is left out."""

from collections.abc import Iterable, Mapping

from marchland.board import Board, Movement
from marchland.game import Fate
from marchland.lab.figures import UNUSED, Comparison, Difference, Findings, Game, Measure, Prospects, Survey
from marchland.lab.table import Cell, Change, Odds, Share, ShareChange, Shares, Table
from marchland.lab.tally import FATES
from marchland.prose import counted, listed

_Row = tuple[Cell, ...]
_EDGES = {1: "favoured", 0: "", -1: "handicapped"}
_INTERVALS = "In brackets, the 95% confidence interval."


def survey_summary(survey: Survey) -> tuple[str, ...]:
    board = survey.board
    size = f"{counted(len(board.powers), 'power')} and {counted(survey.provinces, 'province')}"
    if not survey.centres:
        return (f"{size}.", *survey.notes)
    lines = [
        f"{size}, with {counted(survey.centres, 'centre')} ({survey.centres_per_province:.2f} a province). "
        f"Neutral: {survey.neutrals}. To win: {board.victory}."
    ]
    starved = [board.powers[power].name for power, own in survey.powers.items() if not own.prizes]
    if starved and survey.neutrals:
        lines.append(f"{listed(starved)} can reach no neutral centre in the first year.")
    return (*lines, *survey.notes)


def survey_tables(survey: Survey) -> dict[str, Table]:
    board = survey.board
    if not survey.has_units:
        rows = {
            id: (board.powers[id].name, _names(board, own.neighbours)) for id, own in survey.powers.items()
        }
        return {"prospects": _table("Prospects", "Who borders whom.", ("Power", "Neighbours"), rows)}
    tables = {
        "prospects": _table(
            "Prospects",
            "Neutrals: those that it can reach in the first year; uncontested: nobody else can. Sphere: the "
            "centres that it reaches first. Moves to win: from home to each of the nearest centres that it "
            "needs, added up. Neighbours: with the moves to their nearest centre.",
            (
                *("Power", "Centres", "Units", "Neutrals", "Uncontested", "Sphere"),
                *("Moves to win", "Farthest", "Must take from", "Neighbours"),
            ),
            {id: _prospects(board, id, own) for id, own in survey.powers.items()},
        ),
        "prizes": _table(
            "Neutral centres",
            "Who can reach each in the first year.",
            ("Centre", "In one move", "In two moves"),
            _prizes(survey),
        ),
        "chokepoints": _table(
            "Chokepoints",
            "Traffic: the share of the shortest routes between centres that pass through it. "
            "Detour: the most moves that closing it adds.",
            ("Province", "For", "Traffic", "Detour"),
            {
                point.province: (
                    _place(board, point.province),
                    "armies" if point.movement is Movement.ARMY else "fleets",
                    Share(point.traffic),
                    "no way round" if point.detour is None else point.detour,
                )
                for point in survey.chokepoints
            },
        ),
        "spheres": _table(
            "Spheres of influence",
            "Who can get to each province first.",
            ("Province", "Centre", "First there"),
            {
                id: (_place(board, id), "yes" * board.provinces[id].supply_centre, _names(board, first))
                for id, first in survey.spheres.items()
            },
        ),
    }
    return {key: table for key, table in tables.items() if table.rows}


def trial_tables(findings: Findings) -> dict[str, Table]:
    board, powers, period = findings.board, findings.powers, findings.period.capitalize()
    names = tuple(power.name for power in board.powers.values())
    centres = ("Centres",) * findings.has_centres
    tables = {
        "results": _table(
            "Results",
            "A draw: it shared the result, as all do who are left when time runs out. A survival: it was "
            f"still there when another won. {_INTERVALS}",
            ("Power", "Wins", "Draws", "Survivals", "Eliminations", *centres, "Beyond chance"),
            {
                id: (
                    board.powers[id].name,
                    *(Shares(*own.shares[fate]) for fate in FATES),
                    *(own.centres for _ in centres),
                    _EDGES[own.edge],
                )
                for id, own in powers.items()
            },
        ),
        "centres": _table(
            f"Centres by {findings.period}",
            "The mean of all games. One that has ended keeps its last count.",
            (period, *names),
            {
                step: (step, *(own.centres_by_year[n] for own in powers.values()))
                for n, step in enumerate(findings.steps)
                if centres
            },
        ),
        "eliminations": _table(
            f"Wiped out by {findings.period}",
            "The share of the games in which a power was out by then.",
            (period, *names),
            {
                step: (step, *(Shares(*own.out_by_year[n]) for own in powers.values()))
                for n, step in enumerate(findings.steps)
            },
        ),
        "lengths": _table(
            "Length of the games",
            f"The mean is {findings.length.value:.1f} {findings.period}s.",
            (f"{period}s", "Games", "Share"),
            {str(n): (n, games, Share(games / len(findings.games))) for n, games in findings.lengths.items()},
        ),
        "provinces": _provinces(findings),
        "attacks": _table(
            "Who attacks whom",
            "Attacks in a game by the row's power on the column's"
            + (": moves against its units or its empty centres." if findings.use else "."),
            ("Attacker", *names),
            {
                id: (board.powers[id].name, *(findings.attacks.get((id, other)) for other in powers))
                for id in powers
            },
        ),
        "games": _table(
            "Games",
            f"Each power's {'centres' if centres else 'score'} at the end, or when it was wiped out.",
            ("Game", f"{period}s", "Result", *names),
            {str(game.number): _game(findings, game) for game in findings.games},
        ),
    }
    return {key: table for key, table in tables.items() if table.rows}


def comparison_tables(comparison: Comparison) -> dict[str, Table]:
    differences = comparison.differences
    table = Table(
        "Differences",
        "Chance: how often luck alone gives such a difference, allowing for the many comparisons. "
        f"Under 0.05, it counts as real. {_INTERVALS}",
        ("Power", "Measure", "Before", "After", "Change", "Chance", "Real"),
        tuple(_difference(comparison.after, difference) for difference in differences),
        tuple(difference.power or "" for difference in differences),
    )
    return {"differences": table}


def _table(title: str, note: str, columns: tuple[str, ...], rows: Mapping[str, _Row]) -> Table:
    return Table(title, note, columns, tuple(rows.values()), tuple(rows))


def _names(board: Board, powers: Iterable[str]) -> str:
    return ", ".join(board.powers[power].name for power in powers)


def _counts(board: Board, counts: Mapping[str, int]) -> str:
    return ", ".join(f"{board.powers[power].name} {count}" for power, count in counts.items())


def _place(board: Board, province: str) -> str:
    return board.provinces[province].name or province


def _prospects(board: Board, power: str, own: Prospects) -> _Row:
    road = own.road
    return (
        *(board.powers[power].name, own.centres, own.units, len(own.prizes)),
        *(sum(not prize.rivals for prize in own.prizes), own.sphere),
        *((road.moves, road.farthest, _counts(board, road.crosses)) if road else (None, None, None)),
        _counts(board, own.neighbours),
    )


def _prizes(survey: Survey) -> dict[str, _Row]:
    board = survey.board
    takers: dict[str, tuple[list[str], list[str]]] = {centre: ([], []) for centre in survey.neutral_centres}
    for power, own in survey.powers.items():
        for prize in own.prizes:
            takers[prize.centre][prize.moves > 1].append(
                board.powers[power].name + " (by convoy)" * prize.by_convoy
            )
    return {id: (_place(board, id), ", ".join(soon), ", ".join(late)) for id, (soon, late) in takers.items()}


def _provinces(findings: Findings) -> Table:
    use, fighting = findings.use, findings.fighting
    return _table(
        "Provinces",
        "Fights: the phases of a game in which two powers wanted it."
        + f" Use: the share of the time that a unit is in it; under {UNUSED:.0%} is hardly any." * bool(use),
        ("Province", "Fights", *("Use",) * bool(use)),
        {
            id: (_place(findings.board, id), fighting[id], *([Share(use[id])] if use else []))
            for id in sorted(fighting, key=lambda id: (-fighting[id], -use.get(id, 0)))
        },
    )


def _game(findings: Findings, game: Game) -> _Row:
    if Fate.WON in game.fates.values():
        result = f"{_names(findings.board, game.winners)} wins"
    else:
        result = f"Draw of {len(game.winners)}" if game.winners else "Nobody is left"
    ends: list[Cell] = [
        f"out {findings.steps[min(game.eliminated[power], len(findings.steps) - 1)]}"
        if power in game.eliminated
        else score
        for power, score in game.centres.items()
    ]
    return (game.number, game.length, result, *ends)


def _difference(findings: Findings, difference: Difference) -> _Row:
    before, after, measure = difference.before, difference.after, difference.measure
    figures: _Row = (before, after, Change(difference.change))
    if measure.is_share:
        figures = (Shares(*before), Shares(*after), ShareChange(difference.change))
    return (
        "All" if difference.power is None else findings.board.powers[difference.power].name,
        f"{findings.period}s played" if measure is Measure.LENGTH else measure.value,
        *figures,
        Odds(difference.p),
        "yes" * difference.real,
    )
