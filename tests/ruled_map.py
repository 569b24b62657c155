"""A small map with every special rule."""

from dataclasses import replace
from functools import cache

from marchland.board import NEUTRAL
from marchland.board.variant_json import with_variant
from marchland.mapmodel import edits
from tests.maps_by_hand import at, sketch

RULES = {
    "neutral_rebuild": True,
    "neutral_supports": [["HIL", "SAP"]],
    "transform": True,
    "fog": True,
    "victory_by_power": {"BLUE": 3},
    "victory_needs": {"RED": [["SAP"]]},
    "last_year": 1910,
    "build_sites": {"DAL": ["RED"], "INN": []},
    "winter_start": True,
    "homes_fixed": 1902,
    "crossings": [
        {"between": ["DAL", "SAP"], "weak": "half"},
        {"between": ["MID", "RUB"], "weak": "river"},
        {"between": ["NOR", "RUB"], "closed_in": "fall"},
        {"between": ["NOR", "SOU"], "gate": "SAP"},
    ],
    "immobile": ["SAP"],
    "calendar": {"first": -220, "step": 5, "seasons": ["Summer", "Autumn"]},
}


@cache
def plain_map():
    """Two powers and two neutral armies."""
    map = sketch("""
        nor nor nor HIL HIL
        RUB MID SAP SAP INN
        RUB sou sou DAL DAL
        RUB sou sou sou JAD
    """)
    for power, home in {"RED": "RUB", "BLUE": "SAP"}.items():
        map = edits.set_properties(edits.add_power(map, power.title()), [home], home=power)
        map = edits.set_unit(map, home, power, "A")
    map = edits.set_properties(map, ["MID", "HIL", "DAL", "JAD"], supply_centre=True)
    map = edits.set_unit(edits.set_unit(map, "MID", NEUTRAL, "A"), "HIL", NEUTRAL, "A")
    return edits.add_arrow(map, [at(2.15, 0.8), at(2.15, 2.2)])


@cache
def ruled_map():
    return replace(plain_map(), setup=with_variant(plain_map().setup, RULES))
