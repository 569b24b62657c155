"""What each edit does to each power's centres, learnt from games in which several edits are mixed.

It is a Bayesian linear regression. Most games are short, since the early years say much about the end and
cost less. Whole games measure how an early lead grows, and what the early years miss.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from marchland.board import Board
from marchland.lab.changes import Edit, spare_homes

Floats = NDArray[np.float64]
Design = tuple[tuple[int, ...], ...]
"""Changes, each as the numbers of its edits."""

_HOME_WORTH = 1.5
"""A first guess: a power with 10% more homes than the others ends with so many times 10% more centres."""
_DOUBT, _LEAST_DOUBT, _SIDE_DOUBT = 0.5, 0.12, 0.08
"""The prior's standard deviation for the power concerned, as a share of the guess and in home centres; and
for the other powers."""
_TWO_PROVINCES = 1.5
"""The price of a change to two provinces, where that of a change to one is 1."""
_LATE_DOUBT = 0.5
"""The same for effects that only the late years show, as a share of those."""


def spread(centres: Floats) -> Floats:
    """Return the standard deviation of the powers' mean centres, along the last axis."""
    return np.asarray(centres.std(axis=-1))


class _Regression:
    """One for each power, with an intercept in place 0."""

    def __init__(self, mean: Floats, doubt: Floats) -> None:
        self._mean, self._precision = mean, 1 / doubt**2
        self._gram, self._moments = np.zeros((len(mean), len(mean))), np.zeros_like(mean)

    def add(self, row: Floats, games: Floats) -> None:
        self._gram += len(games) * np.outer(row, row)
        self._moments += np.outer(row, games.sum(axis=0))

    def posterior(self, scale: float, noise: Floats) -> tuple[Floats, Floats]:
        """Return each power's mean effects and their covariance, for the games times `scale`."""
        prior = self._precision.T
        covariance = np.linalg.inv(
            self._gram / noise[:, None, None] + prior[:, None] * np.eye(len(self._gram))
        )
        target = scale * self._moments.T / noise[:, None] + prior * self._mean.T
        return np.einsum("pij,pj->pi", covariance, target), np.asarray(covariance, float)


class Effects:
    def __init__(self, board: Board, edits: Sequence[Edit], early: Floats, final: Floats, seed: int) -> None:
        """`early` and `final` are the centres in games on the unchanged map: a row for each game."""
        self._edits, self._random = edits, np.random.default_rng(abs(seed))
        powers, mean = [*board.powers], final.mean(axis=0)
        early_gaps, final_gaps = early - early.mean(axis=0), final - mean
        self._growth = max(float((early_gaps * final_gaps).sum() / ((early_gaps**2).sum() + 1e-9)), 0.1)
        late = final - self._growth * early
        self._noise = [
            (games.var(axis=0) + games.var(axis=0).mean()) / 2 + 0.05
            for games in (self._growth * early, late)
        ]
        home = _HOME_WORTH * mean.sum() / max(len(board.opening_owners), 1)
        guess = np.zeros((len(edits) + 1, len(powers)))
        doubt = np.full_like(guess, _SIDE_DOUBT * home)
        doubt[0] = 100
        for row, edit in enumerate(edits, 1):
            own = powers.index(edit.power)
            others = mean + 0.5
            others[own] = 0
            worth = edit.guess * home * np.clip(np.sqrt(mean[own] / (mean.mean() + 1e-9)), 0.7, 1.3)
            guess[row] = -worth * others / max(others.sum(), 0.5)
            guess[row, own] = worth
            doubt[row] += abs(worth) * _DOUBT / 2
            doubt[row, own] = _DOUBT * abs(worth) + _LEAST_DOUBT * home
        self._early, self._late = _Regression(guess, doubt), _Regression(0 * guess, _LATE_DOUBT * doubt)
        self.add((), early, final)
        self._changes = self._list_changes()
        self._spare = {power: spare_homes(board, power) for power in powers}

    def _list_changes(self) -> NDArray[np.int64]:
        """Each change is two rows of the regression; a lone edit is paired with -1, which has no effect."""
        by_centres = {n: [i for i, edit in enumerate(self._edits) if edit.centres == n] for n in (-1, 0, 1)}
        pairs = [(taken, given) for taken in by_centres[-1] for given in by_centres[1]]
        return np.array([*((i, -1) for i in by_centres[0]), *pairs], int).reshape(-1, 2)

    def add(self, design: Design, early: Floats, final: Floats | None) -> None:
        row = np.zeros(len(self._edits) + 1)
        row[[0, *(1 + number for change in design for number in change)]] = 1
        self._early.add(row, early)
        if final is not None:
            self._late.add(row, final - self._growth * early)

    def best(self, most: int, price: float, daring: float = 0) -> Design:
        """Return the changes that most reduce the spread, the most useful first. Each must gain `price`.

        Doubt about an effect counts as spread, or the changes that were least tried would look best. With
        `daring` from 0 to 1, it counts less and effects are drawn at random instead: Thompson sampling.
        """
        early = self._early.posterior(self._growth, self._noise[0])
        late = self._late.posterior(1, self._noise[1])
        errors = np.einsum(
            "pij,pj->pi", np.linalg.cholesky(early[1]), self._random.standard_normal(early[0].shape)
        )
        effects = np.pad((early[0] + late[0] + daring * errors).T, ((0, 1), (0, 0)))
        doubt = np.pad((1 - daring) * (early[1] + late[1]).mean(axis=0), (0, 1))
        first, second = rows = np.where(self._changes < 0, -1, self._changes + 1).T
        start, steps = effects[0], effects[first] + effects[second]
        own_doubt = doubt[first, first] + doubt[second, second] + 2 * doubt[first, second]
        prices = price * np.where(second < 0, 1, _TWO_PROVINCES)

        def addition(chosen: list[int]) -> list[int]:
            now, used = start + steps[chosen].sum(axis=0), [0, *rows[:, chosen].ravel()]
            shared = doubt[used].sum(axis=0)
            risk = shared[used].sum()
            risks = risk + own_doubt + 2 * (shared[first] + shared[second])
            after = np.where(
                self._allowed(chosen), np.sqrt(spread(now + steps) ** 2 + risks) + prices, np.inf
            )
            return (
                [int(after.argmin())] if len(after) and after.min() < np.sqrt(spread(now) ** 2 + risk) else []
            )

        chosen: list[int] = []
        while len(chosen) < most and (more := addition(chosen)):
            chosen += more
        for old in [*chosen]:  # An early choice may no longer be the best beside the later ones.
            chosen.remove(old)
            chosen += addition(chosen)
        ordered: list[int] = []
        while chosen:
            now = start + steps[ordered].sum(axis=0)
            ordered.append(chosen.pop(int(spread(now + steps[chosen]).argmin())))
        return tuple(tuple(int(number) for number in self._changes[each] if number >= 0) for each in ordered)

    def _allowed(self, chosen: list[int]) -> NDArray[np.bool_]:
        """Which changes touch no province again, and leave each power enough homes."""
        made = [self._edits[int(number)] for number in self._changes[chosen].ravel() if number >= 0]
        touched, spare = {edit.province for edit in made}, dict(self._spare)
        for edit in made:
            spare[edit.power] -= _takes_home(edit)
        fits = [e.province not in touched and (spare[e.power] > 0 or not _takes_home(e)) for e in self._edits]
        return np.asarray(np.array([*fits, True])[self._changes].all(axis=1))


def _takes_home(edit: Edit) -> bool:
    return edit.before.centre and edit.before.home == edit.power != edit.after.home
