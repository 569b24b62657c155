"""Edits: functions from map to map. One that cannot be made raises `EditRefused` and changes nothing.

Places are in grid steps. On a wrapping map, shapes and lines may run past the east or west edge.
"""

from marchland.atlas.edits.carve import (
    Over,
    area_within,
    draw_province,
    erase_part,
    is_water,
    paint,
    part_at,
    push,
    take_in,
)
from marchland.atlas.edits.cutting import knife
from marchland.atlas.edits.exceptions import (
    MapException,
    add_arrow,
    add_barrier,
    add_canal,
    add_strait,
    bend_arrow,
    remove_exception,
    replace_exception,
)
from marchland.atlas.edits.facts import (
    id_for_name,
    name_coast,
    place,
    place_fleet,
    remove_units,
    set_facts,
    set_id,
    set_name,
    set_terrain,
    set_unit,
    unplace,
)
from marchland.atlas.edits.merging import delete, merge, to_scenery
from marchland.atlas.edits.page import resize_page, set_wraps
from marchland.atlas.edits.points import add_point, move_point, remove_point
from marchland.atlas.edits.restyling import roughen, simplify, smooth
from marchland.atlas.edits.settle import coast_location
from marchland.atlas.edits.setup import add_power, rename_power, replace_kind, replace_power, set_setup
from marchland.atlas.edits.snapping import Snap, is_junction, snap
from marchland.atlas.topology import EditRefused

__all__ = [
    "EditRefused",
    "MapException",
    "Over",
    "Snap",
    "add_arrow",
    "add_barrier",
    "add_canal",
    "add_point",
    "add_power",
    "add_strait",
    "area_within",
    "bend_arrow",
    "coast_location",
    "delete",
    "draw_province",
    "erase_part",
    "id_for_name",
    "is_junction",
    "is_water",
    "knife",
    "merge",
    "move_point",
    "name_coast",
    "paint",
    "part_at",
    "place",
    "place_fleet",
    "push",
    "remove_exception",
    "remove_point",
    "remove_units",
    "rename_power",
    "replace_exception",
    "replace_kind",
    "replace_power",
    "resize_page",
    "roughen",
    "set_facts",
    "set_id",
    "set_name",
    "set_setup",
    "set_terrain",
    "set_unit",
    "set_wraps",
    "simplify",
    "smooth",
    "snap",
    "take_in",
    "to_scenery",
    "unplace",
]
