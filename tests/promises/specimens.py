"""Small maps and games of each rule set, and what must be found in their files for ever."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from msgspec import structs

from marchland.board import BuildSites, Movement, UnitKind
from marchland.exporters import graph_json
from marchland.formats import game, native, native_data
from marchland.game import MASTER
from marchland.game.cases import step_json
from marchland.game.record import Mode, Table
from marchland.mapmodel import edits
from marchland.mapmodel.model import Georeference, Projection
from tests.maps_by_hand import at, sketch

FILES = Path(__file__).with_name("files")
MAPS, GAMES = FILES / f"map-{native_data.VERSION}", FILES / f"game-{game.VERSION}"
HOMES = {"RED": "RUB", "BLUE": "SAP", "GREEN": "JAD"}


def small_map(rules):
    map = sketch("""
        nor nor nor HIL HIL
        RUB MID SAP SAP INN
        RUB sou sou DAL JAD
    """)
    map = edits.set_setup(map, title=f"Trois pays: {rules}", rules=rules, victory=5)
    for power, home in HOMES.items():
        map = edits.set_properties(edits.add_power(map, power.title()), [home], home=power)
        map = edits.set_unit(map, home, power, "A")
    map = edits.set_properties(map, ["MID", "HIL", "DAL"], supply_centre=True)
    if rules == "dipconomy":
        for power in map.setup.powers:
            others = ", ".join(sorted(HOMES.keys() - {power.id}))
            settings = {"capital": HOMES[power.id], "stability": "0.12", "neighbours": others}
            map = edits.replace_power(map, power.id, replace(power, settings=settings))
    if rules == "ww2-1931":
        plane = UnitKind("P", "plane", Movement.ARMY, Fraction(1, 2), 2, True, "plane")
        map = edits.set_setup(edits.replace_kind(map, None, plane), builds=BuildSites.OWNED, first_year=1931)
        map = edits.add_arrow(map, [at(0.5, 1.5), at(4.5, 0.5)], retreats=False)
        map = replace(map, georeference=Georeference(Projection.MILLER, (10.0, 50.0), (2500, 1500), 2.5))
    return map


def _standard(session):
    _play(session, "Red: A RUB - MID\nGreen: A JAD - DAL")
    _play(session, "Red: A MID - SAP\nGreen: A DAL S A MID - SAP", "Blue: A SAP R HIL", "Red: F RUB/NC B")
    session.repair(game.map_text(edits.set_properties(game.map_of(session), ["INN"], supply_centre=True)))
    _play(session, "Red: F RUB - NOR", bot=True)
    _give(session, "Red: F NOR - HIL")


def _ww2(session):
    _play(session, "Red: A RUB - HIL", "", "Red: P RUB B")
    _play(session, "Red: A HIL - SAP, P RUB S A HIL - SAP", bot=True)


def _dipconomy(session):
    _play(session, "Red: LA RUB B\nDIPPLAN 2\nLA RUB - MID\nBlue: HA SAP B\nHA SAP - HIL")
    _play(session, "", bot=True)
    _give(session, "Red:\nLA MID HEAVY\nHA MID - SAP")


def _dodecodonia(session):
    _play(session, "Red: pact Blue\nname Crimson\nBlue: pact Red\nGreen: neutral")
    _give(session, "GM: restore Red: a mistake")
    _play(session, "Blue: nuke Red", bot=True)
    _give(session, "GM: restore Red: a second chance")
    _give(session, "Red: neutral")


def _play(session, *messages, bot=False):
    if bot:
        session.set_bot("GREEN", "quick")
    for message in messages:
        _give(session, message)
        session.resolve()


def _give(session, message):
    readings = session.paste(message, "GM" if message.startswith("GM:") else None)
    problems = [(reading.text, reading.problem) for reading in readings if reading.problem]
    assert not problems, problems


_STORIES = {"standard": _standard, "dipconomy": _dipconomy, "dodecodonia": _dodecodonia, "ww2-1931": _ww2}
_OPTIONS = {"dipconomy": {"workings": "public"}, "dodecodonia": {"players": "Player 1, Player 2, Player 3"}}


def small_game(rules):
    """A bot has a seat, a side branch ends in a draw, and the main line has the game's own kinds of order."""
    session = game.new(small_map(rules), seed=7, options=_OPTIONS.get(rules))
    _STORIES[rules](session)
    latest = session.record.current
    session.go_to(0)
    session.clear()
    session.resolve(branch="Quiet")
    session.draw(list(session.view().scores))
    session.switch_branch("Main")
    session.go_to(latest)
    session.record = structs.replace(session.record, table=Table(Mode.HOT_SEAT, 300, dict(session.bots)))
    return session


def found_in(path):
    """All that the file says, by way of the public interface."""
    if path.suffix == ".svg":
        board = json.loads(graph_json.dumps(native.read(path)))
        for province in board["provinces"].values():
            del province["at"]  # Any point inside will do.
        return board
    session = game.read(path)
    viewer = MASTER if session.record.copy_for is None else session.record.copy_for
    found = {"phase": session.phase, "bots": dict(session.bots), "drafts": session.drafts.visible(viewer)}
    for branch in session.branches:
        session.switch_branch(branch)
        found[f"branch {branch}"] = [_moment(session, each.id, viewer) for each in session.timeline()]
    return json.loads(json.dumps(found))


def _moment(session, id, viewer):
    position = session.position(viewer, id)
    whys = [result.why for result in session.past(id, viewer).results] if _was_played(session, id) else []
    orders = session.history.orders(id, viewer) if _was_played(session, id) else {}
    return step_json(None, orders, position) | {"names": position.names, "why": whys}


def _was_played(session, id):
    return any(
        session.record.nodes[n].parent == id and session.record.nodes[n].turn for n in session.record.line()
    )


def expected_file(path):
    return path.with_name(f"{path.name}.expected")


def write_missing():
    """What exists is never written again."""
    for rules in _STORIES:
        map, whole, copy = MAPS / f"{rules}.svg", GAMES / f"{rules}.json", GAMES / f"{rules}-copy.json"
        for path in (map, whole, *([copy] if rules == "dodecodonia" else [])):
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                if path is map:
                    native.write(small_map(rules), path)
                else:
                    game.write(small_game(rules), path, "RED" if path is copy else None)
                expected_file(path).write_bytes(json.dumps(found_in(path)).encode() + b"\n")
