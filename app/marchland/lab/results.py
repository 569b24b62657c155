"""The lab's results. Powers and provinces are given by id, and powers come in the map's order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from marchland.board import Board, Movement
from marchland.game import Fate, Options

CAVEAT = (
    "These are bots' games. The bots make and break deals, but people may still play the map differently."
)
UNUSED = 0.05
"""A province is hardly used if a unit is in it for less than this share of the time."""


class Estimate(NamedTuple):
    """A share or a mean, with its 95% confidence interval."""

    value: float
    low: float
    high: float


# From the board alone


@dataclass(frozen=True, slots=True)
class NeutralCentre:
    """A neutral centre that a power can reach in the first year."""

    centre: str
    moves: int
    """1 or 2."""
    rivals: tuple[str, ...]
    """The other powers that can reach it in that year."""
    by_convoy: bool
    """It is reached that soon only by a convoy of the power's own fleets."""


@dataclass(frozen=True, slots=True)
class PathToWin:
    """The nearest centres that make up a winning count."""

    centres: Mapping[str, int]
    """Each centre to be taken, with the moves to it from the nearest of the power's starting places."""
    moves: int
    """The sum of those moves."""
    farthest: int
    crosses: Mapping[str, int]
    """How many of those centres each other power owns."""


@dataclass(frozen=True, slots=True)
class Prospects:
    centres: int
    units: int
    prizes: tuple[NeutralCentre, ...]
    neighbours: Mapping[str, int]
    """The powers whose spheres touch its own, nearest first, with the moves to their nearest centre."""
    road: PathToWin | None
    """None if it cannot reach enough centres, or the game has none."""
    sphere: int
    """How many centres it reaches before any other power, its own included."""


@dataclass(frozen=True, slots=True)
class Chokepoint:
    province: str
    movement: Movement
    """Whether it blocks armies or fleets."""
    traffic: float
    """The share of their shortest routes between centres that pass through it."""
    detour: int | None
    """The most moves added between two of its neighbours if it is closed; None if no way is left."""


@dataclass(frozen=True)
class Survey:
    board: Board
    """As the rules use it."""
    provinces: int
    """Those that are not impassable."""
    centres: int
    neutral_centres: tuple[str, ...]
    powers: Mapping[str, Prospects]
    chokepoints: tuple[Chokepoint, ...]
    """The busiest first."""
    spheres: Mapping[str, tuple[str, ...]]
    """Province to the powers that get there first. One that nobody can reach is left out."""
    has_units: bool
    """If not, only `spheres` (the powers' land) and `neighbours` (by border) say anything."""
    notes: tuple[str, ...]
    """Sentences on what does not apply, or was assumed."""

    @property
    def neutrals(self) -> int:
        return len(self.neutral_centres)

    @property
    def centres_per_province(self) -> float:
        return self.centres / self.provinces if self.provinces else 0.0


# From games


@dataclass(frozen=True)
class TrialSettings:
    """Everything that the figures of a trial depend on."""

    board: Board
    games: int = 1000
    seed: int = 1
    years: int = 20
    """The survivors draw after this many. In a game without years, it counts phases."""
    rules: str | None = None
    """None for the map's own."""
    bot: str = "quick"
    options: Options = field(default_factory=dict)
    deals: bool = True
    """If not, every bot fights alone."""


@dataclass(frozen=True, slots=True)
class Game:
    number: int
    """From 1. The trial's seed and this number decide the game."""
    length: int
    """The years that were played."""
    winners: tuple[str, ...]
    """The victor, or those who share the draw."""
    fates: Mapping[str, Fate]
    centres: Mapping[str, int]
    """At the end, for every power."""
    eliminated: Mapping[str, int]
    """For each power that was eliminated, the index of that year in `TrialResults.steps`."""


@dataclass(frozen=True, slots=True)
class PowerResults:
    """One power's results. The four counts add up to the games."""

    wins: int
    """Alone."""
    draws: int
    """It shared the result: mostly, it was still there when time ran out."""
    survivals: int
    """It was still there when another won."""
    eliminations: int
    shares: Mapping[Fate, Estimate]
    """The same four as shares of the games: WON, DREW, SURVIVED, ELIMINATED."""
    centres: Estimate
    """The mean at the end, with 0 for a game in which it was eliminated."""
    centres_by_year: tuple[Estimate, ...]
    """For each of `TrialResults.steps`. A game that has ended keeps its last count."""
    out_by_year: tuple[Estimate, ...]
    """For each of `TrialResults.steps`, the share of the games in which it had been eliminated by then."""
    edge: int
    """1 or -1 if it does better or worse than the other powers by more than chance, else 0."""


@dataclass(frozen=True)
class TrialResults:
    plan: TrialSettings
    board: Board
    """As the rules use it."""
    games: tuple[Game, ...]
    """The trial's first games, in order: all of them, unless the trial is under way or was cancelled."""
    powers: Mapping[str, PowerResults]
    period: str
    """The word "year", or "turn" in a game without units."""
    has_centres: bool
    """If not, "centres" are the rule set's scores, such as 1 for a nation that still stands."""
    steps: tuple[str, ...]
    """First "Start", then each year that any game reached."""
    length: Estimate
    lengths: Mapping[int, int]
    """Years played, in rising order, to the number of such games."""
    fighting: Mapping[str, float]
    """For every passable province, the phases of a game in which two powers fought for it."""
    use: Mapping[str, float]
    """For every passable province, the share of the time that a unit is in it. Empty with no units."""
    unused: tuple[str, ...]
    """The provinces that are hardly ever used, the emptiest first."""
    attacks: Mapping[tuple[str, str], float]
    """For every (attacker, defender), the attacks in a game."""
    verdict: tuple[str, ...]
    """A few sentences on whether the map is fair."""

    @property
    def complete(self) -> bool:
        return len(self.games) == self.plan.games


class Measure(StrEnum):
    WINS = "wins"
    DRAWS = "draws"
    SURVIVALS = "survivals"
    ELIMINATIONS = "eliminations"
    CENTRES = "centres"
    LENGTH = "length"

    @property
    def is_share(self) -> bool:
        return self not in (Measure.CENTRES, Measure.LENGTH)


@dataclass(frozen=True, slots=True)
class Difference:
    power: str | None
    """None for the length of the games."""
    measure: Measure
    before: Estimate
    after: Estimate
    p: float
    """The p-value, with Holm's correction for the number of tests."""
    real: bool
    """It is statistically significant."""

    @property
    def change(self) -> float:
        return self.after.value - self.before.value


@dataclass(frozen=True)
class Comparison:
    before: TrialResults
    after: TrialResults
    differences: tuple[Difference, ...]
    """For each power that both maps have, every measure; then the length."""
    verdict: tuple[str, ...]
    """A sentence for each real difference, or one that there is none; then what could not be compared."""
