"""What a rule set must offer. Its state is immutable and its own; all that it shows is plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar, runtime_checkable

from msgspec import Struct

from marchland.board import Board
from marchland.errors import MarchlandError
from marchland.game.chance import Chance
from marchland.game.choices import Choices
from marchland.game.position import Position
from marchland.game.view import Field, Panel, Report, View

MASTER = "GAME MASTER"
"""The viewer who sees everything, and the seat that gives overrules."""
PUBLIC = ""
"""The viewer who sees no secret."""

Options = Mapping[str, int | str]

State = TypeVar("State")
Orders = TypeVar("Orders")
Events = TypeVar("Events")
Given = TypeVar("Given", contravariant=True)


class Reading(Struct, frozen=True, gc=False):
    """How one typed order was understood."""

    seat: str
    text: str
    order: str | None
    """In canonical form, or None where it cannot be read without guessing."""
    problem: str = ""
    """Why it was not read, or why the order is illegal. An illegal order is kept, and has no effect."""
    candidates: tuple[str, ...] = ()
    """The orders that an unread text may have meant."""
    subject: str = ""
    """An order replaces an earlier one with the same subject, such as the unit's province."""
    at: str = ""
    """The location of the unit that has the order."""
    line: int = 0
    """The index of its line among those that were read. A line may hold several orders, or none."""
    untimely: bool = False
    """It is an order for another kind of phase."""
    at_once: bool = False
    """It is not drafted, but carried out as it is given, unless it has a problem. See `Decrees`."""
    fallback: bool = False
    """It replaces no earlier order, as in "the rest hold"."""
    ahead: bool = False
    """It is for the following phase, whose orders are sent together with this one's. The session sets it."""
    replaces: str = ""
    """The drafted order that it took the place of. The session sets it."""
    meaning: str = ""
    """A conditional order in a sentence. Other orders have none. See `Postal`."""


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning about a draft, which does not stop it from being resolved."""

    seat: str
    text: str
    at: str = ""
    order: str | None = None
    """The order that it is about, or None where one is missing."""


class Checked(Struct, Generic[Orders], frozen=True):
    """One seat's whole submission, read."""

    orders: Orders
    readings: tuple[Reading, ...] = ()
    refusal: str = ""
    """Why the submission as a whole is not accepted, such as a budget's shortfall."""


class RuleSet(Protocol[State, Orders, Events]):
    """Registered under the entry point group `marchland.rules`. Bad input raises MarchlandError."""

    @property
    def title(self) -> str: ...

    @property
    def options(self) -> tuple[Field, ...]:
        """What may be chosen for a new game, each with its default."""

    @property
    def power_settings(self) -> tuple[Field, ...]:
        """What a map should state about each power, in `Power.settings`."""

    def prepare(self, board: Board) -> Board:
        """The board as these rules use it, with their own unit kinds, say. Refuses one that will not do."""

    def start(self, board: Board, options: Options, chance: Chance) -> State: ...

    def position(self, state: State, viewer: str) -> Position:
        """The state as plain data, cut to what the viewer may see."""

    def load(self, board: Board, options: Options, position: Position) -> State:
        """The state for any viewer's position, or for an edited one."""

    def phases(self, state: State) -> tuple[str, ...]:
        """The phases around this one that the sandbox offers."""

    def read(self, state: State, seat: str, lines: Sequence[str]) -> Checked[Orders]: ...

    def warnings(self, state: State, seat: str, drafts: Mapping[str, Orders]) -> tuple[Notice, ...]:
        """What looks unmeant in a seat's draft, given those that the viewer may see."""

    def choices(self, state: State, seat: str, draft: Orders) -> Choices: ...

    def resolve(self, state: State, orders: Mapping[str, Orders], chance: Chance) -> tuple[State, Events]:
        """Play the phase. A seat that is left out gave no orders."""

    def reports(self, events: Events) -> tuple[Report, ...]:
        """The events in words and marks. Kept apart from `resolve`, which bots call without it."""

    def view(self, state: State, viewer: str, drafts: Mapping[str, Orders]) -> View:
        """The position, with the drafts that the viewer may see drawn on it."""


