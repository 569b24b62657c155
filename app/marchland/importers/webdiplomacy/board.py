"""Making a board out of a variant's tables and classes."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from marchland import limits
from marchland.board import NEUTRAL, Movement, Province, Setup, Terrain, location, province_of
from marchland.bundled import bundled_maps
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.importers.result import Note
from marchland.importers.variant.colours import from_tints
from marchland.importers.variant.definition import Variant
from marchland.importers.webdiplomacy.classes import VariantClasses
from marchland.importers.webdiplomacy.install import Tables, Territory
from marchland.importers.webdiplomacy.values import Array, Value, as_text
from marchland.mapmodel.naming import is_id, propose_id
from marchland.wording import listed

_ABBREVIATED = re.compile(r"(.*\S) ?[({\[](\w{1,6})[)}\]]")
_COMPASS = {"NORTH": "N", "SOUTH": "S", "EAST": "E", "WEST": "W"}
_ORDER_WORDS = {"A", "F", "H", "S", "C", "R", "D", "B", "T", "TO", "VIA", "THE", "NC", "SC", "EC", "WC"}
"""Not to be proposed as ids, since an order would read two ways."""


@dataclass
class SiteBoard:
    """A `Variant`, with what leads from the site's numbers to it."""

    variant: Variant
    tables: Tables
    places: dict[int, str] = field(default_factory=dict)
    """The location for each territory's number."""
    powers: dict[int, str] = field(default_factory=dict)
    """The power's id for each country's number."""

    def number_of(self, name: Value, where: str) -> int:
        for territory in self.tables.territories.values():
            if territory.name == str(name):
                return territory.number
        for territory in self.tables.territories.values():
            if plain(territory.name).casefold() == plain(str(name)).casefold():
                return territory.number
        raise MarchlandError(f"{where}: {name!r} is not a territory in install.php")

    def power_named(self, name: Value) -> str | None:
        return next((p.id for p in self.variant.setup.powers if p.name == plain(str(name))), None)


def plain(text: str) -> str:
    """A name without its escapes for SQL and HTML."""
    return " ".join(html.unescape(re.sub(r"\\+(['\"])", r"\1", text)).split())


def read_board(classes: VariantClasses, tables: Tables) -> SiteBoard:
    board = SiteBoard(Variant(_setup(classes)), tables)
    countries = classes.get("countries", dict)
    # Where each game picks its powers, `$countries` has only seats, and `__call` lists the powers.
    for method in classes.main.methods("__call"):
        lists = (classes.attempt(code, {}) for code in method.descendants("array_creation_expression"))
        countries = next(
            (c for c in lists if isinstance(c, dict) and len(c) == len(countries or ())), countries
        )
    if not countries or not all(isinstance(name, str) for name in countries.values()):
        raise MarchlandError(f"{classes.where}: the variant has no $countries, the list of its powers' names")
    limits.check(len(countries), limits.POWERS, "countries", classes.where)
    for number, name in enumerate(countries.values(), 1):
        board.powers[number] = board.variant.add_power(plain(name), "")
    _colour_powers(board, classes)
    _add_provinces(board)
    return board


def _setup(classes: VariantClasses) -> Setup:
    def text(name: str) -> str:
        value = classes.properties.get(name)
        words = as_text(value) if isinstance(value, str | int | float) else ""
        return plain(re.sub(r"</?[a-zA-Z][^<>]*>", " ", words))

    credits = [
        f"{label} {words.rstrip('.')}."
        for label, words in (
            ("Adapted for webDiplomacy by", text("adapter") or text("adapters")),
            ("Version", text("version")),
        )
        if words
    ]
    notes = "\n".join(filter(None, [text("description"), " ".join(credits), text("homepage")]))
    victory = classes.properties.get("supplyCenterTarget")
    if isinstance(victory, str) and victory.isdecimal():
        victory = int(victory[:9])
    if victory is not None and not (isinstance(victory, int | float) and victory >= 1):
        classes.get("supplyCenterTarget", int)
        raise MarchlandError(f"{classes.where}: {victory!r} is not a number of supply centres")
    title = text("fullName") or text("name")
    return Setup(title, text("author"), notes, victory=None if victory is None else int(victory))


def _colour_powers(board: SiteBoard, classes: VariantClasses) -> None:
    given: Value = classes.properties_of(classes.replaced("drawMap")).get("countryColors")
    try:
        tints = [bytes(given[number][part] for part in range(3)) for number in board.powers]
    except (TypeError, ValueError, LookupError):
        return
    powers = zip(board.variant.setup.powers, from_tints([f"#{tint.hex()}" for tint in tints]), strict=True)
    board.variant.set_up(powers=tuple(replace(power, colour=colour) for power, colour in powers))


