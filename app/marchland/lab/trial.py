"""Playing a trial's games, in worker processes."""

import time
from collections.abc import Callable
from functools import partial

from marchland.bots.registry import find_bot
from marchland.errors import MarchlandError
from marchland.game.registry import blame
from marchland.lab.playout import Playout, play_out, rules_of
from marchland.lab.results import TrialResults, TrialSettings
from marchland.lab.surveying import Opening, opening_of
from marchland.lab.tally import Tally
from marchland.lab.workers import Workers, cores

MOST_GAMES = 1_000_000
MOST_YEARS = 1000
_PAUSE = 0.5
"""The fewest seconds between reports of progress."""
_QUEUED = 16
"""Games for each worker that are scheduled ahead, so that the workers do not wait while results are added."""


def run_trial(
    plan: TrialSettings,
    workers: int | None = None,
    progress: Callable[[TrialResults], object] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> TrialResults:
    """Play on every core, in `workers` processes, or with 0 in this thread. The results are the same.

    `progress` is given the results so far, and they are returned as soon as `cancelled` says so.
    """
    tally = Tally(plan, check_settings(plan))
    count = cores() if workers is None else workers
    due, play = time.monotonic(), partial(play_game, plan, tally.powers)
    numbers = range(1, plan.games + 1)
    with Workers(play, min(count, plan.games)) as pool:
        for playout in pool.results(numbers, _QUEUED, True, lambda: f" in game {len(tally.games) + 1}"):
            if playout:
                tally.add(playout)
            if cancelled and cancelled():
                break
            if playout and progress and (began := time.monotonic()) >= due:
                progress(tally.results())
                # Adding up takes longer as the games grow, and must leave the cores to the workers.
                due = began + max(_PAUSE, 30 * (time.monotonic() - began) * (len(tally.games) > 1))
    return tally.results()


def check_settings(plan: TrialSettings) -> Opening:
    """Refuse settings that cannot be played, and return the opening position."""
    for name, value, most in (("games", plan.games, MOST_GAMES), ("years", plan.years, MOST_YEARS)):
        if not 1 <= value <= most:
            raise MarchlandError(f"the number of {name} must be from 1 to {most:,}, not {value}")
    opening = opening_of(plan.board, plan.rules, plan.options)
    find_bot(plan.bot, rules_of(plan))
    if not opening.view.scores:
        raise MarchlandError("no power starts with a unit or a centre: give them some in the editor")
    return opening


def play_game(plan: TrialSettings, powers: tuple[str, ...], number: int) -> Playout:
    try:
        return play_out(plan, powers, number)
    except MarchlandError as error:
        raise MarchlandError(f"game {number}: {error}") from None
    except Exception as error:  # Bots and rules may be other people's code, and fail in any way.
        cause = blame(error) or f"the bot '{plan.bot}' or the rules failed: {error!r}"
        raise MarchlandError(f"game {number}: {cause}") from error
