"""Which provinces a run of words may stand for: by id, name, alias, abbreviation or near miss."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from marchland.board import Board, Terrain
from marchland.standard.parser.tokens import DASH, tokenise

_SMALL_WORDS = frozenset({"of", "the", "and"})
_GENERIC = frozenset(
    {"sea", "ocean", "gulf", "bay", "bight", "strait", "straits", "coast", "island", "islands"}
)
_CONSONANTS = re.compile(r"[a-z][b-df-hj-np-tv-z]{2,4}")
_INDEXED = 6
_SHORTEST_PREFIX = 3
_LONGEST_UNCORRECTED = 4
"""A word this short is one typo away from too many names, so only swapped letters are corrected."""


class Fit(IntEnum):
    """How well some words fit a province, the best first."""

    EXACT = 0
    ALIAS = 1
    PREFIX = 2
    """The start of its name."""
    PART = 3
    """The start of an alias or of a later word, or its initials."""
    MISSPELT = 4
    HINT = 5
    """Too short to be taken for it, but enough to offer it."""


Places = Mapping[str, Fit]


class _Spelling(NamedTuple):
    words: tuple[str, ...]
    province: str
    whole: Fit
    """The fit of all its words in full."""
    partial: Fit
    hyphenated: bool
    sea: bool
    """It may be followed by "Sea" or the like, whether or not the map says so."""


class Names:
    def __init__(self, board: Board) -> None:
        self._by_start: dict[str, list[_Spelling]] = {}
        """By each start of their first word, up to `_INDEXED` letters."""
        self._joined: dict[str, set[str]] = {}
        """Every name and alias without its spaces."""
        self._names: set[str] = set()
        self._prefixes: set[str] = set()
        self._phrases: dict[str, set[tuple[tuple[str, ...], str]]] = {}
        """The names of several words, with their provinces, by their first letter."""
        self._seas = {id for id, province in board.provinces.items() if province.terrain is Terrain.SEA}
        for id, province in board.provinces.items():
            self._add(id, id, Fit.EXACT, Fit.HINT)
            self._add(province.name, id, Fit.EXACT, Fit.PREFIX)
            self._names.add("".join(tokenise(province.name).words))
            for alias in province.aliases:
                self._add(alias, id, Fit.ALIAS, Fit.PART)
        self._keys = list(self._joined)
        self._shortened = lru_cache(maxsize=4096)(self._find_shortened)
        self._within = lru_cache(maxsize=4096)(self._find_within)

    def _add(self, text: str, province: str, whole: Fit, partial: Fit) -> None:
        tokens = tokenise(text).words
        every = tuple(word for word in tokens if word != DASH)
        words = tuple(word for word in every if word not in _SMALL_WORDS) or every
        if not words:
            return
        forms = [(words, whole, partial)]
        self._prefixes.update(word[: n + 1] for word in every for n in range(len(word)))
        if len(every) > 1:
            for parts in (words, every):
                self._phrases.setdefault(parts[0][0], set()).add((parts, province))
            forms += [(("".join(parts),), whole, partial) for parts in (words, every)]
            forms += [(("".join(word[0] for word in parts),), Fit.PART, Fit.HINT) for parts in (words, every)]
            forms += [
                (words[n:], Fit.PART, Fit.PART) for n in range(1, len(words)) if words[n] not in _GENERIC
            ]
        for form, fit, partial_fit in dict.fromkeys(forms):
            spelling = _Spelling(form, province, fit, partial_fit, DASH in tokens, province in self._seas)
            for start in {form[0][: n + 1] for n in range(_INDEXED)}:
                self._by_start.setdefault(start, []).append(spelling)
        for key in ("".join(every), words[0] if set(words[1:]) <= _GENERIC else "".join(words)):
            self._joined.setdefault(key, set()).add(province)

    def is_exact(self, word: str) -> bool:
        return any(
            s.words == (word,) and s.whole <= Fit.ALIAS for s in self._by_start.get(word[:_INDEXED], ())
        )

    def shortens(self, word: str) -> bool:
        """Return whether a word is the start of any word of a name or an alias."""
        return word in self._prefixes

    def find(self, words: Sequence[str], reserved: Sequence[bool]) -> dict[tuple[int, int], Places]:
        """The provinces for each run (start, end) of words. A reserved word alone is no abbreviation."""
        found: dict[tuple[int, int], dict[str, Fit]] = {}
        for start, word in enumerate(words):
            for spelling in self._by_start.get(word[:_INDEXED], ()):
                for end, fit in _matches(spelling, words, reserved, start):
                    if fit <= Fit.ALIAS or not all(reserved[start:end]):
                        places = found.setdefault((start, end), {})
                        places[spelling.province] = min(fit, places.get(spelling.province, fit))
        known = {
            n
            for (start, end), places in found.items()
            if min(places.values()) < Fit.HINT
            for n in range(start, end)
        }
        for n, word in enumerate(words):
            if reserved[n] or n in known:
                continue
            if len(word) > _LONGEST_UNCORRECTED:
                found |= self._near_misses(words, reserved, n)
            if shortened := self._shortened(word):
                found.setdefault((n, n + 1), shortened)
                if _GENERIC.intersection(words[n + 1 : n + 2]):
                    found.setdefault((n, n + 2), shortened)
        runs = {run: self._likely(words[slice(*run)], places) for run, places in found.items()}
        # "North Sea" is one place, and not a move from the North Atlantic to Seattle.
        wholes = [
            (a, b)
            for (a, b), places in runs.items()
            if b - a > 1 and _is_one_name(words[a:b], places, reserved[a])
        ]
        runs = {
            (start, end): places
            for (start, end), places in runs.items()
            if not any(a <= start and end <= b and end - start < b - a for a, b in wholes)
        }
        return runs | dict(_name_with_id(words, runs))

    def _likely(self, words: Sequence[str], places: Places) -> Places:
        """A full name means that province alone. An id or alias may also be the start of another's name."""
        if min(places.values()) > Fit.ALIAS:
            return places
        worst = Fit.ALIAS if len(words) > 1 or words[0] in self._names else Fit.PREFIX
        return {province: fit for province, fit in places.items() if fit <= worst}

    def _find_shortened(self, word: str) -> dict[str, Fit]:
        """Return the provinces for a word with swapped letters, run together or without vowels.

        Examples are "Keil", "EngCh" and "Blk".
        """
        found: list[str] = []
        if len(word) == _LONGEST_UNCORRECTED:
            swaps = (word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(1, len(word) - 1))
            found = [province for name in swaps for province in self._joined.get(name, ())]
        if not found and len(word) > _SHORTEST_PREFIX:
            found = [id for name, id in self._phrases.get(word[0], ()) if _is_run_together(word, name)]
        if not found and _CONSONANTS.fullmatch(word):
            names = (s for s in self._by_start.get(word[0], ()) if s.partial is Fit.PREFIX)
            found = [s.province for s in names if re.match(".*".join(word), "".join(s.words))]
        return dict.fromkeys(found, Fit.MISSPELT)

    def _near_misses(
        self, words: Sequence[str], reserved: Sequence[bool], odd: int
    ) -> dict[tuple[int, int], dict[str, Fit]]:
        """Return the names that a misspelt word may be, alone or with the words of a name around it."""
        first, last = odd, odd + 1
        while first > max(0, odd - 2) and self._may_be_in_name(words[first - 1]):
            first -= 1
        while last < min(len(words), odd + 4) and self._may_be_in_name(words[last]):
            last += 1
        typos = 1 + (len(words[odd]) >= 8) + (len(words[odd]) >= 11)
        found = {}
        for start, end in product(range(first, odd + 1), range(odd + 1, last + 1)):
            if not (reserved[start] or (reserved[end - 1] and words[end - 1] not in _GENERIC)):
                found[start, end] = self._within("".join(words[start:end]).replace(DASH, ""), typos)
        return {run: places for run, places in found.items() if places}

    def _may_be_in_name(self, word: str) -> bool:
        return word == DASH or word in _GENERIC or self.shortens(word)

    def _find_within(self, text: str, typos: int) -> dict[str, Fit]:
        from rapidfuzz import process  # Slow to load, and seldom needed.
        from rapidfuzz.distance import OSA

        near = process.extract(text, self._keys, scorer=OSA.distance, score_cutoff=typos, limit=None)
        return {province: Fit.MISSPELT for key, _, _ in near for province in self._joined[key]}


