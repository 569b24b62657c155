"""The `serve` command: host a game for phones, with no window."""

import ipaddress
import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import click

from marchland.cli.common import print_safely
from marchland.cli.games import game_argument
from marchland.errors import MarchlandError, about
from marchland.game import MASTER
from marchland.game.record import Mode
from marchland.game.rules import seat_name
from marchland.render.qt import start_headless
from marchland.server.addresses import LOOPBACK, PORT


@click.command("serve")
@game_argument
@click.option(
    "--host",
    default=LOOPBACK,
    metavar="ADDRESS",
    help="The address to listen on. Unless it is given, only this computer can connect.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=PORT, help="0 picks a free one.")
@click.option("--clock", type=click.IntRange(0), metavar="SECONDS", help="For each phase; 0 for no clock.")
@click.option(
    "--revoke", multiple=True, metavar="POWER", help="Give this power a new link, and end its old one."
)
@click.option("--json", "as_json", is_flag=True, help="Print the links as JSON.")
def serve_command(
    game: Path, host: str, port: int, clock: int | None, revoke: tuple[str, ...], as_json: bool
) -> None:
    """Host a game, and print a secret link for each power. A phase is resolved when everyone is ready."""
    from marchland.server.saving import GameFile
    from marchland.server.web_server import Server

    store = GameFile(game)
    controller, say = store.controller, partial(print_safely, err=True)
    if controller.session.record.copy_for is not None:
        raise MarchlandError(f"{game}: this is a player's copy, and only the game itself can be hosted")
    with about(game):
        revoked = {controller.session.seat(power) for power in revoke}
    start_headless()
    from marchland.render import phone_map

    server = Server(controller, store, phone_map, (host, port), say)
    with store.saving():
        for seat in controller.permissions.people:
            if seat in revoked or seat not in controller.session.record.table.links:
                controller.make_link(seat)
        if clock:
            controller.set_mode(MASTER, Mode.HOT_SEAT)
        if clock is not None:
            controller.set_clock(MASTER, clock or None)
    links = {seat: server.link(seat) for seat in controller.permissions.people}
    lines = (f"{seat_name(controller.session.board, seat)}: {link}" for seat, link in links.items())
    print_safely(json.dumps({"seats": links}) if as_json else "\n".join(lines))
    say(f"Listening on {server.url}. Give each player only their own link. Ctrl+C stops.")
    if ipaddress.ip_address(urlsplit(server.url).hostname or LOOPBACK).is_loopback:
        say("Only this computer can connect. To let phones in, give its address on your network as --host.")
    with suppress(KeyboardInterrupt):
        server.run()
