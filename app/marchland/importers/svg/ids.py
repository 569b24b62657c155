"""Giving each region its id, and a name if none is written on it."""

import re
from collections import Counter
from collections.abc import Sequence

from marchland.importers.result import Note
from marchland.importers.svg import naming
from marchland.importers.svg.regions import Region
from marchland.mapmodel.naming import MAX_ID_LENGTH, is_id, propose_id

_PREFIX = re.compile(r"[a-z]+(_svg_)?[_-](?=[^\W\d_])|")
_NUMBERED = re.compile(r"(\D{4,})\d+")
_MANY = 3


def assign_ids(regions: Sequence[Region]) -> list[Note]:
    """Give each region an id and a name, keeping the drawing's own where it has them."""
    taken: set[str] = set()
    for proposal in (lambda region: region.source_id, lambda region: region.abbreviation, _short_name):
        for region in regions:
            id = re.sub(r"\W+", "_", proposal(region).upper()).strip("_")[:MAX_ID_LENGTH]
            if not region.id and is_id(id) and id not in taken:
                region.id = id
                taken.add(id)
    unnamed, names = [], _names_in_ids([region.source_id for region in regions if region.source_id])
    for region in regions:
        known = names.get(region.source_id, region.abbreviation)
        if not region.name and not known:
            unnamed.append(region)
        region.name = region.name or (naming.capitalised(known) if known.islower() else known)
        region.name = region.name or f"Province {len(unnamed)}"
        region.id = region.id or propose_id(region.name, taken)
        taken.add(region.id)
    provinces = [region for region in regions if region.is_province]
    notes = [
        Note(region.doubt.replace("{}", region.name), (region.id,)) for region in provinces if region.doubt
    ]
    notes += [
        Note(f"The name {region.name} was hard to read. Check it.", (region.id,), until_named=True)
        for region in provinces
        if region.is_name_doubtful
    ]
    if ids := tuple(region.id for region in unnamed if region.is_province):
        listed = ", ".join(ids) if len(ids) <= 8 else f"{ids[0]} and {len(ids) - 1} other provinces"
        notes.append(Note(f"The drawing gives no name to {listed}.", ids, until_named=True))
    return notes


def _names_in_ids(ids: Sequence[str]) -> dict[str, str]:
    """Return the name in each id. `prov_Alba` has a prefix, and `state7` among its like has none."""
    prefixes = {id: found[0] for id in ids if (found := _PREFIX.match(id))}
    stems = {id: found[1] for id in ids if (found := _NUMBERED.fullmatch(id))}
    counts, most = Counter([*prefixes.values(), *stems.values()]), max(_MANY, 0.8 * len(ids))
    has_real_hyphens, names = any(re.search("[ _]", id) for id in ids), {}
    for id in ids:
        rest = id.removeprefix(prefixes[id])
        is_prefixed = rest[0].isupper() or counts[prefixes[id]] >= most
        if id not in stems or counts[stems[id]] < most:
            names[id] = naming.id_to_words(rest if is_prefixed else id, has_real_hyphens)
    return names


def _short_name(region: Region) -> str:
    return region.name if naming.is_abbreviation(region.name) else ""
