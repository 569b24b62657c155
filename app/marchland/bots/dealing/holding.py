"""Holding a stalemate line with allies, against a power that is about to win."""

from marchland.bots.dealing.diplomat import partners
from marchland.bots.dealing.weights import DealWeights
from marchland.bots.sight import Sight
from marchland.bots.tactics.evaluation import Evaluation
from marchland.bots.tactics.plan import HOLD, Plan, parse_move
from marchland.errors import MarchlandError
from marchland.stalemates import Hold, find_hold
from marchland.standard import Standard

_SMALL_MAP = 150
"""On a map with more provinces, looking for a line to walk to would take too long."""


def line_orders(sight: Sight, evaluation: Evaluation, weights: DealWeights, moves: int) -> Plan:
    """The seat's part of a line that keeps the leader from winning, if it can be formed in so many moves.

    The line follows from what is public, so all who are against the leader find the same one.
    """
    rules, leader = sight.rules, evaluation.ownership.leader(weights.alarm)
    if leader in ("", sight.seat) or not isinstance(rules, Standard):
        return {}
    if not (allies := set(partners(sight)) - {leader}):
        return {}
    moves *= len(sight.board.provinces) <= _SMALL_MAP

    def find(evaluation: Evaluation) -> Hold | None:
        try:
            state = evaluation.state(rules, sight.options)
        except MarchlandError:  # These rules need more for a position than its units and centres.
            return None
        others = [power for power in sight.public.scores if power != leader]
        holds = (find_hold(rules, state, others, n) for n in range(moves + 1))
        return next((hold for hold in holds if hold and hold.line.blocks_victory), None)

    if evaluation.view.scene.fog or not (hold := evaluation.shared(find, (Hold, moves))):
        return {}
    units, plan = {unit.text: unit for unit in evaluation.units}, Plan()
    for order in hold.orders(sight.seat):
        if order.other and order.other.power not in (sight.seat, *allies):
            return {}
        words = str(order).split()
        unit = units[" ".join(words[:2])]
        plan[unit] = parse_move(evaluation.tables, units, unit, words[2:]) or (HOLD, unit, unit)
    return plan
