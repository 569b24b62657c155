"""Random games under random combinations of special rules, also with planes and with Dipconomy."""

import random
from dataclasses import replace

import pytest

from marchland.board import NEUTRAL, Unit, province_of
from marchland.board.variant_json import lay_over
from marchland.bots import QUICK, RANDOM
from marchland.bots.sight import Phase, Sight
from marchland.game import MASTER, Chance
from marchland.game.registry import find_rules
from marchland.game.rules import settle_options
from marchland.standard.judge.adjudicator import Adjudication
from tests.standard.melees import melee, texts
from tests.standard.playing import bundled, position


def random_crossings(board, rng, count):
    links = sorted((a, b) for a, ends in board.borders.items() for b in ends if a < b)
    effects = {"closed_in": ["spring", "fall"], "gate": [*board.army_links], "weak": ["half", "river"]}
    keys = rng.choices(["closed_in", "gate", "weak", "weak"], k=count)
    return [{"between": rng.choice(links), key: rng.choice(effects[key])} for key in keys]


def random_board(name, rng):
    board = bundled("dipconomy" if name == "dipconomy" else "standard")
    land, powers, units = sorted(board.army_links), [*board.powers], board.setup.units
    if name == "ww2-1931":
        board = find_rules(name).prepare(board)
        units = [u._replace(kind={"A": "P", "F": "Q"}[u.kind]) if rng.random() < 0.3 else u for u in units]
    held = rng.sample([id for id in board.centres if not board.provinces[id].owner], rng.choice([0, 8]))
    units = (*rng.sample(units, len(units) - 2), *(Unit(NEUTRAL, "A", id) for id in held))
    variant = {
        "neutral_rebuild": True,
        "neutral_supports": [[id, rng.choice(sorted(board.borders[id]))] for id in held],
        "transform": True,
        "fog": rng.random() < 0.3,
        "victory": 7,
        "victory_by_power": {rng.choice(powers): 6},
        "victory_needs": {power: [rng.sample(land, 2)] for power in powers},
        "last_year": 1902,
        "build_sites": {id: rng.sample(powers, rng.randrange(3)) for id in rng.sample(land, 15)},
        "builds": rng.choice(["owned-if-home", "any-home"]),
        "winter_start": True,
        "homes_fixed": 1901,
        "crossings": random_crossings(board, rng, 60),
        "immobile": rng.sample(board.centres, 5),
        "calendar": {"first": -3, "step": 2},
    }
    chosen = {key: value for key, value in variant.items() if rng.random() < 0.6}
    return lay_over(replace(board, setup=replace(board.setup, units=units)), chosen)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", ["standard", "ww2-1931", "dipconomy"])
def test_random_games(name, seed):
    rng, rules = random.Random(f"{name}{seed}"), find_rules(name)
    board, options = rules.prepare(random_board(name, rng)), settle_options(rules.options, {})
    state = rules.start(board, options, Chance(0))
    while state.phase.year < 1904 and not state.winners:
        phase, lines = Phase(rules, board, options, state), {}
        for seat in rules.seats(state):
            lines[seat] = rng.choice([QUICK, QUICK, RANDOM]).orders(Sight(phase, seat, rng))
            if not board.setup.variant.fog:
                assert [r for r in rules.read(state, seat, lines[seat]).readings if r.problem] == []
        loaded = rules.load(board, options, rules.position(state, MASTER))
        assert rules.view(loaded, MASTER, {}) == rules.view(state, MASTER, {})
        # Only among builds does a power's first order outrank its later ones.
        step = -1 if state.phase.kind in "MR" else 1
        backwards = {seat: lines[seat][::step] for seat in reversed(lines)}
        (after, events), (again, repeated) = (
            rules.resolve(given, {s: rules.read(given, s, own).orders for s, own in each.items()}, Chance(0))
            for given, each in ((state, lines), (loaded, backwards))
        )
        assert rules.position(after, MASTER) == rules.position(again, MASTER)
        assert [r.results for r in rules.reports(events)] == [r.results for r in rules.reports(repeated)]
        assert all(province_of(unit.at) == province for province, unit in after.units.items())
        if state.phase.kind == "M":
            assert len(after.units) + len(after.dislodged) == len(state.units)
            for province in state.immobile & state.units.keys() - after.dislodged.keys():
                assert after.units[province].power == state.units[province].power
        assert all(state.owners[id] == NEUTRAL for id in state.owners if after.owners[id] == NEUTRAL)
        assert NEUTRAL not in (*after.winners, *rules.seats(after), *rules.scores(after))
        state = after


def test_crowded_positions_with_crossings_decide_alike_with_and_without_short_cuts(monkeypatch):
    board = lay_over(bundled(), {"crossings": random_crossings(bundled(), random.Random(1), 90)})
    rules, given = find_rules("standard"), []
    for seed in range(60):
        plain, orders = melee(seed)
        state = position(rules.position(plain, MASTER).units, board=board)
        given.append(
            (state, [o for s, own in texts(orders).items() for o in rules.read(state, s, own).orders])
        )
        assert rules.reports(rules.steps["M"].resolve(*given[-1])[1])
    quick = [Adjudication(state, orders).next_state() for state, orders in given]
    monkeypatch.setattr(
        Adjudication, "_decide_simple_moves", lambda self, seas: [*seas, *self.moves.values()]
    )
    assert [Adjudication(state, orders[::-1]).next_state() for state, orders in given] == quick
