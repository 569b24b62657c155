"""Which provinces a run of words may stand for: by id, name, alias, abbreviation or near miss."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from marchland.board import Board, Terrain
from marchland.standard.reading.tokens import DASH, tokenise

_SMALL_WORDS = frozenset({"of", "the", "and"})
_GENERIC = frozenset(
    {"sea", "ocean", "gulf", "bay", "bight", "strait", "straits", "coast", "island", "islands"}
)
_INDEXED = 6
_SHORTEST_PREFIX = 3
_LONGEST_UNMENDED = 4
"""A word of no more letters is a slip away from too many names, unless it only swaps two."""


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
        self._words: set[str] = set()
        self._phrases: set[tuple[tuple[str, ...], str]] = set()
        """The names of several words, with their provinces."""
        self._seas = {id for id, province in board.provinces.items() if province.terrain is Terrain.SEA}
        for id, province in board.provinces.items():
            self._add(id, id, Fit.EXACT, Fit.HINT)
            self._add(province.name, id, Fit.EXACT, Fit.PREFIX)
            self._names.add("".join(tokenise(province.name).words))
            for alias in province.aliases:
                self._add(alias, id, Fit.ALIAS, Fit.PART)

    def _add(self, text: str, province: str, whole: Fit, partial: Fit) -> None:
        tokens = tokenise(text).words
        every = tuple(word for word in tokens if word != DASH)
        words = tuple(word for word in every if word not in _SMALL_WORDS) or every
        if not words:
            return
        forms = [(words, whole, partial)]
        self._words.update(every)
        if len(every) > 1:
            self._phrases |= {(words, province), (every, province)}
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
        """Whether some word of a name or an alias starts so."""
        return any(whole.startswith(word) for whole in self._words)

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
            if len(word) > _LONGEST_UNMENDED:
                found |= self._near_misses(words, reserved, n)
            elif len(word) == _LONGEST_UNMENDED and (swapped := self._swapped(word)):
                found[n, n + 1] = swapped
            if len(word) > _SHORTEST_PREFIX and (n, n + 1) not in found:
                glued = {id: Fit.MISSPELT for name, id in self._phrases if _is_run_together(word, name)}
                if glued:
                    found[n, n + 1] = glued
        runs = {run: self._likely(words[slice(*run)], places) for run, places in found.items()}
        # "North Sea" is one place, and not a move from the North Atlantic to Seattle.
        wholes = [
            (a, b) for (a, b), places in runs.items() if b - a > 1 and _binds(words[a:b], places, reserved[a])
        ]
        runs = {
            (start, end): places
            for (start, end), places in runs.items()
            if not any(a <= start and end <= b and end - start < b - a for a, b in wholes)
        }
        return runs | dict(_restated(words, runs))

    def _likely(self, words: Sequence[str], places: Places) -> Places:
        """A full name means that province alone. An id or alias may also be the start of another's name."""
        if min(places.values()) > Fit.ALIAS:
            return places
        worst = Fit.ALIAS if len(words) > 1 or words[0] in self._names else Fit.PREFIX
        return {province: fit for province, fit in places.items() if fit <= worst}

    def _swapped(self, word: str) -> dict[str, Fit]:
        """The names that a word spells with two neighbouring letters the wrong way round: "Keil"."""
        mended = (word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(1, len(word) - 1))
        return {province: Fit.MISSPELT for name in mended for province in self._joined.get(name, ())}

    def _near_misses(
        self, words: Sequence[str], reserved: Sequence[bool], odd: int
    ) -> dict[tuple[int, int], dict[str, Fit]]:
        from rapidfuzz import process  # Slow to load, and seldom needed.
        from rapidfuzz.distance import OSA

        found = {}
        for start in range(max(0, odd - 2), odd + 1):
            for end in range(odd + 1, min(len(words), odd + 4) + 1):
                if reserved[start] or (reserved[end - 1] and words[end - 1] not in _GENERIC):
                    continue
                text = "".join(word for word in words[start:end] if word != DASH)
                slips = 1 + (len(words[odd]) >= 8) + (len(words[odd]) >= 11)
                near = process.extract(
                    text, list(self._joined), scorer=OSA.distance, score_cutoff=slips, limit=None
                )
                places = {province: Fit.MISSPELT for key, _, _ in near for province in self._joined[key]}
                if places:
                    found[start, end] = places
        return found


def _is_run_together(word: str, name: Sequence[str]) -> bool:
    """Whether a word is the starts of a name's first two or more words: "NAtl", "EngCh", "GoLyon"."""
    if len(name) < 2:
        return False
    rests = (word[n:] for n in range(1, len(word)) if name[0].startswith(word[:n]))
    return any(name[1].startswith(rest) or _is_run_together(rest, name[1:]) for rest in rests)


def _restated(
    words: Sequence[str], runs: Mapping[tuple[int, int], Places]
) -> Iterator[tuple[tuple[int, int], Places]]:
    """A name followed by its id, or the reverse, is one place: "Paris (Par)"."""
    for (start, middle), first in runs.items():
        for end in range(middle + 1, middle + 5):
            second = runs.get((middle, end), {})
            both = {id: Fit.EXACT for id in second if first.get(id) == second[id] == Fit.EXACT}
            if both and words[start:middle] != words[middle:end]:
                yield (start, end), both


def _binds(words: Sequence[str], places: Places, starts_reserved: bool) -> bool:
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
