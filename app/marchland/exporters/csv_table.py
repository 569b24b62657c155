"""The board as CSV: a row for each province."""

from marchland.board import Board, Movement, coast_of, province_of
from marchland.exporters.left_out import NEUTRAL_UNITS, left_out_rules
from marchland.exporters.reduced_map import note_listing
from marchland.game.report import delimited
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.mapmodel.shapes import pole

_HELD = (NEUTRAL_UNITS,)
_COLUMNS = (
    *("id", "name", "terrain", "supply_centre", "home", "owner", "unit", "unit_power", "coasts", "canal"),
    *("convoys", "region", "aliases", "x", "y", "army_links", "fleet_links", "borders", "no_retreat"),
)


def write(map: Map) -> tuple[bytes, list[str]]:
    """The file, and a note on what it could not hold."""
    board, setup = derive(map), map.setup
    text = delimited([_COLUMNS, *(_row(map, board, id) for id in board.provinces)])
    beyond = [
        f"the rule set ({setup.rules})",
        f"the first year ({setup.first_year})",
        f"the victory count ({board.victory})",
        f"where powers build ({setup.builds})",
        *([f"the kinds of unit ({', '.join(kind.name for kind in setup.kinds)})"] if setup.kinds else []),
        "the powers' names and colours",
    ]
    # Excel needs a byte order mark to know UTF-8, and scripts trip on one, so it is there only if needed.
    data = text.encode("utf-8" if text.isascii() else "utf-8-sig")
    return data, note_listing("CSV leaves out these, which JSON has", beyond) + left_out_rules(board, _HELD)


def _row(map: Map, board: Board, id: str) -> list[str]:
    province, units = board.provinces[id], [unit for unit in map.setup.units if province_of(unit.at) == id]
    fleets = (
        f"{coast_of(place)}: " * bool(coast_of(place)) + " ".join(sorted(board.fleet_links[place]))
        for place in board.locations(id, Movement.FLEET)
    )
    return [
        id,
        province.name,
        province.terrain,
        str(province.supply_centre).lower(),
        province.home or "",
        province.owner or board.opening_owners.get(id, ""),
        "; ".join(str(unit) for unit in units),
        "; ".join(unit.power for unit in units),
        " ".join(province.coasts),
        str(province.canal).lower(),
        str(board.convoys_in(id)).lower(),
        province.region or "",
        "; ".join(province.aliases),
        *(f"{value / map.grid:.10g}" for value in pole(map, id)),
        " ".join(sorted(board.army_links.get(id, ()))),
        "; ".join(fleets),
        " ".join(sorted(board.borders[id])),
        " ".join(sorted({end for _, start, end in board.no_retreat if province_of(start) == id})),
    ]
