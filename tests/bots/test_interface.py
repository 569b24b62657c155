"""Bots in a session and in the lean loop: what they are shown, and what becomes of their orders."""

import os
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import EntryPoint

import pytest

from marchland import MASTER
from marchland.bots import QUICK, RANDOM, Advice
from marchland.bots.playing import play, replay
from marchland.bots.registry import BOTS, find_bot, installed_bots
from marchland.bots.sight import Phase
from marchland.errors import MarchlandError
from marchland.formats import game
from marchland.game import Chance
from marchland.game.registry import find_rules
from marchland.standard import RULES
from tests.bots.asking import LEVELS, bot_orders, small
from tests.dodecodonia.games import TABLE, started
from tests.standard.playing import bundled, position

ALL = ("random", *LEVELS)


class Scripted:
    title = "Scripted"

    def __init__(self, orders):
        self.orders = orders


def answer(orders, name="standard", seat="FRANCE", options=None, kept=()):
    """What is left of a bot's orders in a game's first phase."""
    rules = find_rules(name)
    board = rules.prepare(bundled(name))
    state = rules.start(board, options or {}, Chance(1))
    return Phase(rules, board, options or {}, state).ask(Scripted(orders), seat, 1, kept)[0]


@pytest.mark.parametrize("bot", ALL)
def test_orders_depend_on_the_seed_and_not_on_drafts_or_saving(bot):
    session = game.new("standard", seed=5)
    orders = bot_orders(session, "france", bot)
    assert len(orders) == 3
    assert session.drafts.visible(MASTER) == {}
    session.give("GERMANY", "A MUN - BUR")
    session.give("FRANCE", "A PAR H")
    assert bot_orders(game.loads(game.dumps(session)), "FRANCE", bot) == orders
    others = (bot_orders(game.new("standard", seed=seed), "FRANCE", bot) for seed in range(9))
    assert any(set(other) != set(orders) for other in others)


@pytest.mark.parametrize("bot", ALL)
def test_a_suggestion_keeps_the_draft_even_where_that_is_illegal(bot):
    session = game.new("standard", seed=5)
    session.give("FRANCE", "A PAR - PIC\nF BRE - MOS")
    *kept, added = bot_orders(session, "FRANCE", bot, keep=True)
    assert kept == ["A PAR - PIC", "F BRE - MOS"]
    assert added.startswith("A MAR")


@pytest.mark.parametrize("bot", ALL)
def test_other_seats_secrets_change_nothing(bot):
    swapped = TABLE.replace("1515 bomb", "1515").replace("Eland 5050", "Eland 12 0 bomb")
    for seed in range(3):
        one, other = started(TABLE, seed=seed), started(swapped, seed=seed)
        other.give("CALDER", "WAR BOREA")
        assert one.position() != other.position()
        assert bot_orders(one, "BOREA", bot) == bot_orders(other, "BOREA", bot)


def test_a_bot_is_shown_no_secret_option():
    shown = []
    answer(lambda sight: shown.append(sight.options) or [], "dodecodonia", "BOREA", {"strengths": TABLE})
    assert shown[0]["strengths"] == ""


def test_only_legal_orders_get_through_and_in_canonical_form():
    lines = ["paris to burgundy", "F BRE - MOS", "what?", "A MUN H", "a mar holds"]
    assert answer(lambda sight: lines) == ("A PAR - BUR", "A MAR H")
    assert answer(lambda sight: ["DIPPLAN 6", "F BRE B"], "dipconomy") == ()
    assert answer(lambda sight: ["NAME Mine", "NEUTRAL", "WAR ELAND"], "dodecodonia", "BOREA") == ("NEUTRAL",)
    with pytest.raises(MarchlandError, match="'Scripted' is broken"):
        answer(lambda sight: None)


def test_a_seat_with_nothing_to_do_gets_no_orders():
    session = game.new("standard", seed=1)
    session.edit(session.position().with_phase("W1901A"))
    assert bot_orders(session, "FRANCE") == ()


@pytest.mark.parametrize("name", ["standard", "dipconomy", "dodecodonia"])
def test_a_lean_game_replays_into_a_session_whose_bots_agree(name):
    rounds = list(play(bundled(name), 7, years=3))
    session = replay(game.new(name, seed=7), rounds[:-1])
    for seat in session.board.powers:
        session.set_bot(seat, "quick")
    for seat, orders in rounds[-1].orders.items():
        assert session.bot_seats.decide(session.record, seat).orders == orders
    view = replay(session, rounds[-1:]).view("")
    assert (view.phase, view.scores) == (rounds[-1].after.phase, rounds[-1].after.scores)
    assert view.scene.pieces == rounds[-1].after.scene.pieces
    assert rounds[-1].year - rounds[0].year == 2
    assert any(report.results for report in rounds[0].reports())


def test_games_do_not_depend_on_the_hash_seed():
    program = """
from marchland.bots.playing import play
from tests.bots.asking import wheel
seats = {"P0": "quick", "P1": "random", "P2": "strong"}
print([played.orders for played in play(wheel(3), 1, seats, 3, "ww2-1931")])
"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1
    assert b" S " in outputs.pop()


def test_a_broken_or_missing_bot_is_named(monkeypatch, caplog):
    monkeypatch.setitem(BOTS.points, "rusty", EntryPoint("rusty", "no_such_module:BOT", BOTS.group))
    assert list(installed_bots("standard")) == ["quick", "random", "strong"]
    assert "no_such_module" in caplog.text
    with pytest.raises(MarchlandError, match="for the bot 'rusty' is broken"):
        find_bot("rusty", "standard")
    with pytest.raises(MarchlandError, match=r"there are: quick, random, rusty, strong$"):
        find_bot("clever", "dipconomy")
    with pytest.raises(MarchlandError, match="no power PRUSSIA"):
        next(play(bundled(), 1, {"PRUSSIA": "quick"}))


@pytest.mark.parametrize("bot", LEVELS)
def test_rules_with_no_bot_of_their_own_get_legal_play(bot):
    general = find_bot(bot, "standard")
    assert general is not find_bot(bot, "dodecodonia")
    assert len(answer(general.orders, "dodecodonia", "BOREA")) == 1
    assert answer(general.orders, "dipconomy") == answer(RANDOM.orders, "dipconomy") != ()


@pytest.mark.parametrize("bot", LEVELS)
def test_under_fog_a_bot_goes_by_its_own_view(bot):
    class Fog(type(RULES)):
        def view(self, state, viewer, drafts):
            own = {at: unit for at, unit in state.units.items() if unit.power == viewer}
            return replace(super().view(replace(state, units=own), viewer, drafts), seats=self.seats(state))

    rules, board = Fog(), small("A-B-C-D", centres="C")
    state = position("RED: A B; BLUE: A D", board=board, rules=rules)
    assert Phase(rules, board, {}, state).ask(find_bot(bot, "fog"), "RED", 0)[0] == ("A B - C",)


def test_all_seats_share_one_evaluation_even_with_no_units():
    evaluated = []
    bot = QUICK.advised(lambda board, view: evaluated.append(view) or Advice())
    board = small("A-B-C", homes={"RED": "A", "BLUE": "C"})
    phase = Phase(RULES, board, {}, position("", board=board, phase="W1901A"))
    assert [phase.ask(bot, seat, 0)[0] for seat in ("RED", "BLUE")] == [("A A B",), ("A C B",)]
    assert len(evaluated) == 1
