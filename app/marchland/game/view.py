"""What a viewer is shown: frozen descriptions that know nothing of geometry or widgets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum


class Status(StrEnum):
    """How an order stands."""

    PLANNED = "planned"
    DONE = "done"
    BEATEN = "beaten"
    CUT = "cut"
    VOID = "void"
    ILLEGAL = "illegal"


class MarkKind(StrEnum):
    """Something drawn over the map. Each kind says what its mark's `path` holds."""

    HOLD = "hold"
    """(unit)"""
    MOVE = "move"
    """(from, any seas that it is carried through, to)"""
    SUPPORT = "support"
    """(supporter, holder) or (supporter, mover, target)"""
    CONVOY = "convoy"
    """(fleet, army, target)"""
    RETREAT = "retreat"
    """(from, to)"""
    OPEN_RETREAT = "open-retreat"
    """(from, to): a way that a dislodged unit could take; drawn more quietly unless it is planned"""
    BUILD = "build"
    """(site), around a ghost piece"""
    DISBAND = "disband"
    """(unit)"""
    STANDOFF = "standoff"
    """(province)"""
    LINK = "link"
    """(province, province): the two stand together"""
    BLAST = "blast"
    """(from, target)"""
    BADGE = "badge"
    """(province), showing `symbol`; faintly if its status is void"""


@dataclass(frozen=True, slots=True)
class Mark:
    kind: MarkKind
    path: tuple[str, ...]
    power: str | None = None
    status: Status = Status.PLANNED
    symbol: str = ""


@dataclass(frozen=True, slots=True)
class Piece:
    power: str
    symbol: str
    at: str
    dislodged: bool = False
    """Drawn pushed aside, since another piece may stand there."""
    ghost: bool = False
    """Ordered built, but not there yet."""
    kind: str = ""
    """The letter of its unit kind. Two kinds may share a symbol."""
    immobile: bool = False
    """It may never move, and is drawn with a padlock."""


@dataclass(frozen=True, slots=True)
class Scene:
    owners: Mapping[str, str] = field(default_factory=dict)
    """Province to the power whose tint it wears."""
    pieces: tuple[Piece, ...] = ()
    marks: tuple[Mark, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    """Province to the text shown in place of its name. A second line, such as a ruler, is set smaller."""
    faded: frozenset[str] = frozenset()
    key: Mapping[str, str] = field(default_factory=dict)
    """What to call a kind of mark, a status or a badge's symbol, where the usual word will not do."""
    fog: frozenset[str] = frozenset()
    """The provinces that the viewer cannot see into."""

    def with_ghosts(self, ghosts: Sequence[Piece]) -> "Scene":
        """A ghost takes the place of any piece at its location: it is what that piece turns into."""
        taken = {ghost.at for ghost in ghosts}
        return replace(self, pieces=(*(piece for piece in self.pieces if piece.at not in taken), *ghosts))


@dataclass(frozen=True, slots=True)
class Result:
    """One line of a phase's report."""

    seat: str
    order: str
    status: Status
    why: str
    """A sentence with the numbers."""
    at: str = ""
    """The location of the unit that had the order."""
    culprits: tuple[str, ...] = ()
    """The locations of the units that the sentence names."""
    routine: bool = False
    """It went as ordered and met nothing, so a written report leaves the sentence out."""
    narrated: bool = False
    """A text of the same report tells it, so a written report leaves the whole line out."""
    unordered: bool = False
    """No order was given: this is what the rules do for want of one."""


@dataclass(frozen=True, slots=True)
class TextPanel:
    title: str
    text: str


@dataclass(frozen=True, slots=True)
class TablePanel:
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class SeriesPanel:
    title: str
    steps: tuple[str, ...]
    series: Mapping[str, tuple[float, ...]]
    """Power to its value at each step."""


@dataclass(frozen=True, slots=True)
class Field:
    """A number, a pick from a list, or free text."""

    key: str
    label: str
    value: int | str
    bounds: tuple[int, int] | None = None
    options: tuple[str, ...] = ()
    lines: int = 1
    """How many lines of text to make room for."""
    secret: bool = False
    """An option of a new game that only the game master's file keeps."""
    hint: str = ""
    """What to enter, for a field of free text."""


@dataclass(frozen=True, slots=True)
class FormPanel:
    """Fields that yield one line of order text: `template` with each `{key}` filled in."""

    title: str
    seat: str
    fields: tuple[Field, ...]
    template: str
    button: str = ""
    """The label of the button that gives the order; without one, each change gives it."""
    note: str = ""
    figures: tuple[tuple[str, str], ...] = ()
    """Labels and values that follow from the draft, such as a budget's sums."""
    warning: str = ""
    folded: bool = False
    """It is seldom needed, so at first only its title is shown."""


Panel = TextPanel | TablePanel | SeriesPanel | FormPanel


@dataclass(frozen=True, slots=True)
class View:
    phase: str
    title: str
    """The phase in words: "Spring 1901, movement"."""
    seats: tuple[str, ...]
    """Who has something to order. Empty once the game is over."""
    scene: Scene
    panels: tuple[Panel, ...] = ()
    results: tuple[Result, ...] = ()
    scores: Mapping[str, int] = field(default_factory=dict)
    """What each power is measured by, such as its centres. A power that is out has no entry."""
    winners: tuple[str, ...] = ()
    """The victor, or those who share a draw."""
    over: bool = False
    setbacks: Mapping[str, str] = field(default_factory=dict)
    """By location, what befell a unit of the results beyond its order's status, such as "dislodged"."""

    def word_for(self, result: Result) -> str:
        """How an order fared, in a word or two: "bounced", "dislodged", "cut, dislodged"."""
        word = "no order" if result.unordered else self.scene.key.get(result.status, result.status).lower()
        if result.unordered and (setback := self.setbacks.get(result.at)):
            return f"{word}, {setback}"
        if result.status is Status.DONE or not (setback := self.setbacks.get(result.at)):
            return word
        return setback if result.status is Status.BEATEN else f"{word}, {setback}"

    @property
    def ranked(self) -> bool:
        """Whether the scores say more than who is still in the game."""
        return any(score != 1 for score in self.scores.values())


class Stage(StrEnum):
    """Which picture of a resolved phase is wanted."""

    POSITION = "position"
    """The pieces before it, with no orders."""
    ORDERS = "orders"
    """The same pieces, with the orders as planned."""
    RESULTS = "results"
    """The same pieces, with how each order fared, the standoffs and the dislodged."""
    AFTER = "after"
    """The position that it led to, with its results listed."""


@dataclass(frozen=True, slots=True)
class Report:
    """What one audience learns from a phase. It is stored, so that a later fix never rewrites history."""

    results: tuple[Result, ...] = ()
    marks: tuple[Mark, ...] = ()
    ghosts: tuple[Piece, ...] = ()
    """The pieces that were built."""
    dislodged: tuple[str, ...] = ()
    """The locations of the pieces that were pushed out."""
    texts: tuple[TextPanel, ...] = ()
    tables: tuple[TablePanel, ...] = ()
    audience: tuple[str, ...] | None = None
    """The seats that may see it, or None for everybody. The game master sees all."""
    outcomes: tuple[Mark, ...] = ()
    """Marks for what came of the orders, which the picture of the orders leaves out."""
    faded: tuple[str, ...] = ()
    """The provinces that went out of the game."""
