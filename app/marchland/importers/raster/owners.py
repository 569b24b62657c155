"""Finding the regions that are part of a land province: its islands, and the water between them."""

from collections.abc import Collection, Mapping

from marchland.importers.raster.labels import Label
from marchland.importers.raster.merging import PIECE
from marchland.importers.raster.regions import Region, RegionGraph
from marchland.importers.raster.terrain import Kind, edge_lengths
from marchland.importers.svg import naming


def find_owners(
    graph: RegionGraph,
    typical: float,
    kinds: Mapping[Region, Kind],
    names: Mapping[Region, Label],
    with_dots: Collection[Region],
    is_named: bool,
) -> dict[Region, Region]:
    """Map each region that is part of another's province to that region."""
    owners = _namesakes(names, kinds, edge_lengths(graph))
    lands = {region for region in graph if kinds[region] is Kind.LAND}
    for water in graph:
        if kinds[water] not in (Kind.SEA, Kind.LAKE) or (water in names and names[water].is_sea):
            continue
        shores = sorted(lands.intersection(water.borders), key=lambda land: -water.borders[land].length)
        islands = [land for land in shores if 2 * water.borders[land].length > land.perimeter]
        if not is_named:
            islands = [land for land in islands if lands.isdisjoint(land.borders)]
        if water in names:
            # The name of a small island is written in the ring of water round it.
            free = (land for land in islands if land not in names and land not in owners)
            islands = shores = [land for land in free if land in with_dots]
        bay = 2 * PIECE if is_named and water.is_blank else PIECE / 2
        is_bay = shores and kinds[water] is Kind.SEA and water.area < bay * typical
        if not (water.area < typical / (PIECE if water in names else 1) if islands else is_bay):
            continue
        owner = min((*islands, *shores), key=lambda land: not (land in names or land in owners))
        owner = owners[water] = owners.get(owner, owner)
        for piece in water.borders:
            is_free = not (piece in names or piece in owners or piece in owners.values())
            is_piece = is_free and (piece.is_blank or piece in islands)
            is_second_centre = piece in with_dots and owner in with_dots
            is_slight = is_named or piece in islands or piece.area < PIECE * typical
            if is_piece and is_slight and piece.matches(owner) and not is_second_centre:
                owners[piece] = owner
    return owners


def _namesakes(
    names: Mapping[Region, Label], kinds: Mapping[Region, Kind], on_edge: Mapping[Region, int]
) -> dict[Region, Region]:
    """Regions with one name are one province if they are at the edges of the world, or one is an island."""
    first: dict[tuple[str, Kind], Region] = {}
    owners = {}
    for region in sorted(names, key=lambda region: -region.area):
        owner = first.setdefault((naming.key(names[region].text), kinds[region]), region)
        is_island = all(kinds[other] is not kinds[region] for other in region.borders)
        is_apart = is_island or (on_edge[region] and on_edge[owner])
        if owner is not region and owner.matches(region) and is_apart and owner not in region.borders:
            owners[region] = owner
    return owners
