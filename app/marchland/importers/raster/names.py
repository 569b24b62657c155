"""Naming the provinces from the lettering that was read."""

import re
from collections import Counter
from collections.abc import Mapping

from marchland import limits
from marchland.importers import ocr
from marchland.importers.raster.labels import Label
from marchland.importers.result import Note
from marchland.importers.spelling import is_known, respelled
from marchland.importers.svg import naming
from marchland.mapmodel import edits
from marchland.mapmodel.model import Map


def name_provinces(map: Map, labels: Mapping[str, Label]) -> tuple[Map, dict[str, str], list[Note]]:
    """Also returns each province's new id by its old one, and a note for each doubtful name."""
    read = {id: labels[id] for id in map.provinces if id in labels}
    names = {id: _tidied(label) for id, label in read.items()}
    ids = {id: id for id in map.provinces}
    # Printed abbreviations choose first, since each is meant to be its province's id.
    for id in sorted(names, key=lambda id: not naming.is_abbreviation(read[id].text)):
        name, code = names[id][: limits.NAME_LENGTH], read[id].text.upper()
        ids[id] = edits.id_for_name(map, id, name)
        map = edits.set_name(map, id, name)
        if naming.is_abbreviation(code) and code.isalpha() and code not in map.provinces:
            map, ids[id] = edits.set_id(map, ids[id], code), code

    notes, uses = [], Counter(naming.key(name) for name in names.values())
    for id, label in read.items():
        if uses[naming.key(names[id])] > 1:
            doubt = "was read in more than one province"
        elif naming.key(names[id]) != naming.key(label.text):
            doubt = f"was read as “{label.text}”"
        else:
            is_sure = label.confidence >= ocr.SURE or is_known(label.text)
            doubt = "" if is_sure and not label.is_odd else "was hard to read"
        if doubt:
            notes.append(Note(f"The name {names[id]} {doubt}. Is it right?", (ids[id],), until_named=True))
    return map, ids, notes


def _tidied(label: Label) -> str:
    text = re.sub(r"\w+", lambda word: respelled(word[0], label.confidence >= ocr.SURE), label.text)
    return text if naming.is_abbreviation(text) else naming.capitalised(text)
