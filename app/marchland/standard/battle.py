"""The rule book of a movement phase, after Kruijswijk: attack, hold, defend and prevent strengths.

Two things are decided: whether a convoy gets across, and whether a move succeeds. Each rule simply looks
up the other decisions that it needs; `solver` finds the order, and the cycles.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from marchland.board import Unit
from marchland.standard.orders import Order, Verb
from marchland.standard.solver import Decisions
from marchland.standard.state import Dislodged, State


class Weights(NamedTuple):
    """What each unit kind counts for in one contest, where `Chart.scale` stands for 1."""

    strengths: Mapping[str, int]
    note: str = ""
    """A sentence for "why?", where the weights need explaining."""


Weigh = Callable[[State, Sequence[Unit]], Weights]
"""Gives the weights for a contest from the units that take part in it."""


class Move:
    __slots__ = ("crossing", "opposite", "order", "source", "supports", "target", "unit")

    def __init__(self, order: Order, source: str, target: str) -> None:
        self.order, self.unit, self.source, self.target = order, order.unit, source, target
        self.supports: list[Order] = []
        self.crossing: Crossing | None = None
        """Set if it goes by convoy."""
        self.opposite: Move | None = None
        """The move that it meets head to head."""


class Crossing:
    __slots__ = ("move", "seas")

    def __init__(self, move: Move, seas: set[str]) -> None:
        self.move, self.seas = move, seas


class Front(Enum):
    """What an attack is measured against."""

    HOLDER = auto()
    HEAD_TO_HEAD = auto()
    RIVAL = auto()
    """Another move to the same province."""
    OWN_UNIT = auto()
    """A unit of the same power that stays, and that no strength dislodges."""


class Clash(NamedTuple):
    """Each side is a unit followed by its supporters."""

    front: Front
    attackers: list[Unit]
    opponents: list[Unit]
    attack: int
    resistance: int
    note: str = ""

    @property
    def won(self) -> bool:
        return self.attack > self.resistance


_MOVE, _SUPPORT = Verb.MOVE, Verb.SUPPORT
_WON, _SOURCE = attrgetter("won"), attrgetter("source")


class Battle:
    """One movement phase, adjudicated as it is made."""

    def __init__(self, state: State, orders: Iterable[Order], weigh: Weigh | None = None) -> None:
        self.state = state
        self.orders = list(orders)
        self.moves: dict[str, Move] = {}
        """By the province that they leave."""
        self.attacks: dict[str, list[Move]] = {}
        """By the province that they enter."""
        self.hold_supports: dict[str, list[Order]] = {}
        self.paradoxes: set[Crossing] = set()
        self.decided: Decisions[Move | Crossing] = Decisions()
        self._province = state.chart.province
        self._weigh = weigh
        self._weights = Weights(state.chart.strengths)
        crossings = self._match_orders()
        # Most moves meet nothing at all, and need no solver.
        for target, (move, *rivals) in self.attacks.items():
            if rivals:
                self.attacks[target].sort(key=_SOURCE)  # So that no sentence depends on the order of orders.
            elif not move.crossing and target not in state.units:
                self.decided[move] = True
        self.decided.settle([*self.moves.values(), *crossings], self._decide, self._break_cycle)

    def _match_orders(self) -> list[Crossing]:
        """Give each move its supports, its fleets and its opposite. Illegal orders count for nothing."""
        province, moves = self._province, self.moves
        supports = []
        convoys: dict[tuple[str, str], set[str]] = {}
        for order in self.orders:
            verb, unit, to, other, _, flaw, _ = order
            if flaw is not None:
                continue
            if verb is _MOVE:
                source, target = province[unit.at], province[to]
                moves[source] = move = Move(order, source, target)
                self.attacks.setdefault(target, []).append(move)
            elif verb is _SUPPORT:
                supports.append(order)
            elif other is not None:
                convoys.setdefault((other.at, to), set()).add(province[unit.at])
        crossings = []
        for move in moves.values():
            seas = convoys.get((move.source, move.target))
            if self._goes_by_convoy(move, seas):
                move.crossing = Crossing(move, seas or set())
                crossings.append(move.crossing)
        for move in moves.values():
            other_way = moves.get(move.target)
            if other_way and other_way.target == move.source and not (move.crossing or other_way.crossing):
                move.opposite = other_way
        for order in supports:
            helped = self.helped_move(order)
            if helped:
                helped.supports.append(order)
            elif not order.to and province[order.aim] not in moves:
                self.hold_supports.setdefault(province[order.aim], []).append(order)
        return crossings

    def helped_move(self, order: Order) -> Move | None:
        """The move that a support or convoy matches. A support may leave out the coast, not mistake it."""
        move = self.moves.get(self._province[order.other.at]) if order.other else None
        return move if move and order.to in (move.target, move.order.to) else None

    def _goes_by_convoy(self, move: Move, seas: set[str] | None) -> bool:
        """An army that could walk is convoyed only if it says so, or a fleet of its own power carries it."""
        unit = move.unit
        if move.order.via or move.order.to not in self.state.chart.links[unit.kind][unit.at]:
            return True
        return seas is not None and any(self.state.units[sea].power == unit.power for sea in seas)

    def _decide(self, decision: Move | Crossing) -> bool:
        if isinstance(decision, Crossing):
            return self._gets_across(decision)
        if not self.arrives(decision):
            return False
        return all(map(_WON, self.clashes(decision)))

    def _break_cycle(self, cycle: list[Move | Crossing]) -> dict[Move | Crossing, bool]:
        """Szykman's rule: the convoys in a paradox fail. Any other cycle is a ring of units, and all move."""
        crossings = [decision for decision in cycle if isinstance(decision, Crossing)]
        self.paradoxes.update(crossings)
        return dict.fromkeys(crossings, False) if crossings else dict.fromkeys(cycle, True)

    def _gets_across(self, crossing: Crossing) -> bool:
        sails, target = self.state.chart.sails, crossing.move.target
        untried, edge = set(crossing.seas), [crossing.move.source]
        while edge:
            for sea in sorted(sails[edge.pop()] & untried):
                untried.remove(sea)
                if not self.victor(sea):
                    if target in sails[sea]:
                        return True
                    edge.append(sea)
        return False

    def arrives(self, move: Move) -> bool:
        """Whether a move gets as far as its target, to win or lose there."""
        return move.crossing is None or self.decided[move.crossing]

    def victor(self, province: str) -> Move | None:
        """The move that enters a province."""
        for move in self.attacks.get(province, ()):
            if self.decided[move]:
                return move
        return None

    def cutter(self, support: Order) -> Move | None:
        """Another power's attack cuts a support; from where the support is aimed, only by dislodging."""
        for move in self.attacks.get(self._province[support.unit.at], ()):
            if (
                move.unit.power != support.unit.power
                and self.arrives(move)
                and (move.source != self._province[support.aim] or self.decided[move])
            ):
                return move
        return None

    def defender(self, move: Move) -> Unit | None:
        """The unit that a move finds in its way."""
        leaving = self.moves.get(move.target)
        if leaving and not move.opposite and self.decided[leaving]:
            return None
        return self.state.units.get(move.target)

    def prevents(self, move: Move) -> bool:
        """Whether a move keeps others out of its target: not if it never arrived, or lost head to head."""
        return self.arrives(move) and not (move.opposite and self.decided[move.opposite])

    def clashes(self, move: Move) -> Iterator[Clash]:
        """All that a move must beat."""
        attackers = self._side(move.unit, move.supports)
        defender = self.defender(move)
        if defender is not None and defender.power == move.unit.power:
            yield Clash(Front.OWN_UNIT, attackers, [defender], 0, 0)
        elif defender is not None:
            # No power helps to dislodge its own unit.
            attackers = [unit for unit in attackers if unit.power != defender.power]
            if move.opposite:
                yield self._clash(
                    Front.HEAD_TO_HEAD, move, attackers, self._side(defender, move.opposite.supports)
                )
            else:
                supports = self.hold_supports.get(move.target, ())
                yield self._clash(Front.HOLDER, move, attackers, self._side(defender, supports))
        for rival in self.attacks[move.target]:
            if rival is not move and self.prevents(rival):
                yield self._clash(Front.RIVAL, move, attackers, self._side(rival.unit, rival.supports))

    def _side(self, unit: Unit, supports: Iterable[Order]) -> list[Unit]:
        side = [unit]
        for support in supports:
            if not self.cutter(support):
                side.append(support.unit)
        return side

    def _clash(self, front: Front, move: Move, attackers: list[Unit], opponents: list[Unit]) -> Clash:
        strengths, note = self._weights
        if self._weigh:
            contest = self._contest(move.target)
            if front is Front.HEAD_TO_HEAD:
                contest += self._contest(move.source)
            elif front is Front.HOLDER and move.target in self.moves:
                contest += opponents
            strengths, note = self._weigh(self.state, contest)
        attack = resistance = 0
        for unit in attackers:
            attack += strengths[unit.kind]
        for unit in opponents:
            resistance += strengths[unit.kind]
        return Clash(front, attackers, opponents, attack, resistance, note)

    def _contest(self, province: str) -> list[Unit]:
        """The units that move to a province or hold in it, and their uncut supporters."""
        arrivals = filter(self.arrives, self.attacks[province])
        contest = [unit for move in arrivals for unit in self._side(move.unit, move.supports)]
        if province in self.state.units and province not in self.moves:
            contest += self._side(self.state.units[province], self.hold_supports.get(province, ()))
        return contest

    def aftermath(self) -> tuple[dict[str, Unit], dict[str, Dislodged], frozenset[str]]:
        """The units by province, the dislodged, and the provinces that a standoff leaves empty."""
        units, dislodged = dict(self.state.units), {}
        winners = [move for move in self.moves.values() if self.decided[move]]
        for move in winners:
            del units[move.source]
        for move in winners:
            if move.target in units:
                dislodged[move.target] = Dislodged(units[move.target], "" if move.crossing else move.source)
            units[move.target] = Unit(move.unit.power, move.unit.kind, move.order.to)
        standoffs = frozenset(
            target
            for target, moves in self.attacks.items()
            if target not in units and any(map(self.prevents, moves))
        )
        return units, dislodged, standoffs
