"""Mending a misread word from the names of real places, which Natural Earth supplies."""

import gzip
import re
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from marchland.bundled import resource

_LOOKALIKES = "m rn", "m rr", "l i", "i l", "t l", "v w", "y v", "e c", "q o"
"""What was read, and what small print may have had in its place."""
_SHORTEST = 5
"""A shorter word is one letter away from too many others."""


def respelled(word: str, is_sure: bool) -> str:
    """Return the one known word that an unknown one may be. Unless it `is_sure`, any letter may be wrong."""
    if len(word) < _SHORTEST or not word.isalpha() or (read := word.lower()) in _known_words():
        return word
    near = _known_words().intersection(
        read[: match.start()] + printed + read[match.end() :]
        for seen, printed in map(str.split, _LOOKALIKES)
        for match in re.finditer(seen, read)
    )
    if not (near or is_sure) and len(word) > _SHORTEST:
        found = process.extract(read, list(_known_words()), scorer=Levenshtein.distance, score_cutoff=1)
        near = frozenset(each[0] for each in found if each[0] != f"{read}s")
    if len(near) != 1:
        return word
    return min(near).upper() if word.isupper() else min(near).title()


def is_known(name: str) -> bool:
    """Whether each of its words is in the name of a real place. A short word may be so by chance."""
    return len(name) >= _SHORTEST and _known_words().issuperset(name.lower().split())


@cache
def _known_words() -> frozenset[str]:
    files = (resource("geography", f"{layer}.geojson.gz") for layer in ("areas", "cities", "regions", "seas"))
    text = "".join(gzip.decompress(file.read_bytes()).decode() for file in files)
    names = re.findall(r'"(?:name|english|group|country)":"([^"]*)"', text)
    return frozenset(re.findall(r"\b[a-z]+\b", " ".join(names).lower()))
