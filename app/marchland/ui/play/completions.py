"""Orders that a half-typed line may be heading for, found in the trees of choices."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence

from marchland.board import Board, province_of
from marchland.game import Choice, Choices
from marchland.game.messages.text import fold
from marchland.ui.play.picker import Option

_MOST_STEPS = 60
"""How many steps of the trees are unfolded for one line. A tree may be vast, or have no end."""
_FILLERS = frozenset({"to", "the", "in", "into", "at", "of", "and", "move", "moves"})


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def completions(board: Board, roots: Mapping[str, Choices], text: str) -> Iterator[Option]:
    """Leaves whose order has the typed words in turn, whole or begun, as ids or names. Simplest first."""
    typed = [word for word in _words(text) if word not in _FILLERS]
    places = [word for word in typed if len(word) > 1]

    def named(choice: Choice, words: Sequence[str]) -> bool:
        return any(_starts(_spellings(board, province_of(choice.at or "")), word) for word in words)

    starts = [Option(seat, choice) for seat, step in roots.items() for choice in step.options]
    # The first place that is named is the one being ordered.
    first = next(([word] for word in places if any(named(start.choice, [word]) for start in starts)), [])
    queue: deque[tuple[Option, tuple[str, ...]]] = deque(
        (start, ()) for start in starts if typed and (not start.at or named(start.choice, first))
    )
    steps = 0
    while queue:
        option, labels = queue.popleft()
        seat, choice = option
        labels += () if choice.at else tuple(_words(choice.label))
        if choice.order and _fits(board, choice.order, labels, typed):
            yield option
        elif choice.then and steps < _MOST_STEPS:
            steps += 1
            onward = sorted(choice.then().options, key=lambda choice: not named(choice, places))
            queue.extend((Option(seat, choice), labels) for choice in onward)


def _spellings(board: Board, word: str) -> list[str]:
    province = board.provinces.get(word.upper())
    return _words(" ".join((word, province.name, *province.aliases)) if province else word)


def _starts(spellings: Sequence[str], word: str) -> bool:
    return any(spelling.startswith(word) for spelling in spellings)


def _fits(board: Board, order: str, labels: Sequence[str], typed: Sequence[str]) -> bool:
    """A single letter of the order also stands for a kind of unit, or for a menu entry on the way to it."""
    spelled = [*labels, *(fold(kind.name) for kind in board.kinds.values())]
    matched = {0}
    for part in _words(order):
        spellings = _spellings(board, part)
        if len(part) == 1:
            spellings += [f"{word}s" for word in spelled if word.startswith(part)]
        for count in sorted(matched):
            # A name may take several typed words, as in "north sea", but none of its own twice.
            left = spellings
            while count < len(typed) and (found := [s for s in left if s.startswith(typed[count])]):
                left = [s for s in left if s not in found and len(part) > 1]
                matched.add(count := count + 1)
    return len(typed) in matched