def _add_provinces(board: SiteBoard) -> None:
    territories, variant = board.tables.territories, board.variant
    coasts: dict[int, list[Territory]] = defaultdict(list)
    for territory in territories.values():
        if territory.coast:
            coasts[territory.parent].append(territory)
    named = _ids_and_names({n: plain(t.name) for n, t in territories.items() if not t.coast})
    for number, (id, _) in named.items():
        board.places[number] = id
        own = coasts.get(number, [])
        names = _coast_names([coast.coast for coast in own]) if len(own) > 1 else [""] * len(own)
        board.places |= {coast.number: location(id, name) for coast, name in zip(own, names, strict=True)}
    rounded = set()
    for start, end, movement in board.tables.borders:
        # The site drops an army's border with a coast, and a fleet's with a province that has coasts.
        if any(territories[n].coast if movement is Movement.ARMY else n in coasts for n in (start, end)):
            continue
        if territories[start].parent != territories[end].parent:
            variant.links[movement].add((board.places[start], board.places[end]))
        elif board.places[start] != board.places[end]:
            rounded.add(territories[start].parent)
    if rounded:
        ids = sorted(board.places[number] for number in rounded)
        where = listed([named[number][1] for number in sorted(rounded)])
        variant.unsupported_rule(f"a fleet may move from one coast to another of {where}", ids)
    reached = {way: {province_of(end) for link in variant.links[way] for end in link} for way in Movement}
    for number, (id, name) in named.items():
        territory = territories[number]
        armies = territory.type != "Sea" or id in reached[Movement.ARMY]
        fleets = territory.type != "Land" or id in reached[Movement.FLEET] or number in coasts
        terrain = Terrain.COAST if armies and fleets else Terrain.LAND if armies else Terrain.SEA
        places = [board.places[coast.number] for coast in coasts.get(number, [])]
        if len(places) > 1 and terrain is Terrain.SEA:
            terrain = Terrain.COAST
        owner = board.powers.get(territory.country) if territory.supply or territory.type != "Sea" else None
        province = Province(
            id,
            name,
            terrain,
            territory.supply,
            home=owner if territory.supply else None,
            owner=owner,
            convoys=territory.type in ("Sea", "Strait") and terrain is Terrain.COAST,
            coasts=tuple(sorted(place.partition("/")[2] for place in places if "/" in place)),
        )
        variant.add_province(province, territory.where)


def drop_unreachable(board: SiteBoard) -> None:
    """Leave out the territories that are there only to be coloured, such as a legend's boxes."""
    variant = board.variant
    used = {province_of(end) for links in variant.links.values() for link in links for end in link}
    used |= {province_of(unit.at) for unit in variant.setup.units}
    used |= {id for id, province in variant.provinces.items() if province.supply_centre}
    used |= {id for _, sets in variant.setup.variant.victory_needs for ids in sets for id in ids}
    if used and (unused := [id for id in variant.provinces if id not in used]):
        names = listed([variant.provinces.pop(id).name for id in unused])
        board.places = {number: at for number, at in board.places.items() if province_of(at) in used}
        variant.notes.append(Note(f"No link leads to {names}, so the map has no such province."))


def _ids_and_names(written: Mapping[int, str]) -> dict[int, tuple[str, str]]:
    """An id is the abbreviation in a name such as `Paris (PAR)`, or the standard map's, or a new one."""
    split = {n: _ABBREVIATED.fullmatch(name) for n, name in written.items()}
    # A few names with a word in brackets, as in `Georgia (USA)`, are no system of abbreviations.
    if 2 * sum(map(bool, split.values())) < len(written):
        split = {}
    names = {n: found[1] if (found := split.get(n)) else name for n, name in written.items()}
    repeats = Counter(names.values())
    ids: dict[int, str] = {}
    taken: set[str] = set()
    standard = _ids_in(bundled_maps().get("standard"))
    for wishes in (
        {n: found[2].upper() for n, found in split.items() if found},
        {n: name.upper() for n, name in names.items() if len(name) <= 3 and name.upper() not in _ORDER_WORDS},
        {n: standard.get(_letters(name), "") for n, name in names.items()},
    ):
        for number, id in wishes.items():
            if number not in ids and is_id(id) and id not in taken:
                ids[number] = id
                taken.add(id)
    taken |= _ORDER_WORDS
    for number in sorted(written.keys() - ids.keys(), key=lambda n: (len(names[n].split()), n)):
        ids[number] = propose_id(names[number], taken)
        taken.add(ids[number])
    return {n: (ids[n], (written[n] if repeats[name] > 1 else name) or ids[n]) for n, name in names.items()}


def _letters(name: str) -> str:
    return re.sub(r"\W", "", name.upper())


@cache
def _ids_in(path: Path | None) -> Mapping[str, str]:
    provinces = native.loads(path.read_bytes(), str(path)).provinces.values() if path else ()
    return {_letters(name): p.id for p in provinces for name in (*p.aliases, p.name) if len(name) > 3}


def _coast_names(words: Collection[str]) -> list[str]:
    """`NC` for North, `NEC` for North-East, and for other words as many letters as tell them apart."""
    spelt = [re.sub(r"[\W_]", "", word.upper()) for word in words]
    short = [re.sub("|".join(_COMPASS), lambda found: _COMPASS[found[0]], word) for word in spelt]
    for length in range(1, 9):
        names = [f"{s if s != word else word[:length]}C" for s, word in zip(short, spelt, strict=True)]
        if len(set(names)) == len(names):
            return names
    return [f"C{n}" for n in range(1, len(words) + 1)]


def listed_units(board: SiteBoard, classes: VariantClasses, units: Value) -> Iterator[tuple[str, str, str]]:
    """The power, kind and location of each unit in a `$countryUnits`."""
    for country, own in (units or {}).items():
        if not isinstance(own, Array):
            raise MarchlandError(f"{units.code.where}: the units of {country!r} must be an array")
        if not (power := board.power_named(country)) and not classes.is_neutral(country):
            raise MarchlandError(f"{own.code.where}: {country!r} is not one of the countries in variant.php")
        for name, kind in own.items():
            if str(kind).title() not in ("Army", "Fleet"):
                raise MarchlandError(f"{own.code.where}: the unit in {name!r} must be an Army or a Fleet")
            place = board.places[board.number_of(name, own.code.where)]
            yield power or NEUTRAL, kind[0].upper(), place


def add_unit(board: SiteBoard, power: str, kind: str, place: str) -> None:
    variant, id = board.variant, province_of(place)
    if any(province_of(unit.at) == id for unit in variant.setup.units):
        variant.notes.append(Note(f"{variant.provinces[id].name} has two units, so one was left out.", (id,)))
    else:
        variant.add_unit(power, kind, place)
