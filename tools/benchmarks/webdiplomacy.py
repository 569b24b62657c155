"""Imports webDiplomacy's variants, checks their boards, and has bots play five years on each.

Arguments: CHECKOUT [NAME...] [--pictures FOLDER]. CHECKOUT is a copy of webDiplomacy or vDiplomacy.

Each map is saved and opened again. Its board is compared with the tables in the variant's PHP, and with a
separate reading of those, where the shared maps have one. The importer was tuned on these variants.
"""

import argparse
import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

from marchland.board import NEUTRAL, Board, Movement, coast_of, location, province_of
from marchland.bots.playing import play
from marchland.errors import MarchlandError
from marchland.formats import native
from marchland.formats.importing import import_map
from marchland.importers.input_files import InputFiles
from marchland.importers.webdiplomacy.board import SiteBoard
from marchland.importers.webdiplomacy.classes import VariantClasses
from marchland.importers.webdiplomacy.folder import Folder
from marchland.importers.webdiplomacy.importer import read_variant
from marchland.mapmodel.check import errors_of
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map
from marchland.render.drawing import Drawing, opening_scene
from marchland.render.qt import start_headless
from tools.benchmarks.truth import SHARED_MAPS

_YEARS = 5
_ACROSS, _DOWN, _CELL = 5, 4, (400, 330)


def stated_board(folder: Path) -> SiteBoard:
    return read_variant(VariantClasses(Folder(InputFiles([folder / "install.php"]).given[0], ())))


def _links(board: Board, movement: Movement) -> set[tuple[str, str]]:
    return {(start, end) for start, ends in board.links(movement).items() for end in ends}


def _against_php(board: Board, stated: SiteBoard) -> Iterator[str]:
    for movement in Movement:
        if wrong := _links(board, movement) ^ stated.variant.links[movement]:
            yield f"{movement} links {sorted(wrong)[:4]}"
    if set(board.setup.units) != set(stated.variant.setup.units):
        yield "units"
    for id, province in stated.variant.provinces.items():
        for fact in ("terrain", "coasts", "supply_centre", "home", "owner"):
            if getattr(board.provinces[id], fact) != getattr(province, fact):
                yield f"{id}'s {fact}"


def _against_reading(board: Board, stated: SiteBoard, truth: dict[str, Any]) -> Iterator[str]:
    """Provinces are matched by the site's numbers. Coasts are compared where both call them the same."""
    ids = {name: stated.places.get(p["number"], name) for name, p in truth["provinces"].items()}

    def ours(place: str) -> str:
        if place in ids:
            return ids[place]
        name, _, coast = place.rpartition("/")
        names = board.provinces[ids[name]].coasts
        return location(ids[name], coast if coast in names else "?" * bool(names))

    def alike(place: str) -> str:
        known = next(p["coasts"] for name, p in truth["provinces"].items() if ids[name] == province_of(place))
        return place if coast_of(place) in ("", *known) else location(province_of(place), "?")

    for movement in Movement:
        theirs = {frozenset(map(ours, edge)) for edge in truth[f"{movement}_edges"]}
        if wrong := theirs ^ {frozenset(map(alike, link)) for link in _links(board, movement)}:
            yield f"{movement} links {sorted(map(sorted, wrong))[:4]}"
    if wrong_centres := set(board.centres) ^ {
        ids[n] for n, p in truth["provinces"].items() if p["supply_centre"]
    }:
        yield f"centres {sorted(wrong_centres)}"
    powers = dict(zip(truth["powers"], board.powers, strict=True))
    for fact in ("home", "owner"):
        centres = ((ids[name], p) for name, p in truth["provinces"].items() if ids[name] in board.centres)
        if differing := [
            id for id, p in centres if getattr(board.provinces[id], fact) != powers.get(p[fact])
        ]:
            yield f"{fact}s of {differing[:4]}"
    listed = {powers[power]: units for power, units in truth["units"].items()}
    listed[NEUTRAL] = listed.get(NEUTRAL, []) + truth["neutral_units"]
    units = {(power, unit[0], ours(unit[2:])) for power in listed for unit in listed[power]}
    if wrong_units := units ^ {(unit.power, unit.kind, alike(unit.at)) for unit in board.setup.units}:
        yield f"units {sorted(wrong_units)[:3]}"
    if board.victory != truth["victory"]:
        yield f"victory {board.victory}, not {truth['victory']}"


