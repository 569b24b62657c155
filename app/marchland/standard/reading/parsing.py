"""A text as words and phrases, which depend on the board but on neither the position nor the seat."""

import re
from functools import lru_cache

from marchland.standard.reading.grammar import Parser, Phrase
from marchland.standard.reading.lexicon import Lexicon
from marchland.standard.reading.tokens import tokenise

MOST_WORDS = 250


class Parsed:
    """Places in it are indices of words. `bullets` is as for `Lexicon.scan`."""

    def __init__(self, lexicon: Lexicon, text: str, bullets: bool) -> None:
        self.words, stops, pauses = tokenise(
            re.sub(r"[^\W_]{2,}", lambda word: lexicon.respell(word[0]), text)
        )
        if not lexicon.names.is_exact("and"):
            stops |= {n for n, word in enumerate(self.words) if word == "and"}
        ends = {0, len(self.words)}
        self.stops, self.pauses = sorted(stops - ends), sorted(pauses - ends)
        self.lattice = lexicon.scan(self.words[:MOST_WORDS], bullets)
        self._parser = Parser(self.lattice)
        self._phrases: dict[int, dict[int, list[Phrase]]] = {}

    def starting(self, start: int) -> dict[int, list[Phrase]]:
        """The phrases that begin at a word, by where they end."""
        if start not in self._phrases:
            self._phrases[start] = self._parser.phrases(start)
        return self._phrases[start]


@lru_cache(maxsize=32)
def parsed(lexicon: Lexicon, text: str, bullets: bool) -> Parsed:
    """A line that cannot be read is tried several times over, and under no heading for each seat in turn."""
    return Parsed(lexicon, text, bullets)
