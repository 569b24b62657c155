"""The outcome of every order of a movement phase, read off its decided battle."""

from collections.abc import Iterable
from dataclasses import replace

from marchland.board import Unit
from marchland.standard.battle import Battle, Clash, Crossing, Front, Move
from marchland.standard.convoys import find_route, flood
from marchland.standard.orders import Order, Verb
from marchland.standard.outcomes import Outcome, Reason, unless_illegal
from marchland.standard.state import State


class Verdicts:
    def __init__(self, battle: Battle, after: State) -> None:
        self._battle, self._after = battle, after
        self._units, self._chart = battle.state.units, battle.state.chart
        self._linked: dict[tuple[Crossing, bool], set[str]] = {}

    def outcomes(self) -> list[Outcome]:
        """One for each order, and one for each unit that had none."""
        orders = self._battle.orders
        ordered = {order.unit for order in orders}
        outcomes = [unless_illegal(order, self._outcome) for order in orders]
        idle = (Order(Verb.HOLD, unit) for unit in self._units.values() if unit not in ordered)
        outcomes += (self._hold(order, Reason.UNORDERED) for order in idle)
        return [self._with_defeat(outcome) for outcome in outcomes]

    def _outcome(self, order: Order) -> Outcome:
        if order.verb is Verb.MOVE:
            return self._move(self._battle.moves[self._where(order.unit)])
        if order.verb is Verb.SUPPORT:
            return self._support(order)
        return self._convoy(order) if order.verb is Verb.CONVOY else self._hold(order, Reason.HELD)

    def _with_defeat(self, outcome: Outcome) -> Outcome:
        province = self._where(outcome.order.unit)
        beaten, victor = self._after.dislodged.get(province), self._battle.victor(province)
        if beaten is None or victor is None or beaten.unit != outcome.order.unit:
            return outcome
        defeat = next(self._battle.clashes(victor))
        outcome = replace(outcome, defeat=defeat, trapped=not self._after.ways_out(beaten))
        if outcome.order.verb in (Verb.HOLD, Verb.CONVOY) and outcome.reason is not Reason.ILLEGAL:
            return replace(outcome, reason=Reason.DISLODGED, clash=defeat, culprits=())
        return outcome

    def _hold(self, order: Order, unopposed: Reason) -> Outcome:
        battle, province = self._battle, self._where(order.unit)
        attacks = filter(battle.arrives, battle.attacks.get(province, ()))
        lost = [
            clash for move in attacks if (clash := self._decisive(move)) and clash.front is not Front.OWN_UNIT
        ]
        if not lost:
            return Outcome(order, unopposed)
        clash = max(lost, key=lambda clash: (clash.attack, clash.attackers))
        return Outcome(
            order, Reason.WITHSTOOD, clash=clash, cut=self._cut(battle.hold_supports.get(province, []))
        )

    def _move(self, move: Move) -> Outcome:
        battle, route = self._battle, self._route(move.crossing) if move.crossing else ()
        if move.crossing and not battle.arrives(move):
            if not route:
                return Outcome(move.order, Reason.NO_CONVOY)
            if move.crossing in battle.paradoxes:
                return Outcome(
                    move.order, Reason.PARADOX, tuple(self._units[sea] for sea in route), route=route
                )
            return Outcome(move.order, Reason.CONVOY_BROKEN, self._sunk(move.crossing), route=route)
        clash = self._decisive(move)
        if clash is None:
            return Outcome(move.order, Reason.UNOPPOSED, route=route)
        if clash.front is Front.OWN_UNIT:
            reason = Reason.SWAP if move.opposite else Reason.OWN_UNIT
            return Outcome(move.order, reason, (clash.opponents[0],), route=route)
        cut = self._cut(move.supports)
        uncounted = tuple(sorted({support.unit for support in move.supports} - {*cut, *clash.attackers}))
        return Outcome(move.order, _verdict(clash), (), clash, cut, uncounted, route)

    def _decisive(self, move: Move) -> Clash | None:
        """The clash that a move lost by most; if it won all, that with the defender or the best rival."""
        clashes = list(self._battle.clashes(move))
        if clashes and clashes[0].front is not Front.RIVAL and self._battle.decided[move]:
            return clashes[0]
        # A defender that tried to leave may be stuck only because this move is, so a rival says more.
        rival_first = move.target in self._battle.moves and not move.opposite
        return min(
            clashes,
            key=lambda clash: (clash.attack - clash.resistance, (clash.front is Front.RIVAL) != rival_first),
            default=None,
        )

    def _support(self, order: Order) -> Outcome:
        battle, move = self._battle, self._battle.helped_move(order)
        helped = (order.other,) if order.other else ()
        if order.to and move is None:
            return Outcome(order, Reason.UNMATCHED, helped)
        if not order.to and self._chart.province[order.aim] in battle.moves:
            return Outcome(order, Reason.MOVED_OFF, helped)
        if cutter := battle.cutter(order):
            return Outcome(order, Reason.CUT, ((battle.victor(self._where(order.unit)) or cutter).unit,))
        defender = battle.defender(move) if move else None
        if (
            defender
            and defender.power == order.unit.power
            and len(battle.attacks[self._where(defender)]) == 1
        ):
            return Outcome(order, Reason.AGAINST_OWN, (defender,))
        return Outcome(order, Reason.SUPPORTED, helped)

    def _convoy(self, order: Order) -> Outcome:
        battle, move, sea = self._battle, self._battle.helped_move(order), self._where(order.unit)
        army = (order.other,) if order.other else ()
        if move is None or move.crossing is None:
            return Outcome(order, Reason.WALKED if move else Reason.UNMATCHED, army)
        if sea not in self._on_route(move.crossing, afloat=False):
            return Outcome(order, Reason.UNLINKED, army)
        if move.crossing in battle.paradoxes:
            return Outcome(order, Reason.IN_PARADOX, army)
        if sea not in self._on_route(move.crossing, afloat=True):
            return Outcome(order, Reason.LINK_LOST, self._sunk(move.crossing))
        return Outcome(order, Reason.CARRIED if battle.decided[move] else Reason.SOUND, army)

    def _route(self, crossing: Crossing) -> tuple[str, ...]:
        """A route that survived, or else one that was ordered."""
        seas = self._on_route(crossing, afloat=True) or crossing.seas
        return find_route(self._chart, crossing.move.source, crossing.move.target, seas)

    def _on_route(self, crossing: Crossing, afloat: bool) -> set[str]:
        """The ordered fleets that join the army to its target: all, or those still afloat."""
        if (crossing, afloat) not in self._linked:
            sails, move = self._chart.sails, crossing.move
            seas = crossing.seas - self._after.dislodged.keys() if afloat else crossing.seas
            reached = flood(sails, sails[move.source] & seas, seas)
            last = [sea for sea in reached if move.target in sails[sea]]
            self._linked[crossing, afloat] = flood(self._chart.adjacent, last, reached)
        return self._linked[crossing, afloat]

    def _sunk(self, crossing: Crossing) -> tuple[Unit, ...]:
        return tuple(self._units[sea] for sea in sorted(crossing.seas & self._after.dislodged.keys()))

    def _cut(self, supports: Iterable[Order]) -> tuple[Unit, ...]:
        return tuple(sorted(support.unit for support in supports if self._battle.cutter(support)))

    def _where(self, unit: Unit) -> str:
        return self._chart.province[unit.at]


def _verdict(clash: Clash) -> Reason:
    if clash.won:
        return Reason.PREVAILED if clash.front is Front.RIVAL else Reason.DISLODGING
    if clash.front is Front.HOLDER:
        return Reason.REPULSED
    return Reason.STANDOFF if clash.attack == clash.resistance else Reason.OUTMATCHED
