"""What a seat's link answers: its page, its views and pictures, and its orders."""

import asyncio
import mimetypes
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from copy import copy
from typing import Annotated, TypeVar

import msgspec
from aiohttp import web

from marchland import limits
from marchland.decoding import decode_text
from marchland.errors import MarchlandError
from marchland.game import PUBLIC, Reading
from marchland.game.controller import Controller
from marchland.game.deal_sheet import answer_in_words
from marchland.game.dealing import REFUSALS
from marchland.game.messages.pasting import paste
from marchland.game.phone_seats import seat_of
from marchland.game.show import reading_lines, shown_json
from marchland.game.snapshot import Snapshot
from marchland.server.guards import Rates
from marchland.server.pages import json_response, page
from marchland.server.pictures import Pictures
from marchland.server.saving import Changes
from marchland.server.views import (
    Json,
    OutOfDate,
    Views,
    choices_at,
    choices_json,
    deal_at,
    offer_at,
    option_of,
)
from marchland.wording import capitalised

T = TypeVar("T")

_POLL_SECONDS = 20
_NO_SEAT = "This link opens no seat. Ask the host for a new one"
_DEALS_CHANGED = "the deals have just changed, so look again"


class _Sent(msgspec.Struct):
    """What the page posts. Each action reads the fields that it needs."""

    phase: str = ""
    version: str = ""
    """Of the seat's part, whose choices `path` counts."""
    ahead: bool = False
    path: Annotated[list[int], msgspec.Meta(max_length=1000)] = []
    text: str = ""
    yes: bool = True


