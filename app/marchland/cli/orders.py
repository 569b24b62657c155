"""The `orders` command: read a message, and print how each line was read."""

import sys
from copy import copy
from pathlib import Path

import click

from marchland import limits
from marchland.atomic_write import locked
from marchland.cli.common import print_safely
from marchland.cli.games import game_argument, name_other_branches
from marchland.errors import about
from marchland.files import input_name, read_input
from marchland.formats import game as game_file
from marchland.game import MASTER
from marchland.game.rules import seat_name
from marchland.game.session import Session
from marchland.game.show import reading_lines

_MOST_LISTED = 10


@click.command("orders")
@game_argument
@click.argument("file")
@click.option(
    "--as",
    "power",
    metavar="POWER",
    help="Who sent the message; GM for the game master. A power can order only its own units.",
)
@click.option(
    "--clear",
    is_flag=True,
    help="Drop the earlier orders of each power that FILE has orders for, or of --as if FILE is empty.",
)
def orders_command(game: Path, file: str, power: str | None, clear: bool) -> None:
    """Read typed orders from FILE (- for standard input), under headings such as "France:"."""
    text, source = read_input(file), input_name(file)
    limits.check_orders(text, source)
    with locked(game):
        session = game_file.read(game)
        with about(game):
            dropped = _clear(session, text, power) if clear else {}
            readings = session.paste(text, power)
        game_file.write(session, game)
    name_other_branches(game, session)
    for line in reading_lines(session.board, readings):
        print_safely(line)
    if not readings:
        print_safely(f"{source}: there is no order in it", err=True)
    for seat, orders in dropped.items():
        print_safely(f"{seat_name(session.board, seat)}: dropped {', '.join(orders)}", err=True)
    seats = {reading.seat for reading in readings if reading.order}
    for notice in session.warnings(MASTER if power is None else session.seat(power)):
        if notice.seat in seats:
            print_safely(f"{seat_name(session.board, notice.seat)}: {notice.text}", err=True)
    unread = sorted({reading.line + 1 for reading in readings if reading.order is None})
    if unread:
        numbers = f"line{'s' * (len(unread) > 1)} {', '.join(map(str, unread))}"
        lines = numbers if len(unread) <= _MOST_LISTED else f"{len(unread):,} lines"
        print_safely(f"{source}: {lines} could not be read; the rest is kept", err=True)
    sys.exit(1 if unread or any(session.checked(seat).refusal for seat in seats) else 0)


def _clear(session: Session, text: str, power: str | None) -> dict[str, tuple[str, ...]]:
    """Empty the drafts that the text is about to replace, and return what was in them."""
    seats = {r.seat for r in copy(session).paste(text, power) if r.order and not r.at_once}
    if power and not text.strip():
        seats.add(session.seat(power))
    node = session.record.node
    drafts = {seat: (*node.drafts.get(seat, ()), *node.ahead.get(seat, ())) for seat in sorted(seats)}
    dropped = {seat: orders for seat, orders in drafts.items() if orders and seat not in session.bots}
    for seat in dropped:
        session.clear(seat)
    return dropped
