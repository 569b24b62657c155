"""What a bot is, what it is shown, and the check on the orders that it gives."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from random import Random
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol, TypeVar

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game import MASTER, PUBLIC, Checked, Choices, Options, View
from marchland.game.deals import DealKind, Deals, negotiable, own_deals
from marchland.game.rules import AnyRules, Sighted

T = TypeVar("T")

History = tuple[Mapping[str, Sequence[str]], ...]
REMEMBERED = 4
"""How many movement phases a bot is shown."""


class Bot(Protocol):
    """Registered under the entry point group `marchland.bots`. It keeps nothing from one call to the next."""

    @property
    def title(self) -> str: ...

    def orders(self, sight: "Sight") -> list[str]:
        """The seat's orders for this phase, a line each, to follow those in `sight.kept`."""


class Sight:
    """What one seat can see in one phase."""

    __slots__ = (
        "_done",
        "_own",
        "_phase",
        "_random",
        "_view",
        "advising",
        "board",
        "deals",
        "history",
        "kept",
        "options",
        "public",
        "rules",
        "seat",
        "seed",
    )

    def __init__(
        self, phase: "Phase", seat: str, random: Random | int, kept: Sequence[str] = (), deals: Deals = ()
    ) -> None:
        """`random` may be a seed."""
        self._phase = phase
        self._own: dict[object, Any] = {}
        self._view: View | None = None
        self._done = {} if phase.foggy else phase.done
        self._random = None if isinstance(random, int) else random
        self.seed = random if isinstance(random, int) else random.getrandbits(32)
        """A random number that is the same in the seat's talks and orders of one phase."""
        self.seat = seat
        self.board = phase.board
        self.rules = phase.rules
        """For trying orders on positions of the bot's own making."""
        self.options = phase.options
        """The game's options, each secret one at its default."""
        self.public = self.view if phase.foggy else phase.public
        """The view that everybody has, which costs nothing. In fog it is the seat's own."""
        self.kept = tuple(kept)
        """Orders that the player has drafted, and wants the rest to fit."""
        self.deals = deals
        """The seat's own: those that stand, and those that it remembers as kept or broken."""
        self.history = (
            tuple({seat: each.get(seat, ())} for each in phase.history) if phase.foggy else phase.history
        )
        """Each seat's orders in the last few movement phases, the latest first. In fog, only its own."""
        self.advising = False
        """The orders are a suggestion to a person, so they should break no deal."""

    @property
    def random(self) -> Random:
        """With `seed`, the only randomness that a bot may use. It is separate from the game's dice."""
        if self._random is None:
            self._random = Random(self.seed + (1 << 32))
        return self._random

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
        done = self._done
        if work not in done:
            done[work] = work(self.board, self.public)
        result: T = done[work]
        return result

    def once(self, work: Callable[["Sight"], T]) -> T:
        """`work(sight)`, done once for all of this seat's offers and answers in a phase's talks."""
        if work not in self._own:
            self._own[work] = work(self)
        result: T = self._own[work]
        return result


class Phase:
    """Stands between the bots and the game's state, and lets only legal orders through."""

    def __init__(
        self, rules: AnyRules, board: Board, options: Options, state: Any, history: History = ()
    ) -> None:
        self.history = history
        self.rules, self.board, self._state = rules, board, state
        self.options = {f.key: f.value if f.secret else options.get(f.key, f.value) for f in rules.options}
        self.foggy = board.setup.variant.fog and isinstance(rules, Sighted)
        self.public = rules.view(state, MASTER if self.foggy else PUBLIC, {})
        """Without any fog, which `Sight` puts back."""
        self.done: dict[object, Any] = {}

    def view(self, seat: str) -> View:
        return self.rules.view(self._state, seat, {})

    def choices(self, seat: str, draft: Sequence[str]) -> Choices:
        return self.rules.choices(self._state, seat, self.rules.read(self._state, seat, draft).orders)

    def accepts(self, seat: str, kept: Sequence[str], draft: Sequence[str]) -> bool:
        checked = self.rules.read(self._state, seat, (*kept, *draft))
        return not checked.refusal and not _rejected_lines(checked, len(kept))

    def deal_kinds(self) -> Sequence[DealKind]:
        rules = negotiable(self.rules)
        return rules.deal_kinds(self._state) if rules else ()

    def sight(self, seat: str, seed: int, deals: Deals, kept: Sequence[str] = ()) -> Sight:
        """With the seat's own among the deals."""
        key = f"{seed}\n{self.public.phase}\n{seat}".encode()
        number = int.from_bytes(hashlib.blake2b(key, digest_size=4).digest())
        return Sight(self, seat, number, kept, own_deals(deals, seat))

    def ask(
        self,
        bot: Bot,
        seat: str,
        seed: int,
        kept: Sequence[str] = (),
        deals: Deals = (),
        advising: bool = False,
    ) -> tuple[tuple[str, ...], Any]:
        """The kept orders and the bot's, in canonical form and as the rules read them."""
        sight = self.sight(seat, seed, deals, kept)
        sight.advising = advising
        given = bot.orders(sight)
        if not isinstance(given, list | tuple) or not all(isinstance(line, str) for line in given):
            raise MarchlandError(f"the bot '{bot.title}' is broken: its orders are no list of texts")
        lines, first = (*kept, *given), len(kept)
        checked = self.rules.read(self._state, seat, lines)
        while len(lines) > first and ((rejected := _rejected_lines(checked, first)) or checked.refusal):
            lines = tuple(line for n, line in enumerate(lines) if n not in rejected) if rejected else (*kept,)
            checked = self.rules.read(self._state, seat, lines)
        return (*kept, *[r.order for r in checked.readings if r.order and r.line >= first]), checked.orders


def _rejected_lines(checked: Checked[Any], first: int) -> list[int]:
    """The lines from `first` on that are no legal order, or that would replace an earlier one."""
    subjects, lines = set[str](), []
    for r in checked.readings:
        if r.line >= first and (r.problem or not r.order or r.at_once or r.subject in subjects):
            lines.append(r.line)
        elif r.subject:
            subjects.add(r.subject)
    return lines


class Advice(NamedTuple):
    """For one position. What it leaves out goes by the board."""

    values: Mapping[tuple[str, str], float] = MappingProxyType({})
    """By power and centre: what owning it is worth, where an ordinary centre has 1."""
    strengths: Mapping[str, float] = MappingProxyType({})
    """By location: what the unit that stands there is likely to count for."""


Adviser = Callable[[Board, View], Advice]
