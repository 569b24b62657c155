"""Scores: how each power stands from phase to phase, and what a finished game is worth to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import pairwise

from marchland.board import Board
from marchland.board.calendar import phase_name, year_in
from marchland.game.view import SeriesPanel, TablePanel, View

POINTS = 100


@dataclass(frozen=True, slots=True)
class Moment:
    """One phase of the timeline."""

    id: int
    """What `at=` and `go_to` take."""
    phase: str
    title: str
    resolved: bool
    scores: dict[str, int]
    """As the phase began."""
    ruled_otherwise: bool = False
    """It was brought from another program, whose result is not what the rules here give."""


class Fate(StrEnum):
    PLAYING = "playing"
    WON = "won"
    DREW = "drew"
    SURVIVED = "survived"
    ELIMINATED = "eliminated"


@dataclass(frozen=True, slots=True)
class Standing:
    """While the game goes on, the points are those of a draw among all the survivors."""

    power: str
    fate: Fate
    score: int
    """What the rule set measures it by, such as its centres."""
    eliminated_in: str | None
    """The phase that put it out."""
    draw_size: Fraction
    """Its part of 100 points that the winners share equally."""
    sum_of_squares: Fraction
    """Its part of 100 points that the winners share by the squares of their scores."""


def standings(powers: Sequence[str], view: View, eliminations: Mapping[str, str]) -> tuple[Standing, ...]:
    """The best first, and of those that are out the one that lasted longest. `eliminations` is in order."""
    sharing = view.winners if view.over else tuple(view.scores)
    squares = {power: view.scores.get(power, 0) ** 2 for power in sharing}
    if not any(squares.values()):
        squares = dict.fromkeys(sharing, 1)
    rows = (
        Standing(
            power,
            _fate(power, view),
            view.scores.get(power, 0),
            eliminations.get(power),
            Fraction(POINTS, len(sharing)) if power in sharing else Fraction(0),
            Fraction(POINTS * squares[power], sum(squares.values())) if power in sharing else Fraction(0),
        )
        for power in powers
    )
    latest_first = [None, *reversed(list(eliminations.values()))]

    def rank(row: Standing) -> tuple[Fraction, int, bool, int]:
        return -row.draw_size, -row.score, row.fate is Fate.ELIMINATED, latest_first.index(row.eliminated_in)

    return tuple(sorted(rows, key=rank))


def _fate(power: str, view: View) -> Fate:
    if power in view.winners:
        return Fate.WON if len(view.winners) == 1 else Fate.DREW
    if power not in view.scores:
        return Fate.ELIMINATED
    return Fate.SURVIVED if view.over else Fate.PLAYING


def scores_by_phase(timeline: Sequence[Moment], board: Board) -> SeriesPanel:
    """Each power's score at each moment of the timeline."""
    series = {power: tuple(moment.scores.get(power, 0) for moment in timeline) for power in board.powers}
    return SeriesPanel("Scores", tuple(phase_name(board.setup, moment.phase) for moment in timeline), series)


def scores_by_year(timeline: Sequence[Moment], board: Board) -> TablePanel:
    """A row for the start, and one for the end of each year: the number in a phase's name."""
    rows = {"Start": timeline[0].scores}
    for played, following in pairwise(timeline):
        rows[year_in(board.setup, played.phase)] = following.scores
    powers = board.powers
    cells = tuple((year, *(str(scores.get(power, "")) for power in powers)) for year, scores in rows.items())
    return TablePanel("Scores by year", ("Year", *(power.name for power in powers.values())), cells)
