"""The phase that a heading or a typed name stands for, under the map's calendar."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from marchland.board import Calendar, Setup
from marchland.board.calendar import PHASE_CODE, calendar_year, code_year, has_calendar
from marchland.game.messages.text import words_of

SEASONS = {"spring": "S", "spr": "S", "summer": "S", "fall": "F", "autumn": "F", "aut": "F", "winter": "W"}
SEASONS |= {"fruhling": "S", "fruhjahr": "S", "printemps": "S", "herbst": "F", "automne": "F", "hiver": "W"}
# The last letters of the phases that each word fits. B is a budget, which takes the place of adjustments.
_KINDS = {"summer": "R", "retreat": "R", "build": "AB", "adjustment": "AB", "placement": "AB", "budget": "AB"}
_KINDS |= {"disband": "RAB", "removal": "RAB"}
_PHASE_CODE = re.compile(r"([sfwa])(\d\d|\d{4})([mrab]?)")
_ERA = re.compile(r"\b(\d+) ?(b ?c(?: ?e)?|a ?d|c ?e)\b|\b(bc|ad) (\d+)\b")


class Phase(NamedTuple):
    """What a heading says about the phase. A part that it leaves open is empty."""

    seasons: str = ""
    year: str = ""
    """It may be only the last two digits. In a game of days, it is the day."""
    kinds: str = ""
    """The letters that the phase's code may end with."""
    era: str = ""
    """What the year is counted in, if the heading says: "bc", "ad", or "code" for a phase's code."""

    @classmethod
    def named_in(cls, text: str, setup: Setup | None = None) -> Self:
        """Read "Fall 1901", "F1901M", "Spring '01 retreats", "1902 budget", "Builds" or "Day 2"."""
        words, era = plain_dates(words_of(re.sub(r"(?<=[a-zA-Z]{3})(?=\d)", " ", text)), setup)
        joined = " ".join(words)
        if day := re.search(r"\bd(?:ay )?(\d+)\b", joined):
            return cls("D", day[1])
        seasons = "".join(SEASONS.get(word, "") for word in words)
        kinds = "".join(_KINDS.get(word.removesuffix("s"), "") for word in words)
        names = "|".join(SEASONS)
        found = re.search(rf"\b(?:{names}) (?:of )?(\d{{1,5}})\b", joined) or re.search(
            rf"(?<!game )\b(\d{{4}}) (?:{names}|orders|moves|budget|builds)|"
            r"(?:for|year|budget|orders) (\d{4})\b",
            joined,
        )
        found = found or re.fullmatch(r"(\d{4})", joined)
        found = found or (re.search(r"(?<!game )\b(\d{1,5})\b", joined) if era else None)
        year = found[found.lastindex or 0] if found else ""
        if code := next(filter(None, map(_PHASE_CODE.fullmatch, words)), None):
            seasons, year, kinds = code[1].upper().replace("A", "F"), code[2], code[3].upper() or kinds
            era = "code"
        if {"moves", "movement"}.intersection(words) and (seasons or kinds):
            kinds += "MAB"
        elif "A" in kinds and "F" in seasons:  # "Fall builds" are Winter's.
            seasons += "W"
        return cls(seasons, year, kinds, era)

    def under(self, outer: Self) -> Self:
        """Fill in the season and the year from an earlier heading: "Retreats:" under "Fall 1901"."""
        if self.seasons:
            return self
        winter = "W" if "A" in self.kinds and "F" in outer.seasons else ""
        dated = self if self.year else outer
        return self._replace(seasons=outer.seasons + winter, year=dated.year, era=dated.era)

    def fits(self, code: str, setup: Setup | None = None) -> bool:
        """Return whether this may be the phase with a code such as S1901M or D2."""
        if not (match := re.fullmatch(r"([A-Z])(-?\d+)([A-Z]?)", code)):
            return True
        season, year, kind = match[1], int(match[2]), match[3]
        if kind == "B" and self.fits(f"W{year - 1}A", setup):
            return True
        if setup and season != "D" and self.era != "code":
            year = calendar_year(setup, year)
        if self.era == ("ad" if year < 0 else "bc"):
            return False
        same_year = not self.year or int(self.year) in (abs(year), year % 100 if year > 0 else None)
        return same_year and season in (self.seasons or season) and kind in (self.kinds or kind)


def plain_dates(words: list[str], setup: Setup | None) -> tuple[list[str], str]:
    """Return words with a calendar's seasons under their usual names; and "bc" or "ad", taken out."""
    if setup is None or not has_calendar(setup):
        return words, ""
    text, era = " ".join(words), ""
    if dated := _ERA.search(text):
        era = "bc" if (dated[2] or dated[3]).startswith("b") else "ad"
        text = _ERA.sub(lambda found: found[1] or found[4], text)
    usual = {}
    for name, season in zip(setup.variant.calendar.seasons, Calendar().seasons, strict=True):
        if key := " ".join(words_of(name)):
            # The builds are in Winter under any calendar.
            usual[key] = f"{season.lower()}{' winter' * (key == 'winter')}"
    if usual:
        names = "|".join(map(re.escape, sorted(usual, key=len, reverse=True)))
        text = re.sub(rf"\b(?:{names})\b", lambda found: usual[found[0]], text)
    return text.split(), era


def phase_code(setup: Setup, text: str, known: Sequence[str]) -> str:
    """Return the code for a typed phase, such as "s1901m" or "Summer 220 BC, retreats".

    `known` are codes of the game, which show what phases a year has. A season alone means its first phase.
    Text that names no one phase comes back in upper case, to be refused by whatever takes the code.
    """
    code, named = text.strip().upper(), Phase.named_in(text, setup)
    if code in known or PHASE_CODE.fullmatch(code) or not (named.seasons and named.year):
        return code
    matches = [match for match in map(PHASE_CODE.fullmatch, known) if match]
    fitting = [match for match in matches if named.fits(match[0], setup)]
    if not fitting:
        years = [code_year(setup, sign * int(named.year)) for sign in (1, -1)]
        years = [year for year in years if year is not None and year >= setup.first_year - 1]
        codes = (f"{match[1]}{year}{match[3]}" for year in years for match in matches)
        fitting = [
            found for each in codes if named.fits(each, setup) and (found := PHASE_CODE.fullmatch(each))
        ]
    # A budget also fits the Winter before it, and is meant by its own season only where it is named.
    fitting = [match for match in fitting if match[3] != "B" or "B" in named.kinds] or fitting
    return fitting[0][0] if len({match[2] for match in fitting}) == 1 else code
