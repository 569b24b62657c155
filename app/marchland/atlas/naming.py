"""Abbreviations and names that clash with nothing."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations, count

from marchland.board import Province, Terrain

_SMALL_WORDS = {"OF", "THE", "AND", "DE", "DU", "LA", "LE", "EL"}
_ID = re.compile(r"[^\W_]\w*")
_NUMBERED = re.compile(r"[PS]\d+")
MAX_ID_LENGTH = 64


def is_id(text: str) -> bool:
    """Ids are upper-case letters, digits and underscores, so that an order can hold one as a word."""
    return bool(_ID.fullmatch(text)) and text == text.upper() and len(text) <= MAX_ID_LENGTH


def propose_id(name: str, taken: Collection[str]) -> str:
    """A three-letter abbreviation that recalls the name and is not taken."""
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
    words = _words(name) or ["P"]
    chief = [word for word in words if word not in _SMALL_WORDS] or words
    letters = "".join(chief)
    if len(chief) > 1 and chief[-1].isdigit():
        yield letters[0] + chief[-1][-4:]
    if len(words) >= 3:
        yield "".join(word[0] for word in words[:3])
    yield letters[:3]
    if len(chief) > 1:
        yield chief[0][0] + chief[-1][:2]
        yield chief[0][:2] + chief[-1][0]
    for rest in combinations(letters[1:16], 2):
        yield letters[0] + "".join(rest)
    for n in count(2):
        yield f"{letters[:2]}{n}"
