"""The words that moves are made of, and the names of nations among them."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from marchland.game import fold, renamed, split_message
from marchland_dodecodonia.orders import Kind
from marchland_dodecodonia.state import State

LONGEST_NAME = 24
_VERBS = {
    Kind.WAR: "war attack attacks attacking invade invades invading fight fights",
    Kind.PACT: "pact pacts ally allies allied allying alliance defend defends defence defense defensive "
    "treaty mdp",
    Kind.NEUTRAL: "neutral neutrality pass passes hold holds abstain abstains",
    Kind.NUKE: "nuke nukes nuking bomb bombs bombing",
}
VERBS = {word: kind for kind, words in _VERBS.items() for word in words.split()}
_FILLERS = (
    "a against am an and are at atom atomic be choose chooses chose decide decided declaration declare "
    "declared declares declaring drop dropping drops em enter enters form forming forms go goes going has "
    "have hereby i into is it its launch launches ll m maintain maintains make makes move mutual my nation "
    "nuclear of offer offers on onto our please propose proposes re remain remaining remains s shall sign "
    "signing signs stay staying stays target thanks the them to today upon use uses ve vs want wants we "
    "will wish wishes with"
)
FILLERS = frozenset(_FILLERS.split())
_RESERVED = frozenset({"name", "rename", "ruler"})
_SHORTEST_START = 3
_SHORTEST_MISSPELT = 5

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    return tuple(re.findall(r"[^\W_]+", fold(text)))


class Gazetteer:
    """Finds a nation by its id, its name on the map, the name that it was given, or its ruler's."""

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
        """Return the nation that the first words name in full, and the number of those words."""
        for count in range(min(len(words), self._longest), 0, -1):
            if id := self.known.get(tuple(words[:count])):
                return id, count
        return None, 0

    def like(self, word: str) -> list[str]:
        """Return the nations whose name starts with a word, or is one typo away from it."""

        def fits(name: str) -> bool:
            begun = len(word) >= _SHORTEST_START and name.startswith(word)
            return begun or (len(name) >= _SHORTEST_MISSPELT and OSA.distance(word, name) <= 1)

        return sorted({id for name, id in self.known.items() if fits("".join(name))})


def name_problem(state: State, nation: str, name: str) -> str:
    """Return why a nation or a ruler cannot have a name. No name may change how a move is read."""
    words = words_of(name)
    distinctive = tuple(word for word in words if word not in FILLERS)
    if len(name) > LONGEST_NAME:
        return f"a name may have at most {LONGEST_NAME} characters"
    if not name.isprintable() or not any(letter.isalpha() for letter in "".join(distinctive)):
        return "a name needs at least one word that is not used in moves"
    if clash := next((word for word in words if word in VERBS or word in _RESERVED), None):
        return f"a name cannot contain '{clash}', which would be read as an order"
    gazetteer = Gazetteer(state)
    others = {
        *(gazetteer.known.get(key) for key in (words, distinctive)),
        # "Borea and Calder" would take the place of both in a pact.
        *(
            gazetteer.known.get((word,))
            for word in distinctive
            if all((w,) in gazetteer.known for w in distinctive)
        ),
    }
    lines = list(split_message(renamed(state.board, state.names), f"{name}\nNEUTRAL", state.rulers))
    heading = lines[-1].seat if lines else None
    if {*others, heading} - {None, nation}:
        return f"the name '{name}' is taken"
    return "" if len(lines) > 1 or heading else f"the name '{name}' would be read as a heading in a message"
