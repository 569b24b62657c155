"""The commands that run a game with no window: `resolve`, `report` and `show`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import click

from marchland.atomic_write import locked
from marchland.cli.common import force_option, print_safely
from marchland.errors import MarchlandError, about
from marchland.formats import game as game_file
from marchland.game import MASTER, PUBLIC, View
from marchland.game.controller import Controller
from marchland.game.drafts import Drafts
from marchland.game.full_report import full_report
from marchland.game.position import ByPower
from marchland.game.report import Markup, standings_table, write_report
from marchland.game.rules import seat_name
from marchland.game.session import Session
from marchland.game.show import shown_json
from marchland.game.snapshot import Snapshot
from marchland.game.view import Panel, Stage, TextPanel
from marchland.wording import listed

game_argument = click.argument("game", type=click.Path(path_type=Path))
bot_option = click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="POWER=BOT",
    help="Give a seat to a bot, such as quick or strong. POWER may be all, and BOT none for a person.",
)
_markup = click.option(
    "--format",
    "markup",
    type=click.Choice([markup.value for markup in Markup]),
    default="text",
    help="The report's markup.",
)
_deadline = click.option(
    "--deadline", metavar="WHEN", help="When the next orders are due, in your own words."
)


def _dice(context: click.Context, option: click.Parameter, texts: Sequence[str]) -> dict[str, int]:
    throws = pairs(texts, "--dice")
    if not all(value.isdecimal() for value in throws.values()):
        raise MarchlandError("--dice takes NAME=N, where N is a whole number")
    return {name.upper(): int(value) for name, value in throws.items()}


dice_option = click.option(
    "--dice",
    multiple=True,
    metavar="NAME=N",
    callback=_dice,
    help="A throw of a real die, in place of the seed's.",
)


def seat_bots(session: Session, changes: Sequence[str]) -> None:
    """Carry out `--bot`. A power that is named outranks `all`, wherever that stands."""
    named = pairs(changes, "--bot")
    everyone = [key for key in named if key.lower() == "all" and key.upper() not in session.board.powers]
    seats = {power: named[key] for key in everyone for power in session.board.powers}
    seats |= {session.seat(key): bot for key, bot in named.items() if key not in everyone}
    for seat, bot in seats.items():
        session.set_bot(seat, None if bot.lower() == "none" else bot)


@contextmanager
def opened(game: Path, to_change: bool, name_branches: bool = True) -> Iterator[Controller]:
    """The real game in a file. If it is to be changed, the file is locked meanwhile, and saved at the end."""
    with locked(game) if to_change else nullcontext():
        session = game_file.read(game)
        with about(game):
            yield Controller(session)
        if to_change:
            game_file.write(session, game)
    if name_branches:
        name_other_branches(game, session)


def name_other_branches(game: Path, session: Session) -> None:
    if others := [f"“{name}”" for name in session.branches if name != session.record.real]:
        text = f"the real game is the branch “{session.record.real}”; it also has {listed(others)}"
        print_safely(f"{game}: {text}. `marchland branches` can switch.", err=True)


@click.command("resolve")
@game_argument
@_markup
@dice_option
@_deadline
@click.option("--preview", is_flag=True, help="Show how the orders would fare, and leave the game as it is.")
@click.option(
    "--as",
    "power",
    metavar="POWER",
    help="Print what this power learns; GM for the game master. A preview then uses only its orders.",
)
def resolve_command(
    game: Path, markup: str, dice: dict[str, int], deadline: str | None, preview: bool, power: str | None
) -> None:
    """Let any bots order, adjudicate the phase, and print its public report."""
    with opened(game, to_change=not preview) as controller:
        session = controller.session
        viewer = PUBLIC if power is None else session.seat(power)
        if preview:
            views = _previews(session, viewer, dice)
        else:
            controller.resolve(MASTER, dice)
            if deadline:
                controller.set_deadline(MASTER, deadline)
            views = full_report(session.history, session.states, viewer)
    _print(views, session, markup)
    if preview:
        print_safely(f"{game}: this is a preview, and any dice in it are stand-ins", err=True)
    elif missed := session.history.missed(viewer or MASTER):
        names = listed([seat_name(session.board, seat) for seat in missed])
        print_safely(f"{game}: no orders came from {names}. `marchland undo` takes this back.", err=True)


@click.command("report")
@game_argument
@_markup
@_deadline
@click.option("--as", "power", metavar="POWER", help="Print what this power learned; GM for the game master.")
def report_command(game: Path, markup: str, deadline: str | None, power: str | None) -> None:
    """Print the report of the last resolution again, ready to send."""
    with opened(game, to_change=deadline is not None) as controller:
        session = controller.session
        if deadline is not None:
            controller.set_deadline(MASTER, deadline)
        views = full_report(session.history, session.states, PUBLIC if power is None else session.seat(power))
    _print(views, session, markup)


def _previews(session: Session, viewer: str, dice: dict[str, int]) -> list[View]:
    """With no viewer it is the game master's preview of the public report."""
    knower = viewer or MASTER
    drafts = Drafts(session.record, session.states, open_table=knower == MASTER)
    drafts.require_play()
    phases = (False, True) if drafts.following(knower) else (False,)
    try:
        return [drafts.preview(knower, Stage.RESULTS, ahead, dice, viewer == PUBLIC) for ahead in phases]
    except MarchlandError as error:
        if knower == MASTER:
            raise
        panels = (
            TextPanel("Preview", f"Nothing has been resolved, and the results cannot be told: {error}."),
            TextPanel("Orders so far", "\n".join(drafts.draft(viewer)) or "None"),
        )
        return [
            replace(drafts.present.public, title=f"{drafts.present.public.title} (preview)", panels=panels)
        ]


