"""Every meaning that each word of a line may have. The grammar and the position choose among them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from marchland.board import Board, Movement
from marchland.game.messages.headings import OTHER_NAMES
from marchland.standard.chart import Chart, compass_words
from marchland.standard.parser.names import Fit, Names
from marchland.standard.parser.tokens import DASH, tokenise

_KEYWORDS = {
    "TO": "-, to, into, towards, toward, onto, - to -",
    "MOVE": "m, mv, move, moves, moving, go, goes, attack, attacks, attacking, sail, sails, march, "
    "marches, advance, advances, invade, invades, enter, enters, take, takes, moved, mto, send, sends, "
    "head, heads, mvs, att",
    "HOLD": "h, hld, hold, holds, holding, stand, stands, standing, stay, stays, stay put, stays put, "
    "remain, remains, xxx, xx, hold position, holds position, in place, unordered, held, std, sit, "
    "sits, wait, waits, defend, defends, stand firm, stands firm, stand fast, stands fast, "
    "hold its ground, holds its ground, stay where it is, stays where it is, no move, "
    "does nothing, does not move, doesn t move, nmr, not ordered, no order, no orders, no move received, "
    "no moves received, no order received, no orders received, no order given, no orders given, "
    "no order processed, no order submitted, no orders submitted",
    "SUPPORT": "s, sp, sup, sups, supp, supps, spt, supt, support, supports, supporting, helps, backs, "
    "assists, h s, hold and support, holds and supports",
    "CONVOY": "c, t, con, conv, cvy, convoy, convoys, convoies, convoying, convoyed, transport, "
    "transports, carry, carries, ferry, ferries",
    "VIA": "via, by, through, thru, with, using, over, across",
    "SEA": "sea, water, ship, boat",
    "LAND": "land, overland, foot",
    "FROM": "from, out of",
    "RETREAT": "r, ret, retreat, retreats, retreating, withdraw, withdraws, retreated, rto, flee, flees, "
    "fall back, falls back, rt, run, runs, escape, escapes",
    "DISBAND": "d, dis, disb, disband, disbands, disbanded, remove, removes, removed, rem, destroy, "
    "destroys, destroyed, otb, off the board, off board, off, off the map, box, dsb, delete, kill, "
    "removing, disbanding, eliminate, scrap, dies, no retreat, does not retreat, lose, get rid of",
    "BUILD": "b, +, bld, build, builds, built, building, raise, raises, add, create, place, recruit, "
    "construct, buy, buys, purchase, purchases",
    "WAIVE": "waive, waives, waived, no build, skip, forgo, wve, postpone, decline, do not build",
    "ON": "on, upon, against, for",
}
_TRANSFORM = (
    "t, tr, trans, transform, transforms, transforming, transformed, convert, converts, converting, "
    "become, becomes, change, changes, turn into, turns into, switch, switches, refit, refits"
)
"""Words only on a map where units may transform. Elsewhere they are talk."""
_FILLERS = (
    "the, in, at, on, of, my, our, his, her, their, its, unit, will, shall, should, is, i, we, please, new, "
    "an, gives, and, order, orders, provides, pls, plz, again, other, last, unused, unusable, defaults, own, "
    "second, third"
)
_CONTRACTIONS = {
    "sa": "s a",
    "sf": "s f",
    "ca": "c a",
    "sh": "s h",
    "sm": "s m",
    "vc": "via convoy",
    "moveviaconvoy": "via convoy to",
    "cto": "move to",
}
_OFTEN_MISSPELT = ("support", "supports", "convoy", "convoys", "retreat", "retreats", "disband")
_SELDOM_MISSPELT = ("holds", "moves", "build", "fleet")
"""They are so short that a typo which drops a letter may be a place's abbreviation."""
_NUMBERS = {"one": 1, "two": 2, "both": 2, "three": 3, "four": 4, "five": 5} | {
    str(n): n for n in range(1, 10)
}
_GENERIC_KINDS = {
    Movement.ARMY: ("a", "amy", "army", "armies", "troop"),
    Movement.FLEET: ("f", "fl", "flt", "fleet", "navy", "ship", "boat"),
}
_OTHER_KIND_NAMES = {
    "carrier": ("aircraft carrier",),
    "plane": ("aeroplane", "airplane", "aircraft", "air force"),
}
_SHORTEST_NATION = 3
_NAMELIKE = frozenset({"NATION", "SHORT_NATION", "COAST"})


class Tag(NamedTuple):
    """One thing that the words from some index up to `end` may be, such as a PLACE or a HOLD."""

    category: str
    end: int
    value: Any = None


class TaggedWords(NamedTuple):
    tags: list[list[Tag]]
    """What may be read next at each index, after any filler words."""
    skips: list[int]
    """For each index, the first one at or after it that is no filler."""
    unknown: list[str]


