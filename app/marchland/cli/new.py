"""`marchland new`."""

from pathlib import Path

import click

from marchland.cli.common import force_option, print_safely
from marchland.cli.games import bot_option, pairs, seat_bots
from marchland.cli.maps import read_map
from marchland.errors import MarchlandError, about
from marchland.files import input_name, read_input
from marchland.formats import game as game_file
from marchland.formats.house_rules import lay_file_over
from marchland.game import PUBLIC


@click.command("new")
@click.argument("map")
@click.option(
    "-o",
    "--output",
    "game",
    required=True,
    metavar="GAME",
    type=click.Path(path_type=Path),
    help="The game file to write.",
)
@click.option("--rules", metavar="NAME", help="The rule set. Default: the map's own.")
@click.option("--variant", metavar="FILE.json", help="House rules, to lay over the map's own.")
@click.option(
    "--seed",
    type=click.IntRange(-(2**63), 2**63 - 1),
    metavar="N",
    help="Makes the dice and the bots repeatable. Default: random, and secret.",
)
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set an option of the rule set. May be repeated.",
)
@click.option(
    "--option-from",
    "files",
    multiple=True,
    metavar="KEY=FILE",
    help="Set an option to the contents of a text file.",
)
@bot_option
@click.option("--no-deals", is_flag=True, help="Play without deals, so that every bot fights alone.")
@click.option(
    "--ignore-errors",
    is_flag=True,
    help="Start even if the map has errors, or was reshaped in a drawing program.",
)
@force_option
def new_command(
    map: str,
    game: Path,
    rules: str | None,
    variant: str | None,
    seed: int | None,
    options: tuple[str, ...],
    files: tuple[str, ...],
    bots: tuple[str, ...],
    no_deals: bool,
    ignore_errors: bool,
    force: bool,
) -> None:
    """Start a game on MAP, a file or the name of a bundled map."""
    drawn = read_map(map, allow_reshaped=ignore_errors)
    if variant is not None:
        drawn = lay_file_over(drawn, read_input(variant), input_name(variant))
    from_files = {key: read_input(file) for key, file in pairs(files, "--option-from").items()}
    with about(map):
        chosen = pairs(options, "--option") | from_files
        try:
            session = game_file.new_game(drawn, rules, seed, chosen, ignore_errors=ignore_errors)
        except game_file.MapErrors as error:
            print_safely("\n".join(f"error: {line}" for line in error.errors), err=True)
            raise MarchlandError("the map has errors: fix them, or use --ignore-errors") from None
        if variant is not None and not session.board.kinds:
            raise MarchlandError("--variant would change nothing: special rules are for games with units")
        session.allow_deals(not no_deals)
        seat_bots(session, bots)
    game_file.write(session, game, force=force)
    click.echo(f"{game}: {session.view(PUBLIC).title}", err=True)
