"""`marchland import`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from marchland.bundled import map_path
from marchland.cli.common import force_option, print_notes, print_safely
from marchland.errors import MarchlandError
from marchland.files import input_name, is_file, read_bytes, read_input
from marchland.overwriting import write_outputs
from marchland.wording import counted

if TYPE_CHECKING:
    from marchland.mapmodel.model import Map


@click.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-o", "--output", metavar="MAP|GAME", required=True, type=Path, help="The map or game to write."
)
@click.option(
    "--layer",
    "layers",
    metavar="NAME",
    multiple=True,
    help="The drawing's layer that holds the provinces. May be repeated.",
)
@click.option(
    "--tolerance", metavar="WIDTH", type=float, help="The widest gap to close, in the drawing's units."
)
@click.option(
    "--names",
    metavar="FILE",
    help="A picture or drawing: a list of its names, to correct what is read. - for standard input.",
)
@click.option(
    "--names-picture", metavar="FILE", type=Path, help="A picture: a second one that holds its names."
)
@click.option("--variant", metavar="NAME", help="Which variant of a jDip file to import. Default: the first.")
@click.option(
    "--provinces",
    metavar="N",
    type=int,
    help="GeoJSON: about how many provinces to make. Default: one for each feature.",
)
@click.option(
    "--powers",
    metavar="N",
    type=int,
    help="GeoJSON: how many powers to place, or 0. Default: by the size of the map.",
)
@click.option(
    "--projection", metavar="NAME", help="GeoJSON: conic, azimuthal, miller, mercator or equirectangular."
)
@click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(0),
    default=1,
    help="GeoJSON: the random seed for seas and powers.",
)
@click.option(
    "--take-shapes",
    is_flag=True,
    help="For a Marchland map reshaped in a drawing program: use the new shapes.",
)
@click.option("--map", "map_name", metavar="MAP", help="For a game: its map. Default: the standard one.")
@click.option("--game", "number", metavar="N", type=int, help="Which game of a file with one on each line.")
@force_option
def import_command(
    files: tuple[str, ...],
    output: Path,
    layers: tuple[str, ...],
    tolerance: float | None,
    names: str | None,
    names_picture: Path | None,
    variant: str | None,
    provinces: int | None,
    powers: int | None,
    projection: str | None,
    seed: int,
    take_shapes: bool,
    map_name: str | None,
    number: int | None,
    force: bool,
) -> None:
    """Make a map from a drawing, a picture, GeoJSON, or a variant of webDiplomacy, Diplicity or jDip.

    It also reads .map files, and games: the JSON of the diplomacy package or Diplicity, or an order
    history (- to paste one).
    """
    if len(files) == 1 and _holds_game(files[0]):
        if layers or take_shapes or {tolerance, variant, provinces, powers, projection} != {None}:
            raise MarchlandError(f"{files[0]}: it is a game, which takes only --map and --game")
        _import_game(files[0], output, map_name, number, force)
        return
    if map_name or number:
        raise MarchlandError("--map and --game are for another program's game")
    from marchland.cli.maps import read_map
    from marchland.formats import native
    from marchland.formats.file_types import saved_kind
    from marchland.importers.dispatch import import_map
    from marchland.importers.name_list import split_names
    from marchland.importers.result import Imported, ImportOptions
    from marchland.mapgen.inputs import GeneratorOptions
    from marchland.mapgen.projection import named_projection

    chosen = named_projection(projection)
    known = split_names(read_input(names)) if names else ()
    if names and not known:
        raise MarchlandError(f"{names}: holds no names; write one on each line")
    generator = GeneratorOptions(provinces, powers, seed)
    options = ImportOptions(layers, tolerance, variant, generator, chosen, known, names_picture)
    paths = [map_path(file) for file in files]
    if len(paths) == 1 and saved_kind(paths[0]) == "map":
        imported = Imported(_reshaped(paths[0]) if take_shapes else read_map(paths[0]))
    elif take_shapes:
        raise MarchlandError("--take-shapes is for one Marchland map that another program has changed")
    else:
        imported = import_map(paths, options)
    write_outputs({output: native.file_bytes(imported.map, output)}, force)
    print_notes(note.message for note in imported.notes)
    made, used = imported.map.provinces.values(), imported.options
    summary = f"{output}: {len(made)} provinces, {sum(p.supply_centre for p in made)} supply centres"
    if used.layers:
        summary += f" (from {', '.join(used.layers)}; gaps closed up to {used.tolerance:.3g})"
    click.echo(summary, err=True)


def _holds_game(file: str) -> bool:
    from marchland.importers.games.importer import is_foreign_game

    return file == "-" or (is_file(path := Path(file)) and is_foreign_game(read_bytes(path), file))


def _import_game(file: str, output: Path, map_name: str | None, number: int | None, force: bool) -> None:
    from marchland.cli.maps import read_map
    from marchland.formats import game
    from marchland.importers.games.importer import import_game

    if output.suffix.lower() in (".svg", ".svgz"):
        raise MarchlandError(f"{file}: it is a game, not a map, so the output's name should end in .json")
    map = read_map(map_name) if map_name else None
    session, notes = import_game(read_input(file), input_name(file), map, number)
    game.write(session, output, force=force)
    print_notes(notes)
    played = len(session.timeline()) - 1
    now = "it is over" if session.over else f"next is {session.view().title}"
    print_safely(f"{output}: {counted(played, 'phase')} played; {now}", err=True)


def _reshaped(path: Path) -> "Map":
    from marchland.formats import native
    from marchland.formats.native_changes import shape_changes

    map = native.loads(data := read_bytes(path), str(path))
    changes = shape_changes(data, str(path), map)
    for line in changes.lines if changes else ("note: No shape has been changed.",):
        print_safely(line, err=True)
    return changes.map if changes else map
