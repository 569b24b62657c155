"""Provinces' ids, and names for those that have only an id."""

import re
from collections.abc import Sequence

from marchland.atlas.naming import MAX_ID_LENGTH, is_id, propose_id
from marchland.formats.drawing import words
from marchland.formats.drawing.regions import Region
from marchland.formats.imported import Note


def give_ids(regions: Sequence[Region]) -> list[Note]:
    """Keep the drawing's ids where it has them, and make the rest."""
    taken: set[str] = set()
    for wish in (lambda region: region.source_id, lambda region: region.abbreviation, _short_name):
        for region in regions:
            id = re.sub(r"\W+", "_", wish(region).upper()).strip("_")[:MAX_ID_LENGTH]
            if not region.id and is_id(id) and id not in taken:
                region.id = id
                taken.add(id)
    nameless = []
    for region in regions:
        known = words.spelt_out(region.source_id or region.abbreviation)
        if not region.name and not known:
            nameless.append(region)
        region.name = region.name or (words.capitalised(known) if known.islower() else known)
        region.name = region.name or f"Province {len(nameless)}"
        region.id = region.id or propose_id(region.name, taken)
        taken.add(region.id)
    if ids := tuple(region.id for region in nameless if region.playable):
        listed = ", ".join(ids) if len(ids) <= 8 else f"{ids[0]} and {len(ids) - 1} other provinces"
        return [Note(f"The drawing gives no name to {listed}.", ids)]
    return []


def _short_name(region: Region) -> str:
    return region.name if words.is_abbreviation(region.name) else ""
