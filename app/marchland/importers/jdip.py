"""Importing jDip's `variants.xml` and adjacency files."""

import html
import re
from collections.abc import Callable

from marchland.board import (
    ARMY,
    FLEET,
    NEUTRAL,
    BuildSites,
    Movement,
    Province,
    Setup,
    Terrain,
    location,
    province_of,
)
from marchland.errors import MarchlandError
from marchland.formats.xmltree import Element
from marchland.importers.input_files import SVG_SUFFIXES, InputFile, InputFiles
from marchland.importers.jdip_borders import read_borders
from marchland.importers.result import Imported, ImportOptions, Note
from marchland.importers.variant.definition import Variant, choose_variant, whole_number
from marchland.importers.variant.importer import import_variant
from marchland.mapgen.inputs import Progress

TITLE_SUFFIX = " (Marchland)"
"""Ends the name of an export whose title is that of one of jDip's own variants."""
_BUILDS = {
    "VALUE_BUILDS_HOME_ONLY": BuildSites.HOME,
    "VALUE_BUILDS_ANY_IF_HOME_OWNED": BuildSites.OWNED_IF_HOME,
    "VALUE_BUILDS_ANY_OWNED": BuildSites.OWNED,
}
_KINDS = {"army": ARMY.letter, "a": ARMY.letter, "fleet": FLEET.letter, "f": FLEET.letter}
_TIME_LIMITS = {
    "YEARS_WITHOUT_SC_CAPTURE": "a draw after {} years in which no centre changes hands",
    "GAME_LENGTH": "an end after {} years",
}


def is_variants_file(file: InputFile) -> bool:
    return file.name.endswith(".xml") and file.xml().tag == "VARIANTS"


def import_jdip(main: InputFile, files: InputFiles, options: ImportOptions, progress: Progress) -> Imported:
    """Import one of the variants in a `variants.xml`, with its adjacency file and its picture."""

    def open_adjacency(name: str) -> tuple[Element, str]:
        file = files.require(main, "adjacency file", [name], (".xml",))
        return file.xml(), file.source

    root = main.xml()
    variant, picture_name = read(root, main.source, options.variant, open_adjacency)
    picture = files.require(main, "picture", [picture_name], SVG_SUFFIXES)
    names = [entry.get("name", "") for entry in root.iterfind("VARIANT")]
    return import_variant(variant, picture, names, options, progress)


def read(
    root: Element, source: str, wanted: str | None, adjacency: Callable[[str], tuple[Element, str]]
) -> tuple[Variant, str]:
    """Return a variant and its picture's name.

    `adjacency` opens a file by name, and returns its root and path.
    """
    if not (entries := root.findall("VARIANT")):
        raise MarchlandError(f"{source}: it has no <VARIANT>")
    names = [entry.get("name", "") for entry in entries]
    entry = entries[names.index(choose_variant(names, wanted, source))]
    notes = _html_to_text(entry.findtext("DESCRIPTION") or "")
    signed = re.search(r"(?:^|\n)Author: (.+)$", notes)
    author, notes = (signed[1], notes[: signed.start()]) if signed else ("", notes)
    variant = Variant(Setup(entry.get("name", "Untitled").removesuffix(TITLE_SUFFIX), author, notes))
    provinces = adjacency(_required_attribute(entry, "MAP", "adjacencyURI", source))
    _read_provinces(variant, *provinces)
    variant.start(_required_attribute(entry, "STARTINGTIME", "turn", source), source)
    _read_position(variant, entry, source)
    _read_rules(variant, entry, source)
    variant.drop_impossible_links()
    read_borders(variant, *provinces)
    graphics = sorted(entry.iterfind("MAP/MAP_GRAPHIC"), key=lambda graphic: graphic.get("default") != "true")
    pictures = {picture.get("id"): picture.get("URI", "") for picture in root.iterfind("MAP_DEFINITION")}
    return variant, pictures.get(graphics[0].get("ref"), "") if graphics else ""


def _required_attribute(parent: Element, path: str, attribute: str, source: str) -> str:
    element = parent.find(path)
    if element is None or not (value := element.get(attribute, "").strip()):
        tag = parent.tag if path == "." else path
        raise MarchlandError(f'{source}, line {parent.sourceline}: <{tag!s}> needs {attribute}="..."')
    return value


def _html_to_text(description: str) -> str:
    paragraphs = re.split(r"(?i)</?(?:p|h\d|li|br|div|tr)\b[^<>]*>", description)
    lines = (" ".join(html.unescape(re.sub(r"<[^<>]*>", "", part)).split()) for part in paragraphs)
    return "\n".join(line for line in lines if line)


