"""Every meaning that each word of a line may have. The grammar and the position choose among them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from marchland.board import Board, Movement
from marchland.standard.chart import Chart, compass_words
from marchland.standard.reading.names import Fit, Names
from marchland.standard.reading.tokens import DASH, tokenise

_KEYWORDS = {
    "TO": "-, to, into, towards, toward, onto, - to -",
    "MOVE": "m, mv, move, moves, moving, go, goes, attack, attacks, attacking, sail, sails, march, "
    "marches, advance, advances, invade, invades, enter, enters, take, takes, moved, mto, send, sends, "
    "head, heads, mvs, att",
    "HOLD": "h, hld, hold, holds, holding, stand, stands, standing, stay, stays, stay put, stays put, "
    "remain, remains, xxx, xx, hold position, holds position, in place, unordered, held, std, sit, "
    "sits, wait, waits, defend, defends, stand firm, stands firm, stand fast, stands fast, "
    "hold its ground, holds its ground, stay where it is, stays where it is, no move, "
    "does nothing, does not move, doesn t move",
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
"""They are so short that a slip which drops a letter may be a place's abbreviation."""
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
_OTHER_ADJECTIVES = {
    "austrian": ("austro-hungarian",),
    "english": ("british", "britain"),
    "soviet": ("russian",),
    "turkish": ("ottoman",),
}
_SHORTEST_NATION = 3
_NAMELIKE = frozenset({"NATION", "SHORT_NATION", "COAST"})


class Lexeme(NamedTuple):
    category: str
    end: int
    value: Any = None


class Lattice(NamedTuple):
    lexemes: list[list[Lexeme]]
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
        self._nations = {
            word: power.id for power in board.setup.powers for word in (power.name, power.adjective)
        }
        for category, phrases in _KEYWORDS.items():
            self._learn(category, None, phrases.split(", "))
        for word, number in _NUMBERS.items():
            self._learn("NUMBER", number, [word])
        for power in board.setup.powers:
            self._learn("NATION", power.id, [power.id, power.name, power.adjective])
            self._learn("NATION", power.id, _OTHER_ADJECTIVES.get(power.adjective.lower(), ()))
        for coast in sorted({"nc", "sc", "ec", "wc"} | self._coasts):
            self._learn("COAST", coast.upper(), _coast_spellings(coast))
        for spelling, letters in _kind_spellings(board).items():
            self._learn("KIND", letters, [spelling])
        self._longest = max(map(len, self._phrases))
        self._known = self._fillers.union(*self._phrases)
        self._letters = sorted({"a", "f", *(kind.lower() for kind in board.kinds)})
        self.respell = lru_cache(maxsize=4096)(self._respell)

    def _learn(self, category: str, value: Any, spellings: Iterable[str]) -> None:
        for words in {tokenise(spelling).words for spelling in spellings} - {()}:
            self._phrases.setdefault(words, []).append((category, value))

    def _respell(self, word: str) -> str:
        """What a word that means nothing as it stands was meant for: "apar", "spanc", "sh", "suports"."""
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
        verb = next((verb for verb in verbs if OSA.distance(word, verb) == 1), None)
        return verb if verb and not self.names.find([word], [False]) else word

    def scan(self, words: Sequence[str], bullets: bool) -> Lattice:
        """With `bullets`, a plus sign may be one; otherwise it always means a build."""
        size = len(words)
        lexemes = [self._phrases_at(words, start) for start in range(size)] + [[]]
        before_kind = [any(lexeme.category == "KIND" for lexeme in following) for following in lexemes[1:]]
        for start, word in enumerate(words):
            if before_kind[start] or len(word) >= _SHORTEST_NATION:
                nations = {power for name, power in self._nations.items() if name.lower().startswith(word)}
                lexemes[start] += (Lexeme("SHORT_NATION", start + 1, power) for power in sorted(nations))
        # The adjective in "F Nth - English" is the start of the Channel's name all the same.
        reserved = [
            word in self._fillers or any(x.end == n + 1 and x.category not in _NAMELIKE for x in lexemes[n])
            for n, word in enumerate(words)
        ]
        nation = [any(x.category == "NATION" for x in lexemes[n]) for n in range(size)]
        for (start, end), places in self.names.find(words, reserved).items():
            if not (nation[start] and min(places.values()) >= Fit.MISSPELT):
                lexemes[start].append(Lexeme("PLACE", end, places))
        covered = {n for start in range(size) for lexeme in lexemes[start] for n in range(start, lexeme.end)}
        unknown = [word for n, word in enumerate(words) if n not in covered and word not in self._fillers]
        skips = list(range(size + 1))
        for n, word in reversed(list(enumerate(words))):
            if word == "a" and n + 1 < size and words[n + 1] in ("unit", "new"):
                lexemes[n], skips[n] = lexemes[n + 1], skips[n + 1]
            elif word in self._fillers or (word == "a" and before_kind[n]) or (word == "+" and bullets):
                lexemes[n] += lexemes[n + 1]
                skips[n] = skips[n + 1]
        return Lattice(lexemes, skips, unknown)

    def _phrases_at(self, words: Sequence[str], start: int) -> list[Lexeme]:
        return [
            Lexeme(category, end, value)
            for end in range(start + 1, min(len(words), start + self._longest) + 1)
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


_lexicons: WeakKeyDictionary[Chart, Lexicon] = WeakKeyDictionary()


def lexicon_of(chart: Chart) -> Lexicon:
    if chart not in _lexicons:
        _lexicons[chart] = Lexicon(chart.board)
    return _lexicons[chart]
