"""Works out the outcome of every order in an adjudicated movement phase."""

from collections.abc import Iterable
from dataclasses import replace

from marchland.board import Unit
from marchland.standard.chart import Chart
from marchland.standard.judge.adjudicator import Adjudication, Battle, Convoy, Move, Resistance
from marchland.standard.judge.convoys import find_route, reachable
from marchland.standard.judge.outcomes import Outcome, Reason
from marchland.standard.orders import Order, Verb
from marchland.standard.state import State


class MovementResults:
    def __init__(self, adjudication: Adjudication, after: State) -> None:
        self._judged, self._after = adjudication, after
        self._units, self._chart = adjudication.state.units, adjudication.state.chart
        self._route_seas: dict[tuple[Convoy, bool], set[str]] = {}

    def outcomes(self) -> list[Outcome]:
        """Return an outcome for each order, and for each unit that had none."""
        orders = self._judged.orders
        ordered = {order.unit for order in orders}
        unordered = (Order(Verb.HOLD, unit) for unit in self._units.values() if unit not in ordered)
        outcomes = [*map(self._outcome, orders), *map(self._unordered, unordered)]
        return [self._with_dislodgement(outcome) for outcome in outcomes]

    def _unordered(self, hold: Order) -> Outcome:
        if hold.unit.power == self._chart.board.neutral:
            return self._hold(hold, Reason.HELD)
        return replace(self._hold(hold, Reason.UNORDERED), unordered=True)

    def _outcome(self, order: Order) -> Outcome:
        if order.flaw:
            return Outcome(order, Reason.ILLEGAL)
        if order.verb is Verb.MOVE:
            return self._move(self._judged.moves[self._province(order.unit)])
        if order.verb is Verb.SUPPORT:
            return self._support(order)
        if order.verb is Verb.TRANSFORM:
            attack = self._judged.move_into(self._province(order.unit)) or self._judged.cut_by(order)
            if attack:
                return Outcome(order, Reason.NOT_TRANSFORMED, (attack.unit,))
            return Outcome(order, Reason.TRANSFORMED)
        return self._convoy(order) if order.verb is Verb.CONVOY else self._hold(order, Reason.HELD)

    def _with_dislodgement(self, outcome: Outcome) -> Outcome:
        province = self._province(outcome.order.unit)
        dislodged, attack = self._after.dislodged.get(province), self._judged.move_into(province)
        if dislodged is None or attack is None or dislodged.unit != outcome.order.unit:
            return outcome
        battle = next(self._judged.battles(attack))
        trapped, never = (
            not self._after.retreat_options(dislodged),
            self._after.never_retreats(dislodged.unit),
        )
        outcome = replace(outcome, dislodged_by=battle, trapped=trapped, never_retreats=never)
        if outcome.order.verb in (Verb.HOLD, Verb.CONVOY) and outcome.reason is not Reason.ILLEGAL:
            return replace(outcome, reason=Reason.DISLODGED, battle=battle, culprits=())
        return outcome

    def _hold(self, order: Order, if_unopposed: Reason) -> Outcome:
        judged, province = self._judged, self._province(order.unit)
        attacks = (
            m for m in judged.attacks.get(province, ()) if judged.has_path(m) and m not in judged.stalled
        )
        battles = [b for b in map(self._deciding_battle, attacks) if b and b.kind is not Resistance.OWN_UNIT]
        if not battles:
            return Outcome(order, if_unopposed)
        battle = max(battles, key=lambda battle: (battle.attack, battle.attackers))
        reason = Reason.BELEAGUERED if battle.kind is Resistance.PREVENT else Reason.DEFENDED
        return Outcome(order, reason, battle=battle, cut=self._cut(judged.hold_supports.get(province, [])))

    def _move(self, move: Move) -> Outcome:
        route = self._route(move.convoy) if move.convoy else ()
        if move.convoy and not self._judged.has_path(move):
            if not route:
                return Outcome(move.order, Reason.NO_CONVOY)
            if move.convoy in self._judged.paradoxes:
                fleets = tuple(self._units[sea] for sea in route)
                return Outcome(move.order, Reason.PARADOX, fleets, route=route)
            lost = self._dislodged_fleets(move.convoy)
            return Outcome(move.order, Reason.CONVOY_DISRUPTED, lost, route=route)
        if move in self._judged.stalled:
            return Outcome(move.order, Reason.STALLED)
        battle = self._deciding_battle(move)
        if battle is None:
            return Outcome(move.order, Reason.UNOPPOSED, route=route)
        if battle.kind is Resistance.OWN_UNIT:
            reason = Reason.SWAP if move.head_to_head else Reason.OWN_UNIT
            return Outcome(move.order, reason, (battle.opponents[0],), route=route)
        cut = self._cut(move.supports)
        uncounted = tuple(sorted({support.unit for support in move.supports} - {*cut, *battle.attackers}))
        return Outcome(move.order, _move_reason(battle), (), battle, cut, uncounted, route)

    def _deciding_battle(self, move: Move) -> Battle | None:
        """Return the battle that a move lost by most. If it won all: the defender's, else the closest."""
        battles = list(self._judged.battles(move))
        if battles and battles[0].kind is not Resistance.PREVENT and self._judged.succeeds[move]:
            return battles[0]
        # A defender that tried to leave may be stuck only because this move is. A rival explains more.
        prefer_move = move.target in self._judged.moves and not move.head_to_head
        return min(
            battles,
            key=lambda b: (b.attack - b.resistance, (b.kind is Resistance.PREVENT) != prefer_move),
            default=None,
        )

    def _support(self, order: Order) -> Outcome:
        judged, move = self._judged, self._judged.matching_move(order)
        supported = (order.other,) if order.other else ()
        if order.to and move is None:
            return Outcome(order, Reason.UNMATCHED, supported)
        if not order.to and self._chart.province[order.aim] in judged.moves:
            return Outcome(order, Reason.MOVED_OFF, supported)
        if attack := judged.cut_by(order):
            attack = judged.move_into(self._province(order.unit)) or attack
            return Outcome(order, Reason.CUT, (attack.unit,))
        if move and len(judged.attacks[move.target]) == 1:
            defender = judged.defender(move)
            if defender and defender.power == order.unit.power:
                return Outcome(order, Reason.AGAINST_OWN, (defender,))
        return Outcome(order, Reason.SUPPORTED, supported)

    def _convoy(self, order: Order) -> Outcome:
        judged, move, sea = self._judged, self._judged.matching_move(order), self._province(order.unit)
        army = (order.other,) if order.other else ()
        if move is None or move.convoy is None:
            return Outcome(order, Reason.WENT_BY_LAND if move else Reason.UNMATCHED, army)
        if sea not in self._seas_on_route(move.convoy, surviving=False):
            return Outcome(order, Reason.UNLINKED, army)
        if move.convoy in judged.paradoxes:
            return Outcome(order, Reason.IN_PARADOX, army)
        if sea not in self._seas_on_route(move.convoy, surviving=True):
            return Outcome(order, Reason.ROUTE_DISRUPTED, self._dislodged_fleets(move.convoy))
        return Outcome(order, Reason.CONVOYED if judged.succeeds[move] else Reason.NOT_LANDED, army)

    def _route(self, convoy: Convoy) -> tuple[str, ...]:
        """Return a route that survived, or else one that was ordered."""
        seas = self._seas_on_route(convoy, surviving=True) or convoy.seas
        return find_route(self._open_chart(convoy), convoy.move.source, convoy.move.target, seas)

    def _seas_on_route(self, convoy: Convoy, surviving: bool) -> set[str]:
        """Return the convoying fleets that join the army to its target, with or without the dislodged."""
        if (convoy, surviving) not in self._route_seas:
            chart, move = self._open_chart(convoy), convoy.move
            neighbours = chart.fleet_neighbours
            seas = convoy.seas - self._after.dislodged.keys() if surviving else convoy.seas
            reached = reachable(neighbours, neighbours[move.source] & seas, seas)
            last = [sea for sea in reached if move.target in neighbours[sea]]
            self._route_seas[convoy, surviving] = reachable(chart.adjacent, last, reached)
        return self._route_seas[convoy, surviving]

    def _open_chart(self, convoy: Convoy) -> Chart:
        return self._judged.state.open_to(convoy.move.unit.power).chart

    def _dislodged_fleets(self, convoy: Convoy) -> tuple[Unit, ...]:
        return tuple(self._units[sea] for sea in sorted(convoy.seas & self._after.dislodged.keys()))

    def _cut(self, supports: Iterable[Order]) -> tuple[Unit, ...]:
        return tuple(sorted(support.unit for support in supports if self._judged.cut_by(support)))

    def _province(self, unit: Unit) -> str:
        return self._chart.province[unit.at]


def _move_reason(battle: Battle) -> Reason:
    if battle.won:
        return Reason.OVERPOWERING if battle.kind is Resistance.PREVENT else Reason.DISLODGING
    if battle.kind is Resistance.HOLD:
        return Reason.BOUNCED
    return Reason.STANDOFF if battle.attack == battle.resistance else Reason.OVERPOWERED
