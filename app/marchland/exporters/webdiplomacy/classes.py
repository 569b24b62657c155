"""The variant's PHP and JavaScript, filled in from the templates in `resources/webdiplomacy`.

In a template, `@NAME@` is a value, and lines between `@if rule@` and `@end@` are kept only for that rule.
Every class carries the variant's name, since the site loads many variants in one process.
"""

import json
import re
import zlib
from collections.abc import Iterator, Mapping

from marchland.board import FLEET, BuildSites, Calendar, Movement, Terrain, coast_of, province_of
from marchland.bundled import resource
from marchland.exporters.reduced_map import has_neutral_units, opens_with_builds
from marchland.exporters.webdiplomacy.pictures import Colour, Pictures
from marchland.exporters.webdiplomacy.territories import NEUTRAL_COUNTRY, Territories
from marchland.exporters.webdiplomacy.text import as_html, php, php_rows

RULE_FILES = {
    "classes/OrderArchiv.php": {"neutrals"},
    "classes/OrderInterface.php": {"anywhere", "convoys"},
    "classes/processGame.php": {"neutrals", "opening"},
    "classes/processMembers.php": {"neutrals"},
    "classes/processOrderBuilds.php": {"anywhere"},
    "classes/userOrderBuilds.php": {"anywhere"},
    "classes/userOrderDiplomacy.php": {"convoys"},
    "resources/rules.js": {"anywhere", "convoys"},
}
"""The files that a variant has only for some rules."""
_ALWAYS = "variant.php", "install.php", "classes/adjudicatorPreGame.php", "classes/drawMap.php"
_NUMBERS = [number for number in range(172, 253) if number != 208]
"""Variant ids that fit webDiplomacy's column of one byte, and that none of vDiplomacy's variants has."""
_TYPES = {Terrain.LAND: "Land", Terrain.COAST: "Coast", Terrain.SEA: "Sea"}
_SECTION = re.compile(r"^@if (\w+)@\n(.*?)^@end@\n", re.MULTILINE | re.DOTALL)


def variant_number(name: str) -> int:
    return _NUMBERS[zlib.crc32(name.encode()) % len(_NUMBERS)]


def code_files(
    name: str, territories: Territories, large: Pictures, small: Pictures, fills: Mapping[int, Colour]
) -> dict[str, str]:
    """By their paths in the variant's folder."""
    board, numbers, setup = territories.board, territories.numbers, territories.board.setup
    owners = list(_owner_statements(territories))
    closings = list(_closing_statements(territories))
    uses = {
        "anywhere": setup.builds is BuildSites.OWNED,
        "opening": opens_with_builds(board),
        "neutrals": has_neutral_units(board),
        "rebuild": has_neutral_units(board) and setup.variant.neutral_rebuild,
        "convoys": territories.convoying_coasts(),
        "owners": owners,
        "one_way": closings,
        "no_units": not setup.units,
        "flood_fill": large.parts,
    }
    rules = {rule for rule, used in uses.items() if used}
    paths = [*_ALWAYS, *(path for path, needing in RULE_FILES.items() if needing & rules)]
    classes = [path[len("classes/") : -len(".php")] for path in paths if path.startswith("classes/")]
    values = {
        "NAME": name,
        "NUMBER": str(variant_number(name)),
        "TITLE": php(as_html(setup.title)),
        "DESCRIPTION": php(as_html(setup.notes.strip().partition("\n")[0])),
        "AUTHOR": php(as_html(setup.author)),
        "COUNTRIES": php(territories.countries[id] for id in board.powers),
        "NEUTRAL": php(NEUTRAL_COUNTRY),
        "CLASSES": "\n\t\t".join(f"$this->variantClasses[{php(kind)}] = {php(name)};" for kind in classes),
        "VICTORY": str(board.victory),
        "CONVOYS": php(numbers[id] for id in territories.convoying_coasts()),
        "TERRITORIES": php_rows([_row(territories, place, large, small) for place in numbers], 0),
        "BORDERS": php_rows(list(territories.borders()), 0),
        "CLOSINGS": "\n".join(closings),
        "UNITS": php_rows(_units(territories), 1),
        "OWNERS": "\n\t\t".join(owners),
        "FILLS": php_rows(fills, 1),
        "INKS": php_rows(list(large.inks), 1),
        "PARTS": php_rows({numbers[id]: parts for id, parts in large.parts.items()}, 1),
        "SMALL_PARTS": php_rows({numbers[id]: parts for id, parts in small.parts.items()}, 1),
        **_dates(setup.first_year, setup.variant.calendar),
    }

    def filled(path: str) -> str:
        template = resource("webdiplomacy", path.rpartition("/")[2]).read_text(encoding="utf-8")
        text = _SECTION.sub(lambda section: section[2] * (section[1] in rules), template)
        return re.sub(r"@([A-Z_]+)@", lambda found: values[found[1]], text)

    return {path: filled(path) for path in paths}


