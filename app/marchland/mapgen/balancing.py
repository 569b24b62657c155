"""Making the changes that the lab's search for balance proposes, on the map itself."""

from collections.abc import Iterable
from dataclasses import replace

from marchland.lab.changes import Edit
from marchland.mapmodel import edits
from marchland.mapmodel.model import Map


def with_edits(map: Map, changes: Iterable[Edit]) -> Map:
    for edit in changes:
        centre, home, owner, unit = edit.after
        map = edits.set_properties(map, [edit.province], supply_centre=centre, home=home, owner=owner)
        if unit:
            map = edits.set_unit(map, unit.at, unit.power, unit.kind)
        else:
            map = edits.remove_units(map, [edit.province])
    return map


def with_locks(map: Map, provinces: Iterable[str], locked: bool) -> Map:
    return replace(map, locked=map.locked.union(provinces) if locked else map.locked.difference(provinces))
