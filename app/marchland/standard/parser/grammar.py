"""The shapes that an order may have, and a parser that finds all of them in a line.

In a pattern, CAPITALS are a word of that category and lower case is another rule; `a|b` is either, and `?`
makes it optional. `@role` says whom the next words describe, and `!note` records something about the order.
"""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from marchland.standard.parser.lexicon import Lexicon, TaggedWords
from marchland.standard.parser.names import Places
from marchland.standard.parser.tokens import tokenise

MOST_WORDS = 250

_RULES = {
    "order": ["NUMBER? @unit NATION? command", "NUMBER? @unit NATION? TO command !led"],
    "command": [
        "!hold unit TO? HOLD",
        "!hold named HOLD @again site",
        "!hold HOLD named",
        "!hold !loose KIND HOLD site",
        "!move move",
        "!move !via CONVOY move",
        "!move !via !loose named CONVOY @to site",
        "!support named TO? SUPPORT TO|ON? @other supported",
        "!support !loose anyone SUPPORT @other supported",
        "!support SUPPORT @other supported VIA|FROM @unit named",
        "!convoy unit TO? CONVOY TO? @other move",
        "!convoy CONVOY @other move VIA @unit named",
        "!retreat unit TO? RETREAT TO? @to site",
        "!retreat RETREAT FROM? unit TO? @to site",
        "!retreat !loose RETREAT TO @to site",
        "!retreat RETREAT TO @to site FROM @back named",
        "!disband unit TO? RETREAT TO? DISBAND",
        "!disband unit DISBAND",
        "!disband !loose unit TO DISBAND",
        "!disband DISBAND NUMBER? unit",
        "!disband RETREAT unit DISBAND",
        "!remove RETREAT named",
        "!build BUILD TO|NUMBER? named",
        "!build named BUILD",
        "!build !loose named TO BUILD",
        "!build site TO? BUILD KIND",
        "!build KIND BUILD site",
        "!waive WAIVE NUMBER|KIND? BUILD?",
        "!waive NUMBER? BUILD WAIVE",
        "!transform named TO? TRANSFORM form?",
        "!transform TRANSFORM named form?",
        "!bare named",
        "!bare site TO KIND",
    ],
    "form": ["@to TO? KIND", "@to TO? KIND? site", "@to TO? KIND? COAST"],
    "supported": [
        "named",
        "HOLD TO|ON? named",
        "named TO? HOLD",
        "named TO? HOLD @again site",
        "move",
        "!loose MOVE TO|ON? @to site",
    ],
    "move": [
        "MOVE? FROM? unit go @to site way?",
        "MOVE? unit MOVE? way TO @to site way?",
        "MOVE? FROM? named go? !via seas TO @to site way?",
        "MOVE FROM named ON @to site way?",
        "!loose named @to site way?",
        "MOVE? TO|ON? @to site FROM|VIA @back named way?",
        "KIND MOVE? TO @to site FROM @back site way?",
    ],
    "go": ["TO TO?", "TO? MOVE TO|ON?"],
    "way": [
        "!via TO? VIA CONVOY|SEA|KIND?",
        "!via VIA? CONVOY",
        "!via VIA? CONVOY? VIA|FROM seas CONVOY?",
        "!via VIA CONVOY seas",
        "VIA? LAND",
    ],
    "seas": ["@sea KIND? PLACE", "@sea KIND? PLACE TO? seas"],
    "unit": ["named", "!loose anyone"],
    "anyone": ["NATION|SHORT_NATION? KIND"],
    "named": [
        "NATION? site KIND?",
        "!loose SHORT_NATION site",
        "NATION|SHORT_NATION? KIND NATION? origin? site NATION?",
    ],
    "origin": ["MOVE? FROM"],
    "site": ["PLACE", "PLACE TO? COAST", "COAST PLACE"],
}
_Pattern = list[tuple[list[str], bool]]
"""Each part is its alternative symbols, and whether it is optional."""
_PATTERNS: dict[str, list[_Pattern]] = {
    name: [
        [(part.rstrip("?").split("|"), part.endswith("?")) for part in pattern.split()]
        for pattern in patterns
    ]
    for name, patterns in _RULES.items()
}


def _first_categories(pattern: _Pattern) -> frozenset[str]:
    """Return the categories that a pattern's first word may have."""
    first: set[str] = set()
    for symbols, optional in pattern:
        if symbols[0][0] not in "@!":
            for symbol in symbols:
                first.update(
                    [symbol] if symbol.isupper() else chain(*map(_first_categories, _PATTERNS[symbol]))
                )
            if not optional:
                break
    return frozenset(first)


@cache
def _patterns_for(rule: str, categories: frozenset[str]) -> list[_Pattern]:
    """Return the patterns of a rule that may start with a word of these categories."""
    return [pattern for pattern in _PATTERNS[rule] if _first_categories(pattern) & categories]


