"""Messages as players send them: markup, bullets and comments, under headings that name the powers."""

import html
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from marchland.board import Board
from marchland.game import letters
from marchland.game.rules import MASTER
from marchland.limits import LINE_LENGTH

_STRUCK = re.compile(r"~~.*?~~|\[s\].*?\[/s\]|<(s|del|strike)>.*?</\1>|<!--.*?-->|/\*.*?\*/", re.IGNORECASE)
_TAG_NAMES = (
    "b|i|u|p|li|ul|ol|br|em|tt|td|th|tr|div|pre|url|code|font|list|size|span|color|quote|table|center|"
    "strong|spoiler|blockquote"
)
_TAGS = re.compile(rf"\[/?(?:{_TAG_NAMES}|\*)(?:=[^\]]*)?\]|</?(?:{_TAG_NAMES}|h\d)\b[^<>]*>", re.IGNORECASE)
_EMPHASIS = re.compile(r"[*`\"“”]+|\|\||(?<![^\W_])_+|_+(?![^\W_])")
_BULLETS = re.compile(r"^(?:#\d+|[^\w+(\[]|\(?\d{1,3}[.):\]]|\[[ xX]?\]|[a-z]\)\s)*")
_COMMENT = re.compile(r"#|//|%|<-")
_REMARK = re.compile(r"\s*(?:#(?!\d)|//|%|;)")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LONE_ORDERS = frozenset({"waive", "waives", "hold", "holds", "pass", "all", "build", "disband"})
_CHAT_CODES = re.compile(r"<a?:\w+:\d+>|<@[!&]?\d+>|:flag_\w+:|\x1b\[[\d;]*m")
_DATE = re.compile(r"[sfwa]?\d{2,4}[a-z]?|d?\d+")
_HEADING_WORDS = frozenset(
    re.findall(
        r"\w+",
        """order orders move moves movement retreat retreats build builds adjustment adjustments budget
        results phase turn day game spring summer fall autumn winter power country empire centres centers
        units for from of the s my here are and final revised subject re i m am playing as follows""",
    )
)
_LABELLED = re.compile(r"(.+?)\s*(?:[(\[]([^()\[\]]+)[)\]]|(?:\s[-–—]\s|[/|,])\s*(.+))")
"""A power and its player, either way round: "England - Alice", "Alice (England)"."""
_SHORTEST_SLIP = 5
_FEWEST_WRAPPED = 3
_FIRST_CELL = re.compile(r"([^\W\d]+)(?:\s[-–—]\s|\s?[|,]\s?)(.+)")


class Line(NamedTuple):
    number: int
    """Counted from 1."""
    seat: str | None
    """Named by the nearest heading above."""
    text: str
    quoted: bool = False
    """It stands for an earlier message that is quoted from here on, and left out."""


def plain(line: str) -> str:
    """A line without its markup, bullet, comment and whatever is struck out."""
    if len(line) > LINE_LENGTH:
        return line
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
    headings = _Headings(board, players)
    seat, signing = None, False
    for number, line in _own_lines(text):
        if line is None:
            yield Line(number, seat, "", quoted=True)
            continue
        if len(line) > LINE_LENGTH:
            yield Line(number, seat, line)
            continue
        bare, signed, signing = plain(line), signing, False
        head, colon, rest = (part.strip() for part in bare.partition(":"))
        if letters.SENDER.fullmatch(bare):
            seat = headings.named_in(bare)
        elif named := headings.whole(bare):
            seat = named
        elif (named := headings.seat(head, alone=bool(colon) and not rest)) and not (
            rest and _REMARK.match(line)
        ):
            seat = named
            if rest and not _is_title(_words(rest), rest) and not (rest[0] == "(" and headings.is_name(rest)):
                yield Line(number, seat, rest)
        elif (colon or (bare != line.strip() and not signed)) and (named := headings.misspelt(head)):
            seat = named
            if rest and not _REMARK.match(line):
                yield Line(number, seat, rest)
        elif (farewell := letters.FAREWELL.fullmatch(bare)) and headings.is_name(farewell["name"] or "X"):
            signing = not farewell["name"]
        elif is_remark(line):
            signing = signed or line.strip() == "--"
        elif not (
            _is_title(_words(bare), line)
            or letters.COURTESY.fullmatch(bare)
            or (signed and headings.is_name(bare))
        ):
            # What follows a heading that names nobody must not fall to the power before it.
            seat = None if colon and not rest else seat
            yield Line(number, headings.in_first_cell(bare) or seat, line.strip())


