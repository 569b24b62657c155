"""Proposing ids and names that are not yet taken."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations, count, pairwise

from marchland.board import Province, Terrain

_SMALL_WORDS = {"OF", "THE", "AND", "DE", "DU", "LA", "LE", "EL"}
_QUALIFIERS = {
    *("NORTH", "SOUTH", "EAST", "WEST", "NORTHERN", "SOUTHERN", "EASTERN", "WESTERN"),
    *("NEW", "UPPER", "LOWER", "INNER", "OUTER", "CENTRAL"),
}
_WATERS = {"SEA", "OCEAN", "GULF", "BAY"}
_FEATURES = {"MOUNT", "MT", "LAKE", "ISLE", "CAPE", "FORT"}
_VOWELS = "AEIOUY"
_ID = re.compile(r"[^\W_]\w*")
_NUMBERED = re.compile(r"[PS]\d+")
MAX_ID_LENGTH = 64


def is_id(text: str) -> bool:
    """Ids are upper-case letters, digits and underscores, so that an order can hold one as a word."""
    return bool(_ID.fullmatch(text)) and text == text.upper() and len(text) <= MAX_ID_LENGTH


def propose_id(name: str, taken: Collection[str]) -> str:
    """The three letters that a player would try first, of those that are not taken.

    Normandy is NOR, or beside Norway NRM. North Africa is NAF, and the Gulf of Lyon GOL.
    """
    return next(id for id in _candidates(name) if id not in taken)


def propose_power_id(name: str, taken: Collection[str]) -> str:
    stem = "_".join(_words(name))[: MAX_ID_LENGTH - 4] or "POWER"
    return next(id for n in count(1) if (id := stem if n == 1 else f"{stem}{n}") not in taken)


def placeholder(terrain: Terrain, provinces: Mapping[str, Province]) -> Province:
    """A new province, numbered until its author names it."""
    word = "Sea" if terrain is Terrain.SEA else "Province"
    names = {province.name for province in provinces.values()}
    n = next(n for n in count(1) if f"{word[0]}{n}" not in provinces and f"{word} {n}" not in names)
    return Province(f"{word[0]}{n}", f"{word} {n}", terrain)


def is_placeholder(province: Province) -> bool:
    return bool(_NUMBERED.fullmatch(province.id)) or (province.id, province.name) == ("SEA", "Open Sea")


def _words(name: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if unicodedata.category(c)[0] != "M")
    words: list[str] = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain).upper())
    return words


def _candidates(name: str) -> Iterator[str]:
    words = _words(re.sub(r"(?i)(?<=\w)['’]s\b", "", name)) or ["P"]
    chief = [word for word in words if word not in _SMALL_WORDS] or words
    if len(chief) > 1 and chief[-1].isdigit():
        yield chief[0][0] + chief[-1][-4:]
    if "OF" in words[1:-1] and chief[0] not in _WATERS:
        yield next((word for word in words[words.index("OF") :] if word in chief), words[-1])[:3]
    elif len(words) >= 3:
        yield "".join(word[0] for word in words[:3])
    if len(chief) > 1 and chief[1] not in _WATERS:
        if chief[0] in _FEATURES:
            yield chief[1][:3]
        elif chief[0] in _QUALIFIERS:
            yield chief[0][0] + chief[1][:2]
    letters = "".join(chief)
    yield letters[:3]
    if len(chief) > 1:
        yield chief[0][:2] + chief[-1][0]
        yield chief[0][0] + chief[-1][:2]
    consonants = [letter for before, letter in pairwise(letters[:16]) if letter not in _VOWELS + before]
    for rest in combinations(consonants, 2):
        yield letters[0] + "".join(rest)
    yield letters[:4]
    for rest in combinations(letters[1:16], 2):
        yield letters[0] + "".join(rest)
    for n in count(2):
        yield f"{letters[:2]}{n}"
