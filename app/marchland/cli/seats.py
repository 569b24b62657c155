"""Bots in a game with no window: `seats` and `suggest`."""

from collections.abc import Sequence
from pathlib import Path

import click

from marchland.cli.common import print_safely
from marchland.cli.games import bot_option, game_argument, opened, seat_bots
from marchland.game.bot_seats import ADVISER
from marchland.game.rules import seat_name


@click.command("seats")
@game_argument
@bot_option
@click.option("--remove-pin", "forgotten", multiple=True, metavar="POWER", help="Remove a hot seat PIN.")
def seats_command(game: Path, bots: Sequence[str], forgotten: Sequence[str]) -> None:
    """List who plays each power, after any changes."""
    with opened(game, to_change=bool(bots or forgotten)) as controller:
        seat_bots(session := controller.session, bots)
        for power in forgotten:
            controller.set_pin(session.seat(power), "")
    for power in session.board.powers:
        bot, player = session.bots.get(power), session.position().players.get(power)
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
    with opened(game, to_change=give) as controller:
        session = controller.session
        name, orders = seat_name(session.board, session.seat(power)), session.suggest(power, bot)
        if following := session.following(power):
            orders += session.suggest(power, bot, following.phase)
    if orders:
        print_safely("\n".join([f"{name}:", *orders]))
    else:
        print_safely(f"{game}: the bot has nothing to add for {name} in {session.phase}", err=True)
