"""`marchland generate`."""

from pathlib import Path

import click

from marchland.cli.common import force_option, print_notes, print_safely
from marchland.errors import MarchlandError
from marchland.overwriting import write_outputs


@click.command("generate")
@click.option("-o", "--output", metavar="MAP", required=True, type=Path, help="The map to write.")
@click.option("--region", metavar="NAME", help="A part of the world, such as Europe, Japan or South America.")
@click.option("--frame", metavar="W S E N", type=float, nargs=4, help="Its edges instead, in degrees.")
@click.option(
    "--country",
    "countries",
    metavar="NAME",
    multiple=True,
    help="A country in play. May be repeated. The rest are scenery.",
)
@click.option(
    "--power",
    "names",
    metavar="NAME",
    multiple=True,
    help="A power: a country, region or city. May be repeated.",
)
@click.option(
    "--powers",
    metavar="N",
    type=int,
    help="How many powers, or 0. Default: those named, or by the map's size.",
)
@click.option(
    "--provinces", metavar="N", type=int, default=56, help="About how many provinces on land. Default: 56."
)
@click.option("--projection", metavar="NAME", help="conic, azimuthal, miller, mercator or equirectangular.")
@click.option("--crossings/--no-crossings", default=True, help="Put arrows over narrow straits.")
@click.option("--landscape/--no-landscape", default=True, help="Show real rivers and mountain ranges.")
@click.option("--seed", metavar="N", type=click.IntRange(0), default=1, help="The random seed.")
@force_option
def generate_command(
    output: Path,
    region: str | None,
    frame: tuple[float, float, float, float] | None,
    countries: tuple[str, ...],
    names: tuple[str, ...],
    powers: int | None,
    provinces: int,
    projection: str | None,
    crossings: bool,
    landscape: bool,
    seed: int,
    force: bool,
) -> None:
    """Make a map of a part of the world, or with neither --region nor --frame invent one."""
    from marchland.formats import native
    from marchland.mapgen.earth import earth_geography, named_frame, with_countries
    from marchland.mapgen.generator import generate_map
    from marchland.mapgen.inputs import GeneratorOptions
    from marchland.mapgen.projection import named_projection
    from marchland.mapgen.random_land import random_geography

    if region and frame:
        raise MarchlandError("give --region or --frame, not both")
    if edges := named_frame(region) if region else frame:
        geography = earth_geography(edges, named_projection(projection))
        geography = with_countries(geography, countries) if countries else geography
    elif countries or projection:
        raise MarchlandError("--country and --projection need --region or --frame")
    else:
        geography = random_geography(seed)
    map, notes = generate_map(
        geography, GeneratorOptions(provinces, powers, seed, names, crossings, landscape)
    )
    write_outputs({output: native.file_bytes(map, output)}, force)
    print_notes(notes)
    named = ", ".join(power.name for power in map.setup.powers) or "no powers"
    print_safely(f"{output}: {map.setup.title}, {len(map.provinces)} provinces; {named}", err=True)
    if len(map.setup.powers) > 1:
        print_safely("note: a generated map is seldom fair; `marchland balance` can even it out", err=True)
