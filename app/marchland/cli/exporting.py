"""The commands that save pictures, and boards for other programs. They need no display."""

import sys
from pathlib import Path

import click
from click.core import ParameterSource

from marchland.bundled import map_path
from marchland.cli.common import force_option, print_notes
from marchland.cli.games import name_other_branches
from marchland.cli.maps import read_map
from marchland.errors import MarchlandError, about
from marchland.exporters.export_map import FORMATS, BoardFormat, save
from marchland.files import read_bytes
from marchland.formats import game
from marchland.game import MASTER, PUBLIC
from marchland.game.session import Session
from marchland.limits import EXPORT_SIDE
from marchland.mapmodel.decorations import Labels
from marchland.mapmodel.model import Map
from marchland.mapmodel.palette import THEMES
from marchland.overwriting import check_overwrite, write_exports
from marchland.render.export.options import (
    ANIMATION_WIDTH,
    Content,
    Format,
    Options,
    Paper,
    format_named,
)
from marchland.render.qt import start_headless
from marchland.wording import counted

_DEFAULT = Options()
_SHEET, _SAVED_GAME = "sheet", "saved-game"


@click.command("export")
@click.argument("source", metavar="MAP|GAME")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    help="Ends in .png, .jpg, .webp, .svg, .pdf or .gif, for a picture. A folder, for a site's variant.",
)
@click.option(
    "--width",
    type=int,
    metavar="PIXELS",
    help=f"Up to {EXPORT_SIDE}. Default: {_DEFAULT.width}, or {ANIMATION_WIDTH} for a GIF.",
)
@click.option("--phase", metavar="PHASE", help="Such as S1901M. Default: the current phase.")
@click.option(
    "--format",
    "format_name",
    metavar="F",
    help=f"A picture's format, whatever the output's name; {_SHEET}, for the players' sheet as a PDF; "
    f"{_SAVED_GAME}, for a game as the diplomacy package's JSON; "
    f"or a map for another program: {', '.join(FORMATS)}.",
)
@click.option(
    "--show",
    type=click.Choice(Content, case_sensitive=False),
    default=_DEFAULT.content,
    help="How much to draw. Default: the orders and their results.",
)
@click.option(
    "--as",
    "viewer",
    metavar="POWER",
    help="Add that power's secrets and pending orders, or everyone's with GM. Default: public.",
)
@click.option("--heading", is_flag=True, help="Put the title and the phase above the map.")
@click.option("--title", default="", help="Like --heading, with a title of your own.")
@click.option("--legend", is_flag=True, help="Put the powers and a key below the map.")
@click.option(
    "--report", is_flag=True, help="Put the phase's report, or the briefing of --as, below the map."
)
@click.option(
    "--theme",
    type=click.Choice(list(THEMES), case_sensitive=False),
    help="Use this theme instead of the map's.",
)
@click.option(
    "--labels",
    type=click.Choice(Labels, case_sensitive=False),
    help="What to write in each province. Default: what the map has.",
)
@click.option(
    "--all",
    "whole_game",
    is_flag=True,
    help="A page for every phase. A GIF has them unless --phase is given.",
)
@click.option(
    "--seconds", type=float, default=_DEFAULT.seconds, show_default=True, help="How long a GIF's frame lasts."
)
@click.option("--paper", type=click.Choice(Paper, case_sensitive=False), help="Fit a PDF to this paper.")
@click.option(
    "--poster",
    type=click.IntRange(min=1),
    metavar="PAGES",
    help="Tile a PDF over printer pages, this many wide.",
)
@force_option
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
    labels: Labels | None,
    whole_game: bool,
    seconds: float,
    paper: Paper | None,
    poster: int | None,
    force: bool,
) -> None:
    """Save a picture of a map, a position, its orders or a whole game; or a map for another program."""
    is_sheet = (format_name or "").lower() == _SHEET
    if (format_name or "").lower() == _SAVED_GAME:
        _export_game(Path(source), output, viewer, force)
        return
    format, path = Format.PDF if is_sheet else _format(output, format_name), map_path(source)
    data = read_bytes(path)
    session = game.loads(data, str(path)) if game.opens_as_game(data) else None
    map = game.map_of(session) if session else read_map(source, data)
    if isinstance(format, BoardFormat):
        _export_board(map, source, format, output, force)
        if session:
            click.echo("note: This is the game's map, with its opening position.", err=True)
        return
    check_overwrite([output], force)
    if is_sheet:
        _export_sheet(map, source, Options(paper=paper, theme=theme, labels=labels), output, force)
        return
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
        labels=labels,
        paper=paper,
        poster=poster or 0,
        seconds=seconds,
    )
    start_headless()
    from marchland.render.export.pictures import export, omissions
    from marchland.render.export.scenes import leaves_out_orders

    with about(source):
        picture = export(map, session, options, _report if sys.stderr and sys.stderr.isatty() else None)
    write_exports({output: picture}, force)
    print_notes(omissions(map))
    if session and leaves_out_orders(session, options):
        click.echo("Pending orders are secret, so the picture leaves them out. --as adds them.", err=True)
    if session:
        name_other_branches(path, session)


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
@force_option
def briefings_command(source: Path, folder: Path, force: bool) -> None:
    """Save a text and a picture for each power, with only what it may know."""
    session = game.read(source)
    start_headless()
    from marchland.render.export.briefings import briefing_files, powers_to_brief

    with about(source):
        powers = powers_to_brief(session)
    files = {path: data for power in powers for path, data in briefing_files(session, power, folder).items()}
    write_exports(files, force, folder)
    for path in files:
        click.echo(path)
    name_other_branches(source, session)