# A line of nothing but ambiguous names would otherwise have parses without number.
_MOST_PARSES = 400

_Trail = tuple[tuple[str, Any], ...]
"""The roles, notes and words that a parse passed, in order."""
_Parse = tuple[int, _Trail]
"""Where it ends, and its trail."""


@dataclass
class Mention:
    """What a line says about one unit or place."""

    kinds: tuple[str, ...] = ()
    nation: str = ""
    places: Places = field(default_factory=dict)
    coast: str = ""


@dataclass
class Phrase:
    """One way to take some words as an order, before the position is consulted."""

    verb: str
    notes: set[str] = field(default_factory=set)
    unit: Mention = field(default_factory=Mention)
    other: Mention = field(default_factory=Mention)
    to: Mention = field(default_factory=Mention)
    again: Mention = field(default_factory=Mention)
    """Where the unit that holds is said to stay: "Paris stays in Paris"."""
    seas: list[Mention] = field(default_factory=list)
    count: int = 1


class Parser:
    def __init__(self, tagged: TaggedWords) -> None:
        self._tagged = tagged
        self._categories = [frozenset(tag.category for tag in tags) for tags in tagged.tags]
        self._known: dict[tuple[str, int], list[_Parse]] = {}

    def phrases(self, start: int) -> dict[int, list[Phrase]]:
        """The phrases that begin at a word, by where they end."""
        phrases: dict[int, list[Phrase]] = {}
        for end, trail in self._parse("order", start):
            for stop in range(end, self._tagged.skips[end] + 1):
                phrases.setdefault(stop, []).append(_phrase(trail))
        return phrases

    def _parse(self, symbol: str, start: int) -> list[_Parse]:
        if symbol[0] in "@!":
            return [(start, ((symbol, None),))]
        if symbol.isupper() and symbol not in self._categories[start]:
            return []
        if (symbol, start) not in self._known:
            self._known[symbol, start] = (self._words if symbol.isupper() else self._rule)(symbol, start)
        return self._known[symbol, start]

    def _words(self, category: str, start: int) -> list[_Parse]:
        tags = self._tagged.tags[start]
        return [(each.end, ((category, each.value),)) for each in tags if each.category == category]

    def _rule(self, name: str, start: int) -> list[_Parse]:
        patterns = _patterns_for(name, self._categories[start])
        return [parse for pattern in patterns for parse in self._follow(pattern, start)][:_MOST_PARSES]

    def _follow(self, pattern: _Pattern, start: int) -> list[_Parse]:
        parses: list[_Parse] = [(start, ())]
        for symbols, optional in pattern:
            longer = [
                (end, trail + more)
                for at, trail in parses
                for symbol in symbols
                for end, more in self._parse(symbol, at)
            ]
            parses = parses + longer if optional else longer
            if not parses:
                break
        return parses


def _phrase(trail: _Trail) -> Phrase:
    phrase = Phrase(next(symbol[1:] for symbol, _ in trail if symbol[0] == "!"))
    mention = traveller = Mention()
    for symbol, value in trail:
        match symbol:
            case "@unit" | "@other":
                mention = traveller = phrase.unit if symbol == "@unit" else phrase.other
            case "@back":
                mention = traveller
            case "@again":
                mention = phrase.again
            case "@to":
                mention = phrase.to
            case "@sea":
                phrase.seas.append(mention := Mention())
            case "KIND":
                mention.kinds = value
            case "NATION" | "SHORT_NATION":
                mention.nation = value
            case "PLACE":
                mention.places = value
            case "COAST":
                mention.coast = value
            case "NUMBER":
                phrase.count = value
            case _ if symbol[0] == "!":
                phrase.notes.add(symbol[1:])
    return phrase


class Parsed:
    """A text's words and phrases, which depend on the board but not on the position or the seat."""

    def __init__(self, lexicon: Lexicon, text: str, bullets: bool) -> None:
        self.words, stops, pauses = tokenise(
            re.sub(r"[^\W_]{2,}", lambda word: lexicon.respell(word[0]), text)
        )
        if not lexicon.names.is_exact("and"):
            stops |= {n for n, word in enumerate(self.words) if word == "and"}
        ends = {0, len(self.words)}
        self.stops, self.pauses = sorted(stops - ends), sorted(pauses - ends)
        self.tagged = lexicon.tag(self.words[:MOST_WORDS], bullets)
        self._parser = Parser(self.tagged)
        self._phrases: dict[int, dict[int, list[Phrase]]] = {}

    def starting(self, start: int) -> dict[int, list[Phrase]]:
        """The phrases that begin at a word, by where they end."""
        if start not in self._phrases:
            self._phrases[start] = self._parser.phrases(start)
        return self._phrases[start]


@lru_cache(maxsize=256)
def parsed(lexicon: Lexicon, text: str, bullets: bool) -> Parsed:
    """Parse a text once, though it may be tried several times and for several seats."""
    return Parsed(lexicon, text, bullets)
