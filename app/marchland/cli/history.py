"""The commands that change a game's past: `undo`, `correct` and `branches`."""

from pathlib import Path

import click

from marchland import limits
from marchland.cli.common import print_safely
from marchland.cli.games import dice_option, game_argument, opened
from marchland.errors import MarchlandError
from marchland.files import input_name, read_input
from marchland.game import MASTER, PUBLIC
from marchland.game.rules import seat_name


@click.command("undo")
@game_argument
def undo_command(game: Path) -> None:
    """Take back the last resolution. Its orders stand, and can be changed."""
    with opened(game, to_change=True) as controller, controller.running(MASTER, "Take back") as session:
        before = session.branches
        session.take_back()
    print_safely(f"The game is back in {session.view(PUBLIC).title} ({session.phase}).")
    for name in session.branches[len(before) :]:
        print_safely(
            f"Any overrule, edit or draw since then is taken back too. The branch “{name}” keeps it."
        )


@click.command("correct")
@game_argument
@click.argument("phase")
@click.argument("file")
@click.option("--as", "power", metavar="POWER", help="The power that sent FILE; it then needs no heading.")
@dice_option
def correct_command(game: Path, phase: str, file: str, power: str | None, dice: dict[str, int]) -> None:
    """Change a past PHASE by the orders in FILE, and play the later phases again with the orders they had."""
    text, source = read_input(file), input_name(file)
    limits.check_orders(text, source)
    with opened(game, to_change=True) as controller, controller.running(MASTER, "Correction") as session:
        session.go_to(session.find_phase(phase))
        readings = session.paste(text, power)
        if unread := next((reading for reading in readings if reading.order is None), None):
            raise MarchlandError(f"{source}, line {unread.line + 1}, is not read: {unread.problem}")
        if at_once := next((reading for reading in readings if reading.at_once), None):
            raise MarchlandError(
                f"{source}, line {at_once.line + 1}, takes effect at once, so it cannot be part of a "
                "correction. Give it with `marchland orders`"
            )
        if not (readings or dice):
            raise MarchlandError(f"{source} has no order in it")
        notes = session.correct(dice)
    for reading in readings:
        old = f", in place of {reading.replaces}" if reading.replaces else ""
        problem = f" (illegal: {reading.problem})" if reading.problem else ""
        print_safely(f"{seat_name(session.board, reading.seat)}: {reading.order}{old}{problem}")
    print_safely("\n".join([*notes, f"The game is in {session.view(PUBLIC).title} ({session.phase})."]))


@click.command("branches")
@game_argument
@click.option("--switch", metavar="BRANCH", help="Make this branch the real game. The old one is kept.")
@click.option("--delete", metavar="BRANCH", help="Delete a branch that is not the real game.")
def branches_command(game: Path, switch: str | None, delete: str | None) -> None:
    """List the real game and its what-ifs, each with the phase that it has reached."""
    with (
        opened(game, to_change=bool(switch or delete), name_branches=False) as controller,
        controller.running(MASTER, "Change branches") as session,
    ):
        if switch:
            session.switch_branch(switch)
        if delete == session.record.real:
            raise MarchlandError(f"“{delete}” is the real game: switch to another branch first")
        if delete:
            session.delete_branch(delete)
    record = session.record
    for name, end in record.branches.items():
        print_safely(
            f"{name}: {record.nodes[end].position.phase}{' (the real game)' * (name == record.real)}"
        )
