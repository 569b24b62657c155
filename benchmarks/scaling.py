"""What ten times the usual map, and a game ten times as long, cost: python -m benchmarks.scaling [WORK...]

Each piece of work runs in a fresh process, so that no cache helps, after a run on something tiny has loaded
its modules.
"""

import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.synthetic import patchwork
from marchland.atlas.check import check
from marchland.atlas.model import Ground
from marchland.atlas.shapes import shapes
from marchland.board import Terrain
from marchland.formats import game, graph_json, native
from marchland.formats.exporting import FORMATS, save
from marchland.formats.importing import import_map
from marchland.formats.native_picture import path_data
from marchland.render.export.options import Format, Options

_PROVINCES = (30, 200, 2000)
_PHASES = (2, 60, 600)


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


def _map(stem):
    return native.read(stem.with_suffix(".svg"))


def _game(stem):
    return game.read(stem.with_suffix(".json"))


def _picture(format):
    def work(map):
        from marchland.render.export.writing import export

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


def _seconds(name, tiny, real):
    ready, work = (_MAP_WORK | _GAME_WORK)[name]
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


if __name__ == "__main__":
    main()
