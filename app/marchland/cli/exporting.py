"""The commands that save pictures, and boards for other programs. They need no display."""

import sys
from pathlib import Path

import click
from click.core import ParameterSource

from marchland.atlas.model import Map
from marchland.atlas.palette import THEMES
from marchland.bundled import map_path
from marchland.cli.maps import read_map
from marchland.cli.printing import print_safely
from marchland.errors import MarchlandError, about
from marchland.files import read_bytes
from marchland.formats import game
from marchland.formats.exporting import FORMATS, BoardFormat, save
from marchland.formats.targets import check_apart, check_target
from marchland.game import MASTER, PUBLIC, Session
from marchland.limits import EXPORT_SIDE
from marchland.render.export.options import (
    ANIMATION_WIDTH,
    Content,
    Format,
    Options,
    Paper,
    format_named,
)
from marchland.render.qt import start_headless
from marchland.storing import make_folder, write_atomic

_DEFAULT = Options()


@click.command("export")
@click.argument("source", metavar="MAP|GAME")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    help="Ends in .png, .jpg, .webp, .svg, .pdf or .gif, for a picture.",
)
@click.option(
    "--width",
    type=int,
    metavar="PIXELS",
    help=f"Up to {EXPORT_SIDE}. Default: {_DEFAULT.width}, or {ANIMATION_WIDTH} for a GIF.",
)
@click.option("--phase", metavar="PHASE", help="Such as S1901M. Default: where the game stands.")
@click.option(
    "--format",
    "format_name",
    metavar="F",
    help=f"A picture's format, whatever the output's name; or for another program: {', '.join(FORMATS)}.",
)
@click.option(
    "--show",
    type=click.Choice(Content, case_sensitive=False),
    default=_DEFAULT.content,
    help="How much to draw. Default: all that there is.",
)
@click.option(
    "--as",
    "viewer",
    metavar="POWER",
    help="As a power sees it, or 'master' for every order. Default: as the public does.",
)
@click.option("--heading", is_flag=True, help="Put the title and the phase above the map.")
@click.option("--title", default="", help="The same, with a title of your own.")
@click.option("--legend", is_flag=True, help="Put the powers and a key below the map.")
@click.option(
    "--report", is_flag=True, help="Put the phase's report, or the briefing of --as, below the map."
)
@click.option(
    "--theme", type=click.Choice(list(THEMES), case_sensitive=False), help="In place of the map's own."
)
@click.option(
    "--all",
    "whole_game",
    is_flag=True,
    help="A page for every phase. A GIF has them unless --phase is given.",
)
@click.option(
    "--seconds", type=float, default=_DEFAULT.seconds, show_default=True, help="For each frame of a GIF."
)
@click.option("--paper", type=click.Choice(Paper, case_sensitive=False), help="Fit a PDF to this paper.")
@click.option(
    "--poster",
    type=click.IntRange(min=1),
    metavar="PAGES",
    help="Tile a PDF over printer pages, this many wide.",
)
def export_command(
    source: str,
    output: Path,
    width: int | None,
    phase: str | None,
    format_name: str | None,
    show: Content,
    viewer: str | None,
    heading: bool,
    title: str,
    legend: bool,
    report: bool,
    theme: str | None,
    whole_game: bool,
    seconds: float,
    paper: Paper | None,
    poster: int | None,
) -> None:
    """Save a picture of a map, a position, its orders or a whole game; or a map for another program."""
    format, path = _format(output, format_name), map_path(source)
    data = read_bytes(path)
    session = game.loads(data, str(path)) if game.opens_as_game(data) else None
    map = game.map_of(session) if session else read_map(source, data)
    check_apart(output, path, "the export would replace the file that it is made from")
    if isinstance(format, BoardFormat):
        _export_board(map, source, format, output)
        if session:
            click.echo("note: This is the game's map, with its opening position.", err=True)
        return
    check_target(output, "picture")
    whole_game = whole_game or (format is Format.GIF and session is not None and not phase)
    options = Options(
        format=format,
        width=(ANIMATION_WIDTH if format is Format.GIF else _DEFAULT.width) if width is None else width,
        content=show,
        phase=phase,
        whole_game=whole_game,
        viewer=_viewer(viewer, session),
        heading=heading or bool(title) or whole_game,
        title=title,
        legend=legend,
        report=report,
        theme=theme,
        paper=paper,
        poster=poster or 0,
        seconds=seconds,
    )
    start_headless()
    from marchland.render.export.writing import export, font_note

    with about(source):
        picture = export(map, session, options, _report if sys.stderr and sys.stderr.isatty() else None)
    write_atomic(output, picture)
    if note := font_note(map):
        print_safely(f"note: {note}", err=True)
    if session and _hides_orders(session, options):
        click.echo("Orders that are not yet resolved are secret, and left out: see --as.", err=True)


@click.command("briefings")
@click.argument("source", metavar="GAME", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to save them in.",
)
def briefings_command(source: Path, folder: Path) -> None:
    """Save a text and a picture for each power, with only what it may know."""
    session = game.read(source)
    start_headless()
    from marchland.render.export.briefings import briefed, write_briefing

    with about(source):
        powers = briefed(session)
    make_folder(folder)
    for power in powers:
        for path in write_briefing(session, power, folder):
            click.echo(path)


def _export_board(map: Map, source: str, format: BoardFormat, output: Path) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if given and option.name not in ("source", "output", "format_name"):
            raise MarchlandError(
                f"{option.opts[0]} is for pictures, and means nothing in a {format.suffix} file"
            )
    with about(source):
        exported = format.make(map)
    written, notes = save(exported, output)
    for note in (*exported.notes, *notes):
        print_safely(f"note: {note}", err=True)
    if written[1:]:
        click.echo(f"{output}: its picture is {' and '.join(path.name for path in written[1:])}", err=True)


def _format(output: Path, name: str | None) -> Format | BoardFormat:
    if name is None:
        by_suffix = {format.suffix: format for format in FORMATS.values()}
        if format := format_named(output.suffix) or by_suffix.get(output.suffix.lower()):
            return format
        suffixes = ", ".join([*(format.suffix for format in Format), *by_suffix])
        raise MarchlandError(f"{output}: the name must end in one of {suffixes}")
    if format := format_named(name) or FORMATS.get(name.lower()):
        return format
    raise MarchlandError(f"there is no format '{name}'; there are: {', '.join([*Format, *FORMATS])}")


def _viewer(name: str | None, session: Session | None) -> str:
    if name is None or name.lower() == "public":
        return PUBLIC
    if name.upper() in ("MASTER", MASTER):
        return MASTER
    return session.seat(name) if session else name


def _hides_orders(session: Session, options: Options) -> bool:
    wanted = options.content in (Content.ORDERS, Content.RESULTS) and options.viewer == PUBLIC
    current = (options.phase or session.phase).upper() == session.phase
    return wanted and current and any(session.record.node.drafts.values())


def _report(done: int, total: int) -> None:
    if total > 1:
        click.echo(f"\rPage {done + 1} of {total}", err=True, nl=done + 1 == total)
