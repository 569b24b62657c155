"""For each reader: the clean files to start from, and what a user would go on to do with one."""

import contextlib
import io
import json
import zipfile
from dataclasses import replace
from functools import cache

from marchland.board import Movement, UnitKind
from marchland.cli import cli
from marchland.errors import MarchlandError
from marchland.exporters.export_map import FORMATS
from marchland.formats import game, native
from marchland.game.report import Markup, write_report
from marchland.game.view import Stage
from marchland.mapmodel import edits
from marchland.mapmodel.model import Artwork
from tests.files import samples
from tests.maps_by_hand import at

_GAMES = ("standard", "dipconomy", "dodecodonia", "ww2-1931")
_OWN_MAPS = ("dipconomy", "dodecodonia")
_PHASES = 6


def _command(*arguments):
    """Whether it was done. Anything but a refusal comes out as an exception."""
    with (
        contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace")),
        contextlib.redirect_stderr(io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace")),
    ):
        try:
            cli.main([str(argument) for argument in arguments])
        except MarchlandError:
            return False
        except SystemExit as stop:
            assert stop.code in (None, 0, 1), f"exit status {stop.code}"
    return True


def _reopens(load, data):
    try:
        return load(data, "what was saved")
    except MarchlandError as error:
        raise AssertionError(f"does not open again: {error}") from None


@cache
def _played(rules):
    """The bytes of a game at each of its first phases, with the orders that were then given."""
    session, found = game.new(rules if rules in _OWN_MAPS else samples.named(), rules, seed=1), []
    for _ in range(_PHASES):
        before, orders = game.dumps(session), {}
        for seat in session.seats:
            orders[seat] = session.suggest(seat, "random")
        found.append((before, session.phase, orders))
        if session.resolve().over:
            break
    return found


def _order_seeds():
    typed = (
        "France:\nA Par - Bur\nA Marseilles supports A Paris to Burgundy\nF Bre-MAO; build F Brest\n"
        "**England** (Alice)\n1. F Nth C A Lon -> Nwy via convoy\nF StP(sc) holds # why\n"
        "> On Monday Bob wrote:\n"
    )
    drafted = (
        "".join(f"{seat}:\n" + "".join(f"{order}\n" for order in given) for seat, given in orders.items())
        for rules in _GAMES
        for _, _, orders in _played(rules)
    )
    return [typed.encode(), samples.ORDERS.encode(), *(text.encode() for text in drafted)]


@cache
def _tables():
    standard = game.dumps(game.new("standard", seed=1))
    return [standard] * 4 + [data for rules in _GAMES for data, _, _ in _played(rules)[:4]]


def _orders(path, random):
    (saved := path.with_name("game.json")).write_bytes(random.choice(_tables()))
    if done := _command("orders", saved, path):
        _reopens(game.loads, saved.read_bytes())
        _command("resolve", saved)
        _reopens(game.loads, saved.read_bytes())
    return done


def _map_seeds():
    map = edits.add_barrier(edits.add_canal(samples.named(), [at(2.5, 1), at(2.5, 2)]), "BLU", "INN")
    map = edits.replace_kind(edits.add_strait(map, "BLU", "DAL"), None, UnitKind("P", "plane", Movement.ARMY))
    map = edits.set_positions(map, "BLU", name=at(3.5, 1.5), unit=at(4.5, 1.5), name_angle=30)
    art = Artwork("Woods", samples.DRAWING.encode(), "image/svg+xml", (0, 0, *map.size))
    return [native.dumps(map), native.dumps(replace(edits.set_wraps(map, True), artwork=(art,)))]


def _map(path, random):
    if not _command("check", path):
        return False
    _command("graph", path)
    _reopens(native.loads, native.dumps(native.read(path)))
    saved = path.with_name("game.json")
    if _command("new", path, "-o", saved, "--rules", random.choice(_GAMES), "--ignore-errors"):
        _command("resolve", saved)
        _reopens(game.loads, saved.read_bytes())
    suffix = random.choice((".png", ".pdf", ".svg", *(format.suffix for format in FORMATS.values())))
    picture = ("--width", 200, "--legend") if suffix in (".png", ".pdf", ".svg") else ()
    _command("export", path, "-o", path.with_name(f"out{suffix}"), *picture)
    return True


def _game(path, random):
    if not _command("show", path, "--as", "GM"):
        return False
    with contextlib.suppress(MarchlandError):
        session = game.read(path)
        for moment in session.timeline():
            view = session.past(moment.id, stage=random.choice(list(Stage)))
            write_report(view, session.board, random.choice(list(Markup)))
    _command("show", path, "--json", "--copy", path.with_name("copy.json"))
    if random.random() < 0.15:
        _command("export", path, "-o", path.with_name("out.pdf"), "--all", "--report", "--legend")
    _command("resolve", path)
    _reopens(game.loads, path.read_bytes())
    return True


def _case_seeds():
    cases = [samples.CASE]
    for rules in _GAMES:
        for data, phase, orders in _played(rules):
            position = game.loads(data).position()
            start = {key: getattr(position, key) for key in ("phase", "units", "centres", "state")}
            step = {"phase": phase, "orders": orders, "dice": {"ITALY": 3}, "expect": start}
            map = rules if rules in _OWN_MAPS else "small.svg"
            cases.append({"map": map, "rules": rules, **start, "steps": [step]})
    return [json.dumps(case).encode() for case in cases]


def _case(path, random):
    path.with_name("small.svg").write_text(samples.map_text(), encoding="utf-8")
    return _command("replay", path, *random.choice(((), ("--check",))))


def _import(path, random):
    if done := _command("import", path, "-o", made := path.with_name("made.svg")):
        _reopens(native.loads, made.read_bytes())
        _command("check", made)
    return done


def _among_its_companions(chief):
    def run(path, random):
        for name, text in samples.VARIANT_FILES.items():
            if name != path.name:
                path.with_name(name).write_text(text, encoding="utf-8")
        return _import(path.with_name(chief), random)

    return run


def _zipped():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("variants.xml", "links.xml", "woods.svg"):
            archive.writestr(zipfile.ZipInfo(name), samples.VARIANT_FILES[name], zipfile.ZIP_DEFLATED)
    return [file.getvalue()]


def _texts(*texts):
    return lambda: [text.encode() for text in texts]


# The name of the file, its seeds, and its use, which says whether the file was accepted.
TARGETS = {
    "orders": ("orders.txt", _order_seeds, _orders),
    "map": ("map.svg", _map_seeds, _map),
    "game": ("game.json", lambda: [_played(rules)[n][0] for rules in _GAMES for n in (1, -1)], _game),
    "case": ("cases.jsonl", _case_seeds, _case),
    "drawing": ("drawing.svg", _texts(samples.DRAWING, samples.LINES), _import),
    "dpjudge": ("woods.map", _texts(samples.DOT_MAP), _among_its_companions("woods.map")),
    "jdip": ("variants.xml", _texts(samples.VARIANTS), _among_its_companions("variants.xml")),
    "adjacency": ("links.xml", _texts(samples.ADJACENCY), _among_its_companions("variants.xml")),
    "zip": ("variant.zip", _zipped, _import),
    "geojson": ("regions.geojson", _texts(samples.geojson()), _import),
    "picture": (
        "picture.png",
        lambda: [samples.picture(kind) for kind in ("PNG", "JPEG", "GIF", "BMP")],
        _import,
    ),
}
