"""A line of text as words and dashes, with the places where its punctuation breaks it."""

import re
from typing import NamedTuple

from marchland.game.messages.text import fold

DASH = "-"

_BACKWARD = "<←↔⇐⇦⟵⬅"
_DASHES = re.compile(
    rf"(?:(?![{_BACKWARD}])[-=>~»›−⁃─━►▶▷▸⮕\u2900-\u2933\u2010-\u2015\u2190-\u21ff\u2794-\u27be\u27f0-\u27ff\u2b05-\u2b95\U0001f800-\U0001f8ff👉])+"
)
_INITIALS = re.compile(r"\b[a-z](?:\.[a-z]\b)+")
_ARROW_NAMES = re.compile(r":(?:arrow_(?:right|forward)|point_right|fast_forward):")
_APOSTROPHES = re.compile(r"['’](?:s|ll|m)\b|(?<=\bi)['’]d\b|(?<=[a-z])['’](?=[a-z]{3})")
# A lone compass letter is a coast after a slash; in brackets it may also be "supports".
_SHORT_COAST = re.compile(
    r"/\s*([nsew])\b(?![ .]*c\b)(?!\s*coast)|(?:(?<! )|(?!...\s*[af]\b))\(([new])\)|"
    r"\((s)\)(?=\s*(?:$|-|to\b|[schbdr]\b|hold|sup))"
)
_EITHER_KIND = re.compile(r"\b(a) ?/ ?(?=f\b)")
_TOKEN = re.compile(rf"[^\W_]+|\s-\s|[-+?,;|&.!:{_BACKWARD}]")


class Tokens(NamedTuple):
    words: tuple[str, ...]
    stops: frozenset[int]
    """The indices of the words that follow a comma, a semicolon or the like."""
    pauses: frozenset[int]
    """The same for any punctuation, a spaced dash included."""


def tokenise(text: str) -> Tokens:
    text = _DASHES.sub(DASH, _ARROW_NAMES.sub(DASH, fold(text).replace("\ufe0f", "")))
    text = _INITIALS.sub(lambda match: match[0].replace(".", ""), _APOSTROPHES.sub("", text))
    text = _EITHER_KIND.sub(r"\1 or ", text)
    text = _SHORT_COAST.sub(lambda match: f" {match[1] or match[2] or match[3]}c ", text)
    words: list[str] = []
    stops, pauses = set(), set()
    for token in _TOKEN.findall(text):
        if token in ",;|&":
            stops.add(len(words))
        elif token in ".!:":
            pauses.add(len(words))
        else:
            if token != token.strip() or token == "<":
                pauses.add(len(words))
            words.append(token.strip())
    return Tokens(tuple(words), frozenset(stops), frozenset(stops | pauses))
