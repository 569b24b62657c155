"""Naming the provinces from the lettering that was read, corrected against the author's list of names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz import fuzz, process
from scipy.optimize import linear_sum_assignment

from marchland import limits
from marchland.importers import ocr
from marchland.importers.raster.labels import Label
from marchland.importers.result import Note
from marchland.importers.spelling import is_known, respelled
from marchland.importers.svg import naming
from marchland.mapmodel import edits
from marchland.mapmodel.model import Map
from marchland.mapmodel.naming import is_placeholder
from marchland.wording import listed

# Out of 100: how alike two spellings are.
_ALIKE, _SURELY_ALIKE = 60, 80
_MAX_SHOWN = 12


def name_provinces(
    map: Map, labels: Mapping[str, Label], known: Sequence[str]
) -> tuple[Map, dict[str, str], list[Note]]:
    """Also returns each province's new id by its old one, and a note for each doubtful name."""
    read = {id: labels[id] for id in map.provinces if id in labels}
    matches = _best_matches({id: label.text for id, label in read.items()}, known)
    names = {id: matches[id][0] if id in matches else _tidied(label) for id, label in read.items()}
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
        if id in matches:
            doubt = "" if matches[id][1] >= _SURELY_ALIKE else f"is the nearest on the list to “{label.text}”"
        elif known:
            doubt = "is not on the list"
        elif uses[naming.key(names[id])] > 1:
            doubt = "was read in more than one province"
        elif naming.key(names[id]) != naming.key(label.text):
            doubt = f"was read as “{label.text}”"
        else:
            is_sure = label.confidence >= ocr.SURE or is_known(label.text)
            doubt = "" if is_sure and not label.is_odd else "was hard to read"
        if doubt:
            notes.append(Note(f"The name {names[id]} {doubt}. Is it right?", (ids[id],), until_named=True))
    if unused := [name for name in known if name not in names.values()]:
        shown = unused[:_MAX_SHOWN] + [f"{len(unused) - _MAX_SHOWN} more"] * (len(unused) > _MAX_SHOWN)
        unnamed = tuple(id for id, province in map.provinces.items() if is_placeholder(province))
        message = f"On the list, but not found in the picture: {listed(shown)}."
        notes.append(Note(message, unnamed, until_named=True))
    return map, ids, notes


def _tidied(label: Label) -> str:
    text = re.sub(r"\w+", lambda word: respelled(word[0], label.confidence >= ocr.SURE), label.text)
    return text if naming.is_abbreviation(text) else naming.capitalised(text)


def _plain(name: str) -> str:
    return naming.key(re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)))


def _best_matches(read: Mapping[str, str], known: Sequence[str]) -> dict[str, tuple[str, float]]:
    """Pair readings with names, each at most once, and say how alike each pair is."""
    if not (read and known):
        return {}
    ids, texts = list(read), list(read.values())
    scores = process.cdist(texts, known, scorer=fuzz.ratio, processor=_plain)
    for row, text in enumerate(texts):
        # Pictures cut words short, as in Wal and Western Med.
        short = re.compile(r"\w*\W+".join(_plain(word) for word in re.findall(r"\w+", text)), re.IGNORECASE)
        if (fits := np.array([bool(short.match(name)) for name in known])).any():
            least = _SURELY_ALIKE if fits.sum() == 1 else _ALIKE
            scores[row, fits] = least + (100 - least) * (scores[row, fits] / 100) ** 4
    gains = (scores - _ALIKE + 1).clip(min=0) ** 2
    pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    return {ids[row]: (known[int(n)], float(scores[row, n])) for row, n in pairs if gains[row, n]}
