"""What holds in any game of Dipconomy."""

import random

import pytest

from marchland.formats import game as game_file
from marchland.game.position import list_units
from marchland_dipconomy import RULES
from tests.dipconomy.games import column, game, panel
from tests.standard.melees import melee, texts
from tests.standard.playing import Turn, leaves, position

PRICES = {"F": 2, "LA": 2, "HA": 3}
CAPITALS = {"VIE", "LON", "PAR", "BER", "ROM", "STP", "CON"}


def plain(items):
    return {str(item).replace("LA ", "A ") for item in items}


def test_with_no_heavy_army_every_movement_phase_ends_as_in_the_standard_game():
    for seed in range(120):
        state, orders = melee(seed)
        standard = Turn(texts(orders), state)
        ours = Turn(texts(orders), position(list_units(state.units.values()), rules=RULES), RULES)
        assert (plain(ours.units), plain(ours.dislodged)) == (standard.units, standard.dislodged), seed
        assert (ours.state.standoffs, ours.reasons) == (standard.state.standoffs, standard.reasons), seed


def test_with_heavy_armies_the_order_of_orders_never_matters_and_no_unit_is_lost():
    for seed in range(50):
        (state, orders), rng = melee(seed), random.Random(seed)
        units = [
            u._replace(kind=rng.choice(["LA", "HA"])) if u.kind == "A" else u for u in state.units.values()
        ]
        heavy = position(list_units(units), rules=RULES)
        first, second = (Turn(texts(some), heavy, RULES) for some in (orders, orders[::-1]))
        assert (first.state.units, first.why) == (second.state.units, second.why), seed
        assert len(first.units) + len(first.dislodged) == len(units), seed


def give_at_random(session, rng):
    for seat in session.seats:
        for option in session.choices(seat).options:
            orders = [leaf.order for leaf in option.then().options if leaf.order]
            if not session.phase.endswith("B") or rng.random() < 0.5:
                session.give(seat, rng.choice(orders or [leaf.order for leaf in leaves(option.then())]))
        if session.phase.endswith("B") and rng.random() < 0.6:
            session.give(seat, f"{rng.choice(['BANK', 'DIPPLAN', 'DIPPLAN'])} {rng.randrange(6)}")


def revenue(session, power, on_relief):
    def pays(centre):
        home = session.board.provinces[centre].home == power
        return (4 if home else 3) if centre in CAPITALS else 1 if home and not on_relief else 2

    return sum(map(pays, session.position().centres.get(power, ())))


@pytest.mark.parametrize("seed", range(3))
def test_each_balance_is_the_last_plus_revenue_and_interest_less_costs(seed):
    session, rng = game(), random.Random(seed)
    years_lost = dict.fromkeys(session.board.powers, 0)
    for year in range(1901, 1909):
        opening = session.position().state["cash"]
        give_at_random(session, rng)
        session.resolve()
        spring = session.position()
        while not session.phase.endswith("B"):
            give_at_random(session, rng)
            session.resolve()
        session = game_file.loads(game_file.dumps(session)) if year == 1904 else session
        fall, ledger = session.position(), panel(session.view(), f"Ledger {year}")
        for power, facts in session.board.powers.items():
            costs = sum(PRICES[unit.split()[0]] for unit in spring.units.get(power, ()))
            bank, stake = (spring.state[key].get(power, 0) for key in ("bank", "dipplan"))
            assert opening.get(power, 0) == costs + bank + stake
            years_lost[power] = (
                0 if fall.owners[facts.settings["capital"]] == power else years_lost[power] + 1
            )
            earned = revenue(session, power, years_lost[power] in (1, 2)) + bank // 2
            interest = int(column(ledger, facts.name)["DIPPLAN interest"])
            assert 0 <= 2 * interest <= 3 * stake + 1
            assert fall.state["cash"].get(power, 0) == opening.get(power, 0) + earned + interest - costs
            assert column(ledger, facts.name)["Closing balance"] == str(fall.state["cash"].get(power, 0))
