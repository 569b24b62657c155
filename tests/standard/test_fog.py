"""Fog: two games that differ only in what a power cannot see look the same to it."""

import random
from dataclasses import replace
from functools import cache

import pytest
from msgspec import structs

from marchland import MASTER, PUBLIC, MarchlandError, Stage
from marchland.board import Unit, province_of
from marchland.bundled import map_path
from marchland.formats import game, native
from marchland.game import list_units, units_in
from marchland.game.controller import Controller
from marchland.game.record import Mode
from marchland.game.snapshot import Showing
from tests.standard.playing import by_power, leaves


@cache
def foggy_map(name):
    map = native.read(map_path(name))
    return replace(map, setup=replace(map.setup, variant=replace(map.setup.variant, fog=True)))


def start(units=None, name="standard", phase=None):
    session = game.new(foggy_map(name), seed=1)
    if units:
        listed = {power: tuple(own) for power, own in by_power(units).items()}
        session.edit(structs.replace(session.position(), units=listed).with_phase(phase or session.phase))
    return session


def sight(session, power):
    return session.board.provinces.keys() - session.view(power).scene.fog


def everything_seen(session, power):
    shown = Controller(session).snapshot(power, Showing(preview=True))
    seen = [
        replace(shown, orders={}),
        session.warnings(power),
        game.dumps(session, power),
        game.dumps(session, PUBLIC),
    ]
    seen += [session.past(at.id, power, stage) for at in session.timeline() for stage in Stage]
    seen += [session.history.orders(at.id, power) for at in session.timeline()]
    return [
        *seen,
        session.read(power, "Bre S Mun - Pic\nPar S Ruh - Bur\nBre - Tun\nA Sil - Mun\nMar S F Tus - Pie"),
    ]


def test_a_power_sees_around_its_units_and_centres_and_its_own_land():
    session = start("ITALY: A PIE")
    assert sight(session, "FRANCE") == {
        "BRE",
        "PAR",
        "MAR",
        "PIC",
        "BUR",
        "GAS",
        "SPA",
        "PIE",
        "LYO",
        "MAO",
        "ENG",
    }
    assert session.position("FRANCE").units == {"ITALY": ("A PIE",)}
    assert set(session.position("FRANCE").centres) == {"FRANCE"}
    public = session.view(PUBLIC)
    assert not (public.scene.pieces or public.scene.owners or public.scene.fog or public.ranked)
    assert session.record.table.mode is Mode.HOT_SEAT


@pytest.mark.parametrize(
    ("name", "seed"), [("standard", 0), ("standard", 1), ("standard", 2), ("dipconomy", 3)]
)
def test_games_that_differ_only_in_the_fog_look_the_same(name, seed):
    """Far from France the two games have other units, owners and orders. Near it, the same random ones."""
    sessions = [start(name=name), start(name=name)]
    board = sessions[0].board
    west = sight(sessions[0], "FRANCE")
    for _ in range(2):
        west |= {other for province in west for other in board.borders[province]}
    army = next(iter(board.kinds))
    for number, session in enumerate(sessions):
        far = random.Random(seed * 2 + number)
        units = [unit for unit in board.setup.units if province_of(unit.at) in west]
        east = sorted(board.army_links.keys() - west - {other for at in west for other in board.borders[at]})
        units += [Unit(far.choice(["RUSSIA", "TURKEY"]), army, at) for at in far.sample(east, 3 + number)]
        position = structs.replace(session.position(), units=list_units(units)).with_phase("S1902M")
        session.edit(position.with_owner("BUL", ["RUSSIA", "TURKEY"][number]))
        near = random.Random(seed)
        for unit in sorted(units_in(session.position().units)):
            picker = near if province_of(unit.at) in west else far
            choice = next(option for option in session.choices(unit.power).options if option.at == unit.at)
            while choice.then:
                choice = picker.choice(
                    choice.then().options[-5:] if unit.power == "FRANCE" else choice.then().options[:2]
                )
            assert not session.give(unit.power, choice.order)[0].problem
    clicks = [[leaf.order for leaf in leaves(session.choices("FRANCE"))] for session in sessions]
    assert clicks[0] == clicks[1]
    for _ in range(2):
        assert everything_seen(sessions[0], "FRANCE") == everything_seen(sessions[1], "FRANCE")
        assert sessions[0].view(MASTER) != sessions[1].view(MASTER)
        for session in sessions:
            session.resolve()


