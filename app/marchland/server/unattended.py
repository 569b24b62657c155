"""With no window, the server itself runs the clock, and resolves a phase once everyone is ready."""

import asyncio
import time
from collections.abc import Callable

from marchland.errors import MarchlandError
from marchland.game import MASTER, PUBLIC
from marchland.game.controller import Controller
from marchland.server.saving import Changes, NotSaved

_PAUSE = 0.2
_RETRY_PAUSE = 5


async def run_unattended(
    controller: Controller, changes: Changes, watched: Callable[[], bool], say: Callable[[str], object]
) -> None:
    """The clock stands still unless some page is open, so a game that everyone has left stays as it is."""
    next_tick, last_error = time.monotonic() + 1, ""
    while True:
        await asyncio.sleep(_PAUSE)
        try:
            await changes.catch_up()
            if time.monotonic() >= next_tick:
                next_tick = max(next_tick + 1, time.monotonic())
                if watched():
                    await asyncio.to_thread(controller.tick, PUBLIC)
            if _is_due(controller):
                session = controller.session
                # Without the controller's lock, so that phones are answered while the bots think.
                await asyncio.to_thread(session.bot_seats.with_orders, session.record)
                if title := await changes.make(lambda: _resolve(controller)):
                    say(f"{title} is resolved.")
        except MarchlandError as error:
            if not isinstance(error, NotSaved) and str(error) != last_error:
                say(f"The phase cannot be resolved: {error}")
            last_error = str(error)
            await asyncio.sleep(_RETRY_PAUSE)


def _is_due(controller: Controller) -> bool:
    shown = controller.snapshot(PUBLIC)
    return shown.present and not shown.waiting and not shown.only_bots_left


def _resolve(controller: Controller) -> str:
    if not _is_due(controller):
        return ""
    title = controller.snapshot(PUBLIC).public.title
    controller.resolve(MASTER)
    return title
