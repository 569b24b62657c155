"""jDip's `variants.xml` and adjacency files."""

import html
import re
from collections.abc import Callable
from dataclasses import replace

from marchland.board import ARMY, FLEET, BuildSites, Movement, Province, Setup, Terrain, location, province_of
from marchland.errors import MarchlandError
from marchland.formats.variants.stated import Variant, choose, whole_number
from marchland.formats.xmltree import Element

_BUILDS = {"VALUE_BUILDS_HOME_ONLY": BuildSites.HOME, "VALUE_BUILDS_ANY_OWNED": BuildSites.OWNED}
_KINDS = {"army": ARMY.letter, "a": ARMY.letter, "fleet": FLEET.letter, "f": FLEET.letter}
_TERMS = (
    ("from", "from {}"),
    ("unitTypes", "for {}"),
    ("orderTypes", "on {}"),
    ("season", "in {}"),
    ("phase", "in {}"),
    ("year", "in the years {}"),
)
_LIMITS = {
    "YEARS_WITHOUT_SC_CAPTURE": "a draw after {} years in which no centre changes hands",
    "GAME_LENGTH": "an end after {} years",
}


def read(
    root: Element, source: str, wanted: str | None, adjacency: Callable[[str], tuple[Element, str]]
) -> tuple[Variant, str]:
    """A variant and its picture's name. `adjacency` gives the root and source of the file of a name."""
    if not (entries := root.findall("VARIANT")):
        raise MarchlandError(f"{source}: it has no <VARIANT>")
    names = [entry.get("name", "") for entry in entries]
    entry = entries[names.index(choose(names, wanted, source))]
    notes = _plain(entry.findtext("DESCRIPTION") or "")
    signed = re.search(r"(?:^|\n)Author: (.+)$", notes)
    author, notes = (signed[1], notes[: signed.start()]) if signed else ("", notes)
    variant = Variant(Setup(entry.get("name", "Untitled"), author, notes))
    _read_provinces(variant, *adjacency(_need(entry, "MAP", "adjacencyURI", source)))
    variant.start(_need(entry, "STARTINGTIME", "turn", source), source)
    _read_position(variant, entry, source)
    _read_rules(variant, entry, source)
    variant.settle()
    graphics = sorted(entry.iterfind("MAP/MAP_GRAPHIC"), key=lambda graphic: graphic.get("default") != "true")
    pictures = {picture.get("id"): picture.get("URI", "") for picture in root.iterfind("MAP_DEFINITION")}
    return variant, pictures.get(graphics[0].get("ref"), "") if graphics else ""


def _need(parent: Element, path: str, attribute: str, source: str) -> str:
    element = parent.find(path)
    if element is None or not (value := element.get(attribute, "").strip()):
        tag = parent.tag if path == "." else path
        raise MarchlandError(f'{source}, line {parent.sourceline}: <{tag!s}> needs {attribute}="..."')
    return value


def _plain(description: str) -> str:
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
    # Land that leads nowhere is closed, unless something leads into it.
    for id in {end for start, end in variant.links[Movement.ARMY] if start != end}:
        if variant.provinces[id].terrain is Terrain.IMPASSABLE:
            variant.provinces[id] = replace(variant.provinces[id], terrain=Terrain.LAND)
    for border in root.iterfind("BORDER_DEFINITIONS/BORDER"):
        ids = [
            e.attrib["shortname"].upper() for e in entries if border.get("id") in e.get("borders", "").split()
        ]
        if ids:
            variant.cannot_play(f"the border of {', '.join(ids)}: {_terms(border)}", ids)


def _terms(border: Element) -> str:
    """What a conditional border does, in its own words or else in ours."""
    if description := border.get("description", "").strip():
        return description
    strength = border.get("baseMoveModifier")
    effect = f"a move's strength changes by {strength}" if strength else "it is closed"
    return " ".join([effect, *(form.format(border.get(name)) for name, form in _TERMS if border.get(name))])


def _province(entry: Element, source: str) -> Province:
    id = _need(entry, ".", "shortname", source).upper()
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
    for power in entry.iterfind("POWER"):
        name = _need(power, ".", "name", source)
        id = variant.add_power(name.replace("_", " "), power.get("adjective", ""))
        powers |= dict.fromkeys(
            [name.lower(), *re.findall(r"[^\s,]+", power.get("altnames", "").lower())], id
        )
        if power.get("active") == "false":
            variant.cannot_play(f"{name} gives no orders")

    def power_of(element: Element, attribute: str) -> str | None:
        if (name := element.get(attribute, "none").strip().lower()) not in powers:
            raise MarchlandError(f"{source}, line {element.sourceline}: there is no power {name!r}")
        return powers[name]

    for element in entry.iter("SUPPLYCENTER", "INITIALSTATE"):
        place = variant.place(_need(element, ".", "province", source), f"{source}, line {element.sourceline}")
        if element.tag == "SUPPLYCENTER":
            variant.add_centre(place, power_of(element, "homepower"), power_of(element, "owner"))
            if element.get("homepower", "").lower() == "any":
                variant.cannot_play(f"any power may build in {place}", [place])
        elif (kind := _KINDS.get(element.get("unit", "").lower())) and (owner := power_of(element, "power")):
            coast = element.get("unitcoast", "").upper()
            variant.add_unit(
                owner,
                kind,
                location(place, coast) if coast in variant.provinces[province_of(place)].coasts else place,
            )
        else:
            variant.cannot_play(f"the {element.get('unit')} in {place}", [province_of(place)])


def _read_rules(variant: Variant, entry: Element, source: str) -> None:
    for option in entry.iterfind("RULEOPTIONS/RULEOPTION"):
        name, value = option.get("name"), option.get("value", "")
        if name == "OPTION_BUILDS":
            variant.setup = replace(variant.setup, builds=_BUILDS.get(value, BuildSites.OWNED))
            if value not in _BUILDS:
                variant.cannot_play("a power builds only while it owns a home centre; here it always may")
        elif value != "VALUE_WINGS_DISABLED":
            variant.cannot_play(f"{name} = {value}")
    for condition in entry.iterfind("VICTORYCONDITIONS/*"):
        value = condition.get("value", "0")
        if condition.tag == "WINNING_SUPPLY_CENTERS" and value != "0":
            victory = whole_number(value, f"{source}, line {condition.sourceline}")
            variant.setup = replace(variant.setup, victory=victory)
        elif (limit := _LIMITS.get(str(condition.tag))) and value != "0":
            variant.cannot_play(limit.format(value))
