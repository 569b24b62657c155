"""Putting a webDiplomacy variant's files together."""

from dataclasses import replace
from itertools import chain
from math import dist

from marchland.board import NEUTRAL, Board, Setup, Variant
from marchland.errors import MarchlandError
from marchland.exporters.left_out import NEUTRAL_UNITS
from marchland.exporters.reduced_map import (
    ReducedMap,
    Restrictions,
    has_neutral_units,
    note_listing,
    passable,
    reduce_map,
    require,
)
from marchland.exporters.result import Exported, Folder
from marchland.exporters.webdiplomacy import pages
from marchland.exporters.webdiplomacy.classes import RULE_FILES, code_files, variant_number
from marchland.exporters.webdiplomacy.pictures import (
    LARGE,
    SMALL,
    Colour,
    Pictures,
    brightness,
    can_letter,
    mixed,
    rgb,
)
from marchland.exporters.webdiplomacy.territories import Territories
from marchland.exporters.webdiplomacy.text import folder_name
from marchland.formats import native
from marchland.importers.webdiplomacy.board import plain
from marchland.importers.webdiplomacy.own_export import MAP_FILE
from marchland.mapmodel.model import Map
from marchland.mapmodel.palette import palette_of

RESTRICTIONS = Restrictions(
    is_province=bool,
    is_coast=lambda name: 0 < len(name) <= 20,
    is_power=bool,
    one_way_links=True,
    rules=(NEUTRAL_UNITS, "neutral_rebuild", "winter_start", "calendar"),
)
_MOST_POWERS = 150
"""Each takes an entry of a palette of 256."""
_GREY = 140, 140, 140
_NEUTRAL_FILLS = [(level, level, level + 4) for level in (165, 185, 205)]
"""Neutral land takes the one that is least like any other land."""
_TINT = 0.55
"""The site's units are all alike, so the land's colour must be strong enough to tell whose they are."""
_MOST_SHIFT = 72
"""In brightness, out of 255, so that names can still be read on it."""


def export(map: Map) -> Exported:
    reduced = reduce_map(map, RESTRICTIONS)
    board = passable(reduced.board)
    _check(board)
    territories = Territories(board)
    names = {id: reduced.board.provinces[reduced.places[id]].name for id in map.provinces}
    unlettered = [id for id, name in names.items() if not can_letter(name)]
    names |= {id: reduced.places[id] for id in unlettered}
    large, small = (Pictures(reduced, scale, names) for scale in (LARGE, SMALL))
    abbreviated = {
        new
        for id, placed in chain(large.placed.items(), small.placed.items())
        if (new := reduced.places[id]) in board.provinces
        and placed.name.lines == (new,) != (board.provinces[new].name,)
    }
    no_convoy = [id for id, p in board.provinces.items() if p.convoys and p.coasts]
    unable = {id: replace(board.provinces[id], convoys=False) for id in no_convoy}
    played = replace(board, provinces={**board.provinces, **unable})

    land = rgb(palette_of(map.look).land)
    colours = {
        n: rgb(board.powers[id].colour) if id in board.powers else _GREY
        for id, n in territories.country_numbers.items()
    }
    fills = {0: land} | {number: _tint(land, colour) for number, colour in colours.items()}
    if has_neutral_units(board):
        fills.pop(neutral := territories.country_numbers[NEUTRAL])
        fills[neutral] = max(_NEUTRAL_FILLS, key=lambda grey: min(dist(grey, f) for f in fills.values()))
    fixed = {
        "resources/map.png": large.map_png(),
        "resources/mapNames.png": large.names_png(),
        "resources/smallmap.png": small.map_png(),
        "resources/smallmapNames.png": small.names_png(),
        "interactiveMap/IA_smallmap.png": small.click_png(),
        "rules.html": pages.rules_page(played, abbreviated).encode(),
        "cache/index.html": b"\n",
        MAP_FILE: native.dumps(_for_import(reduced, territories)),
    }

    def folder(given: str) -> Folder:
        name = folder_name(given)
        texts = code_files(name, territories, large, small, fills) | {
            f"resources/{'darkMode/' * dark}style.css": pages.style_sheet(
                name, {0: _GREY} | colours, fills, dark
            )
            for dark in (False, True)
        }
        how = (
            f"To install it, copy the folder to variants/{name} on the site, "
            f"and add {variant_number(name)}=>'{name}' to $variants in config.php."
        )
        renaming = [f"The site cannot load a folder named {given}: its copy must be named {name}."] * (
            name != given
        )
        files = fixed | {path: text.encode() for path, text in texts.items()}
        return Folder(files, (*renaming, how), tuple(path for path in RULE_FILES if path not in files))

    notes = (
        *reduced.notes,
        *territories.notes,
        *note_listing(
            "The site cannot convoy through a province with named coasts, and so not in", no_convoy
        ),
        *note_listing(
            "The pictures show the id, as their font cannot spell",
            (map.provinces[id].name for id in unlettered),
        ),
    )
    return Exported(notes=notes, folder=folder)


def _for_import(reduced: ReducedMap, territories: Territories) -> Map:
    """The borders and ids, under the site's names. The folder is public, so nothing else of the map goes."""
    map, names = reduced.map, territories.names
    provinces = {
        id: replace(p, name=plain(names[new])) if (new := reduced.places[id]) in names else p
        for id, p in map.provinces.items()
    }
    powers = zip(map.setup.powers, territories.countries.values(), strict=False)
    setup = Setup(
        title=map.setup.title,
        notes=map.setup.notes,
        first_year=map.setup.first_year,
        victory=map.setup.victory,
        powers=tuple(replace(power, name=plain(name)) for power, name in powers),
        variant=Variant(calendar=map.setup.variant.calendar),
    )
    return Map(
        map.size,
        map.arcs,
        provinces,
        setup,
        map.grid,
        map.wraps,
        map.canals,
        map.straits,
        tuple(replace(arrow, retreats=True) for arrow in map.arrows),
        map.barriers,
        map.layouts,
        look=map.look,
    )


def _tint(land: Colour, colour: Colour) -> Colour:
    gap = abs(brightness(land) - brightness(colour))
    return mixed(land, colour, min(_TINT, _MOST_SHIFT / max(1, gap)))


def _check(board: Board) -> None:
    links = any(chain(board.army_links.values(), board.fleet_links.values()))
    require("webDiplomacy", {"power": board.powers, "supply centre": board.centres, "link": links})
    if len(board.powers) > _MOST_POWERS:
        raise MarchlandError(f"webDiplomacy's maps have colours for {_MOST_POWERS} powers at most")
