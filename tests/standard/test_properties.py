"""What holds for any orders, on positions crowded enough for convoys, rings and paradoxes."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from marchland.board import province_of
from marchland.game import MASTER, Chance, Status
from marchland.standard import RULES, Step, Verb
from marchland.standard.battle import Battle
from tests.standard.melees import melee, texts
from tests.standard.playing import Turn, bundled, leaves


def test_the_order_of_movement_orders_never_matters():
    for seed in range(150):
        state, orders = melee(seed)
        first, second = (
            Turn(texts(some), state) for some in (orders, random.Random(seed).sample(orders, len(orders)))
        )
        assert (first.state, first.report) == (second.state, second.report), seed


def test_no_two_units_share_a_province_and_none_comes_from_nowhere():
    for seed in range(150, 400):
        state, orders = melee(seed)
        turn = Turn(texts(orders), state)
        done = {result.at for result in turn.report.results if result.status is Status.DONE}
        moved = {
            order.unit: order.to for order in orders if order.verb is Verb.MOVE and order.unit.at in done
        }
        expected = Counter(unit._replace(at=moved.get(unit, unit.at)) for unit in state.units.values())
        beaten = [dislodged.unit for dislodged in turn.state.dislodged.values()]
        assert Counter([*turn.state.units.values(), *beaten]) == expected, seed
        assert all(province_of(unit.at) == province for province, unit in turn.state.units.items()), seed
        assert all(turn.state.units[province_of(unit.at)].power != unit.power for unit in beaten), seed


@pytest.mark.parametrize("seed", range(2))
def test_whatever_can_be_clicked_is_legal_in_any_case_and_every_state_survives_saving(seed):
    rng, (state, _) = random.Random(seed), melee(seed)
    for _ in range(12):
        orders = {}
        for seat in RULES.seats(state):
            options = RULES.choices(state, seat, ()).options
            offers = [[leaf.order for leaf in (leaves(o.then()) if o.then else [o])] for o in options]
            picked = [rng.choice(offer) for offer in offers]
            for typed in (*picked, *(order.lower() for order in picked)):
                assert [(r.order, r.problem) for r in RULES.read(state, seat, [typed]).readings] == [
                    (typed.upper(), "")
                ]
            orders[seat] = picked
        state = Turn(orders, state).state
        saved = RULES.position(state, MASTER)
        loaded = RULES.load(bundled(), {}, saved)
        assert RULES.view(loaded, MASTER, {}) == RULES.view(state, MASTER, {})
        assert RULES.resolve(loaded, {}, Chance(0))[0] == RULES.resolve(state, {}, Chance(0))[0]


@pytest.mark.parametrize("uneven", [False, True])
def test_the_short_cuts_decide_as_the_rule_book_does(uneven, monkeypatch):
    """With `uneven`, armies count a half, as unit kinds of other strengths take other short cuts."""
    positions = [melee(seed) for seed in range(400, 520)]
    if uneven:
        monkeypatch.setattr(positions[0][0].chart, "strengths", {"A": 1, "F": 2})
        monkeypatch.setattr(positions[0][0].chart, "even", False)
    quick = [Battle(*given).aftermath() for given in positions]
    monkeypatch.setattr(Battle, "_settle_plain_moves", lambda self, seas: [*seas, *self.moves.values()])
    assert [Battle(*given).aftermath() for given in positions] == quick


def test_an_order_that_was_legal_in_another_position_is_judged_afresh():
    step, seen = RULES.steps["M"], []
    for seed in range(520, 560):
        state, orders = melee(seed)
        seen = [*seen[-60:], *orders]
        for order in seen:
            given = state, order.unit.power, [str(order)]
            if quick := step._read_legal(*given):
                assert quick == Step.read(step, *given), (seed, order)
            else:
                assert order not in orders


def test_a_changed_state_forgets_what_followed_from_the_old_one():
    first, other = melee(1)[0], Turn(texts(melee(2)[1]), melee(2)[0]).state
    derived = ("centre_counts", "forces", "retreats")
    for name in ("units", "owners", "phase", "dislodged", "standoffs"):
        for state, source in ((first, other), (other, first)):
            RULES.view(state, MASTER, {})
            change = {name: getattr(source, name) if name != "owners" else {}}
            quick, plain = state.changed(**change), replace(state, **change)
            assert [getattr(quick, each) for each in derived] == [getattr(plain, each) for each in derived]
            assert quick.chains.keys() == plain.chains.keys()
            assert RULES.view(quick, MASTER, {}) == RULES.view(plain, MASTER, {})
