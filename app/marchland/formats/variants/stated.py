"""A board as a variant's files state it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from marchland import limits
from marchland.atlas.naming import is_id, propose_power_id
from marchland.atlas.palette import unused_colour
from marchland.board import (
    FLEET,
    Movement,
    Power,
    Province,
    Setup,
    Terrain,
    Unit,
    coast_of,
    location,
    province_of,
)
from marchland.errors import MarchlandError
from marchland.formats.imported import Note

Link = tuple[str, str]
"""From one location to another."""


@dataclass
class Variant:
    """Filled in by a reader, which ends with `settle`. `where` starts a message: the file and the line."""

    setup: Setup
    provinces: dict[str, Province] = field(default_factory=dict)
    """With COAST and `coasts` as the file has them."""
    links: dict[Movement, set[Link]] = field(default_factory=lambda: {way: set() for way in Movement})
    notes: list[Note] = field(default_factory=list)

    def add_province(self, province: Province, where: str) -> None:
        if not is_id(province.id) or not all(map(is_id, province.coasts)):
            raise MarchlandError(f"{where}: {province.id!r} cannot be the id of a province")
        if province.id in self.provinces:
            raise MarchlandError(f"{where}: the province {province.id} is given twice")
        self.provinces[province.id] = province
        limits.check(len(self.provinces), limits.PROVINCES, "provinces", where)

    def name(self, id: str, name: str, aliases: Iterable[str]) -> None:
        """`Paris (PAR)` is how a format that wants all names different tells two apart."""
        spellings = {alias.upper(): alias.upper() if alias.islower() else alias for alias in aliases}
        kept = tuple(alias for key, alias in spellings.items() if key not in (id, ""))
        self.provinces[id] = replace(
            self.provinces[id], name=name.removesuffix(f" ({id})") or id, aliases=kept
        )

    def place(self, text: str, where: str) -> str:
        """The location that `spa`, `spa/nc`, `spa-nc` or `spa(nc)` stands for. Any alias will do."""
        name, *coast = re.split(r"/|[-(](?=\w\w\)?$)", text.strip().upper(), maxsplit=1)
        known = (id for id, province in self.provinces.items() if name in map(str.upper, province.aliases))
        if not (id := name if name in self.provinces else next(known, None)):
            raise MarchlandError(f"{where}: there is no province {text!r}")
        return location(id, "".join(coast).rstrip(")"))

    def add_power(self, name: str, adjective: str) -> str:
        powers = self.setup.powers
        id = propose_power_id(name, [power.id for power in powers])
        colour = unused_colour(power.colour for power in powers)
        self.setup = replace(self.setup, powers=(*powers, Power(id, name, adjective, colour)))
        return id

    def add_centre(self, place: str, home: str | None, owner: str | None) -> None:
        province = self.provinces[province_of(place)]
        home, owner = home or province.home, owner or province.owner
        self.provinces[province.id] = replace(province, supply_centre=True, home=home, owner=owner)

    def add_unit(self, power: str, kind: str, place: str) -> None:
        movement = Movement.FLEET if kind == FLEET.letter else Movement.ARMY
        unit = Unit(power, kind, place if movement is Movement.FLEET else province_of(place))
        if self.stands(movement, unit.at):
            self.setup = replace(self.setup, units=(*self.setup.units, unit))
        else:
            self.notes.append(
                Note(f"The unit {unit} cannot stand there, and is left out.", (province_of(place),))
            )

    def start(self, turn: str, where: str) -> None:
        """Begin in a turn such as `Spring, 1901, Movement`."""
        if not (year := re.search(r"\d{1,9}", turn)):
            raise MarchlandError(f"{where}: the first turn, {turn!r}, has no year")
        first_year = int(year[0]) if 1 <= int(year[0]) <= 9999 else 1
        self.setup = replace(self.setup, first_year=first_year)
        if re.findall(r"[a-z]+", turn.lower()) not in (
            ["spring", "movement"],
            ["spring"],
        ) or first_year != int(year[0]):
            self.cannot_play(f"a start in {turn}; the game starts in Spring {first_year}")

    def cannot_play(self, rule: str, provinces: Iterable[str] = ()) -> None:
        self.notes.append(Note(f"This rule is not played: {rule.rstrip('.')}.", tuple(provinces)))

    def stands(self, movement: Movement, place: str) -> bool:
        province = self.provinces[province_of(place)]
        if movement is Movement.ARMY:
            return province.terrain in (Terrain.LAND, Terrain.COAST)
        return province.terrain in (Terrain.SEA, Terrain.COAST) and coast_of(place) in (
            province.coasts or [""]
        )

    def settle(self) -> None:
        """Drop the links that no unit could follow, and say so."""
        for movement, links in self.links.items():
            for start, end in sorted(links):
                ends = province_of(start), province_of(end)
                if ends[0] == ends[1]:
                    links.remove((start, end))
                elif stuck := [place for place in (start, end) if not self.stands(movement, place)]:
                    links.remove((start, end))
                    message = f"The {movement} link from {start} to {end} is dropped"
                    self.notes.append(Note(f"{message}: no {movement} can stand at {stuck[0]}.", ends))


def choose(names: Sequence[str], wanted: str | None, source: str) -> str:
    """The variant of that name, in any case, or the first."""
    for name in names:
        if not wanted or name.casefold() == wanted.casefold():
            return name
    raise MarchlandError(f"{source}: no variant named {wanted!r}; it has {', '.join(names)}")


def whole_number(text: str, where: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", text.strip()):
        raise MarchlandError(f"{where}: {text!r} is not a number of supply centres")
    return int(text)
