"""What may be clicked: a tree that is unfolded one step at a time, and ends in order text."""

from collections.abc import Callable

from msgspec import Struct


class Choice(Struct, frozen=True):
    label: str
    at: str | None = None
    """The location to click, or None for an entry of the menu beside the unit."""
    key: str = ""
    """The key that picks a menu entry."""
    order: str | None = None
    """The finished order, at a leaf."""
    then: Callable[[], "Choices"] | None = None
    """The next step, anywhere else."""
    companions: Callable[[], tuple[str, ...]] | None = None
    """Orders to offer along with this one, such as the convoys that a move needs."""


class Choices(Struct, frozen=True):
    prompt: str
    options: tuple[Choice, ...] = ()
    reach: frozenset[str] = frozenset()
    """Provinces to light too, though they are not to be clicked yet: a unit's range."""
