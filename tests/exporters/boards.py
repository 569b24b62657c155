"""Small maps to export, and boards in a form that can be compared."""

from dataclasses import replace

from marchland.board import Power, Setup, Unit, province_of
from marchland.mapmodel.model import Arrow, Barrier, Canal
from tests.maps_by_hand import at, sketch


def changed(map, **provinces):
    return replace(
        map, provinces={id: replace(p, **provinces.get(id, {})) for id, p in map.provinces.items()}
    )


def isthmus(**setup):
    """MID has two coasts and CAN a canal. An arrow leads to the island, and a barrier stops armies."""
    powers = Power("RUBY", "Ruby", "Red", "#aa2222"), Power("OPAL", "Opal", "Blue", "#2222aa")
    units = (("RUBY", "A", "WES"), ("RUBY", "F", "MID/NC"), ("OPAL", "A", "EAS"), ("OPAL", "F", "CAN"))
    map = sketch(
        """
        nor nor nor nor nor nor nor
        WES WES MID CAN EAS nor ISL
        INL HIL sou sou EAS nor nor
        #ALP HIL sou sou EAS EAS EAS
        """,
        setup=Setup(
            **{"title": "Isthmus", "first_year": 1066, "victory": 5, "powers": powers}
            | {"units": tuple(Unit(*unit) for unit in units)}
            | setup
        ),
        canals=(Canal("CAN", (at(3.5, 1), at(3.5, 2))),),
        arrows=(Arrow("EAS", "ISL", (at(4.8, 1.5), at(6.2, 1.5)), fleets=False),),
        barriers=(Barrier("CAN", "EAS", fleets=False),),
    )
    red, blue = ({"supply_centre": True, "home": id, "owner": id} for id in ("RUBY", "OPAL"))
    free = {"supply_centre": True}
    return changed(
        map, WES=red, MID=red, EAS=blue, CAN=blue | {"owner": None}, ISL=free, HIL=free | {"owner": "OPAL"}
    )


def essence(board):
    """What play depends on."""
    centres = [board.provinces[id] for id in board.centres]
    return {
        "terrain": {id: (p.terrain, board.convoys_in(id), p.coasts) for id, p in board.provinces.items()},
        "army": dict(board.army_links),
        "fleet": dict(board.fleet_links),
        "centres": {p.id: (p.home, p.owner) for p in centres},
        "powers": set(board.powers),
        "units": {tuple(unit) for unit in board.setup.units if unit.kind in "AF"},
        "rules": (board.victory, board.setup.first_year, board.setup.builds),
    }


def essence_in_package(map):
    """The same, by asking the `diplomacy` package."""
    places = sorted(place.upper() for place in map.locs)
    terrains = {"WATER": "sea", "LAND": "land", "COAST": "coast", "PORT": "coast", "SHUT": "impassable"}

    def links(kind):
        stands = [place for place in places if map.is_valid_unit(f"{kind} {place}")]
        return {start: {end for end in stands if map.abuts(kind, start, "-", end)} for start in stands}

    def holder(centres, id):
        return next((power for power in map.powers if id in centres[power]), None)

    return {
        "terrain": {
            id: (
                terrains[map.area_type(id)],
                map.area_type(id) in ("WATER", "PORT"),
                tuple(place[4:] for place in places if place.startswith(f"{id}/")),
            )
            for id in {province_of(place) for place in places}
        },
        "army": links("A"),
        "fleet": links("F"),
        "centres": {id: (holder(map.homes, id), holder(map.centers, id)) for id in map.scs},
        "powers": set(map.powers),
        "units": {(power, *unit.split()) for power in map.powers for unit in map.units.get(power, ())},
        "rules": (
            (map.victory or [len(map.scs) // 2 + 1])[-1],
            map.first_year,
            "owned" if "BUILD_ANY" in map.rules else "home",
        ),
    }
