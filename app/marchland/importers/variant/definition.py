"""A board as a variant's files define it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from marchland import limits
from marchland.board import (
    FLEET,
    NEUTRAL,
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
from marchland.board.calendar import year_name
from marchland.board.variant_json import with_variant
from marchland.errors import MarchlandError
from marchland.importers.result import Note
from marchland.mapmodel.naming import is_id, propose_power_id
from marchland.mapmodel.palette import unused_colour

Link = tuple[str, str]
"""From one location to another."""


@dataclass
class Variant:
    """A parser fills this in, and calls `drop_impossible_links` last.

    `where` is a file and line, for errors.
    """

    setup: Setup
    provinces: dict[str, Province] = field(default_factory=dict)
    """With COAST terrain and `coasts` as the file gives them."""
    links: dict[Movement, set[Link]] = field(default_factory=lambda: {way: set() for way in Movement})
    coast_points: dict[str, tuple[int, int]] = field(default_factory=dict)
    """A point near each named coast, where the files give one."""
    notes: list[Note] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)

    def add_province(self, province: Province, where: str) -> None:
        if not is_id(province.id) or not all(map(is_id, province.coasts)):
            raise MarchlandError(f"{where}: {province.id!r} cannot be the id of a province")
        if province.id in self.provinces:
            raise MarchlandError(f"{where}: the province {province.id} is given twice")
        self.provinces[province.id] = province
        limits.check(len(self.provinces), limits.PROVINCES, "provinces", where)

    def name(self, id: str, name: str, aliases: Iterable[str]) -> None:
        """Set a province's name and aliases. The id in `Paris (PAR)` is only there to make names unique."""
        spellings = {alias.upper(): alias.upper() if alias.islower() else alias for alias in aliases}
        kept = tuple(alias for key, alias in spellings.items() if key not in (id, ""))
        self.change(id, name=name.removesuffix(f" ({id})") or id, aliases=kept)

    def place(self, text: str, where: str) -> str:
        """Return the location that `spa`, `spa/nc`, `spa-nc` or `spa(nc)` means. Aliases are accepted."""
        name, *coast = re.split(r"/|[-(](?=\w\w\)?$)", text.strip().upper(), maxsplit=1)
        known = (id for id, province in self.provinces.items() if name in map(str.upper, province.aliases))
        if not (id := name if name in self.provinces else next(known, None)):
            raise MarchlandError(f"{where}: there is no province {text!r}")
        return location(id, "".join(coast).rstrip(")"))

    def add_power(self, name: str, adjective: str, has_neutrals: bool = False) -> str:
        powers = self.setup.powers
        id = propose_power_id(name, [power.id for power in powers] + [NEUTRAL] * has_neutrals)
        colour = unused_colour(power.colour for power in powers)
        self.set_up(powers=(*powers, Power(id, name, adjective, colour)))
        return id

    def add_centre(self, place: str, home: str | None, owner: str | None) -> None:
        province = self.provinces[province_of(place)]
        home, owner = home or province.home, owner or province.owner
        self.provinces[province.id] = replace(province, supply_centre=True, home=home, owner=owner)

    def add_unit(self, power: str, kind: str, place: str) -> None:
        movement = Movement.FLEET if kind == FLEET.letter else Movement.ARMY
        unit = Unit(power, kind, place if movement is Movement.FLEET else province_of(place))
        if self.can_stand(movement, unit.at):
            self.set_up(units=(*self.setup.units, unit))
        else:
            self.notes.append(
                Note(f"The unit {unit} cannot stand there, so it was left out.", (province_of(place),))
            )

    def change(self, id: str, **facts: Any) -> None:
        self.provinces[id] = replace(self.provinces[id], **facts)

    def set_up(self, **settings: Any) -> None:
        self.setup = replace(self.setup, **settings)

    def set_rules(self, **rules: Any) -> None:
        self.set_up(variant=replace(self.setup.variant, **rules))

    def add_rules(self, rules: dict[str, object]) -> None:
        """Set special rules as a file's `variant` object writes them, which checks their form."""
        self.setup = with_variant(self.setup, rules)

    def start(self, turn: str, where: str) -> None:
        """Set the first turn from one such as `Spring, 1901, Movement` or `Fall, 221 BC, Adjustment`."""
        found = re.search(r"(?i)(?:(?<!\w)(-))?(\d{1,9})(\s*B\.?C\b)?", turn)
        if not found:
            raise MarchlandError(f"{where}: the first turn, {turn!r}, has no year")
        year = -int(found[2]) if found[1] or found[3] else int(found[2])
        words = re.findall(r"[a-z]+", turn.replace(found[0], " ").lower())
        with_builds = words[-1:] in (["adjustment"], ["adjustments"])
        if with_builds:
            year = year + 1 or 1
            self.add_rules({"winter_start": True})
        if -9999 <= year < 0:
            self.add_rules({"calendar": {"first": year}})
        self.set_up(first_year=year if 1 <= year <= 9999 else 1)
        if not (0 < abs(year) <= 9999 and (with_builds or words in (["spring", "movement"], ["spring"]))):
            first = year_name(self.setup, self.setup.first_year)
            self.unsupported_rule(f"a start in {turn}; the game starts in Spring {first}")

    def unsupported_rule(self, rule: str, provinces: Iterable[str] = ()) -> None:
        """Warn of a rule that Marchland cannot play, and record it in the map's notes for its players."""
        message = f"This rule is not supported: {rule.rstrip('.')}."
        self.notes.append(Note(message, tuple(provinces)))
        self.unsupported.append(message)

    def note_others(self, imported: str, choices: Sequence[str]) -> None:
        """Tell someone who named no variant which one this is, if the files have several."""
        if others := [name for name in choices[1:] if name != imported]:
            self.notes.append(Note(f"Imported {imported}. The source also has: {', '.join(others)}."))

    def map_setup(self) -> Setup:
        """The set-up, with the rules that cannot be played at the end of its notes."""
        return replace(self.setup, notes="\n".join(filter(None, [self.setup.notes, *self.unsupported])))

    def map_provinces(self) -> dict[str, Province]:
        return {id: without_coasts(province) for id, province in sorted(self.provinces.items())}

    def province_links(self, *movements: Movement) -> set[Link]:
        """The links of those movements, or of both, between provinces and not their coasts."""
        return {(province_of(a), province_of(b)) for way in movements or Movement for a, b in self.links[way]}

    def can_stand(self, movement: Movement, place: str) -> bool:
        province = self.provinces[province_of(place)]
        if movement is Movement.ARMY:
            return province.terrain in (Terrain.LAND, Terrain.COAST)
        return province.terrain in (Terrain.SEA, Terrain.COAST) and coast_of(place) in (
            province.coasts or [""]
        )

    def drop_impossible_links(self) -> None:
        """Drop the links that no unit could follow, with a note for each."""
        for movement, links in self.links.items():
            for start, end in sorted(links):
                ends = province_of(start), province_of(end)
                if ends[0] == ends[1]:
                    links.remove((start, end))
                elif stuck := [place for place in (start, end) if not self.can_stand(movement, place)]:
                    links.remove((start, end))
                    message = f"The {movement} link from {start} to {end} was dropped"
                    self.notes.append(Note(f"{message}: no {movement} can stand at {stuck[0]}.", ends))


def without_coasts(province: Province) -> Province:
    """Return a province as a map stores it, without the coasts, which are derived from its shape."""
    terrain = Terrain.LAND if province.terrain is Terrain.COAST else province.terrain
    return replace(province, terrain=terrain, coasts=())


def choose_variant(names: Sequence[str], wanted: str | None, source: str) -> str:
    """Return the variant with that name, ignoring case, or the first if no name is given."""
    for name in names:
        if not wanted or name.casefold() == wanted.casefold():
            return name
    raise MarchlandError(f"{source}: no variant named {wanted!r}; it has {', '.join(names)}")


def whole_number(text: str, where: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", text.strip()):
        raise MarchlandError(f"{where}: {text!r} is not a number of supply centres")
    return int(text)
