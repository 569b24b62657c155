"""A game as another program tells it, in that program's names for powers and provinces."""

from dataclasses import dataclass, field

from marchland.game.position import ByPower

END = "COMPLETED"
"""In place of a phase's code: the position in which a finished game ended."""


@dataclass(frozen=True)
class SourcePosition:
    units: ByPower
    dislodged: ByPower
    centres: ByPower


@dataclass(frozen=True)
class SourceOrder:
    power: str
    text: str
    line: int = 0
    """Its number in a text. Unless it failed, such an order must be read: no position shows what it did."""
    succeeded: bool | None = None


@dataclass
class SourcePhase:
    code: str
    """Such as S1901M, with the year as the source writes it."""
    orders: list[SourceOrder] = field(default_factory=list)
    position: SourcePosition | None = None
    """As the phase began."""
    played: bool = True
    """If not, its orders are still to be resolved."""


@dataclass(frozen=True)
class SourceGame:
    phases: list[SourcePhase]
    map_name: str = ""
    winners: tuple[str, ...] = ()
    """Names or their first letters, if the source says who won or drew."""
    has_press: bool = False
    step: int | None = None
    """The years from one Spring to the next, unless they are those of the map's calendar."""
