"""A small playable map."""

from marchland.mapmodel import edits
from tests.maps_by_hand import sketch


def duel():
    """MID has two coasts, and INN has none."""
    map = sketch("""
        nor nor nor nor HIL HIL
        RED RED MID BLU BLU INN
        RED sou sou sou DAL DAL
    """)
    map = edits.set_setup(map, title="Duel")
    for power, home in (("Red", "RED"), ("Blue", "BLU")):
        map = edits.set_properties(edits.add_power(map, power), [home], home=power.upper())
        map = edits.set_unit(map, home, power.upper(), "A")
    return edits.set_properties(map, ["MID"], supply_centre=True)
