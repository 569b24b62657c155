"""Messages as players send them: markup, bullets and comments, under headings that name the powers."""

import html
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from marchland.board import Board
from marchland.game.rules import MASTER

_STRUCK = re.compile(r"~~.*?~~|\[s\].*?\[/s\]|<(s|del|strike)>.*?</\1>", re.IGNORECASE)
_TAG_NAMES = (
    "b|i|u|p|li|ul|ol|br|em|tt|div|pre|url|code|font|list|size|span|color|quote|center|strong|spoiler"
)
_TAGS = re.compile(rf"\[/?(?:{_TAG_NAMES}|\*)(?:=[^\]]*)?\]|</?(?:{_TAG_NAMES}|h\d)\b[^<>]*>", re.IGNORECASE)
_EMPHASIS = re.compile(r"[*`\"“”]+|\|\||(?<![^\W_])_+|_+(?![^\W_])")
_BULLETS = re.compile(r"^(?:#\d+|[^\w+(\[]|\(?\d{1,3}[.):\]]|\[[ xX]?\]|[a-z]\)\s)*")
_COMMENT = re.compile(r"#|//|%|<-")
_REMARK = re.compile(r"\s*(?:#(?!\d)|//|%|;)")
_ASIDE = re.compile(r"\([^()]*\)")
_DATE = re.compile(r"[sfwa]?\d{2,4}[a-z]?|d?\d+")
_HEADING_WORDS = frozenset(
    [
        "order",
        "orders",
        "move",
        "moves",
        "movement",
        "retreat",
        "retreats",
        "build",
        "builds",
        "adjustment",
        "adjustments",
        "budget",
        "phase",
        "turn",
        "day",
        "spring",
        "summer",
        "fall",
        "autumn",
        "winter",
        "for",
        "from",
        "of",
        "the",
        "s",
        "my",
        "here",
        "are",
        "and",
        "final",
        "revised",
    ]
)


class Line(NamedTuple):
    number: int
    """Counted from 1."""
    seat: str | None
    """Named by the nearest heading above."""
    text: str


def plain(line: str) -> str:
    """A line without its markup, bullet, comment and whatever is struck out."""
    line = _unmarked(line)
    return " ".join(_COMMENT.split(_BULLETS.sub("", line), maxsplit=1)[0].split())


def is_remark(line: str) -> bool:
    """Whether a line holds nothing to read."""
    return bool(_REMARK.match(line)) or not any(letter.isalnum() for letter in plain(line))


def fold(text: str) -> str:
    """In lower case and without accents, as names are compared."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def find_seat(board: Board, name: str, players: Mapping[str, str] | None = None) -> str | None:
    """The seat that an id, a name, an adjective or one of the powers' players stands for."""
    return _seats(board, players).get(tuple(_words(name)))


def split_message(board: Board, text: str, players: Mapping[str, str] | None = None) -> Iterator[Line]:
    """The lines that should hold orders."""
    seats = _seats(board, players)
    seat = None
    for number, line in enumerate(text.splitlines(), 1):
        head, colon, rest = (part.strip() for part in plain(line).partition(":"))
        named = _heading(board, seats, head, alone=bool(colon) and not rest)
        if named and not (rest and _REMARK.match(line)):
            seat = named
            if rest and not _is_title(_words(rest), rest):
                yield Line(number, seat, rest)
        elif not is_remark(line) and not _is_title(_words(plain(line)), line):
            # What follows a heading that names nobody must not fall to the power before it.
            seat = None if colon and not rest else seat
            yield Line(number, seat, line.strip())


def _heading(board: Board, seats: dict[tuple[str, ...], str], head: str, alone: bool) -> str | None:
    """The seat in "France", "French orders for Spring 1901", "France (Bob)" or "Austria-Hungary"."""
    words = _words(_ASIDE.sub(" ", head)) or _words(head)
    if named := seats.get(tuple(words)) or seats.get(_gist(words)):
        return named
    double_barrelled = re.fullmatch(r"\w+-\w+", head) and not any(
        fold(name).startswith(word)
        for id, p in board.provinces.items()
        for name in (id, p.name)
        for word in words[1:]
    )
    return seats.get(_gist(words)[:1]) if alone or double_barrelled else None


def _is_title(words: list[str], line: str) -> bool:
    """Whether a line only names the phase: "Spring 1901", "Builds:"."""
    return not _gist(words) and (len(words) > 1 or ":" in line or any(map(_DATE.fullmatch, words)))


def _unmarked(line: str) -> str:
    line = _TAGS.sub(" ", _STRUCK.sub(" ", line))
    visible = (c for c in html.unescape(line) if unicodedata.category(c) != "Cf")
    return _EMPHASIS.sub(" ", "".join(visible))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def _gist(words: list[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in _HEADING_WORDS and not _DATE.fullmatch(word))


def _seats(board: Board, players: Mapping[str, str] | None) -> dict[tuple[str, ...], str]:
    seats = {key: power for power, player in (players or {}).items() if (key := tuple(_words(player)))}
    seats |= {("gm",): MASTER, ("master",): MASTER, ("game", "master"): MASTER}
    powers = board.setup.powers
    # An id outranks another power's name, and a name another's adjective.
    for spelling in ("adjective", "name", "id"):
        for power in powers:
            words = _words(getattr(power, spelling))
            seats |= {key: power.id for key in (_gist(words), tuple(words)) if key}
    return seats
