"""Bots in a game with no window: `seats` and `suggest`."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from marchland.cli.games import bot_option, game_argument, seat_bots
from marchland.cli.printing import print_safely
from marchland.errors import about
from marchland.formats import game as game_file
from marchland.game import seat_name
from marchland.game.seating import ADVISER
from marchland.storing import changing


@click.command("seats")
@game_argument
@bot_option
def seats_command(game: Path, bots: Sequence[str]) -> None:
    """List who plays each power, after any changes."""
    with changing(game) if bots else nullcontext():
        session = game_file.read(game)
        if bots:
            with about(game):
                seat_bots(session, bots)
            game_file.write(session, game)
    for power in session.board.powers:
        bot, player = session.bots.get(power), session.players.get(power)
        print_safely(
            f"{seat_name(session.board, power)}: {f'the {bot} bot' if bot else player or 'a person'}"
        )


@click.command("suggest")
@game_argument
@click.argument("power")
@click.option("--bot", default=ADVISER, show_default=True, metavar="BOT", help="The bot to ask.")
@click.option("--give", is_flag=True, help="Also add them to the power's orders in the game.")
def suggest_command(game: Path, power: str, bot: str, give: bool) -> None:
    """Print the orders that a bot would add to those that POWER has given."""
    with changing(game) if give else nullcontext():
        session = game_file.read(game)
        with about(game):
            name, orders = seat_name(session.board, session.seat(power)), session.suggest(power, bot)
        if give and orders:
            game_file.write(session, game)
    if orders:
        print_safely("\n".join([f"{name}:", *orders]))
    else:
        print_safely(f"{game}: the bot has nothing to add for {name} in {session.phase}", err=True)
