"""Random positions and orders, crowded enough for convoys, rings and paradoxes."""

import random

from marchland.board import Movement, Unit, province_of
from marchland.game.position import list_units
from marchland.standard import RULES, Order, Verb
from tests.standard.playing import bundled, position

NORTH_SEA = "NTH ENG NWG SKA HEL IRI MAO LON YOR EDI WAL BEL HOL PIC BRE NWY DEN SWE GAS SPA POR"


def melee(seed):
    """Random units around the North Sea, with orders that mostly fit one another."""
    rng, board, units = random.Random(seed), bundled(), []
    for province in rng.sample(NORTH_SEA.split(), 17):
        stands = [
            (kind, at)
            for kind, moves in zip("AF", Movement, strict=True)
            for at in board.locations(province, moves)
        ]
        units.append(Unit(rng.choice(["ENGLAND", "FRANCE", "GERMANY"]), *rng.choice(stands)))
    state = position(list_units(units))
    chart, judge, orders = state.chart, RULES.steps["M"].judge, {}
    for unit in units:
        if rng.random() < (0.25 if unit.at in chart.convoy_seas else 0.6):
            targets = [at for at in chart.links[unit.kind] if province_of(at) in NORTH_SEA]
            moves = (Order(Verb.MOVE, unit, to, via=via) for to in sorted(targets) for via in (False, True))
            orders[unit] = rng.choice([move for move in moves if not judge(state, move)])
    moves = list(orders.values())
    for unit in (unit for unit in units if unit not in orders):
        helps = [
            Order(verb, unit, move.to, move.unit)
            for move in moves
            for verb in (Verb.SUPPORT, Verb.CONVOY, Verb.CONVOY)
        ]
        helps += (Order(Verb.SUPPORT, unit, "", other) for other in units if other not in orders)
        orders[unit] = rng.choice(
            [order for order in helps if not judge(state, order)] or [Order(Verb.HOLD, unit)]
        )
    return state, list(orders.values())


def texts(orders):
    grouped = {}
    for order in orders:
        grouped.setdefault(order.unit.power, []).append(str(order))
    return grouped
