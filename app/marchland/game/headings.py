"""Which seat a name or a heading stands for."""

import re
from collections.abc import Mapping

from marchland.board import Board
from marchland.game.cleaning import ASIDE, fold, words_of
from marchland.game.rules import MASTER

_LONE_ORDERS = frozenset({"waive", "waives", "hold", "holds", "pass", "all", "build", "disband"})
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
_FIRST_CELL = re.compile(r"([^\W\d]+)(?:\s[-–—]\s|\s?[|,]\s?)(.+)")


def find_seat(board: Board, name: str, players: Mapping[str, str] | None = None) -> str | None:
    """The seat that an id, a name, an adjective or one of the powers' players stands for."""
    return _seats(board, players).get(tuple(words_of(name)))


class Headings:
    """The forms that a heading may take on one board."""

    def __init__(self, board: Board, players: Mapping[str, str] | None) -> None:
        self._seats = _seats(board, players)
        self._places = {fold(name) for id, p in board.provinces.items() for name in (id, p.name, *p.aliases)}

    def seat(self, head: str, alone: bool) -> str | None:
        """The seat in "France", "French orders for Spring 1901", "France (Bob)" or "Austria-Hungary"."""
        seats, words = self._seats, words_of(ASIDE.sub(" ", head)) or words_of(head)
        if named := seats.get(tuple(words)) or seats.get(_gist(words)):
            return named
        double_barrelled = re.fullmatch(r"\w+-\w+", head) and len(words) > 1 and not self._is_place(words[1])
        if not (alone or double_barrelled) or not (gist := _gist(words)):
            return None
        if named := seats.get(gist[:1]):
            return named
        begun = {seat for key, seat in seats.items() if key[0].startswith(gist[0]) and seat != MASTER}
        return begun.pop() if len(gist) == len(begun) == 1 else None

    def misspelt(self, head: str) -> str | None:
        """The one power whose name is a slip away: "Frnace". A word that may be a place is no slip."""
        gist = _gist(words_of(head))
        if len(gist) != 1 or len(word := gist[0]) < _SHORTEST_SLIP or self._is_place(word):
            return None
        from rapidfuzz.distance import OSA  # Slow to load, and seldom needed.

        near = {seat for key, seat in self._seats.items() if OSA.distance(word, " ".join(key)) == 1}
        doubtful = MASTER in near or any(OSA.distance(word, place) == 1 for place in self._places)
        return near.pop() if len(near) == 1 and not doubtful else None

    def whole(self, line: str) -> str | None:
        """The seat in "Power: France", "France - Bob" or "Bob (France)"."""
        if ":" in line.rstrip(":") and not _gist(words_of(line.partition(":")[0])):
            return self._power(" ".join(_gist(words_of(line))))
        if match := _LABELLED.fullmatch(line.rstrip(":")):
            parts = match[1], match[2] or match[3]
            for power, player in (parts, parts[::-1]):
                if (named := self._power(power)) and self.is_name(player):
                    return named
        return None

    def in_first_cell(self, line: str) -> str | None:
        """The seat of one row of a table: "Turkey | A Con - Bul"."""
        match = _FIRST_CELL.fullmatch(line)
        return self._power(match[1]) if match and self._places.intersection(words_of(match[2])) else None

    def named_in(self, line: str) -> str | None:
        named = {self._power(word) for word in words_of(line)} - {None}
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
        return None if fold(text) in self._places else self._seats.get(tuple(words_of(text)))

    def _is_place(self, word: str) -> bool:
        return len(word) > 1 and any(name.startswith(word) for name in self._places)


def is_title(words: list[str], line: str) -> bool:
    """Whether a line only names the phase: "Spring 1901", "Builds:"."""
    return not _gist(words) and (len(words) > 1 or ":" in line or any(map(_DATE.fullmatch, words)))


def _gist(words: list[str]) -> tuple[str, ...]:
    """Without the dates and the words that any heading may have."""
    return tuple(word for word in words if word not in _HEADING_WORDS and not _DATE.fullmatch(word))


def _seats(board: Board, players: Mapping[str, str] | None) -> dict[tuple[str, ...], str]:
    seats = {key: power for power, player in (players or {}).items() if (key := tuple(words_of(player)))}
    seats |= {("gm",): MASTER, ("master",): MASTER, ("game", "master"): MASTER}
    powers = board.setup.powers
    # An id outranks another power's name, and a name another's adjective.
    for spelling in ("adjective", "name", "id"):
        for power in powers:
            words = words_of(getattr(power, spelling))
            seats |= {key: power.id for key in (_gist(words), tuple(words)) if key}
    return seats
