"""Searching for the few changes that make a map's opening fairest, and confirming them on fresh seeds."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, cycle
from typing import NamedTuple

import numpy as np

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.lab.changes import Change, Edit, candidates, edited
from marchland.lab.effects import Design, Effects, Floats, spread
from marchland.lab.results import Estimate, TrialSettings
from marchland.lab.statistics import SIGNIFICANCE
from marchland.lab.surveying import survey
from marchland.lab.tables import Cell, Table
from marchland.lab.trial import check_settings, play_game
from marchland.lab.workers import Workers, cores
from marchland.wording import counted

SECONDS = 220
MOST_CHANGES = 6
_MEASURED, _SEARCHED, _COMPARED = 0.12, 0.6, 0.85
"""The shares of the time by which the map has been measured, the search has ended, and its steps tried."""
_EARLY_YEARS = 6
_WHOLE_EVERY = 5
"""In the search, one batch in so many plays whole games."""
_BATCH = 4
"""Games that are played on one version of the map at a time, since the bots must first study it."""
_FEWEST_GAMES = 8
_PRICE = 0.04
"""How much of the first spread a change must remove to be worth making."""
_MOST_POWERS = 8
"""How many of the weakest, and of the strongest, are given changes."""
_DARING = 0.8
"""How far the first experiments stray from what seems best. The last ones do not."""
_RESAMPLES = 1000
_OVERTIME, _GRACE = 0.03, 3
"""How long games that have begun may run on after the limit: a share of it, and seconds."""
_TOO_SHORT = "There was time for too few games to confirm a change. Allow more time."


@dataclass(frozen=True)
class Standing:
    """How one version of the map did in games that the search had not seen."""

    games: int
    centres: Mapping[str, float]
    """Each power's mean at the end."""
    spread: float
    """The standard deviation of those means."""


@dataclass(frozen=True)
class Proposal:
    changes: tuple[Change, ...]
    """More than one if they help only together."""
    after: Standing
    """With it and all the proposals before it."""

    @property
    def edits(self) -> tuple[Edit, ...]:
        return tuple(edit for change in self.changes for edit in change)


@dataclass(frozen=True)
class Balance:
    plan: TrialSettings
    games: int
    """All that were played."""
    before: Standing | None = None
    proposals: tuple[Proposal, ...] = ()
    gain: Estimate | None = None
    """How far all the proposals together reduce the spread."""
    reason: str = ""
    """Why there is no proposal."""

    @property
    def verdict(self) -> tuple[str, ...]:
        if not (self.before and self.gain):
            return (self.reason,)
        before, after, gain = self.before, self.proposals[-1].after, self.gain
        changes = counted(sum(len(proposal.changes) for proposal in self.proposals), "change")
        ranges = [f"{min(s.centres.values()):.1f} to {max(s.centres.values()):.1f}" for s in (before, after)]
        return (
            f"With {changes}, the powers end with {ranges[1]} centres on average, instead of {ranges[0]}.",
            f"The spread falls from {before.spread:.2f} to {after.spread:.2f}, by {gain.low:.2f} to "
            f"{gain.high:.2f} at 95% confidence. That was measured on fresh seeds, in "
            f"{counted(before.games, 'game')} before and {after.games:,} after.",
        )


class _Batch(NamedTuple):
    design: Design
    edits: tuple[Edit, ...]
    numbers: range
    whole: bool


class _Played(NamedTuple):
    design: Design
    early: Floats
    final: Floats | None


class _Stopped(Exception):
    pass


