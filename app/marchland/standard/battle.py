"""The rule book of a movement phase, after Kruijswijk: attack, hold, defend and prevent strengths.

Two things are decided: whether a convoy gets across, and whether a move succeeds. Each rule simply looks
up the other decisions that it needs; `solver` finds the order, and the cycles.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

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


class Move(Struct, eq=False):
    order: Order
    unit: Unit
    source: str
    target: str
    supports: tuple[Order, ...] = ()
    crossing: "Crossing | None" = None
    """Set if it goes by convoy."""
    opposite: "Move | None" = None
    """The move that it meets head to head."""

    __hash__ = object.__hash__


class Crossing(Struct, eq=False):
    move: Move
    seas: set[str]

    __hash__ = object.__hash__


class Front(Enum):
    """What an attack is measured against."""

    HOLDER = auto()
    HEAD_TO_HEAD = auto()
    RIVAL = auto()
    """Another move to the same province."""
    OWN_UNIT = auto()
    """A unit of the same power that stays, and that no strength dislodges."""


class Clash(Struct, frozen=True):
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


# Looking a member up in its enumeration is slow in Python 3.11.
_MOVE, _SUPPORT = Verb.MOVE, Verb.SUPPORT
_HOLDER, _HEAD_TO_HEAD, _RIVAL, _OWN_UNIT = Front.HOLDER, Front.HEAD_TO_HEAD, Front.RIVAL, Front.OWN_UNIT
_SOURCE = attrgetter("source")
_make = tuple.__new__
"""Twice as fast as a named tuple's own constructor, but takes every field."""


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
        self._strengths = state.chart.strengths
        crossings = self._match_orders()
        if contested := self._settle_plain_moves(crossings):
            self.decided.settle(contested, self._decide, self._break_cycle)

    def _match_orders(self) -> list[Crossing]:
        """Give each move its supports, its fleets and its opposite. Illegal orders count for nothing."""
        province, links, moves, attacks = self._province, self.state.chart.links, self.moves, self.attacks
        supports, voyages, facing = [], [], []
        convoys: dict[tuple[str, str], set[str]] = {}
        for order in self.orders:
            if order.flaw is not None:
                continue
            verb, unit = order.verb, order.unit
            if verb is _MOVE:
                at, to = unit.at, order.to
                source, target = province[at], province[to]
                moves[source] = move = Move(order, unit, source, target)
                if target in attacks:
                    attacks[target].append(move)
                    attacks[target].sort(key=_SOURCE)  # So that no sentence depends on the order of orders.
                else:
                    attacks[target] = [move]
                if order.via or to not in links[unit.kind][at]:
                    voyages.append(move)
                if target in moves and moves[target].target == source:
                    facing.append((move, moves[target]))
            elif verb is _SUPPORT:
                supports.append(order)
            elif order.other is not None:  # A convoy.
                convoys.setdefault((order.other.at, order.to), set()).add(province[unit.at])
        crossings = self._embark(voyages, convoys) if voyages or convoys else []
        for move, other_way in facing:
            if not (move.crossing or other_way.crossing):
                move.opposite, other_way.opposite = other_way, move
        for order in supports:
            if order.to:
                if helped := self.helped_move(order):
                    helped.supports += (order,)
            elif (held := province[order.aim]) not in moves:
                self.hold_supports.setdefault(held, []).append(order)
        return crossings

    def _embark(self, voyages: list[Move], convoys: Mapping[tuple[str, str], set[str]]) -> list[Crossing]:
        """An army that could walk is convoyed only if it says so, or a fleet of its own power carries it."""
        units = self.state.units
        for (source, target), seas in convoys.items():
            move = self.moves.get(source)
            walker = move and move.target == target and not move.order.via
            if move and walker and any(units[sea].power == move.unit.power for sea in seas):
                voyages.append(move)
        crossings = []
        for move in voyages:
            if not move.crossing:
                move.crossing = Crossing(move, convoys.get((move.source, move.target)) or set())
                crossings.append(move.crossing)
        return crossings

    def _settle_plain_moves(self, crossings: list[Crossing]) -> list[Move | Crossing]:
        """Decide what needs no counting, which is most, and return the rest.

        This is only a short cut: `clashes` says the same of each.
        """
        units, moves, attacks, decided = self.state.units, self.moves, self.attacks, self.decided
        all_alike = self.state.chart.even and not self._weigh
        contested: list[Move | Crossing] = []
        for crossing in crossings:
            if attacks.keys().isdisjoint(crossing.seas):
                decided[crossing] = self._gets_across(crossing)
            else:
                contested.append(crossing)
        followers = []
        for move in moves.values():
            target = move.target
            alone = len(attackers := attacks[target]) == 1
            if move.crossing is not None and not decided.get(move.crossing):
                contested.append(move)
            elif alone and target not in units:
                decided[move] = True
            elif alone and target in moves and move.opposite is None:
                followers.append(move)
            elif move.supports or not all_alike:
                contested.append(move)
            elif move.opposite is not None or (target in units and target not in moves):
                decided[move] = False  # Unsupported, it dislodges nobody,
            elif _walks_in(attackers[1] if attackers[0] is move else attackers[0]):
                decided[move] = False  # and beats no rival.
            else:
                contested.append(move)
        for move in followers:
            vacated = decided.get(moves[move.target])
            if vacated or (vacated is False and all_alike and not move.supports):
                decided[move] = vacated
            else:
                contested.append(move)
        return contested

    def helped_move(self, order: Order) -> Move | None:
        """The move that a support or convoy matches. A support may leave out the coast, not mistake it."""
        move = self.moves.get(self._province[order.other.at]) if order.other else None
        return move if move and order.to in (move.target, move.order.to) else None

    def _decide(self, decision: Move | Crossing) -> bool:
        if isinstance(decision, Crossing):
            return self._gets_across(decision)
        if not self.arrives(decision):
            return False
        for clash in self.clashes(decision):  # noqa: SIM110 (a third faster than `all`)
            if clash.attack <= clash.resistance:
                return False
        return True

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
                if sea not in self.attacks or not self.victor(sea):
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
        defender, rivals = self.defender(move), self.attacks[move.target]
        if defender is None and len(rivals) == 1:
            return
        attackers = self._side(move.unit, move.supports)
        if defender is not None and defender.power == move.unit.power:
            yield Clash(_OWN_UNIT, attackers, [defender], 0, 0)
        elif defender is not None:
            # No power helps to dislodge its own unit.
            attackers = [unit for unit in attackers if unit.power != defender.power]
            if move.opposite:
                yield self._clash(
                    _HEAD_TO_HEAD, move, attackers, self._side(defender, move.opposite.supports)
                )
            else:
                supports = self.hold_supports.get(move.target, ())
                yield self._clash(_HOLDER, move, attackers, self._side(defender, supports))
        for rival in rivals:
            if rival is not move and self.prevents(rival):
                yield self._clash(_RIVAL, move, attackers, self._side(rival.unit, rival.supports))

    def _side(self, unit: Unit, supports: Iterable[Order]) -> list[Unit]:
        side = [unit]
        for support in supports:
            if not self.cutter(support):
                side.append(support.unit)
        return side

    def _clash(self, front: Front, move: Move, attackers: list[Unit], opponents: list[Unit]) -> Clash:
        strengths: Mapping[str, int] = self._strengths
        note = ""
        if self._weigh:
            contest = self._contest(move.target)
            if front is _HEAD_TO_HEAD:
                contest += self._contest(move.source)
            elif front is _HOLDER and move.target in self.moves:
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
        units, dislodged, decided = dict(self.state.units), {}, self.decided
        winners, losers = [], []
        for move in self.moves.values():
            if decided[move]:
                winners.append(move)
                del units[move.source]
            else:
                losers.append(move)
        for move in winners:
            unit, target = move.unit, move.target
            if target in units:
                dislodged[target] = Dislodged(units[target], "" if move.crossing else move.source)
            units[target] = _make(Unit, (unit.power, unit.kind, move.order.to))
        standoffs = [move.target for move in losers if move.target not in units and self.prevents(move)]
        return units, dislodged, frozenset(standoffs)


def _walks_in(move: Move) -> bool:
    """Whether a move is sure to keep others out of its target, whatever else is decided."""
    return not (move.crossing or move.opposite)