def _refuse_other_options(where: str, *allowed: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if given and option.name not in ("source", "output", "format_name", "force", *allowed):
            raise MarchlandError(f"{option.opts[0]} is for pictures, and means nothing in {where}")


def _export_sheet(map: Map, source: str, options: Options, output: Path, force: bool) -> None:
    _refuse_other_options("the players' sheet", "paper", "theme", "labels")
    if format_named(output.suffix) not in (None, Format.PDF):
        raise MarchlandError(f"{output}: the players' sheet is a PDF, so end the name in .pdf")
    start_headless()
    from marchland.render.export.pictures import omissions
    from marchland.render.export.sheet import sheet

    with about(source):
        data = sheet(map, options)
    write_exports({output: data}, force)
    print_notes(omissions(map))


def _export_board(map: Map, source: str, format: BoardFormat, output: Path, force: bool) -> None:
    _refuse_other_options(f"a {format.suffix} file" if format.suffix else "a variant's folder")
    with about(source):
        exported = format.make(map)
    written, notes = save(exported, output, force)
    print_notes((*exported.notes, *notes))
    if exported.folder:
        click.echo(f"{output}: {counted(len(written), 'file')}", err=True)
    elif exported.endings and written[1:]:
        click.echo(f"{output}: jDip finds only the copy named {written[1].name}", err=True)
    elif written[1:]:
        click.echo(f"{output}: its picture is {' and '.join(path.name for path in written[1:])}", err=True)


def _export_game(path: Path, output: Path, viewer: str | None, force: bool) -> None:
    from marchland.exporters.saved_game import saved_game

    session = game.read(map_path(path))
    with about(path):
        data, notes = saved_game(session, path.stem, _viewer(viewer, session))
    write_exports({output: data}, force)
    print_notes(notes)
    name_other_branches(path, session)


def _format(output: Path, name: str | None) -> Format | BoardFormat:
    if name is None:
        by_suffix = {format.suffix: format for format in FORMATS.values() if format.suffix}
        if format := format_named(output.suffix) or by_suffix.get(output.suffix.lower()):
            return format
        suffixes = ", ".join([*(format.suffix for format in Format), *by_suffix])
        raise MarchlandError(f"{output}: the name must end in one of {suffixes}")
    if format := format_named(name) or FORMATS.get(name.lower()):
        return format
    raise MarchlandError(
        f"there is no format '{name}'; there are: {', '.join([*Format, _SHEET, _SAVED_GAME, *FORMATS])}"
    )


def _viewer(name: str | None, session: Session | None) -> str:
    if name is None or name.lower() == "public":
        return PUBLIC
    if name.upper() in ("MASTER", MASTER):
        return MASTER
    return session.seat(name) if session else name


def _report(done: int, total: int) -> None:
    if total > 1:
        click.echo(f"\rPage {done + 1} of {total}", err=True, nl=done + 1 == total)