@runtime_checkable
class Foresight(Protocol[State, Given]):
    """What a rule set adds if a phase's orders are sent together with those of the next."""

    def foresee(self, state: State, seat: str, draft: Given) -> State | None:
        """The next phase, as far as a seat can tell from its own draft; None if this one stands alone."""


@runtime_checkable
class Decrees(Protocol[State]):
    """What a rule set adds if some orders, such as the game master's overrules, do not wait for `resolve`."""

    def enact(self, state: State, seat: str, order: str) -> State:
        """The state after an order that was read as `at_once`. It must keep its own record of that."""


@runtime_checkable
class Staging(Protocol[State]):
    """What a rule set adds if the sandbox needs more than units and owners to set up one of its phases."""

    def brushes(self, state: State) -> Mapping[str, str]:
        """A label for each brush, by a key in lower case."""

    def brush(self, state: State, brush: str, province: str) -> State:
        """The state after a brush is used on a province. A second use takes it back."""


@runtime_checkable
class Sighted(Protocol[Given]):
    """What a rule set adds to be played in fog. It must cut its views and positions too."""

    def seen_reports(
        self, before: Given, after: Given, reports: Sequence[Report], viewer: str
    ) -> tuple[Report, ...]:
        """What a viewer learns of the reports of a phase that led from one state to the other."""


@runtime_checkable
class Postal(Protocol[Given]):
    """What a rule set adds for play by mail: conditional orders for later phases, and what is due next."""

    def read_conditional(self, state: Given, seat: str, text: str) -> Reading | None:
        """A text as a conditional order, if it is one. Its `order` is its `subject`, a colon and a list.

        One that cannot be obeyed has a `problem` and no `order`.
        """

    def carry_over(self, state: Given, seat: str, conditionals: Sequence[str]) -> Sequence[str]:
        """The draft that a seat's conditional orders give it as a later phase begins."""

    def due(self, state: Given, viewer: str) -> tuple[Panel, ...]:
        """What the powers have to order in this phase, if that needs telling."""


@runtime_checkable
class Described(Protocol):
    """What a rule set adds to have its rules on the players' sheet."""

    def summary(self, board: Board) -> Mapping[str, Sequence[str]]:
        """Paragraphs under their headings. Those under "Victory" replace the count of centres to win."""


AnyRules = RuleSet[Any, Any, Any]


class Settled(str):
    """An order that has been read before, in its canonical form. Even if illegal, it means nothing else."""


def as_settled(draft: Sequence[str]) -> list[str]:
    return [Settled(order) for order in draft]


def may_see(viewer: str, seat: str) -> bool:
    """Whether a viewer may see what is private to a seat."""
    return viewer in (MASTER, seat)


def seat_name(board: Board, seat: str) -> str:
    return board.powers[seat].name if seat in board.powers else seat.capitalize()


def renamed(board: Board, names: Mapping[str, str]) -> Board:
    """The board with some of its powers under other names."""
    powers = tuple(replace(power, name=names.get(power.id, power.name)) for power in board.setup.powers)
    return replace(board, setup=replace(board.setup, powers=powers))


def settle_options(declared: Sequence[Field], given: Options) -> dict[str, int | str]:
    """Every declared option with its value, checked; numbers may be given as text."""
    fields = {field.key: field for field in declared}
    if unknown := given.keys() - fields.keys():
        known = ", ".join(fields) or "none"
        raise MarchlandError(f"these rules have no option '{min(unknown)}'; they have: {known}")
    return {key: _settle(field, given.get(key, field.value)) for key, field in fields.items()}


def _settle(field: Field, value: int | str) -> int | str:
    if isinstance(field.value, str):
        if field.options and value not in field.options:
            raise MarchlandError(f"option '{field.key}' must be one of: {', '.join(field.options)}")
        return str(value)
    try:
        number = int(value)
    except ValueError:
        raise MarchlandError(f"option '{field.key}' must be a whole number") from None
    if field.bounds and not field.bounds[0] <= number <= field.bounds[1]:
        raise MarchlandError(f"option '{field.key}' must be from {field.bounds[0]} to {field.bounds[1]}")
    return number
