"""Correcting the names that were read from a picture or a drawing against the author's list."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz, process
from scipy.optimize import linear_sum_assignment

from marchland.importers.result import Imported, Note
from marchland.importers.svg import naming
from marchland.mapmodel import edits
from marchland.mapmodel.naming import is_placeholder
from marchland.wording import listed

# Out of 100: how alike two spellings are.
_ALIKE, _SURELY_ALIKE = 60, 80
_MAX_SHOWN = 12


def with_listed_names(imported: Imported, known: Sequence[str]) -> Imported:
    """Give each province the listed name that is most like its own. The list decides which are doubtful."""
    map, ids = imported.map, {id: id for id in imported.map.provinces}
    read = {id: province.name for id, province in map.provinces.items() if not is_placeholder(province)}
    matches = _best_matches(read, known)
    notes = [note for note in imported.notes if not (note.until_named and read.keys() & note.provinces)]
    for id, text in read.items():
        name, likeness = matches.get(id, (text, 0))
        if naming.is_abbreviation(text):  # A printed abbreviation stays its province's id.
            map = replace(map, provinces={**map.provinces, id: replace(map.provinces[id], name=name)})
        else:
            ids[id], map = edits.id_for_name(map, id, name), edits.set_name(map, id, name)
        if likeness < _SURELY_ALIKE:
            doubt = f"is the nearest on the list to “{text}”" if likeness else "is not on the list"
            notes.append(Note(f"The name {name} {doubt}. Is it right?", (id,), until_named=True))
    used = {name for name, _ in matches.values()}
    if unused := [name for name in known if name not in used]:
        shown = unused[:_MAX_SHOWN] + [f"{len(unused) - _MAX_SHOWN} more"] * (len(unused) > _MAX_SHOWN)
        unnamed = tuple(id for id in ids if id not in read)
        notes.append(
            Note(f"On the list, but not found on the map: {listed(shown)}.", unnamed, until_named=True)
        )
    notes = [note._replace(provinces=tuple(ids.get(id, id) for id in note.provinces)) for note in notes]
    return replace(imported, map=map, notes=tuple(notes))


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
