"""Playing a plan's games."""

import time
from collections.abc import Callable, Generator
from contextlib import closing

from marchland.bots import find_bot
from marchland.errors import MarchlandError
from marchland.lab.figures import Findings, Plan
from marchland.lab.observing import Notes, rules_of
from marchland.lab.opening import Opening, opening_of
from marchland.lab.tally import Tally
from marchland.lab.workers import MOST_WORKERS, cores, in_parallel, played

MOST_GAMES = 1_000_000
MOST_YEARS = 1000
_PAUSE = 0.5
"""Seconds between reports of progress, at least."""


def run_trial(
    plan: Plan,
    workers: int | None = None,
    progress: Callable[[Findings], object] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Findings:
    """Play on all cores, on so many, or with no workers in this thread. The figures are the same.

    `progress` is given the findings so far, and they are returned as soon as `cancelled` says so.
    """
    tally = Tally(plan, check_plan(plan))
    count = cores() if workers is None else min(workers, MOST_WORKERS)
    games: Generator[Notes | None, None, None] = (
        in_parallel(plan, tally.powers, count)
        if count > 0
        else (played(plan, tally.powers, number) for number in range(1, plan.games + 1))
    )
    due = time.monotonic()
    with closing(games):
        for notes in games:
            if notes:
                tally.add(notes)
            if cancelled and cancelled():
                break
            if notes and progress and (began := time.monotonic()) >= due:
                progress(tally.findings())
                # Adding up takes longer as the games grow, and must leave the cores to them.
                due = began + max(_PAUSE, 30 * (time.monotonic() - began) * (len(tally.games) > 1))
    return tally.findings()


def check_plan(plan: Plan) -> Opening:
    """Refuses a plan that cannot be played."""
    for name, value, most in (("games", plan.games, MOST_GAMES), ("years", plan.years, MOST_YEARS)):
        if not 1 <= value <= most:
            raise MarchlandError(f"the number of {name} must be from 1 to {most:,}, not {value}")
    opening = opening_of(plan.board, plan.rules, plan.options)
    find_bot(plan.bot, rules_of(plan))
    if not opening.view.scores:
        raise MarchlandError("no power starts with a unit or a centre: give them some in the editor")
    return opening
