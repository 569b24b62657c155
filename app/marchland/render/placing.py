"""Where each province's unit, centre and name go."""

from collections.abc import Mapping
from dataclasses import dataclass

from marchland.atlas.coasts import coasts
from marchland.atlas.model import Layout, Map
from marchland.atlas.shapes import Place, pole
from marchland.render.lettering import Label


@dataclass(frozen=True)
class Spots:
    unit: Place
    aside: Place
    """Where a dislodged unit waits."""
    centre: Place | None
    name: Label
    """`name.at` is its middle, and `name.frame` the path around it."""
    fleets: Mapping[str, Place]
    """Where a fleet stands on each named coast."""
    tags: tuple[Label, ...] = ()


def spots_of(map: Map, id: str, unit: float, shown_name: str | None) -> Spots:
    (x, y), layout = pole(map, id), map.layouts.get(id, Layout())
    return Spots(
        layout.unit or (x, y),
        (x + unit / 2, y - unit / 2),
        (layout.centre or (x - unit, y)) if map.provinces[id].supply_centre else None,
        Label((shown_name or id,), unit / 2, at=layout.name or (x, y + unit * 0.8)),
        {coast.name: coast.point for coast in coasts(map, id) if coast.name} | dict(layout.coast_units),
    )
