"""Finding the regions that are part of a land province: its islands, and the water between them."""

from collections import Counter
from collections.abc import Collection, Mapping

from scipy import ndimage

from marchland.importers.raster.labels import Label
from marchland.importers.raster.merging import PIECE
from marchland.importers.raster.regions import Region, RegionGraph
from marchland.importers.raster.terrain import Kind, edge_lengths
from marchland.importers.svg import naming

_STRAIT = 0.25
"""As a fraction of a typical province's width."""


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
    if is_named:
        owners |= _across_straits(graph, typical, lands, names, with_dots)
    for water in graph:
        if kinds[water] not in (Kind.SEA, Kind.LAKE) or (water in names and names[water].is_sea):
            continue
        shores = sorted(lands.intersection(water.borders), key=lambda land: -water.borders[land].length)
        islands = [land for land in shores if 2 * water.borders[land].length > land.perimeter]
        if not is_named:
            islands = [land for land in islands if lands.isdisjoint(land.borders)]
        if water in names:
            # The name of a small island is written in the ring of water round it.
            islands = shores = [
                land for land in islands if land not in names and land in with_dots and land not in owners
            ]
        is_small = water.area < typical * (
            (3 if water in names else 1)
            if islands
            else 2 * PIECE
            if is_named and water.is_blank
            else PIECE / 2
        )
        if not (shores and is_small and (islands or kinds[water] is Kind.SEA)):
            continue
        owner = next(
            (land for land in (*islands, *shores) if land in names or land in owners), (islands or shores)[0]
        )
        if water in names:
            owner = islands[0]
        owner = owners[water] = owners.get(owner, owner)
        for piece in water.borders:
            is_piece = (
                (piece.is_blank or piece in islands)
                and piece not in names
                and piece not in owners
                and piece not in owners.values()
            )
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
        is_apart = (on_edge[region] and on_edge[owner]) or all(
            kinds[other] is not kinds[region] for other in region.borders
        )
        if owner is not region and owner.matches(region) and is_apart and owner not in region.borders:
            owners[region] = owner
    return owners


def _across_straits(
    graph: RegionGraph,
    typical: float,
    lands: Collection[Region],
    names: Collection[Region],
    with_dots: Collection[Region],
) -> dict[Region, Region]:
    """Give each small land that has a dot and no name to the nearest of its colour with a name and no dot."""
    labels, regions, reach = graph.labels(), list(graph), round(_STRAIT * typical**0.5)
    owners: dict[Region, Region] = {}
    for number, (region, box) in enumerate(zip(regions, ndimage.find_objects(labels + 1), strict=True)):
        if (
            region in lands
            and region in with_dots
            and region not in names
            and region.area < typical
            and not any(other in lands for other in region.borders)
        ):
            window = labels[tuple(slice(max(0, side.start - reach), side.stop + reach) for side in box)]
            near = window[ndimage.maximum_filter(window == number, 2 * reach + 1)]
            for other, _ in Counter(regions[n] for n in near.tolist()).most_common():
                if (
                    other in names
                    and other not in with_dots
                    and other.matches(region)
                    and other not in owners.values()
                ):
                    owners[region] = other
                    break
    return owners