def joined(first: Line, second: Line) -> Line | None:
    """The two as one line, if a mail program may have wrapped it there. Items of one list are never one."""
    start, other = first.text[:1], second.text[:1]
    apart = second.number != first.number + 1 or first.seat != second.seat or first.quoted or second.quoted
    listed = start == other != ">" and not start.isalnum()
    text = f"{first.text} {second.text.lstrip('> ') if start == '>' else second.text}"
    too_bare = len(re.findall(r"\w+|-", text)) < _FEWEST_WRAPPED
    return None if apart or listed or too_bare else first._replace(text=text)


def _own_lines(text: str) -> Iterator[tuple[int, str | None]]:
    """The numbered lines, with a None in place of each earlier message that is quoted.

    Its orders would otherwise replace those that the reply corrects them with.
    """
    quoting, written = "", False
    for number, line in enumerate(text.splitlines(), 1):
        if quoting and (quoting != ":" or line.lstrip()[:1] in ("", ">")):
            continue
        quoting = line.strip()[-1] if written and letters.QUOTING.fullmatch(line.strip()) else ""
        written = written or not is_remark(line)
        yield number, None if quoting else line


class _Headings:
    def __init__(self, board: Board, players: Mapping[str, str] | None) -> None:
        self._seats = _seats(board, players)
        self._places = {fold(name) for id, p in board.provinces.items() for name in (id, p.name, *p.aliases)}

    def seat(self, head: str, alone: bool) -> str | None:
        """The seat in "France", "French orders for Spring 1901", "France (Bob)" or "Austria-Hungary"."""
        seats, words = self._seats, _words(_ASIDE.sub(" ", head)) or _words(head)
        if named := seats.get(tuple(words)) or seats.get(_gist(words)):
            return named
        double_barrelled = re.fullmatch(r"\w+-\w+", head) and len(words) > 1 and not self._is_place(words[1])
        if not (alone or double_barrelled) or not (gist := _gist(words)):
            return None
        begun = {seat for key, seat in seats.items() if gist[1:] == () and key[0].startswith(gist[0])} - {
            MASTER
        }
        return seats.get(gist[:1]) or (begun.pop() if len(begun) == 1 else None)

    def misspelt(self, head: str) -> str | None:
        """The one power whose name is a slip away: "Frnace". A word that may be a place is no slip."""
        gist = _gist(_words(head))
        if len(gist) != 1 or len(word := gist[0]) < _SHORTEST_SLIP or self._is_place(word):
            return None
        from rapidfuzz.distance import OSA  # Slow to load, and seldom needed.

        near = {seat for key, seat in self._seats.items() if OSA.distance(word, " ".join(key)) == 1}
        doubtful = MASTER in near or any(OSA.distance(word, place) == 1 for place in self._places)
        return near.pop() if len(near) == 1 and not doubtful else None

    def whole(self, line: str) -> str | None:
        """The seat in "Power: France", "France - Bob" or "Bob (France)"."""
        if ":" in line.rstrip(":") and not _gist(_words(line.partition(":")[0])):
            return self._power(" ".join(_gist(_words(line))))
        if match := _LABELLED.fullmatch(line.rstrip(":")):
            parts = match[1], match[2] or match[3]
            for power, player in (parts, parts[::-1]):
                if (named := self._power(power)) and self.is_name(player):
                    return named
        return None

    def in_first_cell(self, line: str) -> str | None:
        """The seat of one row of a table: "Turkey | A Con - Bul"."""
        match = _FIRST_CELL.fullmatch(line)
        return self._power(match[1]) if match and self._places.intersection(_words(match[2])) else None

    def named_in(self, line: str) -> str | None:
        named = {self._power(word) for word in _words(line)} - {None}
        return named.pop() if len(named) == 1 else None

    def is_name(self, text: str) -> bool:
        """Whether some words can be nothing but a person's name."""
        words = re.findall(r"[^\W_]+", text)
        return (
            0 < len(words) <= 3
            and all(
                word.istitle() and word.isalpha() and not self._is_place(fold(word)) and not self._power(word)
                for word in words
            )
            and fold(words[0]) not in _LONE_ORDERS
        )

    def _power(self, text: str) -> str | None:
        """One that shares its name with a province may be an order's target, so it is not taken here."""
        return None if fold(text) in self._places else self._seats.get(tuple(_words(text)))

    def _is_place(self, word: str) -> bool:
        return len(word) > 1 and any(name.startswith(word) for name in self._places)


def _is_title(words: list[str], line: str) -> bool:
    """Whether a line only names the phase: "Spring 1901", "Builds:"."""
    return not _gist(words) and (len(words) > 1 or ":" in line or any(map(_DATE.fullmatch, words)))


def _unmarked(line: str) -> str:
    line = _TAGS.sub(" ", _STRUCK.sub(" ", _CHAT_CODES.sub(" ", line)))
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