def _is_run_together(word: str, name: Sequence[str]) -> bool:
    """Whether a word is the starts of a name's first two or more words: "NAtl", "EngCh", "GoLyon"."""
    if len(name) < 2:
        return False
    rests = (word[n:] for n in range(1, len(word)) if name[0].startswith(word[:n]))
    return any(name[1].startswith(rest) or _is_run_together(rest, name[1:]) for rest in rests)


def _name_with_id(
    words: Sequence[str], runs: Mapping[tuple[int, int], Places]
) -> Iterator[tuple[tuple[int, int], Places]]:
    """A name followed by its id, or the reverse, is one place: "Paris (Par)"."""
    for (start, middle), first in runs.items():
        for end in range(middle + 1, middle + 5):
            second = runs.get((middle, end), {})
            both = {id: Fit.EXACT for id in second if first.get(id) == second[id] == Fit.EXACT}
            if both and words[start:middle] != words[middle:end]:
                yield (start, end), both


def _is_one_name(words: Sequence[str], places: Places, starts_reserved: bool) -> bool:
    """Whether a run of several words is surely one name."""
    best = min(places.values())
    return best <= Fit.ALIAS or (best <= Fit.PART and not starts_reserved and DASH not in words)


def _matches(
    spelling: _Spelling, words: Sequence[str], reserved: Sequence[bool], start: int
) -> Iterator[tuple[int, Fit]]:
    """Where a run of words may end that spells out or shortens this spelling, word by word."""
    at, letters, full, dashed = start, 0, True, False
    for count, expected in enumerate(spelling.words, 1):
        while count > 1 and at < len(words) and (words[at] == DASH or words[at] in _SMALL_WORDS):
            dashed |= words[at] == DASH and not spelling.hyphenated
            at += 1
        if at == len(words) or not expected.startswith(words[at]):
            return
        # The S of "Iri S" is a support, and not the start of "Sea".
        if count > 1 and reserved[at] and expected != words[at]:
            return
        full &= expected == words[at]
        letters += len(words[at])
        at += 1
        last = count == len(spelling.words)
        if last and full and spelling.whole <= Fit.ALIAS:
            yield at, Fit.PREFIX if dashed else spelling.whole
        elif not dashed:
            fit = spelling.whole if last and full else spelling.partial
            yield at, fit if letters >= _SHORTEST_PREFIX else Fit.HINT
        before_generic = at < len(words) and words[at] in _GENERIC
        if last and spelling.sea and letters >= _SHORTEST_PREFIX and before_generic:
            yield at + 1, Fit.PART
