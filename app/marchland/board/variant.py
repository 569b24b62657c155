"""`Variant`: the special rules that a map adds to the standard game.

A board holds them as `setup.variant`. Two more are older fields of `Setup` itself: `victory` and `builds`.
`variant_json` reads and writes them all, `variant_check` holds them against a board, and `variant_words`
puts them in sentences.

Neutral units are in `Setup.units` with the power `NEUTRAL`, which is not listed in `Setup.powers`. A centre
that one starts on is the neutral's if no power owns it: its `Province.owner` stays None, and
`Board.opening_owners` has it. A map that lists a power of that id keeps it as a power, and has no neutral.
"""

from dataclasses import dataclass
from enum import StrEnum

NEUTRAL = "NEUTRAL"


class Season(StrEnum):
    SPRING = "spring"
    FALL = "fall"


class Weak(StrEnum):
    """How a crossing weakens a move that has supports worth n."""

    HALF = "half"
    """Its strength is n + 1/2."""
    RIVER = "river"
    """Its strength is n, or 1/2 with no support."""


@dataclass(frozen=True, slots=True)
class SpecialCrossing:
    between: tuple[str, str]
    """Two provinces that a border or an arrow joins, sorted. The rules hold in both directions."""
    closed_in: Season | None = None
    gate: str | None = None
    """Only this province's owner may use the link."""
    weak: Weak | None = None


@dataclass(frozen=True, slots=True)
class Calendar:
    """What people call years and seasons. Phase codes count up from `Setup.first_year` regardless."""

    first: int | None = None
    """The first year, negative for BC. None for `Setup.first_year`."""
    step: int = 1
    seasons: tuple[str, str] = ("Spring", "Fall")


@dataclass(frozen=True, slots=True)
class Variant:
    """A table is held as pairs sorted by key, so that the value can be hashed. Ids are in upper case."""

    neutral_rebuild: bool = False
    neutral_supports: tuple[tuple[str, str], ...] = ()
    """Pairs of provinces (from, to)."""
    transform: bool = False
    fog: bool = False
    victory_by_power: tuple[tuple[str, int], ...] = ()
    victory_needs: tuple[tuple[str, tuple[tuple[str, ...], ...]], ...] = ()
    """For a power, sets of provinces, of which it must own one whole."""
    last_year: int | None = None
    """As in phase codes, like `homes_fixed`."""
    build_sites: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """For a province, more powers that may build there. With none listed, any may."""
    winter_start: bool = False
    homes_fixed: int | None = None
    crossings: tuple[SpecialCrossing, ...] = ()
    immobile: tuple[str, ...] = ()
    calendar: Calendar = Calendar()

    def __bool__(self) -> bool:
        """Whether any rule is in use."""
        return self != _NO_RULES


_NO_RULES = Variant()
