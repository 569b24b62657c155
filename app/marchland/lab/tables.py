"""The lab's results as tables, for the report, the window and CSV files. Empty ones are left out."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from marchland.board import Board, Movement
from marchland.game import Fate
from marchland.game.report import delimited
from marchland.lab.results import (
    UNUSED,
    Comparison,
    Difference,
    Estimate,
    Game,
    Measure,
    Prospects,
    Survey,
    TrialResults,
)
from marchland.lab.tally import FATES
from marchland.wording import counted, listed

Cell = str | int | float | Estimate | None
TRIAL_TABLES = ("results", "centres", "eliminations", "lengths", "provinces", "attacks", "games")
"""Every key that `trial_tables` can return."""

_Row = tuple[Cell, ...]
_EDGES = {1: "favoured", 0: "", -1: "handicapped"}
_INTERVALS = "In brackets, the 95% confidence interval."


class Share(float):
    """A number from 0 to 1 that is shown as a percentage."""


class Shares(Estimate):
    """An estimate that is shown in percentages."""


class Change(float):
    """A difference, which is shown with its sign."""


class ShareChange(float):
    """A difference of two shares, which is shown in points."""


class PValue(float):
    """A p-value, which is shown to three places."""


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    """How to read it."""
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    keys: tuple[str, ...]
    """What each row is about: the id of a power or a province, the number of a game, or a year."""

    def texts(self, intervals: bool = True) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(_text(cell, intervals) for cell in row) for row in self.rows)

    def csv(self) -> bytes:
        """An estimate takes three columns, and a share is a number from 0 to 1."""
        wide = {n for row in self.rows for n, cell in enumerate(row) if isinstance(cell, Estimate)}
        heading = [
            f"{name}{end}"
            for n, name in enumerate(self.columns)
            for end in (("", " low", " high") if n in wide else ("",))
        ]
        text = delimited([heading, *(list(_plain(row, wide)) for row in self.rows)])
        return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _text(cell: Cell, intervals: bool) -> str:
    match cell:
        case Shares(value, low, high):
            return f"{value:.1%}" + f" ({100 * low:.1f}–{100 * high:.1f})" * intervals
        case Estimate(value, low, high):
            return f"{value:.1f}" + f" ({low:.1f}–{high:.1f})" * intervals
        case Share():
            return f"{cell:.1%}"
        case Change():
            return f"{cell:+z.1f}"
        case ShareChange():
            return f"{100 * cell:+z.1f} pts"
        case PValue():
            return f"{cell:.3f}" if cell >= 0.001 else "< 0.001"
        case float():
            return f"{cell:.1f}"
        case _:
            return "" if cell is None else str(cell)


def _plain(row: tuple[Cell, ...], wide: Collection[int]) -> Iterator[str]:
    for n, cell in enumerate(row):
        for part in cell if isinstance(cell, Estimate) else (cell, None, None) if n in wide else (cell,):
            if isinstance(part, float):
                yield f"{part:z.6f}".rstrip("0").rstrip(".")
            else:
                yield "" if part is None else str(part)


def survey_summary(survey: Survey) -> tuple[str, ...]:
    board = survey.board
    size = f"{counted(len(board.powers), 'power')} and {counted(survey.provinces, 'province')}"
    if not survey.centres:
        return (f"{size}.", *survey.notes)
    lines = [
        f"{size}, with {counted(survey.centres, 'centre')} ({survey.centres_per_province:.2f} a province). "
        f"Neutral: {survey.neutrals}. To win: {board.victory}."
    ]
    without_neutrals = [board.powers[power].name for power, own in survey.powers.items() if not own.prizes]
    if without_neutrals and survey.neutrals:
        lines.append(f"{listed(without_neutrals)} can reach no neutral centre in the first year.")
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
            _neutral_centres(survey),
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


def trial_tables(results: TrialResults) -> dict[str, Table]:
    board, powers, period = results.board, results.powers, results.period.capitalize()
    names = tuple(power.name for power in board.powers.values())
    centres = ("Centres",) * results.has_centres
    tables = {
        "results": _table(
            "Results",
            "A draw: it shared the result, as all do who are left when time runs out. A survival: it was "
            f"still there when another won. {_INTERVALS}",
            ("Power", "Wins", "Draws", "Survivals", "Eliminations", *centres, "Verdict"),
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
            f"Centres by {results.period}",
            "The mean of all games. A game that has ended keeps its last count.",
            (period, *names),
            {
                step: (step, *(own.centres_by_year[n] for own in powers.values()))
                for n, step in enumerate(results.steps)
                if centres
            },
        ),
        "eliminations": _table(
            f"Eliminated by {results.period}",
            "The share of the games in which a power was out by then.",
            (period, *names),
            {
                step: (step, *(Shares(*own.out_by_year[n]) for own in powers.values()))
                for n, step in enumerate(results.steps)
            },
        ),
        "lengths": _table(
            "Length of the games",
            f"The mean is {results.length.value:.1f} {results.period}s.",
            (f"{period}s", "Games", "Share"),
            {str(n): (n, games, Share(games / len(results.games))) for n, games in results.lengths.items()},
        ),
        "provinces": _provinces(results),
        "attacks": _table(
            "Who attacks whom",
            "Attacks in a game by the row's power on the column's"
            + (": moves against its units or its empty centres." if results.use else "."),
            ("Attacker", *names),
            {
                id: (board.powers[id].name, *(results.attacks.get((id, other)) for other in powers))
                for id in powers
            },
        ),
        "games": _table(
            "Games",
            f"Each power's {'centres' if centres else 'score'} at the end, or when it was eliminated.",
            ("Game", f"{period}s", "Result", *names),
            {str(game.number): _game(results, game) for game in results.games},
        ),
    }
    return {key: table for key, table in tables.items() if table.rows}


def comparison_tables(comparison: Comparison) -> dict[str, Table]:
    differences = comparison.differences
    table = Table(
        "Differences",
        "The p-value is how often chance alone gives such a difference, corrected for the number of tests. "
        f"Under 0.05, the difference is significant. {_INTERVALS}",
        ("Power", "Measure", "Before", "After", "Change", "p-value", "Significant"),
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


def _neutral_centres(survey: Survey) -> dict[str, _Row]:
    board = survey.board
    takers: dict[str, tuple[list[str], list[str]]] = {centre: ([], []) for centre in survey.neutral_centres}
    for power, own in survey.powers.items():
        for prize in own.prizes:
            takers[prize.centre][prize.moves > 1].append(
                board.powers[power].name + " (by convoy)" * prize.by_convoy
            )
    return {id: (_place(board, id), ", ".join(soon), ", ".join(late)) for id, (soon, late) in takers.items()}


def _provinces(results: TrialResults) -> Table:
    use, fighting = results.use, results.fighting
    return _table(
        "Provinces",
        "Fights: the phases of a game in which two powers fought over it."
        + f" Use: the share of the time that a unit is in it; under {UNUSED:.0%} counts as unused."
        * bool(use),
        ("Province", "Fights", *("Use",) * bool(use)),
        {
            id: (_place(results.board, id), fighting[id], *([Share(use[id])] if use else []))
            for id in sorted(fighting, key=lambda id: (-fighting[id], -use.get(id, 0)))
        },
    )


def _game(results: TrialResults, game: Game) -> _Row:
    if Fate.WON in game.fates.values():
        result = f"{_names(results.board, game.winners)} wins"
    else:
        result = f"Draw of {len(game.winners)}" if game.winners else "Nobody is left"
    ends: list[Cell] = [
        f"out {results.steps[min(game.eliminated[power], len(results.steps) - 1)]}"
        if power in game.eliminated
        else score
        for power, score in game.centres.items()
    ]
    return (game.number, game.length, result, *ends)


def _difference(results: TrialResults, difference: Difference) -> _Row:
    before, after, measure = difference.before, difference.after, difference.measure
    figures: _Row = (before, after, Change(difference.change))
    if measure.is_share:
        figures = (Shares(*before), Shares(*after), ShareChange(difference.change))
    return (
        "All" if difference.power is None else results.board.powers[difference.power].name,
        f"{results.period}s played" if measure is Measure.LENGTH else measure.value,
        *figures,
        PValue(difference.p),
        "yes" * difference.real,
    )