class SeatRoutes:
    def __init__(self, controller: Controller, changes: Changes, pictures: Pictures, rates: Rates) -> None:
        self._controller, self._changes, self._pictures, self._rates = controller, changes, pictures, rates
        self._views = Views(controller, pictures)
        self._changed = asyncio.Event()
        self.watchers = 0
        """How many pages are waiting for news."""

    def routes(self) -> list[web.RouteDef]:
        gets = {
            "": self._page,
            "/state": self._state,
            "/view": self._view,
            r"/results/{moment:\d{1,9}}": self._results,
            "/pictures/{name}": self._picture,
        }
        posts = {
            "/orders": self._orders,
            "/choices": self._choices,
            "/choose": self._choose,
            "/give": self._give,
            "/remove": self._remove,
            "/ready": self._ready,
            "/vote": self._vote,
            "/offer": self._offer,
            "/answer": self._answer,
            "/name": self._name,
        }
        return [
            add(f"/seat/{{link}}{path}", self._for_seat(handler))
            for add, handlers in ((web.get, gets), (web.post, posts))
            for path, handler in handlers.items()
        ]

    def wake(self) -> None:
        """Have the waiting pages see whether anything has changed for them."""
        self._changed.set()
        self._changed = asyncio.Event()

    def _for_seat(
        self, handler: Callable[[web.Request, str], Awaitable[web.Response]]
    ) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            if seat := seat_of(self._controller.session.record, request.match_info["link"]):
                await self._rates.count(f"seat {seat}", limits.SEAT_RATE)
            else:
                await self._rates.count(f"address {request.remote}", limits.STRANGER_RATE)
            await self._changes.catch_up()
            return await handler(request, self._seat(request))

        return handle

    def _seat(self, request: web.Request) -> str:
        """Asked again after any wait, since a link may be revoked at any time."""
        session = self._controller.session
        if (seat := seat_of(session.record, request.match_info["link"])) not in session.board.powers:
            raise web.HTTPNotFound(text=_NO_SEAT)
        assert seat
        return seat

    # Looking

    async def _page(self, request: web.Request, seat: str) -> web.Response:
        return page("seat.html")

    async def _state(self, request: web.Request, seat: str) -> web.Response:
        async with self._changes.all_saved:
            real = copy(self._controller.session)
        real.record = real.record.at_end_of(real.record.real)
        return json_response(shown_json(real, seat))

    async def _view(self, request: web.Request, seat: str) -> web.Response:
        """A long poll: it answers as soon as a part is not the version that the page has."""
        news: Json = {}
        self.watchers += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    while True:
                        changed = self._changed
                        if news := await self._news(request):
                            break
                        await changed.wait()
        finally:
            self.watchers -= 1
        seconds = self._controller.permissions.seconds_left(PUBLIC)
        return json_response(news | {"seconds": seconds})

    async def _news(self, request: web.Request) -> Json:
        async with self._changes.all_saved:
            parts = {"seat": self._views.seat(self._seat(request)), "table": self._views.table()}
        return {
            name: part.json | {"version": part.version}
            for name, part in parts.items()
            if part.version != request.query.get(name)
        }

    async def _results(self, request: web.Request, seat: str) -> web.Response:
        return json_response(self._views.results(seat, int(request.match_info["moment"])))

    async def _picture(self, request: web.Request, seat: str) -> web.Response:
        if (data := await self._pictures.fetch(seat, name := request.match_info["name"])) is None:
            raise web.HTTPNotFound(text="there is no such picture")
        kept = {"Cache-Control": "private, max-age=3600, immutable"}
        return web.Response(body=data, content_type=mimetypes.guess_type(name)[0], headers=kept)

    async def _choices(self, request: web.Request, seat: str) -> web.Response:
        sent = await _read(request)
        return json_response(choices_json(choices_at(self._sheet(self._seat(request), sent), sent.path)))

    def _sheet(
        self, seat: str, sent: _Sent, stale: str = "the board has changed, so begin that order again"
    ) -> Snapshot:
        part = self._views.seat(seat)
        if part.version != sent.version or sent.ahead >= len(part.snapshots) or part.snapshots[0].what_if:
            raise OutOfDate(stale)
        return part.snapshots[sent.ahead]

    # Acting

    async def _orders(self, request: web.Request, seat: str) -> web.Response:
        """Typed orders, as `marchland orders --as` takes them. It is 422 where that would exit with 1."""
        text = decode_text(await request.read(), "the orders")
        limits.check_orders(text)
        phase = request.query.get("phase", self._controller.session.phase)

        def give() -> tuple[Sequence[Reading], str]:
            with self._controller.drafting(seat, seat, "Paste orders") as drafts:
                if refusal := drafts.refusal(seat):
                    raise OutOfDate(refusal)
                return paste(drafts, text, seat), drafts.checked(seat).refusal

        readings, refusal = await self._change(request, phase.upper(), give)
        lines = [*reading_lines(self._controller.session.board, readings)] or ["There is no order in it."]
        failed = refusal or any(reading.order is None for reading in readings)
        answer = "".join(f"{line}\n" for line in (*lines, capitalised(refusal)) if line)
        return web.Response(text=answer, status=422 if failed else 200)

    async def _choose(self, request: web.Request, seat: str) -> web.Response:
        sent = await _read(request)
        *steps, last = sent.path or [-1]
        choice = option_of(choices_at(self._sheet(seat, sent), steps), last)
        companions = choice.companions() if choice.companions else ()
        return await self._given(
            request, seat, msgspec.structs.replace(sent, text=choice.order or ""), companions
        )

    async def _give(self, request: web.Request, seat: str) -> web.Response:
        return await self._given(request, seat, await _read(request))

    async def _given(
        self, request: web.Request, seat: str, sent: _Sent, companions: Sequence[str] = ()
    ) -> web.Response:
        def give() -> tuple[Sequence[Reading], tuple[str, ...]]:
            readings = self._controller.give(seat, seat, sent.text, sent.ahead)
            return readings, self._controller.session.drafts.draft(seat, sent.ahead) if companions else ()

        readings, draft = await self._change(request, sent.phase, give)
        unread = [reading for reading in readings if reading.order is None]
        return self._done(
            request,
            problem=next((capitalised(reading.problem) for reading in readings if reading.problem), ""),
            taken=bool(readings) and not unread,
            candidates=unread[0].candidates if unread else (),
            companions=[order for order in companions if order not in draft],
        )

    async def _remove(self, request: web.Request, seat: str) -> web.Response:
        sent = await _read(request)

        def remove() -> None:
            with self._controller.drafting(seat, seat, "Remove order") as drafts:
                drafts.remove(seat, sent.text, sent.ahead)

        await self._change(request, sent.phase, remove)
        return self._done(request)

    async def _ready(self, request: web.Request, seat: str) -> web.Response:
        sent = await _read(request)

        def mark() -> None:
            drafts = self._controller.trial(seat, seat)
            for ahead in {False, drafts.following(seat) is not None} if sent.yes else ():
                if refusal := drafts.checked(seat, ahead).refusal:
                    raise MarchlandError(refusal)
            self._controller.mark_ready(seat, sent.yes)

        await self._change(request, sent.phase, mark)
        return self._done(request)

    async def _vote(self, request: web.Request, seat: str) -> web.Response:
        sent = await _read(request)
        await self._change(request, sent.phase, lambda: self._controller.vote_for_draw(seat, sent.yes))
        return self._done(request)

    async def _offer(self, request: web.Request, seat: str) -> web.Response:
        sent = await _read(request)
        deal = offer_at(self._sheet(seat, sent, _DEALS_CHANGED), sent.path)
        made = await self._change(request, sent.phase, lambda: self._controller.offer_deal(seat, deal))
        return self._done(request, news=answer_in_words(self._controller.session.board, made))

    async def _answer(self, request: web.Request, seat: str) -> web.Response:
        """With one of the reasons as its text, it refuses."""
        sent = await _read(request)
        offer = deal_at(self._sheet(seat, sent, _DEALS_CHANGED), sent.path)
        if sent.text and sent.text not in REFUSALS:
            raise MarchlandError("that is not one of the reasons for refusing")
        await self._change(request, sent.phase, lambda: self._controller.answer_deal(seat, offer, sent.text))
        return self._done(request)

    async def _name(self, request: web.Request, seat: str) -> web.Response:
        sent = await _read(request)
        await self._change(request, sent.phase, lambda: self._controller.set_player(seat, sent.text))
        return self._done(request)

    async def _change(self, request: web.Request, phase: str, change: Callable[[], T]) -> T:
        def checked() -> T:
            session = self._controller.session
            self._seat(request)
            if not session.record.is_real:
                raise OutOfDate("the game master has paused the game")
            if phase != session.phase:
                raise OutOfDate(
                    f"that was sent for {phase or 'no phase'}, but the game is in {session.phase}"
                )
            return change()

        return await self._changes.make(checked)

    def _done(self, request: web.Request, **answer: object) -> web.Response:
        """With the seat's part as it now is, so that the next tap need not wait for the long poll."""
        part = self._views.seat(self._seat(request))
        return json_response({**answer, "seat": part.json | {"version": part.version}})


async def _read(request: web.Request) -> _Sent:
    return msgspec.json.decode(await request.read(), type=_Sent)
