"""The power and the phase that a heading names."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache

from marchland.board import Board
from marchland.game.messages.dates import SEASONS, Phase, plain_dates
from marchland.game.messages.text import BRACKETS, fold, words_of
from marchland.game.rules import MASTER

OTHER_NAMES = {
    "austrian": ("austro-hungarian", "austria-hungary"),
    "english": ("british", "britain", "great britain", "united kingdom"),
    "soviet": ("russian",),
    "turkish": ("ottoman",),
}
"""What players also call the powers that have these adjectives."""
_DATE = re.compile(r"[sfwa]?\d{2,4}[a-z]?|d?\d+")
_MONTH = re.compile(r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*")
_LONE_ORDERS = frozenset({"waive", "waives", "hold", "holds", "pass", "all", "build", "disband", "retreat"})
_HEADING_WORDS = frozenset(SEASONS).union(
    re.findall(
        r"\w+",
        """order orders move moves movement retreat retreats build builds adjustment adjustments budget
        disbands removals phase turn day game season year today power
        country empire centres centers unit units armies fleets placement diplomacy investments for from of
        the s my our here are is this these and final revised new updated corrected subject re i m am
        provisional preliminary official set submitted playing as follows""",
    )
)
_POWER_AND_PLAYER = re.compile(
    r"(.+?)\s*(?:[(\[]([^()\[\]]+)[)\]]|(?:\s(?:[-–—]|as|playing)\s|[/|,])\s*(.+))"
)
"""Either way round: "England - Alice", "Alice (England)"."""
_ORDERS_OF = re.compile(r"\b(?:here|these|below|my)(?: \w+){0,5} (?:orders|moves)\b(?: (?:for|of|as) \w+)?")
_TABLE_ROW = re.compile(r"([^\W\d]+)(\s[-–—]\s|\s?[|,]\s?)(.+)")
_SHORTEST_MISSPELT = 5
_SHORTEST_PREFIX = 3


def find_seat(board: Board, name: str, players: Mapping[str, str] | None = None) -> str | None:
    """Return the seat that has this id, name, adjective or player."""
    return headings_of(board, players).seats.get(tuple(words_of(name)))


def headings_of(board: Board, players: Mapping[str, str] | None) -> "Headings":
    return _cached_headings(board, tuple((players or {}).items()))


class Headings:
    """Recognises the powers and the provinces of one board in a line."""

    def __init__(self, board: Board, players: tuple[tuple[str, str], ...]) -> None:
        self._board = board
        self.seats = {key: power for power, player in players if (key := tuple(words_of(player)))}
        self.seats |= {("gm",): MASTER, ("master",): MASTER, ("game", "master"): MASTER}
        for power in board.setup.powers:
            self.seats |= {
                tuple(words_of(name)): power.id for name in OTHER_NAMES.get(fold(power.adjective), ())
            }
        # An id outranks another power's name, and a name another's adjective.
        for spelling in ("adjective", "name", "id"):
            for power in board.setup.powers:
                words = words_of(getattr(power, spelling))
                self.seats |= {key: power.id for key in (self._significant(words), tuple(words)) if key}

    @cached_property
    def _places(self) -> dict[str, str]:
        provinces = self._board.provinces.items()
        return {fold(name): id for id, p in provinces for name in (*p.aliases, p.name, id)}

    @cached_property
    def _by_prefix(self) -> dict[str, set[str]]:
        """The provinces with a word in their id, name or aliases that starts with each string."""
        index = defaultdict(set)
        for name, id in self._places.items():
            for word in set(words_of(name)) - {"the", "of", "and"}:
                for end in range(min(_SHORTEST_PREFIX, len(word)), len(word) + 1):
                    index[word[:end]].add(id)
        # "P12" is that province, though it also starts P120 to P129.
        return dict(index) | {name: {id} for name, id in self._places.items() if len(index.get(name, ())) > 3}

    def phase(self, text: str) -> Phase:
        """Return what a text says about the phase, in the words of the board's calendar."""
        return Phase.named_in(text, self._board.setup)

    def _significant(self, words: list[str]) -> tuple[str, ...]:
        """Drop the dates, and the words that any heading may have."""
        words, _ = plain_dates(words, self._board.setup)
        return tuple(word for word in words if word not in _HEADING_WORDS and not _DATE.fullmatch(word))

    def provinces_in(self, text: str) -> list[set[str]]:
        """Return, for each word that may be part of a province's name, those provinces."""
        return [self._by_prefix[word] for word in words_of(text) if word in self._by_prefix]

    def powers_in(self, text: str) -> set[str]:
        """Return the powers that are named anywhere in a text, by up to three words."""
        words = words_of(text)
        runs = (tuple(words[n : n + size]) for n in range(len(words)) for size in (1, 2, 3))
        return {self.seats[run] for run in runs if run in self.seats and len("".join(run)) > 2} - {MASTER}

    def seat(self, head: str, alone: bool) -> str | None:
        """Return the seat in "France", "French orders for Spring 1901", "France (Bob)" or "Austria-Hungary".

        `alone` says that a colon ends the line, which allows "FRA:" and "France, played by Bob:".
        """
        words = words_of(BRACKETS.sub(" ", head)) or words_of(head)
        significant = self._significant(words)
        if named := self.seats.get(tuple(words)) or self.seats.get(significant):
            return named
        second = re.fullmatch(r"\w+-([^\W\d]+)(?: ?[(\[].*| orders.*)?", head)
        hyphenated = second and fold(second[1]) not in self._by_prefix
        if not (alone or hyphenated) or not significant:
            return None
        if len(significant) == 1:
            begun = {seat for key, seat in self.seats.items() if key[0].startswith(significant[0])} - {MASTER}
            return begun.pop() if len(begun) == 1 else None
        player = (
            hyphenated or significant[1] in ("played", "by") or _MONTH.fullmatch(" ".join(significant[1:]))
        )
        return self.seats.get(significant[:1]) if player and len(self.powers_in(head)) < 2 else None

    def misspelt(self, head: str) -> str | None:
        """Return the only power whose name is one typo away, unless a province's name is as close."""
        words = self._significant(words_of(head))
        if len(words) != 1 or len(word := words[0]) < _SHORTEST_MISSPELT or word in self._by_prefix:
            return None
        from rapidfuzz.distance import OSA  # Slow to load, and seldom needed.

        near = {seat for key, seat in self.seats.items() if OSA.distance(word, " ".join(key)) == 1}
        if len(near) != 1 or MASTER in near or any(OSA.distance(word, name) == 1 for name in self._places):
            return None
        return near.pop()

    def labelled(self, line: str) -> str | None:
        """Return the seat in "Power: France", "France - Bob" or "Bob (France)"."""
        if ":" in line.rstrip(":") and not self._significant(words_of(line.partition(":")[0])):
            return self._power(" ".join(self._significant(words_of(line))))
        if match := _POWER_AND_PLAYER.fullmatch(line.rstrip(":")):
            parts = match[1], match[2] or match[3]
            for power, player in (parts, parts[::-1]):
                if (named := self._power(power)) and (self.is_name(player) or self._is_handle(player)):
                    return named
        return None

    def in_sentence(self, line: str) -> str | None:
        """Return the power in "Sorry that they are late, but here are the French orders"."""
        powers = self.powers_in(line)
        found = _ORDERS_OF.findall(" ".join(words_of(line)))
        return powers.pop() if len(powers) == 1 and any(map(self.powers_in, found)) else None

    def in_first_cell(self, line: str, pipes_only: bool) -> str | None:
        """Return the power in a row of a table: "Turkey | A Con - Bul"."""
        match = _TABLE_ROW.fullmatch(line)
        if not match or (pipes_only and "|" not in match[2]):
            return None
        return self._power(match[1]) if self._places.keys() & words_of(match[3]) else None

    def is_title(self, line: str) -> bool:
        """Return whether a line has only a heading's words, and no power: "Spring 1901", "Builds:"."""
        words = words_of(line)
        if not words or self._significant(words) or (":" not in line and _LONE_ORDERS.issuperset(words)):
            return False
        if re.match(r"(?:build|disband) \d\b", " ".join(words)):  # "Build 2 fleets" is meant as an order.
            return False
        return not any(word in self._places for word in words)

    def is_name(self, text: str) -> bool:
        """Return whether some words can only be a person's name."""
        words = re.findall(r"[^\W_]+", text)
        return (
            0 < len(words) <= 3
            and all(word.istitle() and word.isalpha() and not self._power(word) for word in words)
            and not self.provinces_in(text)
            and fold(words[0]) not in _LONE_ORDERS
        )

    def _is_handle(self, text: str) -> bool:
        """Return whether a text is a user name such as "kim_k" or "robin99"."""
        return bool(re.fullmatch(r"@\w+|\w*[\d_]\w*", text)) and not self.provinces_in(text)

    def _power(self, text: str) -> str | None:
        """A power that shares its name with a province may be an order's target, so it does not count."""
        return None if fold(text) in self._places else self.seats.get(tuple(words_of(text)))


_cached_headings = lru_cache(maxsize=4)(Headings)
