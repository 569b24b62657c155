"""Reading back a folder that Marchland exported.

The site has only pixels and names, so the export also saves the map's borders and ids as `marchland.svg`.
That saves tracing. The PHP still decides the board, since the site's owner may have edited it.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from marchland import export_marks
from marchland.board import NEUTRAL, Board, BuildSites, Calendar, Movement, Setup, Terrain, Unit, province_of
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.importers.result import Note
from marchland.importers.variant.links import fit_links
from marchland.importers.webdiplomacy.board import SiteBoard, plain
from marchland.importers.webdiplomacy.folder import Folder
from marchland.mapmodel.derive import derive
from marchland.mapmodel.edits.rule_references import powers_renamed, provinces_renamed
from marchland.mapmodel.model import Map
from marchland.mapmodel.validate import property_errors

MAP_FILE = "marchland.svg"
"""A map whose provinces and powers have the names that they have on the site."""


def read_own_export(board: SiteBoard, folder: Folder) -> tuple[Map, list[Note]] | None:
    """None for anyone else's variant, and for an export whose picture or provinces have been changed."""
    file, picture = (
        folder.find(f"variants/{folder.name}/{name}") for name in (MAP_FILE, "resources/map.png")
    )
    if not (file and picture and export_marks.is_unchanged_export(Path(picture.source), picture.read())):
        return None
    map = native.loads(file.read(), file.source)
    saved, variant = derive(map), board.variant
    by_name = {power.name: power for power in map.setup.powers}
    if not (places := _places(board, saved)) or by_name.keys() != {p.name for p in variant.setup.powers}:
        return None
    powers = {NEUTRAL: NEUTRAL} | {power.id: by_name[power.name].id for power in variant.setup.powers}
    provinces = dict(map.provinces)
    for id, stated in variant.provinces.items():
        old, home = provinces[places[id]], powers.get(stated.home or "")
        owner = powers.get(stated.owner or "")
        # Where a power builds anywhere, the export gives one that has no home its first centres as homes.
        stands_in = variant.setup.builds is BuildSites.OWNED and not old.home and home == old.owner
        provinces[old.id] = replace(
            old,
            supply_centre=stated.supply_centre,
            home=None if stands_in else home,
            owner=owner if stated.supply_centre or stated.terrain is not Terrain.SEA else old.owner,
            convoys=stated.convoys,
        )
    setup = replace(
        variant.setup,
        notes="\n".join(filter(None, [_notes(variant.setup, map.setup), *variant.unsupported])),
        victory=map.setup.victory if variant.setup.victory == saved.victory else variant.setup.victory,
        powers=tuple(by_name[power.name] for power in variant.setup.powers),
        units=tuple(Unit(powers[unit.power], unit.kind, places[unit.at]) for unit in variant.setup.units),
        variant=powers_renamed(provinces_renamed(variant.setup.variant, places.get), powers.get),
    )
    if _dates(setup) == _dates(map.setup):
        rules = replace(setup.variant, calendar=map.setup.variant.calendar)
        setup = replace(setup, first_year=map.setup.first_year, variant=rules)
    map = replace(map, provinces=provinces, setup=setup)
    if fault := next(property_errors(map), None):
        raise MarchlandError(f"{folder.path}: {fault}")
    notes = [note._replace(provinces=tuple(places[id] for id in note.provinces)) for note in variant.notes]
    links = {way: {(places[a], places[b]) for a, b in variant.links[way]} for way in Movement}
    if all(links[way] == {(a, b) for a, ends in saved.links(way).items() for b in ends} for way in Movement):
        return map, notes
    stated_links = replace(variant, provinces=dict(saved.provinces), links=links)
    map, changes = fit_links(replace(map, arrows=(), barriers=()), stated_links)
    return map, [*notes, *changes]


def _places(board: SiteBoard, saved: Board) -> Mapping[str, str]:
    """The saved map's location for each of the variant's, or nothing if their provinces differ."""
    by_name = {p.name: p for p in saved.provinces.values() if p.terrain is not Terrain.IMPASSABLE}
    coasts, places = defaultdict(list), dict[str, str]()
    for number, territory in sorted(board.tables.territories.items()):
        if territory.coast:
            coasts[territory.parent].append(board.places[number])
    for number, territory in board.tables.territories.items():
        if territory.coast:
            continue
        id, province = board.places[number], by_name.pop(plain(territory.name), None)
        stated = board.variant.provinces[province_of(id)]
        if not province or (province.terrain, len(province.coasts)) != (stated.terrain, len(stated.coasts)):
            return {}
        places |= dict(zip(coasts[number], saved.locations(province.id, Movement.FLEET), strict=False))
        places[id] = province.id
    return {} if by_name else places


def _notes(stated: Setup, saved: Setup) -> str:
    """The site's description is the first line of the notes."""
    first = saved.notes.strip().partition("\n")[0]
    return saved.notes if first.split() == stated.notes.split() else stated.notes


def _dates(setup: Setup) -> tuple[int, int, tuple[str, str]]:
    """What the site shows of a calendar."""
    calendar = setup.variant.calendar
    seasons = Calendar().seasons if calendar.seasons == ("Spring", "Autumn") else calendar.seasons
    return calendar.first or setup.first_year, calendar.step, seasons
