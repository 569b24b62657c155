"""Years and seasons as people read them, from the years and letters of phase codes."""

import re

from marchland.board.facts import Setup
from marchland.board.variant import Calendar

PHASE_CODE = re.compile(r"([SFW])(-?[0-9]{1,9})([A-Z])")
_KINDS = {"M": "movement", "R": "retreats", "A": "adjustments", "B": "budget"}


def has_calendar(setup: Setup) -> bool:
    return setup.variant.calendar != Calendar()


def calendar_year(setup: Setup, year: int) -> int:
    """Return the year that a phase code's year stands for, negative for BC. 1 AD follows 1 BC."""
    first = setup.variant.calendar.first or setup.first_year
    counted = first + (first < 0) + (year - setup.first_year) * setup.variant.calendar.step
    return counted - (counted < 1) if has_calendar(setup) else year


def code_year(setup: Setup, shown: int) -> int | None:
    """The reverse of `calendar_year`: None for a year that the calendar steps over."""
    first = setup.variant.calendar.first or setup.first_year
    steps, rest = divmod(shown + (shown < 0) - first - (first < 0), setup.variant.calendar.step)
    return None if rest else setup.first_year + steps


def year_name(setup: Setup, year: int) -> str:
    """Return "1901" or "220 BC" for a phase code's year; and "6 AD" in a game that began before Christ."""
    shown = calendar_year(setup, year)
    if shown < 0 and has_calendar(setup):
        return f"{-shown} BC"
    return f"{shown} AD" if (setup.variant.calendar.first or 0) < 0 else str(shown)


def season_name(setup: Setup, letter: str) -> str:
    spring, fall = setup.variant.calendar.seasons
    return {"S": spring, "F": fall, "W": "Winter"}.get(letter, letter)


def year_in(setup: Setup, code: str) -> str:
    """Return the name of a phase's year. For a code of another form it is the number in it, or the code."""
    match = PHASE_CODE.fullmatch(code)
    return year_name(setup, int(match[2])) if match else "".join(filter(str.isdigit, code)) or code


def phase_name(setup: Setup, code: str) -> str:
    """Return "Summer 220 BC, movement" under a calendar. Without one the code says as much, and is kept."""
    match = PHASE_CODE.fullmatch(code)
    if not (match and has_calendar(setup) and match[3] in _KINDS):
        return code
    return f"{season_name(setup, match[1])} {year_name(setup, int(match[2]))}, {_KINDS[match[3]]}"
