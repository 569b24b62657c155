"""A game with no units, secrets, dice and a game master's seat runs on the same session."""

from importlib.metadata import EntryPoint

import pytest

from marchland.errors import MarchlandError
from marchland.game import (
    MASTER,
    PUBLIC,
    Chance,
    Checked,
    Choices,
    Position,
    Reading,
    Report,
    Status,
    View,
    registry,
)
from marchland.game.registry import find_rules, rule_sets
from marchland.game.rules import may_see
from marchland.game.secrecy import players_copy
from marchland.game.session import Session
from marchland.game.view import Field, Result, Scene
from tests.standard.playing import graph_board


class Hoards:
    """Each power has a secret hoard. DIG adds a throw to it in secret; the game master may TAX them all."""

    title = "Hoards"
    options = (Field("sides", "Sides of the die", 6, (2, 1000)),)
    power_settings = ()

    def prepare(self, board):
        return board

    def start(self, board, options, chance):
        return 1, options["sides"], {power: chance.roll(power, 1000) for power in board.powers}

    def position(self, state, viewer):
        return Position(
            f"D{state[0]}", state={power: n for power, n in state[2].items() if may_see(viewer, power)}
        )

    def load(self, board, options, position):
        return int(position.phase[1:]), options["sides"], position.state

    def phases(self, state):
        return ()

    def read(self, state, seat, lines):
        word = "TAX" if seat == MASTER else "DIG"
        readings = tuple(
            Reading(seat, line, word if line.upper() == word else None, subject=word) for line in lines
        )
        return Checked(any(reading.order for reading in readings), readings)

    def warnings(self, state, seat, drafts):
        return ()

    def choices(self, state, seat, draft):
        return Choices("Dig")

    def resolve(self, state, orders, chance):
        day, sides, hoards = state
        found = {power: chance.roll(power, sides) for power in hoards if orders.get(power)}
        taxed = bool(orders.get(MASTER))
        return (
            day + 1,
            sides,
            {power: n + found.get(power, 0) - taxed for power, n in hoards.items()},
        ), found

    def reports(self, events):
        return tuple(
            Report((Result(p, "DIG", Status.DONE, f"Found {n}."),), audience=(p,)) for p, n in events.items()
        )

    def view(self, state, viewer, drafts):
        return View(
            f"D{state[0]}", f"Day {state[0]}", ("RED", "BLUE", MASTER), Scene(), scores={"RED": 1, "BLUE": 1}
        )


HOARDS = Hoards()


@pytest.fixture(autouse=True)
def plug_ins(monkeypatch):
    values = {"hoards": f"{__name__}:HOARDS", "missing": "no_such_module:RULES", "hollow": "math:pi"}
    points = {name: EntryPoint(name, value, registry.GROUP) for name, value in values.items()}
    monkeypatch.setattr(registry.RULE_SETS, "points", points)


def start(seed, **options):
    return Session.start("", lambda _: graph_board([("X", "Y")]), "hoards", seed, options)


def test_a_broken_plug_in_is_named_and_skipped(caplog):
    assert list(rule_sets()) == ["hoards"]
    assert ["'missing' is broken" in caplog.text, "'hollow' is broken: it lacks title" in caplog.text] == [
        True,
        True,
    ]
    with pytest.raises(MarchlandError, match="no rules named 'chess'"):
        find_rules("chess")


@pytest.mark.parametrize("options", [{"sides": "1"}, {"sides": "many"}, {"colour": "red"}])
def test_options_are_checked(options):
    with pytest.raises(MarchlandError, match="option"):
        start(1, **options)


def test_throws_are_seeded_or_typed_in_and_recorded():
    game = start(1, sides="20")
    hoard = game.position().state["RED"]
    game.paste("Red: dig\nGM: tax", "GM")
    assert game.dice() == ("RED",)
    for dice in ({"RED": 21}, {"BLUE": 1}):
        with pytest.raises(MarchlandError, match="throw"):
            game.resolve(dice)
    game.resolve({"RED": 17})
    assert (game.position().state["RED"], game.record.node.turn.draws) == (hoard + 16, {"RED": 17})
    assert start(1).position() == start(1).position() != start(2).position()


def test_games_that_differ_only_in_secrets_look_the_same():
    games = start(1), start(2)
    games[0].give("RED", "dig")
    seen = []
    for game in games:
        game.resolve()
        seen.append(
            (
                players_copy(game.record, game.states, PUBLIC),
                game.past(0, "BLUE"),
                game.history.orders(0, "BLUE"),
                game.position(PUBLIC),
            )
        )
    assert seen[0] == seen[1]
    assert games[0].history.orders(0, "RED") == {"RED": ("DIG",)}


def test_a_copy_cannot_foretell_the_dice():
    whole = start(1)
    game = Session(players_copy(whole.record, whole.states, "RED"), lambda _: graph_board([("X", "Y")]))
    game.give("RED", "dig")
    with pytest.raises(MarchlandError, match="no seed"):
        game.resolve()


def test_a_shuffle_keeps_its_items_and_follows_the_seed():
    first, again, other = (Chance(seed).shuffled("deal", range(20)) for seed in (1, 1, 2))
    assert first == again != other
    assert sorted(first) == list(range(20))
