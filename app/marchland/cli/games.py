"""The commands that run a game with no window: `new`, `orders`, `resolve` and `show`."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import click

from marchland import limits
from marchland.cli.maps import read_map
from marchland.cli.printing import print_safely
from marchland.errors import MarchlandError, about
from marchland.files import read_input
from marchland.formats import game as game_file
from marchland.formats.targets import check_apart, check_target
from marchland.game import (
    MASTER,
    PUBLIC,
    Markup,
    Reading,
    Session,
    View,
    seat_name,
    standings_table,
    write_report,
)
from marchland.game.cases import step_json
from marchland.game.position import ByPower
from marchland.game.view import Panel, TablePanel, TextPanel
from marchland.storing import changing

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


@click.command("new")
@click.argument("map")
@click.option(
    "-o", "--output", "game", required=True, type=click.Path(path_type=Path), help="The game file to write."
)
@click.option("--rules", help="The rule set, if not the map's own.")
@click.option(
    "--seed", type=click.IntRange(-(2**63), 2**63 - 1), metavar="N", help="Fixes every throw of the game."
)
@click.option("--option", "options", multiple=True, metavar="KEY=VALUE", help="An option of the rule set.")
@click.option(
    "--option-from",
    "files",
    multiple=True,
    metavar="KEY=FILE",
    help="The same, with its value in a text file.",
)
@bot_option
def new_command(
    map: str,
    game: Path,
    rules: str | None,
    seed: int | None,
    options: tuple[str, ...],
    files: tuple[str, ...],
    bots: tuple[str, ...],
) -> None:
    """Start a game on MAP, a file or the name of a bundled map."""
    drawn = read_map(map)
    check_target(game, "game")
    from_files = {key: read_input(file) for key, file in pairs(files, "--option-from").items()}
    with about(map):
        session = game_file.new(drawn, rules, seed, pairs(options, "--option") | from_files)
        seat_bots(session, bots)
    game_file.write(session, game)
    click.echo(f"{game}: {session.view(PUBLIC).title}", err=True)


def seat_bots(session: Session, changes: Sequence[str]) -> None:
    """Carry out `--bot`. A power that is named outranks `all`, wherever that stands."""
    named = pairs(changes, "--bot")
    everyone = [key for key in named if key.lower() == "all" and key.upper() not in session.board.powers]
    seats = {power: named[key] for key in everyone for power in session.board.powers}
    seats |= {session.seat(key): bot for key, bot in named.items() if key not in everyone}
    for seat, bot in seats.items():
        session.set_bot(seat, None if bot.lower() == "none" else bot)


@click.command("orders")
@game_argument
@click.argument("file")
@click.option(
    "--as", "power", metavar="POWER", help="Take the orders of this power alone; it needs no heading."
)
@click.option("--clear", is_flag=True, help="First drop the orders given so far: all, or those of --as.")
def orders_command(game: Path, file: str, power: str | None, clear: bool) -> None:
    """Read typed orders from FILE (- for standard input), under headings such as "France:"."""
    text, source = read_input(file), "standard input" if file == "-" else file
    limits.check_orders(text, source)
    with changing(game):
        session = game_file.read(game)
        with about(game):
            if clear:
                session.clear(power)
            readings = session.paste(text, power)
        game_file.write(session, game)
    for line in _reading_lines(session, readings):
        print_safely(line)
    if not readings:
        print_safely(f"{source}: there is no order in it", err=True)
    seats = {reading.seat for reading in readings}
    for notice in session.warnings(MASTER if power is None else session.seat(power)):
        if notice.seat in seats:
            print_safely(f"{seat_name(session.board, notice.seat)}: {notice.text}", err=True)
    unread = sorted({reading.line + 1 for reading in readings if reading.order is None})
    if unread:
        lines = f"line{'s' * (len(unread) > 1)} {', '.join(map(str, unread))}"
        print_safely(
            f"{source}: {lines} could not be read; the rest is kept",
            err=True,
        )
    sys.exit(1 if unread or any(session.checked(seat).refusal for seat in seats if seat) else 0)


@click.command("resolve")
@game_argument
@_markup
@click.option(
    "--dice", multiple=True, metavar="NAME=N", help="A throw of a real die, in place of the seed's."
)
@click.option("--preview", is_flag=True, help="Print the report, and leave the game as it is.")
@click.option("--as", "power", metavar="POWER", help="Print what this power learns; GM for the game master.")
def resolve_command(game: Path, markup: str, dice: tuple[str, ...], preview: bool, power: str | None) -> None:
    """Let any bots order, adjudicate the phase, and print its public report."""
    throws = pairs(dice, "--dice")
    if not all(value.isdecimal() for value in throws.values()):
        raise MarchlandError("--dice takes NAME=N, where N is a whole number")
    with nullcontext() if preview else changing(game):
        session = game_file.read(game)
        played = session.record.current
        with about(game):
            viewer = PUBLIC if power is None else session.seat(power)
            if preview:
                _leave_out_bots(session)
            session.resolve({name.upper(): int(value) for name, value in throws.items()})
        if not preview:
            game_file.write(session, game)
    report, now = session.past(played, viewer), session.view(PUBLIC)
    closing = _ending(session) if now.over else (TextPanel("Next", f"{now.title} ({now.phase})"),)
    print_safely(
        write_report(
            replace(report, panels=(*report.panels, *closing)), session.board, Markup(markup)
        ).rstrip()
    )


def _leave_out_bots(session: Session) -> None:
    """A preview must not tell what they are about to do."""
    if session.bots:
        click.echo("The bots' orders are left out of a preview.", err=True)
    for seat in session.bots:
        session.set_bot(seat, None)


@click.command("show")
@game_argument
@click.option("--json", "as_json", is_flag=True, help="Print it as one step of `replay`.")
@click.option("--as", "power", metavar="POWER", help="Show what this power may see; GM for the game master.")
@click.option(
    "--copy", type=click.Path(path_type=Path), help="Also save a copy of the game with only what is shown."
)
@_markup
def show_command(game: Path, as_json: bool, power: str | None, copy: Path | None, markup: str) -> None:
    """Print the position, as the public or one power may see it."""
    session = game_file.read(game)
    with about(game):
        viewer = PUBLIC if power is None else session.seat(power)
    if copy:
        check_apart(copy, game, "the copy would replace the game itself")
        check_target(copy, "game")
        game_file.write(session, copy, viewer)
    if as_json:
        last = session.previous
        played, read = (
            (None, {})
            if last is None
            else (session.position(viewer, last).phase, session.past_orders(last, viewer))
        )
        more = {"drafts": session.drafts(viewer), "bots": session.bots}
        click.echo(json.dumps(step_json(played, read, session.position(viewer)) | more))
    else:
        print_safely(write_report(_overview(session, viewer), session.board, Markup(markup)).rstrip())


def _overview(session: Session, viewer: str) -> View:
    view, position, board = session.view(viewer), session.position(viewer), session.board
    lists = {"Units": position.units, "Just dislodged": position.dislodged, "Centres": position.centres}
    panels: list[Panel] = []
    bots: ByPower = {seat: (bot,) for seat, bot in session.bots.items()}
    for title, by_power in (lists | {"Orders so far": session.drafts(viewer), "Bots": bots}).items():
        if by_power:
            lines = (f"{seat_name(board, seat)}: {', '.join(items)}" for seat, items in by_power.items())
            panels.append(TextPanel(title, "\n".join(lines)))
    panels += _ending(session) if view.over else view.panels
    return replace(view, title=f"{view.title} ({view.phase})", panels=tuple(panels))


def _ending(session: Session) -> tuple[TablePanel]:
    return (standings_table(session.standings(), session.board),)


def _reading_lines(session: Session, readings: Sequence[Reading]) -> Iterator[str]:
    seat = None
    for reading in readings:
        if reading.seat != seat:
            seat = reading.seat
            yield f"{seat_name(session.board, seat) or 'Under no heading'}:"
        if reading.order is None:
            offer = f" ({' or '.join(reading.candidates)}?)" if reading.candidates else ""
            yield f'  line {reading.line + 1}, "{reading.text}", is not read: {reading.problem}{offer}'
        else:
            typed = "" if reading.text == reading.order else f'  from "{reading.text}"'
            yield f"  {reading.order:<{26 * bool(typed)}}{typed}" + (
                f"  illegal: {reading.problem}" if reading.problem else ""
            )


def pairs(texts: Sequence[str], option: str) -> dict[str, str]:
    if not all("=" in text for text in texts):
        raise MarchlandError(f"{option} takes a name and a value joined by '='")
    return {key.strip(): value.strip() for key, _, value in (text.partition("=") for text in texts)}