class Lexicon:
    def __init__(self, board: Board) -> None:
        self.names = Names(board)
        self._phrases: dict[tuple[str, ...], list[tuple[str, Any]]] = {}
        self._fillers = frozenset(_FILLERS.split(", "))
        self._coasts = {coast.lower() for province in board.provinces.values() for coast in province.coasts}
        self._nations: dict[str, set[str]] = {}
        """The powers whose name or adjective starts with each string."""
        for category, phrases in _KEYWORDS.items():
            self._add(category, None, phrases.split(", "))
        if board.setup.variant.transform:
            self._add("TRANSFORM", None, _TRANSFORM.split(", "))
        for word, number in _NUMBERS.items():
            self._add("NUMBER", number, [word])
        for power in board.setup.powers:
            for name in (power.name.lower(), power.adjective.lower()):
                for end in range(len(name)):
                    self._nations.setdefault(name[: end + 1], set()).add(power.id)
            self._add("NATION", power.id, [power.id, power.name, power.adjective])
            self._add("NATION", power.id, OTHER_NAMES.get(power.adjective.lower(), ()))
        for coast in sorted({"nc", "sc", "ec", "wc"} | self._coasts):
            self._add("COAST", coast.upper(), _coast_spellings(coast))
        for spelling, letters in _kind_spellings(board).items():
            self._add("KIND", letters, [spelling])
        self._longest = {words[0]: len(words) for words in sorted(self._phrases, key=len)}
        """The most words in a phrase that starts with each word."""
        self._known = self._fillers.union(*self._phrases)
        self._letters = sorted({"a", "f", *(kind.lower() for kind in board.kinds)})
        self.respell = lru_cache(maxsize=4096)(self._respell)

    def _add(self, category: str, value: Any, spellings: Iterable[str]) -> None:
        for words in {tokenise(spelling).words for spelling in spellings} - {()}:
            self._phrases.setdefault(words, []).append((category, value))

    def _respell(self, word: str) -> str:
        """Split or correct a word that means nothing as it stands: "apar", "spanc", "sh", "suports"."""
        if word in self._known or self.names.is_exact(word):
            return word
        if word in _CONTRACTIONS:
            return _CONTRACTIONS[word]
        if self.names.shortens(word):
            return word
        for kind, coast in product(("", *self._letters), ("", *sorted(self._coasts))):
            place = word.removeprefix(kind).removesuffix(coast)
            if kind + place + coast == word and self.names.is_exact(place):
                return f"{kind} {place} {coast}"
        from rapidfuzz.distance import OSA  # Slow to load, and seldom needed.

        verbs = (*_OFTEN_MISSPELT, *(verb for verb in _SELDOM_MISSPELT if len(word) >= len(verb)))
        if "transform" in self._known:
            verbs += ("transform", "transforms")
        verb = next((verb for verb in verbs if OSA.distance(word, verb) == 1), None)
        return verb if verb and not self.names.find([word], [False]) else word

    def tag(self, words: Sequence[str], bullets: bool) -> TaggedWords:
        """Tag each word. With `bullets`, a plus sign may be a bullet; otherwise it means a build."""
        size = len(words)
        tags = [self._phrases_at(words, start) for start in range(size)] + [[]]
        before_kind = [any(tag.category == "KIND" for tag in following) for following in tags[1:]]
        for start, word in enumerate(words):
            if before_kind[start] or len(word) >= _SHORTEST_NATION:
                nations = self._nations.get(word, ())
                tags[start] += (Tag("SHORT_NATION", start + 1, power) for power in sorted(nations))
        # The adjective in "F Nth - English" is the start of the Channel's name all the same.
        reserved = [
            word in self._fillers or any(x.end == n + 1 and x.category not in _NAMELIKE for x in tags[n])
            for n, word in enumerate(words)
        ]
        nation = [any(x.category == "NATION" for x in tags[n]) for n in range(size)]
        for (start, end), places in self.names.find(words, reserved).items():
            if not (nation[start] and min(places.values()) >= Fit.MISSPELT):
                tags[start].append(Tag("PLACE", end, places))
        covered = {n for start in range(size) for tag in tags[start] for n in range(start, tag.end)}
        unknown = [word for n, word in enumerate(words) if n not in covered and word not in self._fillers]
        skips = list(range(size + 1))
        for n, word in reversed(list(enumerate(words))):
            if word == "a" and n + 1 < size and words[n + 1] in ("unit", "new"):
                tags[n], skips[n] = tags[n + 1], skips[n + 1]
            elif word in self._fillers or (word == "a" and before_kind[n]) or (word == "+" and bullets):
                tags[n] += tags[n + 1]
                skips[n] = skips[n + 1]
        return TaggedWords(tags, skips, unknown)

    def _phrases_at(self, words: Sequence[str], start: int) -> list[Tag]:
        return [
            Tag(category, end, value)
            for end in range(start + 1, min(len(words), start + self._longest.get(words[start], 0)) + 1)
            for category, value in self._phrases.get(tuple(words[start:end]), ())
        ]


def _coast_spellings(coast: str) -> list[str]:
    spellings = [coast, f"{coast} coast"]
    if compass := compass_words(coast.upper()):
        points = [joint.join(compass) + ending for joint in ("", " ", DASH) for ending in ("", "ern")]
        letters = "".join(word[0] for word in compass)
        spellings += [
            *points,
            *(f"{point} coast" for point in (*points, letters)),
            f"{letters}c",
        ]
        if letters != "s":  # That is a support.
            spellings.append(letters)
    return spellings


def _kind_spellings(board: Board) -> dict[str, tuple[str, ...]]:
    """Words to the unit kinds that they may mean, in the map's order: "army" may be light or heavy."""
    kinds = board.setup.kinds
    loose: dict[str, tuple[str, ...]] = {}
    for kind in kinds:
        for word in {*_GENERIC_KINDS[kind.moves], *kind.name.lower().split()}:
            loose[word] = (*loose.get(word, ()), kind.letter)
    exact = {
        name.lower(): (kind.letter,)
        for kind in kinds
        for name in (
            kind.name,
            _plural(kind.name),
            kind.letter,
            *_OTHER_KIND_NAMES.get(kind.name.lower(), ()),
        )
    }
    return loose | exact


def _plural(name: str) -> str:
    return f"{name[:-1]}ies" if name.endswith("my") else f"{name}s"


@lru_cache(maxsize=4)
def lexicon_of(chart: Chart) -> Lexicon:
    """Return the board's lexicon, which all games on that board share."""
    return Lexicon(chart.board)
