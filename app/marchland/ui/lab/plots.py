"""What each chart shows, as plain data. `chart.py` draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from PySide6.QtGui import QColor

from marchland import lab
from marchland.board import Board
from marchland.game import Fate
from marchland.game.rules import seat_name
from marchland.lab import Estimate, Measure
from marchland.ui.lab.colourings import HOT, Key
from marchland.ui.widgets.colours import colour_of, legible, scheme_colour

OUTCOMES, CENTRES, LENGTHS = "How the games ended", "Centres by year", "Length of the games"
ELIMINATIONS, ATTACKS = "Eliminated so far", "Who attacks whom"

_MOST_BANDS = 8
_MOST_WITH_NUMBERS = 14
_HOT_ON_DARK = ("#3d3b3c", "#66423a", "#9c4d35", "#d26c38", "#f3a556", "#fbe29f")
"""On a dark background, high values are the bright ones."""
_FATES = {
    Measure.WINS: (Fate.WON, "won alone", ("#1f5f8f", "#5aa7dc")),
    Measure.DRAWS: (Fate.DREW, "drew", ("#a9cbe3", "#35607f")),
    Measure.SURVIVALS: (Fate.SURVIVED, "survived another's win", ("#d9d5cb", "#5d6168")),
    Measure.ELIMINATIONS: (Fate.ELIMINATED, "eliminated", ("#d9822b", "#e09a4e")),
}


class Entry(NamedTuple):
    """A power's row or line."""

    power: str
    name: str
    colour: QColor
    values: Sequence[Estimate]
    note: str = ""
    """Set beside the row, which then stands out."""


@dataclass(frozen=True, kw_only=True)
class Plot:
    title: str
    note: str = ""
    """How to read it."""
    keys: Sequence[Key] = ()


@dataclass(frozen=True)
class Intervals(Plot):
    """A dot and whiskers for each value. Of two, the first is the earlier version's."""

    entries: Sequence[Entry]
    share: bool
    even: float | None = None
    """Where every dot would be on a fair map."""

    @property
    def paired(self) -> bool:
        return any(len(entry.values) > 1 for entry in self.entries)


@dataclass(frozen=True)
class Stacks(Plot):
    """Each row's values are shares that add up to one, in the order of `keys`."""

    entries: Sequence[Entry]


@dataclass(frozen=True)
class Lines(Plot):
    entries: Sequence[Entry]
    steps: Sequence[str]
    share: bool
    banded: bool
    """If not, only the picked line shows its interval."""


@dataclass(frozen=True)
class Columns(Plot):
    counts: Mapping[int, int]
    unit: str


@dataclass(frozen=True)
class Matrix(Plot):
    """Each row has a value against every entry. Without `keys`, the cells show their values."""

    entries: Sequence[Entry]
    most: float
    ramp: Sequence[str]


def number_text(value: float, share: bool) -> str:
    return f"{value:.0%}" if share else f"{value:.1f}"


def with_interval(estimate: Estimate, share: bool) -> str:
    value, low, high = (each * (100 if share else 1) for each in estimate)
    return f"{value:.1f}{'%' if share else ''} ({low:.1f}–{high:.1f})"


def measures(results: lab.TrialResults) -> dict[Measure, str]:
    """Those that are worth a chart in this game, with their titles."""
    centres = {Measure.CENTRES: "Centres at the end"} if results.has_centres else {}
    shares = {Measure.WINS: "Wins", Measure.DRAWS: "Draws", Measure.SURVIVALS: "Survivals"}
    return centres | shares | {Measure.ELIMINATIONS: "Eliminations"}


def _entry(board: Board, power: str, values: Sequence[Estimate], note: str = "") -> Entry:
    return Entry(power, seat_name(board, power), legible(colour_of(board, power)), values, note)


def outcomes(results: lab.TrialResults) -> Stacks:
    fates = _FATES.values()
    return Stacks(
        [
            _entry(results.board, id, [f.shares[fate] for fate, _, _ in fates])
            for id, f in results.powers.items()
        ],
        title=OUTCOMES,
        keys=[Key((scheme_colour(colours).name(),), text) for _, text, colours in fates],
    )


def intervals(results: lab.TrialResults, measure: Measure) -> Intervals:
    entries = [
        _entry(results.board, id, [f.shares[_FATES[measure][0]] if measure.is_share else f.centres])
        for id, f in results.powers.items()
    ]
    return Intervals(
        entries,
        measure.is_share,
        fmean(entry.values[0].value for entry in entries),
        title=measures(results)[measure],
        note="Whiskers are 95% confidence intervals. On a fair map they would meet the dashed line.",
    )


def by_year(results: lab.TrialResults, eliminated: bool) -> Lines:
    entries = [
        _entry(results.board, id, f.out_by_year if eliminated else f.centres_by_year)
        for id, f in results.powers.items()
    ]
    return Lines(
        entries,
        results.steps,
        eliminated,
        banded := len(entries) <= _MOST_BANDS,
        title=ELIMINATIONS if eliminated else CENTRES,
        note=f"{'The share' if eliminated else 'The mean'} of all the games, "
        + ("with its 95% confidence band." if banded else "with a 95% band for the selected power."),
    )


def lengths(results: lab.TrialResults) -> Columns:
    period, length = results.period, with_interval(results.length, share=False)
    note = f"Games by their length in {period}s. Mean: {length}. Limit: {results.plan.years}."
    return Columns(results.lengths, period, title=LENGTHS, note=note)


def attacks(results: lab.TrialResults) -> Matrix:
    def row(attacker: str) -> list[Estimate]:
        counts = (results.attacks.get((attacker, defender), 0) for defender in results.powers)
        return [Estimate(count, count, count) for count in counts]

    entries = [_entry(results.board, power, row(power)) for power in results.powers]
    ramp = [scheme_colour(pair).name() for pair in zip(HOT, _HOT_ON_DARK, strict=True)]
    most = max(results.attacks.values(), default=0) or 1
    keys = [Key((colour,), f"{most * n / (len(ramp) - 1):.1f}") for n, colour in enumerate(ramp) if n]
    return Matrix(
        entries,
        most,
        ramp,
        title=ATTACKS,
        note="Attacks in a game, by the power at the left on the one below.",
        keys=keys if len(entries) > _MOST_WITH_NUMBERS else (),
    )


def all_of(results: lab.TrialResults) -> list[Plot]:
    return [
        outcomes(results),
        *(intervals(results, measure) for measure in measures(results)),
        *([by_year(results, eliminated=False)] if results.has_centres else []),
        by_year(results, eliminated=True),
        lengths(results),
        attacks(results),
    ]


def change(difference: lab.Difference) -> str:
    amount = (
        f"{difference.change * 100:+.0f} points"
        if difference.measure.is_share
        else f"{difference.change:+.1f}"
    )
    return amount.replace("-", "−")


def differences(comparison: lab.Comparison, measure: Measure) -> Intervals:
    entries = [
        _entry(comparison.after.board, d.power, [d.before, d.after], change(d) if d.real else "")
        for d in comparison.differences
        if d.power and d.measure is measure
    ]
    return Intervals(
        entries,
        measure.is_share,
        title=f"{measures(comparison.after)[measure]}, before and after",
        note="Grey is before and colour after, with 95% intervals. A change in bold is larger than chance.",
    )
