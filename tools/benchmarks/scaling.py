"""What ten times the provinces, ten times the phases and four times the powers cost. Arguments: [WORK...]

Each piece of work runs in a fresh process, so that no cache helps, after a run on something tiny has loaded
its modules.
"""

import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from marchland import lab
from marchland.board import Terrain
from marchland.exporters import graph_json
from marchland.exporters.export_map import FORMATS, save
from marchland.formats import game, native
from marchland.formats.importing import import_map
from marchland.formats.native_picture import path_data
from marchland.mapmodel.check import check
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Ground
from marchland.mapmodel.shapes import shapes
from marchland.render.export.options import Format, Options
from tools.benchmarks.synthetic import many_powers, patchwork

_PROVINCES = (30, 200, 2000)
_PHASES = (2, 60, 600)
_BRANCHES = (2, 50, 500)
_POWERS = (8, 50, 200)


def _drawing(map):
    """The map as a stranger might draw it: a named shape for each province."""
    paths = (
        f'<path id="{id}" fill="{"#a0c8e8" if province.terrain is Terrain.SEA else "#f0e0c0"}" '
        f'd="{path_data(shapes(map)[Ground(id)])}"/>'
        for id, province in map.provinces.items()
    )
    page = f'viewBox="0 0 {map.size[0]} {map.size[1]}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {page}><g id="provinces">{"".join(paths)}</g></svg>'


def _make_maps(folder):
    for size in _PROVINCES:
        map = patchwork(size)
        native.write(map, folder / f"{size}.svg")
        (folder / f"{size} drawing.svg").write_text(_drawing(map), encoding="utf-8")
        save(FORMATS["jdip"].make(map), folder / f"{size}.zip")


def _shuffle(session):
    """Every unit that can goes to its first neighbour, as far as it is let."""
    board = session.board
    for power, units in session.position().units.items() if session.phase.endswith("M") else ():
        for unit in units:
            links = (board.fleet_links if unit[0] == "F" else board.army_links)[unit[2:]]
            session.give(power, f"{unit} - {min(links)}")
    session.resolve()


def _make_games(folder):
    session = game.new("standard", seed=1)
    for played in range(1, _PHASES[-1] + 1):
        _shuffle(session)
        if played in _PHASES:
            game.write(session, folder / f"{played}.json")


def _make_powers(folder):
    for powers in _POWERS:
        native.write(many_powers(powers), folder / f"{powers}.svg")


def _all_bots(bot):
    def ready(stem):
        session = game.new(_map(stem), seed=1)
        for seat in session.seats:
            session.set_bot(seat, bot)
        return session

    return ready


def _what_ifs(stem):
    """As many branches of Spring 1901 as the file's name says, each with other units holding."""
    session = game.new("standard", seed=1)
    units = [(power, unit) for power, own in session.position().units.items() for unit in own]
    for number in range(int(stem.name)):
        session.go_to(0)
        session.clear()
        for bit, (power, unit) in enumerate(units):
            if number >> bit & 1:
                session.give(power, f"{unit} H")
        session.resolve()


def _typed_moves(stem):
    """A game, and a move for each unit as a player would type it."""
    session = game.new(_map(stem), seed=1)
    links = session.board.army_links
    units = [unit[2:] for own in session.position().units.values() for unit in own]
    return session, [f"{at.lower()} to {min(links[at], default=at).lower()}" for at in units]


def _paste_together(subject):
    session, moves = subject
    session.paste("\n".join(moves))


def _paste_apart(subject):
    session, moves = subject
    for move in moves:
        session.paste(move)


def _map(stem):
    return native.read(stem.with_suffix(".svg"))


def _game(stem):
    return game.read(stem.with_suffix(".json"))


def _picture(format):
    def work(map):
        from marchland.render.export.pictures import export

        return export(map, None, Options(format=format))

    return work


# What is made ready, and the work on it that is timed.
_MAP_WORK = {
    "open": (Path, _map),
    "save": (_map, native.dumps),
    "check": (_map, check),
    "graph": (_map, graph_json.dumps),
    "export PNG": (_map, _picture(Format.PNG)),
    "export PDF": (_map, _picture(Format.PDF)),
    "export jDip": (_map, FORMATS["jdip"].make),
    "import drawing": (lambda stem: [Path(f"{stem} drawing.svg")], import_map),
    "import jDip": (lambda stem: [stem.with_suffix(".zip")], import_map),
    "play a phase": (lambda stem: game.new(_map(stem), seed=1), _shuffle),
}
_GAME_WORK = {
    "load game": (Path, _game),
    "resolve": (_game, _shuffle),
    "save game": (_game, game.dumps),
    "scores": (_game, lambda session: (session.scores_by_year(), session.standings())),
    "every past phase": (_game, lambda session: [session.past(at.id) for at in session.timeline()]),
    "player's copy": (_game, lambda session: game.dumps(session, "FRANCE")),
}
_BRANCH_WORK = {"make branches": (Path, _what_ifs)}
_POWER_WORK = {
    "no heading, one text": (_typed_moves, _paste_together),
    "no heading, one each": (_typed_moves, _paste_apart),
    "quick bots' phase": (_all_bots("quick"), lambda session: session.resolve()),
    "strong bots' phase": (_all_bots("strong"), lambda session: session.resolve()),
    "survey": (lambda stem: derive(_map(stem)), lab.survey),
}


def _seconds(name, tiny, real):
    ready, work = (_MAP_WORK | _GAME_WORK | _BRANCH_WORK | _POWER_WORK)[name]
    work(ready(tiny))
    subject = ready(real)
    start = time.process_time()
    work(subject)
    return time.process_time() - start


def _table(works, sizes, unit, make):
    if not (names := [name for name in works if name in sys.argv[1:] or not sys.argv[1:]]):
        return
    print(f"\n{'CPU ms, by ' + unit:22}{sizes[1]:10,}{sizes[2]:10,}{'ratio':>8}")
    spawning = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, spawning, max_tasks_per_child=1) as pool,
    ):
        make(folder := Path(scratch))
        tiny, *stems = (folder / str(size) for size in sizes)
        for name in names:
            usual, large = (1000 * pool.submit(_seconds, name, tiny, stem).result() for stem in stems)
            print(f"{name:22}{usual:10,.0f}{large:10,.0f}{large / usual:8.1f}", flush=True)


def main():
    _table(_MAP_WORK, _PROVINCES, "provinces", _make_maps)
    _table(_GAME_WORK, _PHASES, "phases", _make_games)
    _table(_BRANCH_WORK, _BRANCHES, "branches", lambda folder: None)
    _table(_POWER_WORK, _POWERS, "powers", _make_powers)


if __name__ == "__main__":
    main()
