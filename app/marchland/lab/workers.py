"""Games played in child processes, which can be stopped at once and may die without taking us along."""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Generator, Iterator
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeAlias

from marchland.errors import MarchlandError
from marchland.game.registry import blame
from marchland.lab.figures import Plan
from marchland.lab.observing import Notes, observe

_Pipe: TypeAlias = Any
"""One end of a pipe, whose class differs on Windows."""

MOST_WORKERS = 60
"""Windows cannot wait for many more pipes at once."""
_POLL = 0.05
_IN_HAND = 2
"""A worker holds its next game too, so that it never waits for us."""


def cores() -> int:
    """Those that this process may use."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, MOST_WORKERS)


def played(plan: Plan, powers: tuple[str, ...], number: int) -> Notes:
    try:
        return observe(plan, powers, number)
    except MarchlandError as error:
        raise MarchlandError(f"game {number}: {error}") from None
    except Exception as error:  # Bots and rules may be other people's code, and fail in any way.
        cause = blame(error) or f"the bot '{plan.bot}' or the rules failed: {error!r}"
        raise MarchlandError(f"game {number}: {cause}") from error


def in_parallel(plan: Plan, powers: tuple[str, ...], count: int) -> Generator[Notes | None, None, None]:
    """A plan's games in order, with None whenever the next takes a while. Closing it ends the workers."""
    workers: dict[_Pipe, BaseProcess] = {}
    try:
        _start(workers, min(count, plan.games))
        yield from _gather(plan, powers, workers)
    finally:
        for process in workers.values():
            process.kill()
        for pipe, process in workers.items():
            process.join()
            process.close()
            pipe.close()


def _start(workers: dict[_Pipe, BaseProcess], count: int) -> None:
    # Never a fork, which would copy a Qt program without its threads.
    context = multiprocessing.get_context("spawn")
    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            with theirs, _interrupts_held():
                process = context.Process(target=_work, args=(theirs,), daemon=True)
                process.start()
                workers[ours] = process
    except OSError as error:
        raise MarchlandError(f"a worker process cannot be started: {error.strerror}") from None


def _gather(plan: Plan, powers: tuple[str, ...], workers: dict[_Pipe, BaseProcess]) -> Iterator[Notes | None]:
    """A worker asks for the plan when it is ready, since sending a large one sooner would block."""
    numbers = iter(range(1, plan.games + 1))
    in_hand: dict[_Pipe, list[int]] = {pipe: [] for pipe in workers}
    hand = min(_IN_HAND, plan.games // len(workers))
    finished: dict[int, Notes | MarchlandError] = {}
    for number in range(1, plan.games + 1):
        while number not in finished:
            ready: list[_Pipe] = wait(list(workers), _POLL)
            for pipe in ready:
                try:
                    if (answer := pipe.recv()) is None:
                        pipe.send((plan, powers))
                    else:
                        finished[in_hand[pipe].pop(0)] = answer
                    while len(in_hand[pipe]) < hand and (following := next(numbers, 0)):
                        in_hand[pipe].append(following)
                        pipe.send(following)
                except (EOFError, OSError):
                    raise _death(workers[pipe], in_hand[pipe]) from None
            yield None
        if isinstance(notes := finished.pop(number), MarchlandError):
            raise notes
        yield notes


def _death(process: BaseProcess, numbers: list[int]) -> MarchlandError:
    process.join(1)
    code = process.exitcode or 0
    when = f"in game {numbers[0]}" if numbers else "with no game in hand"
    how = f"by signal {-code}" if code < 0 else f"with status {code}"
    return MarchlandError(f"a worker process ended {how} {when}; if memory ran out, try fewer workers")


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl+C reaches the workers too. One that is started meanwhile is deaf to it from its first moment."""
    if sys.platform == "win32":
        yield
    else:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # Left to the first worker's start, this would lift the hold.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work(pipe: _Pipe) -> None:
    """Ends when the pipe does, so that no worker outlives a parent that was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # What a bot prints must not get into the results.
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.nice(5)  # The window keeps its frames while all cores play.
    with contextlib.suppress(EOFError, OSError):
        pipe.send(None)
        plan, powers = pipe.recv()
        gc.freeze()
        gc.set_threshold(20_000)
        while True:
            try:
                pipe.send(played(plan, powers, pipe.recv()))
            except MarchlandError as error:
                pipe.send(MarchlandError(str(error)))
