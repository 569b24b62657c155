"""Writing a jDip variant: a zip of `variants.xml`, the adjacency file, the picture and a thumbnail."""

import html
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator

from lxml import etree
from lxml.builder import E

from marchland.board import FLEET, Board, BuildSites, Movement, Power, Terrain, coast_of, province_of
from marchland.exporters.jdip import svg
from marchland.exporters.jdip.names import free_title
from marchland.exporters.reduced_map import (
    ReducedMap,
    has_neutral_units,
    note_listing,
    one_line,
    opens_with_builds,
    require,
)
from marchland.formats.xmltree import Element

_BUILDS = {
    BuildSites.OWNED: "VALUE_BUILDS_ANY_OWNED",
    BuildSites.OWNED_IF_HOME: "VALUE_BUILDS_ANY_IF_HOME_OWNED",
}
_ADJACENCY, _PICTURE, _THUMBNAIL = "adjacency.xml", "map.svg", "thumbnail.png"


def write(reduced: ReducedMap) -> tuple[bytes, list[str]]:
    """The zip, and notes on what it could not hold."""
    board = reduced.board
    require("jDip", {"power": board.powers, "supply centre": board.centres})
    provinces, notes = _provinces(board)
    notes += note_listing(
        "Powers are named by one word",
        (f"{p.name} is {_word(p)}" for p in board.powers.values() if _word(p).replace("_", " ") != p.name),
    )
    if (title := free_title(board.setup.title)) != board.setup.title:
        notes.append(f"jDip has a variant called {board.setup.title}, so this one is {title}.")
    files = {
        "variants.xml": _document(_variants(board)),
        _ADJACENCY: _document(provinces),
        _PICTURE: svg.for_jdip(reduced),
        _THUMBNAIL: svg.thumbnail(reduced.map),
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)  # Undated, so that one map always gives the same bytes.
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue(), notes


def _word(power: Power) -> str:
    word = power.name.replace(" ", "_")
    return word if word.isascii() and word.upper() == power.id else power.id.title()


def _adjective(power: Power) -> str:
    """jDip would delete an adjective of one letter from the words of every order."""
    return adjective if len(adjective := one_line(power.adjective)) > 1 else _word(power)


def _document(root: Element) -> bytes:
    """Serialise XML with a DTD of what it uses, for jDip's validating mode."""
    children: dict[str, set[str]] = defaultdict(set)
    attributes: dict[str, set[str]] = defaultdict(set)
    for element in root.iter():
        children[str(element.tag)] |= {str(child.tag) for child in element}
        attributes[str(element.tag)] |= set(element.keys())
    lines = [
        f"<!ELEMENT {tag} ({'|'.join(['#PCDATA', *sorted(inner)])})*>" for tag, inner in children.items()
    ]
    lines += [
        f"<!ATTLIST {tag} {name} CDATA #IMPLIED>" for tag in children for name in sorted(attributes[tag])
    ]
    doctype = "\n  ".join([f"<!DOCTYPE {root.tag!s} [", *lines]) + "\n]>"
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True, doctype=doctype)


def _variants(board: Board) -> Element:
    setup = board.setup
    builds = _BUILDS.get(setup.builds, "VALUE_BUILDS_HOME_ONLY")
    year = setup.first_year
    start = (
        f"Fall, {year - 1}, Adjustment"
        if opens_with_builds(board) and year > 1
        else f"Spring, {year}, Movement"
    )
    about = [*setup.notes.splitlines(), *([f"Author: {setup.author}"] if setup.author else [])]
    variant = E.VARIANT(
        _description(about),
        E.MAP(E.MAP_GRAPHIC(ref="map", default="true"), adjacencyURI=_ADJACENCY),
        E.RULEOPTIONS(E.RULEOPTION(name="OPTION_BUILDS", value=builds)),
        *(E.POWER(name=_word(power), active="true", adjective=_adjective(power)) for power in setup.powers),
        *([E.POWER(name="Neutral", active="false", adjective="Neutral")] if has_neutral_units(board) else []),
        E.STARTINGTIME(turn=start, allowBCYears="false"),
        E.VICTORYCONDITIONS(E.WINNING_SUPPLY_CENTERS(value=str(board.victory))),
        *_position(board),
        name=free_title(setup.title),
        default="false",
        version="1.0",
    )
    drawing = E.MAP_DEFINITION(
        _description([setup.title]), id="map", title=setup.title, URI=_PICTURE, thumbURI=_THUMBNAIL
    )
    return E.VARIANTS(_description([setup.title]), drawing, variant)


def _description(paragraphs: Iterable[str]) -> Element:
    """A description element. jDip shows its text as HTML, and does not start if it has none."""
    lines = (html.escape(one_line(line), quote=False) for line in paragraphs)
    return E.DESCRIPTION(f"<p>{'</p><p>'.join(lines)}</p>")


def _position(board: Board) -> Iterator[Element]:
    for centre in (board.provinces[id] for id in board.centres):
        home, owner = (
            (power or "none").lower() for power in (centre.home, board.opening_owners.get(centre.id))
        )
        yield E.SUPPLYCENTER(province=centre.id.lower(), homepower=home, owner=owner)
    for unit in board.setup.units:
        yield E.INITIALSTATE(
            {"unitcoast": coast_of(unit.at).lower()} if coast_of(unit.at) else {},
            province=province_of(unit.at).lower(),
            power=unit.power.lower(),
            unit="fleet" if unit.kind == FLEET.letter else "army",
        )


def _provinces(board: Board) -> tuple[Element, list[str]]:
    """jDip refuses a variant in which two provinces share any name."""
    meanings = {id: id for id in board.provinces}

    def claim(name: str, id: str) -> bool:
        return bool(name) and meanings.setdefault(name.upper(), id) == id

    names = {id: p.name if claim(p.name, id) else f"{p.name} ({id})" for id, p in board.provinces.items()}
    root, shared = E.PROVINCES(), []
    for id, province in board.provinces.items():
        convoys = str(province.convoys and province.terrain is Terrain.COAST).lower()
        root.append(entry := E.PROVINCE(shortname=id.lower(), fullname=names[id], isConvoyableCoast=convoys))
        for alias in map(one_line, province.aliases):
            if claim(alias, id):
                entry.append(E.UNIQUENAME(name=alias))
            else:
                shared.append(f"{alias} ({id})")
        entry.extend(_adjacencies(board, id))
    changed = (f"{p.name} to {names[id]}" for id, p in board.provinces.items() if p.name != names[id])
    notes = note_listing("Names changed, so that no two are alike", changed)
    return root, notes + note_listing("Aliases left out, as provinces share them", shared)


def _adjacencies(board: Board, id: str) -> Iterator[Element]:
    """A list is never empty: an island, or impassable ground, is its own neighbour."""

    def adjacency(kind: str, ends: Iterable[str]) -> Element:
        return E.ADJACENCY(type=kind.lower(), refs=" ".join(sorted(ends) or [id]).lower().replace("/", "-"))

    if board.provinces[id].terrain is not Terrain.SEA:
        yield adjacency("mv", board.army_links.get(id, ()))
    for place in board.locations(id, Movement.FLEET):
        yield adjacency(coast_of(place) or "xc", board.fleet_links[place])