def balance(
    plan: TrialSettings,
    locked: Collection[str] = (),
    *,
    seconds: float = SECONDS,
    most_changes: int = MOST_CHANGES,
    workers: int | None = None,
    progress: Callable[[float, str], object] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Balance | None:
    """Play for so many seconds, whatever `plan.games` is. Return None if `cancelled` says so first.

    `progress` is given the share of the time that has gone, and what is being done.
    """
    opening = check_settings(plan)
    if not (opening.has_units and plan.board.centres):
        raise MarchlandError("this game has no supply centres and units, so there is nothing to move")
    if len(plan.board.powers) < 2:
        raise MarchlandError("the map has only one power, so there is nothing to balance")
    play = partial(_play, plan, tuple(opening.board.powers))
    with Workers(play, cores() if workers is None else workers) as pool:
        try:
            return _Search(plan, pool, seconds, progress, cancelled).run(frozenset(locked), most_changes)
        except _Stopped:
            return None


def _play(plan: TrialSettings, powers: tuple[str, ...], batch: _Batch) -> _Played:
    early = min(_EARLY_YEARS, plan.years)
    plan = replace(plan, board=edited(plan.board, batch.edits), years=plan.years if batch.whole else early)
    games = [play_game(plan, powers, number).scores for number in batch.numbers]
    final = np.array([scores[-1] for scores in games], float) if batch.whole else None
    return _Played(batch.design, np.array([scores[: early + 1][-1] for scores in games], float), final)


class _Search:
    def __init__(
        self,
        plan: TrialSettings,
        pool: Workers[_Batch, _Played],
        seconds: float,
        progress: Callable[[float, str], object] | None,
        cancelled: Callable[[], bool] | None,
    ) -> None:
        self._plan, self._pool, self._seconds = plan, pool, seconds
        self._progress, self._cancelled = progress, cancelled
        self._began, self._games = time.monotonic(), 0
        self._numbers = count(1, _BATCH)
        """No two games have the same seed."""
        self._edits: Sequence[Edit] = ()

    def run(self, locked: frozenset[str], most_changes: int) -> Balance:
        board = self._plan.board
        first = [*self._play("Measuring the map", _MEASURED, lambda: ((), True), _FEWEST_GAMES // _BATCH)]
        if self._elapsed > _SEARCHED:
            return self._nothing(_TOO_SHORT)
        early, final = np.vstack([each.early for each in first]), _finals(first, ())
        self._edits = self._candidates(board, locked, final)
        if not self._edits:
            return self._nothing("Nothing that is unlocked can be changed.")
        effects = Effects(board, self._edits, early, final, self._plan.seed)
        price, turns = _PRICE * float(spread(final.mean(axis=0))), cycle(range(_WHOLE_EVERY, 0, -1))

        def experiment() -> tuple[Design, bool]:
            daring = max(0, _DARING * (1 - self._elapsed / _SEARCHED))
            return effects.best(most_changes, price, daring), next(turns) == 1

        for played in self._play("Trying changes", _SEARCHED, experiment):
            effects.add(*played)
        if not (design := effects.best(most_changes, price)):
            return self._nothing("No change was found that makes the map fairer.")
        # The two ends decide whether anything is proposed, so they get most of the games.
        steps = [design[:length] for length in range(len(design) + 1)]
        order = cycle([(step, True) for step in (*steps, *[(), design] * (len(steps) // 2))])
        fresh = [*self._play("Confirming on fresh seeds", _COMPARED, order.__next__)]
        if any(_BATCH * sum(each.design == step for each in fresh) < _FEWEST_GAMES for step in steps):
            return self._nothing(_TOO_SHORT)

        def fairest() -> tuple[Design, bool]:
            """The step that looks best may only have been lucky, so it gets the remaining games."""
            return min(steps[1:], key=lambda step: float(spread(_finals(fresh, step).mean(axis=0)))), True

        for played in self._play("Confirming on fresh seeds", 1, fairest):
            fresh.append(played)
        return self._confirmed(design, [_finals(fresh, step) for step in steps])

    def _candidates(self, board: Board, locked: frozenset[str], final: Floats) -> list[Edit]:
        """A power near the middle may need a change either way."""
        mean = final.mean(axis=0)
        gaps = dict(zip(board.powers, (mean - mean.mean()).tolist(), strict=True))
        ranked, margin = (
            sorted(gaps, key=gaps.__getitem__),
            float(spread(mean) / 4 + final.std() / np.sqrt(len(final))),
        )
        weak = [power for power in ranked[:_MOST_POWERS] if gaps[power] <= margin]
        strong = [power for power in ranked[-_MOST_POWERS:] if gaps[power] >= -margin]
        return candidates(board, survey(board, self._plan.rules, self._plan.options), locked, weak, strong)

    def _confirmed(self, design: Design, games: Sequence[Floats]) -> Balance:
        """A change that did not help in these games is joined to the next that did, or else dropped."""
        standings = [
            Standing(
                len(final),
                dict(zip(self._plan.board.powers, final.mean(axis=0).tolist(), strict=True)),
                float(spread(final.mean(axis=0))),
            )
            for final in games
        ]
        proposals, last = [], 0
        for step, standing in enumerate(standings):
            if standing.spread < standings[last].spread:
                changes = tuple(tuple(self._edits[number] for number in each) for each in design[last:step])
                proposals.append(Proposal(changes, standing))
                last = step
        random = np.random.default_rng(abs(self._plan.seed))
        before, after = (_resampled_spreads(games[step], random) for step in (0, last))
        gain = standings[0].spread - standings[last].spread
        errors = np.quantile(
            (gains := before - after) - gains.mean(), [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2]
        )
        estimate = Estimate(gain, *(gain + errors).tolist())
        if estimate.low <= 0:
            reason = (
                f"No change did better than chance on fresh seeds. The spread is {standings[0].spread:.2f} "
                f"in {counted(standings[0].games, 'game')}; more time could find a small gain."
            )
            return Balance(self._plan, self._games, standings[0], reason=reason)
        return Balance(self._plan, self._games, standings[0], tuple(proposals), estimate)

    def _nothing(self, reason: str) -> Balance:
        return Balance(self._plan, self._games, reason=reason)

    @property
    def _elapsed(self) -> float:
        """As a share of the time."""
        return (time.monotonic() - self._began) / self._seconds

    def _play(
        self, doing: str, until: float, choose: Callable[[], tuple[Design, bool]], fewest: int = 0
    ) -> Iterator[_Played]:
        """Play batches until that share of the time has gone. `choose` gives a design, and whether whole."""

        def batches() -> Iterator[_Batch]:
            for made in count():
                if made >= fewest and self._elapsed >= until:
                    return
                (design, whole), first = choose(), next(self._numbers)
                edits = tuple(self._edits[number] for change in design for number in change)
                yield _Batch(design, edits, range(first, first + _BATCH), whole)

        for played in self._pool.results(batches(), ahead=2):
            if played:
                self._games += len(played.early)
                yield played
            if self._progress:
                self._progress(min(self._elapsed, 1), f"{doing}: {counted(self._games, 'game')}")
            if self._cancelled and self._cancelled():
                raise _Stopped
            if self._elapsed > 1 + _OVERTIME + _GRACE / self._seconds:
                return


def _finals(played: Sequence[_Played], design: Design) -> Floats:
    return np.vstack([each.final for each in played if each.design == design and each.final is not None])


def _resampled_spreads(games: Floats, random: np.random.Generator) -> Floats:
    """The bootstrap: the spread in sets of games that are drawn from these."""
    weights = random.multinomial(len(games), np.full(len(games), 1 / len(games)), _RESAMPLES)
    return spread(weights @ games / len(games))


def centres_table(found: Balance) -> Table:
    assert found.before
    powers, standings = found.plan.board.powers, [found.before, *(each.after for each in found.proposals)]
    columns = ("Power", "Before", *(f"After {number}" for number in range(1, len(standings))))
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (power.name, *(each.centres[id] for each in standings)) for id, power in powers.items()
    )
    return Table("Mean centres", "Each column includes the changes before it.", columns, rows, tuple(powers))
