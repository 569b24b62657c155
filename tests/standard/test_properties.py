"""What holds for any orders, on positions crowded enough for convoys, rings and paradoxes."""

import random
from collections import Counter

import pytest

from marchland.board import province_of
from marchland.game import MASTER, Chance, Status
from marchland.standard import RULES, Verb
from marchland.standard.judge.adjudicator import Adjudication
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
        monkeypatch.setattr(positions[0][0].chart, "equal_strengths", False)
    quick = [Adjudication(*given).next_state() for given in positions]
    monkeypatch.setattr(
        Adjudication, "_decide_simple_moves", lambda self, seas: [*seas, *self.moves.values()]
    )
    assert [Adjudication(*given).next_state() for given in positions] == quick


def test_the_quick_reader_of_canonical_orders_agrees_with_the_full_one():
    step, seen = RULES.steps["M"], []
    for seed in range(520, 560):
        state, orders = melee(seed)
        seen = [*seen[-60:], *orders]
        for order in seen:
            given = state, order.unit.power, [str(order)]
            if quick := step._read_canonical(*given):
                assert quick == step._read_any(*given), (seed, order)
            else:
                assert order not in orders


def test_a_changed_state_derives_its_forces_and_counts_afresh():
    state = melee(1)[0]
    assert any(state.forces.values()) and state.centre_counts
    empty = state.changed(units={}, owners={})
    assert not (any(empty.forces.values()) or empty.centre_counts or empty.chains)
