"""What a bot is, and all that it is shown."""

import hashlib
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Protocol, TypeVar

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game import PUBLIC, Checked, Choices, Options, View
from marchland.game.rules import AnyRules

T = TypeVar("T")


class Bot(Protocol):
    """Registered under the entry point group `marchland.bots`. It keeps nothing from one call to the next."""

    @property
    def title(self) -> str: ...

    def orders(self, sight: "Sight") -> list[str]:
        """The seat's orders for this phase, a line each, to follow those in `sight.kept`."""


class Sight:
    """One seat in one phase, as its player would find it."""

    __slots__ = ("_phase", "_view", "board", "kept", "options", "public", "random", "rules", "seat")

    def __init__(self, phase: "Phase", seat: str, random: Random, kept: Sequence[str] = ()) -> None:
        self._phase = phase
        self._view: View | None = None
        self.random = random
        """The only chance that a bot may use. It is apart from the game's dice."""
        self.seat = seat
        self.board = phase.board
        self.rules = phase.rules
        """For trying orders on positions of the bot's own making."""
        self.options = phase.options
        """The game's options, each secret one at its default."""
        self.public = phase.public
        """The view that everybody has. It costs nothing, since the seats share it."""
        self.kept = tuple(kept)
        """Orders that the player has drafted, and wants the rest to fit."""

    @property
    def view(self) -> View:
        """The seat's own view, with its secrets and forms, and no draft."""
        if self._view is None:
            self._view = self._phase.view(self.seat)
        return self._view

    def choices(self, draft: Sequence[str] = ()) -> Choices:
        """What may be clicked once the kept orders and these are drafted."""
        return self._phase.choices(self.seat, (*self.kept, *draft))

    def accepts(self, draft: Sequence[str]) -> bool:
        """Whether the kept orders may be followed by these: each is legal, and the whole is not refused."""
        return self._phase.accepts(self.seat, self.kept, draft)

    def shared(self, work: Callable[[Board, View], T]) -> T:
        """`work(board, public)`, done once for all the seats. The result must not be changed."""
        done = self._phase.done
        if work not in done:
            done[work] = work(self.board, self.public)
        result: T = done[work]
        return result


class Phase:
    """Stands between the bots and the game's state, and lets only legal orders through."""

    def __init__(self, rules: AnyRules, board: Board, options: Options, state: Any) -> None:
        self.rules, self.board, self._state = rules, board, state
        self.options = {f.key: f.value if f.secret else options.get(f.key, f.value) for f in rules.options}
        self.public = rules.view(state, PUBLIC, {})
        self.done: dict[object, Any] = {}

    def view(self, seat: str) -> View:
        return self.rules.view(self._state, seat, {})

    def choices(self, seat: str, draft: Sequence[str]) -> Choices:
        return self.rules.choices(self._state, seat, self.rules.read(self._state, seat, draft).orders)

    def accepts(self, seat: str, kept: Sequence[str], draft: Sequence[str]) -> bool:
        checked = self.rules.read(self._state, seat, (*kept, *draft))
        return not checked.refusal and not _unsound(checked, len(kept))

    def ask(self, bot: Bot, seat: str, seed: int, kept: Sequence[str] = ()) -> tuple[tuple[str, ...], Any]:
        """The kept orders and the bot's, in canonical form and as the rules read them."""
        occasion = f"{seed}\n{self.public.phase}\n{seat}".encode()
        random = Random(int.from_bytes(hashlib.blake2b(occasion, digest_size=4).digest()))
        given = bot.orders(Sight(self, seat, random, kept))
        if not isinstance(given, list | tuple) or not all(isinstance(line, str) for line in given):
            raise MarchlandError(f"the bot '{bot.title}' is broken: its orders are no list of texts")
        lines, first = (*kept, *given), len(kept)
        checked = self.rules.read(self._state, seat, lines)
        while len(lines) > first and ((unsound := _unsound(checked, first)) or checked.refusal):
            lines = tuple(line for n, line in enumerate(lines) if n not in unsound) if unsound else (*kept,)
            checked = self.rules.read(self._state, seat, lines)
        return (*kept, *[r.order for r in checked.readings if r.order and r.line >= first]), checked.orders


def _unsound(checked: Checked[Any], first: int) -> list[int]:
    """The lines from `first` on that are no legal order, or that would replace an earlier one."""
    subjects, lines = set[str](), []
    for r in checked.readings:
        if r.line >= first and (r.problem or not r.order or r.at_once or r.subject in subjects):
            lines.append(r.line)
        elif r.subject:
            subjects.add(r.subject)
    return lines
