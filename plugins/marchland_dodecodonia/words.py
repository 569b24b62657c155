"""The words that moves are made of, and the names of nations among them."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from marchland.game import fold, renamed, split_message
from marchland_dodecodonia.orders import Kind
from marchland_dodecodonia.state import State

LONGEST_NAME = 24
_VERBS = {
    Kind.WAR: "war attack attacks invade invades fight fights",
    Kind.PACT: "pact pacts ally allies alliance defend defends defence defense defensive treaty mdp",
    Kind.NEUTRAL: "neutral neutrality pass passes hold holds abstain abstains",
    Kind.NUKE: "nuke nukes bomb bombs",
}
VERBS = {word: kind for kind, words in _VERBS.items() for word in words.split()}
_FILLERS = (
    "a against am an and are atom atomic be declare declares declaring drop drops enter enters form forms go "
    "goes hereby i into is it its launch launches ll m make makes move mutual my nuclear of offer offers on "
    "onto our please propose proposes remain remains s shall sign signs stay stays thanks the to today upon "
    "use uses vs we will with"
)
FILLERS = frozenset(_FILLERS.split())
_RESERVED = frozenset({"name", "rename", "ruler"})
_SHORTEST_START = 3
_SHORTEST_MISSPELT = 5

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    return tuple(re.findall(r"[^\W_]+", fold(text)))


class Gazetteer:
    """A nation goes by its id, the map's name for it, the name that it was given, and its ruler's."""

    def __init__(self, state: State) -> None:
        powers = state.board.powers
        spellings = (
            state.rulers,
            state.names,
            {id: p.name for id, p in powers.items()},
            {id: id for id in powers},
        )
        self.known = {key: id for names in spellings for id, name in names.items() if (key := words_of(name))}
        self._longest = max(map(len, self.known), default=0)

    def leading(self, words: Sequence[str]) -> tuple[str | None, int]:
        """The nation that is named in full by the first words, and how many those are."""
        for count in range(min(len(words), self._longest), 0, -1):
            if id := self.known.get(tuple(words[:count])):
                return id, count
        return None, 0

    def like(self, word: str) -> list[str]:
        """The nations whose name a word is the start of, or misses by one letter."""

        def fits(name: str) -> bool:
            begun = len(word) >= _SHORTEST_START and name.startswith(word)
            return begun or (len(name) >= _SHORTEST_MISSPELT and OSA.distance(word, name) <= 1)

        return sorted({id for name, id in self.known.items() if fits("".join(name))})


def name_problem(state: State, nation: str, name: str) -> str:
    """Why a nation or its ruler cannot be called so. A name must never change how a move is read."""
    words = words_of(name)
    telling = tuple(word for word in words if word not in FILLERS)
    if len(name) > LONGEST_NAME:
        return f"a name has {LONGEST_NAME} characters at most"
    if not name.isprintable() or not any(letter.isalpha() for letter in "".join(telling)):
        return "a name needs a word that is not part of a move"
    if clash := next((word for word in words if word in VERBS or word in _RESERVED), None):
        return f"a name cannot hold the word '{clash}', which would be read as an order"
    gazetteer = Gazetteer(state)
    others = {
        *(gazetteer.known.get(key) for key in (words, telling)),
        # "Borea and Calder" would take the place of both in a pact.
        *(gazetteer.known.get((word,)) for word in telling if all((w,) in gazetteer.known for w in telling)),
    }
    *as_order, after = split_message(renamed(state.board, state.names), f"{name}\nNEUTRAL", state.rulers)
    if {*others, after.seat} - {None, nation}:
        return f"the name '{name}' is taken"
    return "" if as_order or after.seat else f"the name '{name}' would be read as the title of a message"
