"""Edits: functions from map to map. One that cannot be made raises `EditRefused` and changes nothing.

Places are in grid steps. On a wrapping map, shapes and lines may run past the east or west edge.
"""

from marchland.mapmodel.edits.crossings import (
    Crossing,
    add_arrow,
    add_barrier,
    add_canal,
    add_strait,
    bend_arrow,
    remove_crossing,
    replace_crossing,
)
from marchland.mapmodel.edits.cutting import knife, reaching
from marchland.mapmodel.edits.following import border_between
from marchland.mapmodel.edits.junctions import without_point_contacts
from marchland.mapmodel.edits.merging import delete, merge, to_scenery
from marchland.mapmodel.edits.moving import Transform, joined_outline, transform
from marchland.mapmodel.edits.page import resize_page, set_wraps
from marchland.mapmodel.edits.painting import (
    Over,
    area_within,
    draw_province,
    erase_part,
    extend_outline,
    is_water,
    paint,
    part_at,
    push,
)
from marchland.mapmodel.edits.points import Snap, add_point, is_junction, move_point, remove_point, snap
from marchland.mapmodel.edits.provinces import (
    id_for_name,
    name_coast,
    remove_units,
    reset_positions,
    set_fleet_position,
    set_id,
    set_name,
    set_positions,
    set_properties,
    set_terrain,
    set_unit,
)
from marchland.mapmodel.edits.references import coast_location
from marchland.mapmodel.edits.rules import (
    set_build_site,
    set_immobile,
    set_neutral_support,
    set_rules,
    set_special_crossing,
    set_victory_count,
    set_victory_needs,
    special_crossing,
)
from marchland.mapmodel.edits.scraps import give_away_part, without_scraps
from marchland.mapmodel.edits.setup import add_power, rename_power, replace_kind, replace_power, set_setup
from marchland.mapmodel.edits.smoothing import roughen, simplify, smooth
from marchland.mapmodel.topology import EditRefused

__all__ = [
    "Crossing",
    "EditRefused",
    "Over",
    "Snap",
    "Transform",
    "add_arrow",
    "add_barrier",
    "add_canal",
    "add_point",
    "add_power",
    "add_strait",
    "area_within",
    "bend_arrow",
    "border_between",
    "coast_location",
    "delete",
    "draw_province",
    "erase_part",
    "extend_outline",
    "give_away_part",
    "id_for_name",
    "is_junction",
    "is_water",
    "joined_outline",
    "knife",
    "merge",
    "move_point",
    "name_coast",
    "paint",
    "part_at",
    "push",
    "reaching",
    "remove_crossing",
    "remove_point",
    "remove_units",
    "rename_power",
    "replace_crossing",
    "replace_kind",
    "replace_power",
    "reset_positions",
    "resize_page",
    "roughen",
    "set_build_site",
    "set_fleet_position",
    "set_id",
    "set_immobile",
    "set_name",
    "set_neutral_support",
    "set_positions",
    "set_properties",
    "set_rules",
    "set_setup",
    "set_special_crossing",
    "set_terrain",
    "set_unit",
    "set_victory_count",
    "set_victory_needs",
    "set_wraps",
    "simplify",
    "smooth",
    "snap",
    "special_crossing",
    "to_scenery",
    "transform",
    "without_point_contacts",
    "without_scraps",
]
