"""The board as the site's tables have it: countries, territories and borders, with names and numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from marchland.board import NEUTRAL, Board, BuildSites, Movement, location, province_of
from marchland.exporters.reduced_map import has_neutral_units, note_listing, one_line
from marchland.exporters.webdiplomacy.text import as_html

NEUTRAL_COUNTRY = "Neutral units"
_LONGEST = 120
"""The width of the column for a territory's name."""
_LIKE_A_COAST = re.compile(r" \((.+ Coast)\)$", re.IGNORECASE)
_COMPASS = {"N": "north", "S": "south", "E": "east", "W": "west"}
Passes = dict[tuple[int, int], set[Movement]]
"""Who may go from one territory to another."""


class Territories:
    """`names` and `numbers` are by location, `countries` and `country_numbers` by power. Names are HTML."""

    def __init__(self, board: Board) -> None:
        self.board, self._changed = board, list[str]()
        taken = {NEUTRAL_COUNTRY.casefold()}
        self.countries = {id: self._unique(p.name, id, taken, _LONGEST) for id, p in board.powers.items()}
        self.countries |= {NEUTRAL: NEUTRAL_COUNTRY} if has_neutral_units(board) else {}
        self.country_numbers = {id: number for number, id in enumerate(self.countries, 1)}
        taken, self.names = set(), dict[str, str]()
        for id, province in board.provinces.items():
            endings = dict(zip(province.coasts, _coast_endings(province.coasts), strict=True))
            room = _LONGEST - max(map(len, endings.values()), default=0)
            self.names[id] = name = self._unique(province.name, id, taken, room)
            self.names |= {location(id, coast): name + ending for coast, ending in endings.items()}
        self.numbers = {place: number for number, place in enumerate(self.names, 1)}

    @property
    def notes(self) -> list[str]:
        return note_listing("Names changed, so that the site tells them apart", self._changed)

    def _unique(self, name: str, id: str, taken: set[str], room: int) -> str:
        """The site finds things by name, and takes any name such as `Ivory (West Coast)` for a coast."""
        plain, ending = _LIKE_A_COAST.sub(r", \1", one_line(name))[:room] or id, ""
        while len(new := as_html(plain + ending)) > room or new.casefold() in taken:
            if len(new) > room:
                plain = plain[:-1]
            else:
                ending = f" {len(taken) + 1}{ending}" if ending else f" ({id[:8]})"
        taken.add(new.casefold())
        if plain + ending != one_line(name):
            self._changed.append(f"{name} to {plain}{ending}")
        return new

    def listed_country(self, id: str) -> int:
        """A territory's one country, which the site takes for both its home power and its first owner."""
        board, province = self.board, self.board.provinces[id]
        if not province.supply_centre:
            return self.country_numbers.get(province.owner or "", 0)
        # Where homes do not limit builds, they still tell the site which units of an absent player go.
        owner = board.opening_owners.get(id, "")
        homeless = not any(p.home == owner and p.supply_centre for p in board.provinces.values())
        stands_in = homeless and (owner == board.neutral or board.setup.builds is BuildSites.OWNED)
        return self.country_numbers.get(province.home or (owner if stands_in else ""), 0)

    def other_owners(self) -> dict[int, int]:
        """The first owner of each centre where that is not its listed country. 0 is nobody."""
        owners = {
            id: self.country_numbers.get(self.board.opening_owners.get(id, ""), 0)
            for id in self.board.centres
        }
        return {self.numbers[id]: owner for id, owner in owners.items() if owner != self.listed_country(id)}

    def borders(self) -> Iterator[tuple[str, str, str, str]]:
        """The installer's rows, which go both ways: from, to, whether fleets pass, and whether armies do."""
        places = list(self.names)
        for (start, end), ways in sorted(_both_ways(self._passes()).items()):
            if start < end:
                fleets, armies = ("Yes" if way in ways else "No" for way in (Movement.FLEET, Movement.ARMY))
                yield self.names[places[start - 1]], self.names[places[end - 1]], fleets, armies

    def closed_ways(self) -> Iterator[tuple[str, int, int, set[Movement]]]:
        """The rows that one-way links must change: table, from, to, and who may still pass."""
        wanted, parents = self._passes(), {n: self.numbers[province_of(p)] for p, n in self.numbers.items()}
        installed = _both_ways(wanted)
        for table, want, have in (
            ("wD_CoastalBorders", wanted, installed),
            ("wD_Borders", _without_coasts(wanted, parents), _without_coasts(installed, parents)),
        ):
            yield from (
                (table, *link, want.get(link, set())) for link in sorted(have) if want.get(link) != have[link]
            )

    def _passes(self) -> Passes:
        passes: Passes = defaultdict(set)
        for way in Movement:
            for start, ends in self.board.links(way).items():
                for end in ends:
                    passes[self.numbers[start], self.numbers[end]].add(way)
        return passes

    def convoying_coasts(self) -> list[str]:
        """Those with one coast. The site's check of a convoy's route cannot pass through a named coast."""
        board = self.board
        return [id for id in board.army_links if board.convoys_in(id) and not board.provinces[id].coasts]


def _both_ways(passes: Passes) -> Passes:
    links = {*passes, *((end, start) for start, end in passes)}
    return {(a, b): passes.get((a, b), set()) | passes.get((b, a), set()) for a, b in links}


def _without_coasts(passes: Passes, parents: Mapping[int, int]) -> Passes:
    """The site's table for supports: a link ends at a province, and starts at it as well as its coast."""
    merged: Passes = defaultdict(set)
    for (start, end), ways in passes.items():
        for origin in {start, parents[start]}:
            merged[origin, parents[end]] |= ways
    return merged


def _coast_endings(coasts: tuple[str, ...]) -> list[str]:
    """Such as ` (North Coast)` for NC, and ` (Southwest Coast)` for SWC."""
    words = [
        "".join(_COMPASS[letter] for letter in name[:-1])
        if re.fullmatch("[NS]?[EW]?C(?<!^C)", name)
        else name
        for name in coasts
    ]
    distinct = len({word.casefold() for word in words}) == len(words)
    return [f" ({word.capitalize()} Coast)" for word in (words if distinct else coasts)]
