"""What the QR code's link answers: the page on which a player asks for a power."""

import secrets

import msgspec
from aiohttp import web

from marchland import limits
from marchland.errors import MarchlandError
from marchland.game import PUBLIC
from marchland.game.controller import Controller
from marchland.server.guards import Rates
from marchland.server.invitation import Invitation
from marchland.server.pages import json_response, page
from marchland.server.views import seats_json


class _Asked(msgspec.Struct):
    seat: str
    player: str


class JoinRoutes:
    def __init__(self, controller: Controller, invitation: Invitation, rates: Rates) -> None:
        self._controller, self._invitation, self._rates = controller, invitation, rates

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/join/{invitation}", self._page),
            web.get("/join/{invitation}/seats", self._seats),
            web.post("/join/{invitation}/requests", self._ask),
            web.get("/join/{invitation}/requests/{request}", self._answer),
        ]

    async def _check(self, request: web.Request) -> None:
        await self._rates.count(f"address {request.remote}", limits.STRANGER_RATE)
        sent = request.match_info["invitation"].encode(errors="replace")
        if not secrets.compare_digest(sent, self._invitation.secret.encode()):
            raise web.HTTPNotFound(text="This invitation has ended. Scan the host's code again")

    async def _page(self, request: web.Request) -> web.Response:
        await self._check(request)
        return page("join.html")

    async def _seats(self, request: web.Request) -> web.Response:
        await self._check(request)
        shown = self._controller.snapshot(PUBLIC)
        return json_response({"title": shown.board.setup.title, "seats": seats_json(shown)})

    async def _ask(self, request: web.Request) -> web.Response:
        await self._check(request)
        asked = msgspec.json.decode(await request.read(), type=_Asked)
        if asked.seat not in (seat["id"] for seat in seats_json(self._controller.snapshot(PUBLIC))):
            raise MarchlandError("that power cannot be played from a phone")
        return json_response({"request": self._invitation.ask(asked.seat, asked.player)})

    async def _answer(self, request: web.Request) -> web.Response:
        await self._check(request)
        if (asked := self._invitation.request(request.match_info["request"])) is None:
            raise web.HTTPNotFound(text="the host has no such request")
        link = asked.answer and f"/seat/{asked.answer}"
        return json_response({"code": asked.code, "link": link, "refused": asked.answer == ""})