@pytest.mark.parametrize("order", ["Par S Mun - Bur", "Mar S F Tus - Pie", "Bre - Nap"])
def test_an_order_about_the_unseen_is_void_and_does_not_tell_what_is_there(order):
    seen = []
    for unseen in ("F WES, A KIE", "F WES, A MUN, A TUS, F TYS"):
        session = start(f"FRANCE: A PAR, A MAR, A BRE, F MAO; GERMANY: {unseen}")
        (reading,) = session.give("France", order)
        assert reading.order and not reading.problem
        session.resolve()
        results = session.past(session.history.previous, "FRANCE").results
        seen.append([result for result in results if result.at == reading.at])
    assert seen[0] == seen[1] and [result.status for result in seen[0]] == ["void"]


def test_a_support_for_an_unseen_unit_counts_whatever_its_kind():
    session = start("FRANCE: A MAR; ITALY: F TUS; AUSTRIA: A PIE")
    assert "A MAR S A TUS - PIE" in [leaf.order for leaf in leaves(session.choices("France"))]
    session.paste("France: Mar S Tus - Pie\nItaly: Tus - Pie")
    session.resolve()
    assert session.position().units["ITALY"] == ("F PIE",)


def test_an_order_is_reported_if_its_unit_or_its_target_is_in_sight_and_reasons_name_nothing_unseen():
    session = start("FRANCE: A PAR; GERMANY: A MUN, A RUH, A BER")
    session.paste("France: Par - Bur\nGermany: Mun - Bur, Ruh S Mun - Bur, Ber - Kie")
    session.resolve()
    results = {result.order: result for result in session.past(session.history.previous, "FRANCE").results}
    assert set(results) == {"A PAR - BUR", "A MUN - BUR", "A RUH S A MUN - BUR"}
    assert (results["A PAR - BUR"].why, results["A PAR - BUR"].culprits) == ("The order failed.", ())
    assert not session.past(session.history.previous, PUBLIC).results


def test_nothing_is_remembered_but_a_past_phase_keeps_its_sight():
    session = start("FRANCE: A BUR; GERMANY: A MUN")
    session.give("France", "Bur - Par")
    session.resolve()
    copy = game.loads(game.dumps(session, "FRANCE"))
    for each in (session, copy):
        assert "GERMANY" not in each.position("FRANCE").units
        assert "MUN" in {piece.at for piece in each.past(each.history.previous, "FRANCE").scene.pieces}
    assert copy.view("FRANCE") == session.view("FRANCE")


def test_nobody_can_tell_who_has_to_retreat():
    session = start("RUSSIA: A WAR, A SIL; AUSTRIA: A GAL; FRANCE: A PAR")
    session.paste("Russia: War - Gal, Sil S War - Gal")
    session.resolve()
    assert (session.phase, len(session.view("FRANCE").seats)) == ("S1901R", 7)


def test_all_is_shown_when_the_game_ends_and_only_the_game_master_can_end_it():
    session = start()
    session.resolve()
    with pytest.raises(MarchlandError, match="lifts the fog"):
        Controller(session).end_game("FRANCE", ["FRANCE"])
    session.draw()
    shown = Controller(session).snapshot(PUBLIC)
    assert (len(shown.view.scene.pieces), shown.standings[0].score) == (22, 4)
    assert len(session.past(0, PUBLIC).results) == 22


@pytest.mark.parametrize("bot", ["quick", "strong", "random"])
def test_a_bot_sees_only_through_the_fog(bot):
    games = [
        start(f"FRANCE: A PAR, A MAR, F BRE; GERMANY: {units}") for units in ("A BER", "A MUN, A RUH, A BEL")
    ]
    orders = [session.suggest("France", bot) for session in games]
    assert orders[0] == orders[1] and len(orders[0]) == 3


@pytest.mark.parametrize("name", ["standard", "dipconomy"])
def test_a_players_copy_opens_and_shows_what_the_player_sees(name):
    session = start(name=name)
    session.resolve()
    copy = game.loads(game.dumps(session, "FRANCE"))
    assert copy.view("FRANCE").scene == session.view("FRANCE").scene
    assert copy.position(MASTER).units == session.position("FRANCE").units