def _read_provinces(variant: Variant, root: Element, source: str) -> None:
    entries = root.findall("PROVINCE")
    if not entries:
        raise MarchlandError(f"{source}: not a jDip adjacency file: it has no <PROVINCE>")
    for entry in entries:
        variant.add_province(province := _province(entry, source), f"{source}, line {entry.sourceline}")
        aliases = (name.get("name", "") for name in entry.iterfind("UNIQUENAME"))
        variant.name(province.id, entry.get("fullname", ""), aliases)
    # A province's one coast may be spelt out, as `bre-xc`, or as `bre-nc` if that is its list's type.
    only_coasts = {
        location(id, adjacency.get("type", "mv").upper()): id
        for entry, id in zip(entries, variant.provinces, strict=True)
        for adjacency in entry.iterfind("ADJACENCY")
        if not variant.provinces[id].coasts and adjacency.get("type", "mv").upper() != "MV"
    }
    for entry, id in zip(entries, variant.provinces, strict=True):
        for adjacency in entry.iterfind("ADJACENCY"):
            kind, where = adjacency.get("type", "mv").upper(), f"{source}, line {adjacency.sourceline}"
            ends = [variant.place(ref, where) for ref in re.findall(r"[^\s,]+", adjacency.get("refs", ""))]
            if kind == "MV":
                variant.links[Movement.ARMY] |= {(id, province_of(end)) for end in ends}
            else:
                start = location(id, kind if variant.provinces[id].coasts and kind != "XC" else "")
                variant.links[Movement.FLEET] |= {(start, only_coasts.get(end, end)) for end in ends}
    # Land with no way out is impassable only if it has no way in either.
    for id in {end for start, end in variant.links[Movement.ARMY] if start != end}:
        if variant.provinces[id].terrain is Terrain.IMPASSABLE:
            variant.change(id, terrain=Terrain.LAND)


def _province(entry: Element, source: str) -> Province:
    id = _required_attribute(entry, ".", "shortname", source).upper()
    lists = {
        part.get("type", "mv").upper(): part.get("refs", "").upper().split()
        for part in entry.iterfind("ADJACENCY")
    }
    coasts = sorted(lists.keys() - {"MV", "XC"})
    if lists.keys() <= {"MV"} and set(lists.get("MV", ())) <= {id}:
        terrain = Terrain.IMPASSABLE
    elif "MV" in lists:
        terrain = Terrain.COAST if len(lists) > 1 else Terrain.LAND
    else:
        terrain = Terrain.SEA
    return Province(
        id,
        id,
        terrain,
        convoys=entry.get("isConvoyableCoast") == "true",
        coasts=tuple(coasts) if len(coasts) > 1 and terrain is Terrain.COAST else (),
    )


def _read_position(variant: Variant, entry: Element, source: str) -> None:
    powers: dict[str, str | None] = {"none": None, "any": None}
    inactive = [power for power in entry.iterfind("POWER") if power.get("active") == "false"]
    for power in entry.iterfind("POWER"):
        name = _required_attribute(power, ".", "name", source)
        if power in inactive:
            id = NEUTRAL
            variant.notes.append(Note(f"{name} gives no orders, so its units are neutral."))
        else:
            id = variant.add_power(name.replace("_", " "), power.get("adjective", ""), bool(inactive))
        powers |= dict.fromkeys(
            [name.lower(), *re.findall(r"[^\s,]+", power.get("altnames", "").lower())], id
        )

    def power_of(element: Element, attribute: str) -> str | None:
        if (name := element.get(attribute, "none").strip().lower()) not in powers:
            raise MarchlandError(f"{source}, line {element.sourceline}: there is no power {name!r}")
        return powers[name]

    open_sites = set()
    for element in entry.iter("SUPPLYCENTER", "INITIALSTATE"):
        place = variant.place(
            _required_attribute(element, ".", "province", source), f"{source}, line {element.sourceline}"
        )
        if element.tag == "SUPPLYCENTER":
            sides = (power_of(element, attribute) for attribute in ("homepower", "owner"))
            # A centre is the neutral's by the unit that starts on it.
            home, holder = (None if inactive and side == NEUTRAL else side for side in sides)
            variant.add_centre(place, home, holder)
            if element.get("homepower", "").lower() == "any":
                open_sites.add(province_of(place))
        elif (kind := _KINDS.get(element.get("unit", "").lower())) and (owner := power_of(element, "power")):
            coast = element.get("unitcoast", "").upper()
            variant.add_unit(
                owner,
                kind,
                location(place, coast) if coast in variant.provinces[province_of(place)].coasts else place,
            )
        else:
            variant.unsupported_rule(f"the {element.get('unit')} in {place}", [province_of(place)])
    variant.add_rules({"build_sites": {id: [] for id in open_sites}})


def _read_rules(variant: Variant, entry: Element, source: str) -> None:
    for option in entry.iterfind("RULEOPTIONS/RULEOPTION"):
        name, value = option.get("name"), option.get("value", "")
        if name == "OPTION_BUILDS" and value in _BUILDS:
            variant.set_up(builds=_BUILDS[value])
        elif value != "VALUE_WINGS_DISABLED":
            variant.unsupported_rule(f"{name} = {value}")
    for condition in entry.iterfind("VICTORYCONDITIONS/*"):
        value = condition.get("value", "0")
        if condition.tag == "WINNING_SUPPLY_CENTERS" and value != "0":
            victory = whole_number(value, f"{source}, line {condition.sourceline}")
            variant.set_up(victory=victory)
        elif (limit := _TIME_LIMITS.get(str(condition.tag))) and value != "0":
            variant.unsupported_rule(limit.format(value))
