"""Worker processes for the lab's long work. They can be stopped in the middle of a job."""

import contextlib
import gc
import multiprocessing
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from itertools import islice
from typing import Any, Generic, Self, TypeVar

from marchland.errors import MarchlandError

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_WORKERS = 60
_POLL = 0.05
_BETWEEN_COLLECTIONS = 20_000
"""New objects. A phase makes more than the usual 700, and frees them itself."""

_work: Callable[[Any], Any]
"""In a worker process: what to do with each job. It is sent once."""


def cores() -> int:
    """How many this process may use."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, MOST_WORKERS)


class Workers(Generic[Job, Result]):
    """So many processes, or with 0 this thread. Leaving the `with` block stops them."""

    def __init__(self, work: Callable[[Job], Result], count: int) -> None:
        self._work, self.count, self._pool = work, min(count, MOST_WORKERS), None
        if count > 0:
            from pebble import ProcessPool

            # Pickled here, so that starting one worker does not wait until it has imported the classes.
            # Spawned, because a fork would copy a Qt program without its threads.
            spawning = multiprocessing.get_context("spawn")
            self._pool = ProcessPool(
                self.count, initializer=_start, initargs=[pickle.dumps(work)], context=spawning
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()

    def results(
        self, jobs: Iterable[Job], ahead: int = 1, in_order: bool = False, where: Callable[[], str] = str
    ) -> Iterator[Result | None]:
        """Yield each job's result, and None whenever the next takes a while.

        No more than `ahead` jobs for each worker are taken before their results have been yielded.
        If a worker dies, `where` gives the words for the message, such as " in game 3".
        """
        if not (pool := self._pool):
            yield from map(self._work, jobs)
            return
        from pebble import ProcessExpired

        scheduled = (pool.schedule(_do, [job]) for job in jobs)
        try:
            with _ctrl_c_blocked():
                queue: list[Future[Result]] = [*islice(scheduled, ahead * self.count)]
            while queue:
                done = wait(queue[:1] if in_order else queue, _POLL, FIRST_COMPLETED).done
                if done:
                    queue.remove(first := min(done, key=queue.index))
                    yield first.result()
                    queue.extend(islice(scheduled, 1))
                else:
                    yield None
        except (BrokenExecutor, ProcessExpired):
            raise MarchlandError(
                f"a worker process ended unexpectedly{where()}; if memory ran out, try fewer workers"
            ) from None


@contextlib.contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Workers inherit the block. Without it, Ctrl+C makes one that is still starting print a traceback."""
    if sys.platform == "win32":
        yield
    else:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # If the first worker started it, it would lift the block.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(work: bytes) -> None:
    global _work
    _work = pickle.loads(work)
    gc.freeze()  # The collector need not go through the modules and the board again in every game.
    gc.set_threshold(_BETWEEN_COLLECTIONS)
    sys.stdout = sys.stderr  # What a bot or the solver prints must not get into the results.
    with contextlib.suppress(OSError):
        os.dup2(2, 1)
        if sys.platform != "win32":
            os.nice(5)  # The window stays smooth while all cores work.


def _do(job: object) -> Any:
    return _work(job)