def _draw(map: Map, path: Path) -> None:
    Drawing(map, opening_scene(map)).image(1500).save(str(path))


def contact_sheets(folder: Path, names: list[str]) -> None:
    for first in range(0, len(names), _ACROSS * _DOWN):
        sheet = Image.new("RGB", (_ACROSS * _CELL[0], _DOWN * _CELL[1]), "white")
        for place, name in enumerate(names[first : first + _ACROSS * _DOWN]):
            x, y = place % _ACROSS * _CELL[0], place // _ACROSS * _CELL[1]
            picture = Image.open(folder / f"{name}.png")
            picture.thumbnail((_CELL[0] - 4, _CELL[1] - 16))
            sheet.paste(picture, (x, y + 14))
            ImageDraw.Draw(sheet).text((x, y + 2), name, "black")
        sheet.save(folder / f"_sheet{first // (_ACROSS * _DOWN) + 1}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, nargs="?")
    parser.add_argument("names", nargs="*")
    parser.add_argument(
        "--pictures", type=Path, help="a folder for the maps, their pictures and contact sheets"
    )
    arguments = parser.parse_args()
    if not arguments.checkout:
        print("Skipped: it needs the path of a checkout of webDiplomacy or vDiplomacy.")
        return
    folders = sorted(path.parent for path in arguments.checkout.glob("variants/*/install.php"))
    folders = [folder for folder in folders if folder.name in arguments.names or not arguments.names]
    if arguments.pictures:
        arguments.pictures.mkdir(parents=True, exist_ok=True)
    _application = start_headless()
    seconds, exact, read, agreed, played = {}, 0, 0, 0, 0
    print(f"{'':22} provinces arrows barriers canals straits  CPU s")
    for folder in folders:
        began = time.process_time()
        try:
            map = import_map(folder).map
            took = time.process_time() - began
            map = native.loads(data := native.file_bytes(map, Path("map.svg")), folder.name)
        except Exception as error:  # A crash counts as a failure, and must not end the run.
            print(f"{folder.name:22} {error!r}", flush=True)
            continue
        board, stated, seconds[folder.name] = derive(map), stated_board(folder), took
        faults = list(_against_php(board, stated))
        exact += not faults
        if (path := SHARED_MAPS / "webdip" / f"{folder.name}.json").exists():
            differences = list(_against_reading(board, stated, json.loads(path.read_bytes())))
            read, agreed = read + 1, agreed + (not differences)
            faults += [f"the other reading differs in {difference}" for difference in differences]
        try:
            played += bool(list(play(board, seed=1, years=_YEARS)))
        except MarchlandError as error:
            faults.append(f"cannot be played: {error}")
        faults += [f"`check` finds: {problem.message}" for problem in errors_of(map)[:2]]
        counts = (map.provinces, map.arrows, map.barriers, map.canals, map.straits)
        faults += ["arrows at the pointer"] * map.look.hide_arrows + ["wraps"] * map.wraps
        row = f"{folder.name:22}{''.join(f'{len(some):8}' for some in counts)}{took:8.1f}"
        print(row, "; ".join(faults), flush=True)
        if arguments.pictures:
            (arguments.pictures / f"{folder.name}.svg").write_bytes(data)
            _draw(map, arguments.pictures / f"{folder.name}.png")
    if arguments.pictures:
        contact_sheets(arguments.pictures, list(seconds))
    print(f"{len(seconds)} of {len(folders)} open, {exact} with the PHP's board; bots played {played}.")
    print(f"{agreed} of {read} agree in full with the separate reading.")
    if seconds:
        print(f"CPU s: median {statistics.median(seconds.values()):.1f}, most {max(seconds.values()):.1f}.")


if __name__ == "__main__":
    main()
