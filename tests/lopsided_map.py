"""A small map on which Red starts with twice as much as Blue, across a pass."""

from functools import cache

from marchland.mapmodel import edits
from tests.maps_by_hand import sketch


@cache
def lopsided():
    map = sketch("""
        RAA RAB RAC #X  BAC BAB BAA
        RAD RAE RAC GAP BAC BAE BAD
    """)
    map = edits.set_setup(map, title="The Pass")
    for power, homes in (("Red", ["RAA", "RAB", "RAC", "RAD"]), ("Blue", ["BAB", "BAC"])):
        map = edits.set_properties(edits.add_power(map, power), homes, home=power.upper())
        for home in homes:
            map = edits.set_unit(map, home, power.upper(), "A")
    return edits.set_properties(edits.set_setup(map, victory=7), ["RAE", "BAA"], supply_centre=True)
