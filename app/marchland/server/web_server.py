"""The web server for one game."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

from aiohttp import web

from marchland import limits
from marchland.game.controller import Controller
from marchland.server.addresses import listen, url_of
from marchland.server.guards import Rates, guard
from marchland.server.invitation import Invitation
from marchland.server.join_routes import JoinRoutes
from marchland.server.pages import static_file
from marchland.server.pictures import Painter, Pictures
from marchland.server.saving import Changes, Store
from marchland.server.seat_routes import SeatRoutes
from marchland.server.unattended import run_unattended

_SILENT = logging.Logger("aiohttp", logging.CRITICAL + 1)
"""aiohttp's own messages quote the request, and so a seat's link."""


class Server:
    """It listens from the moment that it is made, and answers while `run` runs.

    `say` is called, on any thread, with what the host should know. With an `invitation`, a person at the
    host admits players and resolves. Without one, the server resolves when everyone is ready.
    """

    def __init__(
        self,
        controller: Controller,
        store: Store,
        painter: Painter,
        address: tuple[str, int],
        say: Callable[[str], object],
        invitation: Invitation | None = None,
    ) -> None:
        self._controller, self._say, self._invitation, self._host = controller, say, invitation, address[0]
        self._listener = listen(*address)
        self._changes, self._pictures = Changes(controller, store, say), Pictures(painter)
        self._stopped: Future[None] = Future()
        self.url = url_of(self._listener)

    def link(self, seat: str) -> str:
        return f"{self.url}/seat/{self._controller.session.record.table.links[seat]}"

    def run(self) -> None:
        """Block until `stop`."""
        try:
            asyncio.run(self._serve())
        finally:
            self._listener.close()
            self._pictures.close()

    def stop(self) -> None:
        if not self._stopped.done():
            self._stopped.set_result(None)

    async def _serve(self) -> None:
        controller, rates, loop = self._controller, Rates(), asyncio.get_running_loop()
        seats = SeatRoutes(controller, self._changes, self._pictures, rates)
        app = web.Application(middlewares=[guard(self._host)], client_max_size=limits.REQUEST_BYTES)
        app.add_routes([*seats.routes(), web.get("/page/{name}", static_file)])
        if self._invitation:
            app.add_routes(JoinRoutes(controller, self._invitation, rates).routes())

        def wake() -> None:
            with suppress(RuntimeError):  # The server has just stopped.
                loop.call_soon_threadsafe(seats.wake)

        runner = web.AppRunner(
            app,
            access_log=None,
            logger=_SILENT,
            shutdown_timeout=0.1,
            handler_cancellation=True,
            auto_decompress=False,
        )
        await runner.setup()
        controller.listeners.append(wake)
        work = [asyncio.wrap_future(self._stopped)]
        try:
            await web.SockSite(runner, self._listener).start()
            if not self._invitation:
                playing = run_unattended(controller, self._changes, lambda: seats.watchers > 0, self._say)
                work.append(asyncio.ensure_future(playing))
            await next(asyncio.as_completed(work))
        finally:
            controller.listeners.remove(wake)
            await runner.cleanup()