@click.command("show")
@game_argument
@click.option("--json", "as_json", is_flag=True, help="Print it as one step of `replay`.")
@click.option("--as", "power", metavar="POWER", help="Show what this power may see; GM for the game master.")
@click.option(
    "--copy", type=click.Path(path_type=Path), help="Also save a copy of the game with only what is shown."
)
@_markup
@force_option
def show_command(
    game: Path, as_json: bool, power: str | None, copy: Path | None, markup: str, force: bool
) -> None:
    """Print the position, as the public or one power may see it."""
    with opened(game, to_change=False) as controller:
        session = controller.session
        shown = controller.snapshot(PUBLIC if power is None else session.seat(power))
    if copy:
        game_file.write(session, copy, shown.viewer, force=force)
    if as_json:
        click.echo(json.dumps(shown_json(session, shown.viewer)))
    else:
        _print([_overview(shown, session.drafts.visible(shown.viewer))], session, markup)


def _overview(shown: Snapshot, drafts: ByPower) -> View:
    view, position = shown.view, shown.position
    lists: dict[str, ByPower] = {
        "Units": position.units,
        "Just dislodged": position.dislodged,
        "Centres": position.centres,
        "Orders so far": drafts,
        "Bots": {seat: (bot,) for seat, bot in shown.bots.items()},
    }
    panels: list[Panel] = [
        TextPanel(title, "\n".join(f"{shown.name(seat)}: {_joined(each)}" for seat, each in by_power.items()))
        for title, by_power in lists.items()
        if by_power
    ]
    panels += (standings_table(shown.standings, shown.board),) if view.over else view.panels
    return replace(view, title=f"{view.title} ({view.phase})", panels=tuple(panels))


def _joined(items: Sequence[str]) -> str:
    return ("; " if any("," in item for item in items) else ", ").join(items)


def _print(views: Sequence[View], session: Session, markup: str) -> None:
    print_safely("\n".join(write_report(view, session.board, Markup(markup)) for view in views).rstrip())


def pairs(texts: Sequence[str], option: str) -> dict[str, str]:
    if not all("=" in text for text in texts):
        raise MarchlandError(f"{option} takes a name and a value joined by '='")
    return {key.strip(): value.strip() for key, _, value in (text.partition("=") for text in texts)}