def _row(territories: Territories, place: str, large: Pictures, small: Pictures) -> tuple[str | int, ...]:
    province = territories.board.provinces[province_of(place)]
    supply = "Yes" if province.supply_centre and not coast_of(place) else "No"
    country = territories.listed_country(province.id)
    return (
        territories.names[place],
        _TYPES[province.terrain],
        supply,
        country,
        *large.points[place],
        *small.points[place],
    )


def _units(territories: Territories) -> dict[str, dict[str, str]]:
    units: dict[str, dict[str, str]] = {country: {} for country in territories.countries.values()}
    for unit in territories.board.setup.units:
        kind = "Fleet" if unit.kind == FLEET.letter else "Army"
        units[territories.countries[unit.power]][territories.names[unit.at]] = kind
    return units


def _owner_statements(territories: Territories) -> Iterator[str]:
    owners = territories.other_owners()
    if unowned := ",".join(str(number) for number, owner in owners.items() if not owner):
        where = f'gameID=".$Game->id." AND terrID IN ({unowned})'
        yield f'$DB->sql_put("UPDATE wD_TerrStatus SET countryID=0 WHERE {where}");'
    for number, owner in owners.items():
        if owner:
            row = f'(".$Game->id.", {owner}, {number})'
            yield f'$DB->sql_put("REPLACE INTO wD_TerrStatus (gameID, countryID, terrID) VALUES {row}");'


def _closing_statements(territories: Territories) -> Iterator[str]:
    for table, start, end, ways in territories.closed_ways():
        column = "fleetsPass" if Movement.ARMY in ways else "armysPass"
        change = f"UPDATE {table} SET {column}='No'" if ways else f"DELETE FROM {table}"
        where = f'mapID=".$this->mapID." AND fromTerrID={start} AND toTerrID={end}'
        yield f'$DB->sql_put("{change} WHERE {where}");'


def _dates(first_year: int, calendar: Calendar) -> dict[str, str]:
    """The name of a turn, in PHP and in JavaScript. 0 stands for 1 BC."""
    first = calendar.first or first_year
    times = f" * {calendar.step}" if calendar.step > 1 else ""
    year = f"floor($turn/2){times} + {first + (first < 0)}".replace("+ -", "- ")
    seasons = ("Spring", "Autumn") if calendar.seasons == Calendar().seasons else calendar.seasons
    spring, fall = (json.dumps(as_html(season)) for season in seasons)
    shown = f"({year} < 1 ? (1 - ({year})).' BC' : {year})" if first < 0 else f"({year})"
    in_script = shown.replace("floor($", "Math.floor(").replace(".' BC'", ' + " BC"')
    script = f'turn == -1 ? l_t("Pre-game") : l_t(turn % 2 ? {fall} : {spring}) + ", " + {in_script}'
    even, odd = (php(as_html(season)) for season in seasons)
    return {
        "DATE": f"($turn % 2 ? l_t({odd}) : l_t({even})).', '.{shown}",
        "DATE_SCRIPT": php(f"function(turn) {{ return {script}; }};"),
    }
