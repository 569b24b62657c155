"""`marchland import`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from marchland.bundled import map_path
from marchland.cli.printing import print_safely
from marchland.errors import MarchlandError
from marchland.files import read_bytes

if TYPE_CHECKING:
    from marchland.atlas.model import Map


@click.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="MAP", required=True, type=Path, help="The map to write.")
@click.option(
    "--layer", "layers", metavar="NAME", multiple=True, help="A layer of provinces; may be repeated."
)
@click.option(
    "--tolerance", metavar="WIDTH", type=float, help="The widest gap to close, in the drawing's units."
)
@click.option("--variant", metavar="NAME", help="Which of a jDip file's variants. Default: the first.")
@click.option("--provinces", metavar="N", type=int, help="GeoJSON: about how many. Default: one a feature.")
@click.option("--powers", metavar="N", type=int, help="GeoJSON: how many to place, or 0. Default: as suits.")
@click.option(
    "--projection", metavar="NAME", help="GeoJSON: conic, azimuthal, miller, mercator or equirectangular."
)
@click.option("--seed", metavar="N", type=click.IntRange(0), default=1, help="GeoJSON: for seas and powers.")
@click.option("--take-shapes", is_flag=True, help="A Marchland map: go by the shapes, as edited elsewhere.")
def import_command(
    files: tuple[str, ...],
    output: Path,
    layers: tuple[str, ...],
    tolerance: float | None,
    variant: str | None,
    provinces: int | None,
    powers: int | None,
    projection: str | None,
    seed: int,
    take_shapes: bool,
) -> None:
    """Make a map from an SVG drawing, a picture, GeoJSON, a jDip variant or a .map file."""
    from marchland.atlas.model import Projection
    from marchland.cli.maps import read_map
    from marchland.formats import native
    from marchland.formats.importing import Imported, ImportOptions, import_map
    from marchland.formats.recognising import is_map
    from marchland.formats.targets import check_apart, check_target
    from marchland.world.survey import Wishes

    if projection and projection.lower() not in list(Projection):
        raise MarchlandError(f"no such projection: {projection}; there are {', '.join(Projection)}")
    chosen = Projection(projection.lower()) if projection else None
    options = ImportOptions(layers, tolerance, variant, Wishes(provinces, powers, seed), chosen)
    paths = [map_path(file) for file in files]
    for path in paths:
        check_apart(output, path, "this is the file to import; give the map another name")
    check_target(output, "map")
    if len(paths) == 1 and is_map(paths[0]):
        imported = Imported(_reshaped(paths[0]) if take_shapes else read_map(paths[0]))
    elif take_shapes:
        raise MarchlandError("--take-shapes is for one Marchland map that another program has changed")
    else:
        imported = import_map(paths, options)
    native.write(imported.map, output)
    for note in imported.notes:
        print_safely(f"note: {note.message}", err=True)
    made, used = imported.map.provinces.values(), imported.options
    summary = f"{output}: {len(made)} provinces, {sum(p.supply_centre for p in made)} supply centres"
    if used.layers:
        summary += f" (from {', '.join(used.layers)}; gaps closed up to {used.tolerance:.3g})"
    click.echo(summary, err=True)


def _reshaped(path: Path) -> "Map":
    from marchland.formats import native
    from marchland.formats.native_changes import shape_changes

    map = native.loads(data := read_bytes(path), str(path))
    changes = shape_changes(data, str(path), map)
    for line in changes.lines if changes else ("note: Its shapes and its data agree.",):
        print_safely(line, err=True)
    return changes.map if changes else map
