"""Adjudicates a movement phase with the DATC's attack, hold, defend and prevent strengths.

There are two kinds of decision: whether a convoy has a path, and whether a move succeeds. Each rule looks
up the other decisions that it needs. `resolver` works out the order to take them in, and finds the cycles.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from marchland.board import Unit, Weak
from marchland.standard.judge.resolver import Decisions
from marchland.standard.orders import Order, Verb
from marchland.standard.state import Dislodged, State
from marchland.standard.variants.crossings import weak_note, weak_strength
from marchland.standard.variants.transform import transformed


class Weights(NamedTuple):
    """The strength of each unit kind in the contest for one province, where `Chart.scale` stands for 1."""

    strengths: Mapping[str, int]
    note: str = ""
    """A sentence that explains the weights, added to the order's result."""


Weigh = Callable[[State, Sequence[Unit]], Weights]
"""Returns the weights for a contest, given the units that take part in it."""


class Move(Struct, eq=False):
    order: Order
    unit: Unit
    source: str
    target: str
    supports: tuple[Order, ...] = ()
    convoy: "Convoy | None" = None
    head_to_head: "Move | None" = None
    """The opposing move, if the two units try to swap places without a convoy."""
    weak: Weak | None = None
    """The crossing that weakens it."""

    __hash__ = object.__hash__


class Convoy(Struct, eq=False):
    """A move by convoy. Deciding it is the DATC's PATH decision."""

    move: Move
    seas: set[str]
    """The provinces of the fleets that are ordered to convoy it."""

    __hash__ = object.__hash__


class Resistance(Enum):
    """What a move's attack strength is compared with."""

    HOLD = auto()
    """The hold strength of the unit that stays in the target."""
    DEFEND = auto()
    """The defend strength of the other move in a head-to-head battle."""
    PREVENT = auto()
    """The prevent strength of another move to the same target."""
    OWN_UNIT = auto()
    """A unit of the same power that stays in the target, which no strength can dislodge."""


class Battle(Struct, frozen=True):
    """One comparison of strengths. Each side is a unit followed by the supporters that count."""

    kind: Resistance
    attackers: list[Unit]
    opponents: list[Unit]
    attack: int | Fraction
    resistance: int | Fraction
    note: str = ""

    @property
    def won(self) -> bool:
        return self.attack > self.resistance


# Python 3.11 is slow to look up a member of an enumeration, and these are in the inner loop.
_MOVE, _SUPPORT = Verb.MOVE, Verb.SUPPORT
_SOURCE = attrgetter("source")


class Adjudication:
    """The decisions for one set of movement orders. They are all made by the constructor."""

    def __init__(self, state: State, orders: Iterable[Order], weigh: Weigh | None = None) -> None:
        self.state = state
        self.orders = list(orders)
        self.moves: dict[str, Move] = {}
        """The move out of each province."""
        self.attacks: dict[str, list[Move]] = {}
        """The moves into each province."""
        self.hold_supports: dict[str, list[Order]] = {}
        self.paradoxes: set[Convoy] = set()
        self.stalled: set[Move] = set()
        """Weak moves that fail because their success would depend on the supports that they cut."""
        self.succeeds: Decisions[Move | Convoy] = Decisions()
        self._province = state.chart.province
        self._weigh = weigh
        convoys = self._match_orders()
        if contested := self._decide_simple_moves(convoys):
            self.succeeds.resolve(contested, self._decide, self._backup_rule)

    def _match_orders(self) -> list[Convoy]:
        """Give each move its supports, its convoy and its head-to-head opponent, ignoring illegal orders."""
        province, links, moves, attacks = self._province, self.state.chart.links, self.moves, self.attacks
        supports, convoyed, swaps = [], [], []
        fleets: dict[tuple[str, str], set[str]] = {}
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
                    attacks[target].sort(key=_SOURCE)  # Results must not depend on the order of the orders.
                else:
                    attacks[target] = [move]
                if order.via or to not in links[unit.kind][at]:
                    convoyed.append(move)
                if target in moves and moves[target].target == source:
                    swaps.append((move, moves[target]))
            elif verb is _SUPPORT:
                supports.append(order)
            elif order.other is not None:  # A convoy.
                fleets.setdefault((order.other.at, order.to), set()).add(province[unit.at])
        crossings = self.state.chart.crossings
        if crossings.close:
            closed_to = self.state.closed_to
            convoyed += (m for m in moves.values() if (m.source, m.target) in closed_to(m.unit.power))
        convoys = self._match_convoys(convoyed, fleets) if convoyed or fleets else []
        if crossings.weak:
            for move in moves.values():
                move.weak = None if move.convoy else crossings.weak.get((move.source, move.target))
        for move, other in swaps:
            if not (move.convoy or other.convoy):
                move.head_to_head, other.head_to_head = other, move
        for order in supports:
            if order.to:
                if supported := self.matching_move(order):
                    supported.supports += (order,)
            elif (held := province[order.aim]) not in moves:
                self.hold_supports.setdefault(held, []).append(order)
        return convoys

    def _match_convoys(
        self, convoyed: list[Move], fleets: Mapping[tuple[str, str], set[str]]
    ) -> list[Convoy]:
        """An army that could go by land is convoyed only if it says so, or its own power convoys it."""
        units = self.state.units
        for (source, target), seas in fleets.items():
            move = self.moves.get(source)
            if move and move.target == target and any(units[sea].power == move.unit.power for sea in seas):
                convoyed.append(move)
        convoys = []
        for move in convoyed:
            if not move.convoy:
                move.convoy = Convoy(move, fleets.get((move.source, move.target)) or set())
                convoys.append(move.convoy)
        return convoys

    def _decide_simple_moves(self, convoys: list[Convoy]) -> list[Move | Convoy]:
        """Decide whatever needs no comparison of strengths, and return the rest.

        This is only an optimisation. A test checks that `_decide` gives the same results.
        """
        units, moves, attacks, succeeds = self.state.units, self.moves, self.attacks, self.succeeds
        chart = self.state.chart
        equal_strengths = chart.equal_strengths and not self._weigh and not chart.crossings.weak
        contested: list[Move | Convoy] = []
        for convoy in convoys:
            if attacks.keys().isdisjoint(convoy.seas):
                succeeds[convoy] = self._decide_path(convoy)
            else:
                contested.append(convoy)
        followers = []
        for move in moves.values():
            target = move.target
            alone = len(attackers := attacks[target]) == 1
            if move.convoy is not None and not succeeds.get(move.convoy):
                contested.append(move)
            elif alone and target not in units:
                succeeds[move] = True
            elif alone and target in moves and move.head_to_head is None:
                followers.append(move)
            elif move.supports or not equal_strengths:
                contested.append(move)
            elif move.head_to_head is not None or (target in units and target not in moves):
                succeeds[move] = False  # An unsupported move dislodges nobody.
            elif _surely_prevents(attackers[1] if attackers[0] is move else attackers[0]):
                succeeds[move] = False  # It bounces with any other move to its target.
            else:
                contested.append(move)
        for move in followers:
            vacated = succeeds.get(moves[move.target])
            if vacated or (vacated is False and equal_strengths and not move.supports):
                succeeds[move] = vacated
            else:
                contested.append(move)
        return contested

    def matching_move(self, order: Order) -> Move | None:
        """Return the move that a support or convoy is for. It may omit the coast, but not name another."""
        move = self.moves.get(self._province[order.other.at]) if order.other else None
        return move if move and order.to in (move.target, move.order.to) else None

    def _decide(self, decision: Move | Convoy) -> bool:
        if isinstance(decision, Convoy):
            return self._decide_path(decision)
        return self.has_path(decision) and all(battle.won for battle in self.battles(decision))

    def _backup_rule(self, cycle: list[Move | Convoy]) -> dict[Move | Convoy, bool]:
        """Convoys in a paradox fail (the Szykman rule). So do weak attacks on supporters, since those cut
        only by succeeding. Any other cycle is circular movement: all move.
        """
        if convoys := [decision for decision in cycle if isinstance(decision, Convoy)]:
            self.paradoxes.update(convoys)
            return dict.fromkeys(convoys, False)
        stalled = [m for m in cycle if isinstance(m, Move) and m.weak and self._attacks_supporter(m)]
        self.stalled.update(stalled)
        return dict.fromkeys(stalled, False) if stalled else dict.fromkeys(cycle, True)

    def _attacks_supporter(self, move: Move) -> bool:
        defender = self.state.units.get(move.target)
        return any(o.unit == defender and o.verb is _SUPPORT and not o.flaw for o in self.orders)

    def _decide_path(self, convoy: Convoy) -> bool:
        """Whether the convoying fleets that are not dislodged join the army to its target."""
        state = self.state.open_to(convoy.move.unit.power) if self.state.chart.restricted else self.state
        neighbours = state.chart.fleet_neighbours
        target = convoy.move.target
        untried, frontier = set(convoy.seas), [convoy.move.source]
        while frontier:
            for sea in sorted(neighbours[frontier.pop()] & untried):
                untried.remove(sea)
                if not self.move_into(sea):
                    if target in neighbours[sea]:
                        return True
                    frontier.append(sea)
        return False

    def has_path(self, move: Move) -> bool:
        return move.convoy is None or self.succeeds[move.convoy]

    def move_into(self, province: str) -> Move | None:
        """Return the successful move into a province, if there is one."""
        for move in self.attacks.get(province, ()):
            if self.succeeds[move]:
                return move
        return None

    def cut_by(self, support: Order) -> Move | None:
        """Return the foreign attack that cuts a support. A weak one, or one from its aim, must dislodge."""
        for move in self.attacks.get(self._province[support.unit.at], ()):
            if (
                move.unit.power != support.unit.power
                and self.has_path(move)
                and ((move.source != self._province[support.aim] and not move.weak) or self.succeeds[move])
            ):
                return move
        return None

    def defender(self, move: Move) -> Unit | None:
        """Return the unit in a move's target, unless that unit moves away."""
        leaving = self.moves.get(move.target)
        if leaving and not move.head_to_head and self.succeeds[leaving]:
            return None
        return self.state.units.get(move.target)

    def prevents(self, move: Move) -> bool:
        """Whether a move has any prevent strength: it has a path, and has not lost head to head."""
        return self.has_path(move) and not (move.head_to_head and self.succeeds[move.head_to_head])

    def battles(self, move: Move) -> Iterator[Battle]:
        """Yield each comparison that a move must win to succeed."""
        defender, rivals = self.defender(move), self.attacks[move.target]
        if defender is None and len(rivals) == 1:
            return
        attackers = self._side(move.unit, move.supports)
        if defender is not None and defender.power == move.unit.power:
            yield Battle(Resistance.OWN_UNIT, attackers, [defender], 0, 0)
        elif defender is not None:
            # A power's support does not help to dislodge its own unit.
            attackers = [unit for unit in attackers if unit.power != defender.power]
            if move.head_to_head:
                defenders = self._side(defender, move.head_to_head.supports)
                yield self._compare(Resistance.DEFEND, move, attackers, defenders, move.head_to_head)
            else:
                defenders = self._side(defender, self.hold_supports.get(move.target, ()))
                yield self._compare(Resistance.HOLD, move, attackers, defenders)
        for rival in rivals:
            if rival is not move and self.prevents(rival):
                preventers = self._side(rival.unit, rival.supports)
                yield self._compare(Resistance.PREVENT, move, attackers, preventers, rival)

    def _side(self, unit: Unit, supports: Iterable[Order]) -> list[Unit]:
        """Return a unit followed by its supporters that are not cut."""
        side = [unit]
        for support in supports:
            if not self.cut_by(support):
                side.append(support.unit)
        return side

    def _compare(
        self,
        kind: Resistance,
        move: Move,
        attackers: list[Unit],
        opponents: list[Unit],
        rival: Move | None = None,
    ) -> Battle:
        """`rival` is the opponents' move, unless they hold."""
        strengths: Mapping[str, int] = self.state.chart.strengths
        note = ""
        if self._weigh:
            contest = self._contest(move.target)
            if kind is Resistance.DEFEND:
                contest += self._contest(move.source)
            elif kind is Resistance.HOLD and move.target in self.moves:
                contest += opponents
            strengths, note = self._weigh(self.state, contest)
        attack = resistance = 0
        for unit in attackers:
            attack += strengths[unit.kind]
        for unit in opponents:
            resistance += strengths[unit.kind]
        if not (move.weak or (rival and rival.weak)):
            return Battle(kind, attackers, opponents, attack, resistance, note)
        chart, notes = self.state.chart, [note]

        def weakened(moving: Move | None, total: int) -> int | Fraction:
            if not (moving and moving.weak):
                return total
            notes.append(weak_note(moving.weak, chart.name(moving.source), chart.name(moving.target)))
            own = strengths[moving.unit.kind]
            return weak_strength(moving.weak, own, total - own, chart.scale)

        sides = weakened(move, attack), weakened(rival, resistance)
        return Battle(kind, attackers, opponents, *sides, " ".join(filter(None, notes)))

    def _contest(self, province: str) -> list[Unit]:
        """Return the units that move to a province or hold in it, and their uncut supporters."""
        arrivals = filter(self.has_path, self.attacks[province])
        contest = [unit for move in arrivals for unit in self._side(move.unit, move.supports)]
        if province in self.state.units and province not in self.moves:
            contest += self._side(self.state.units[province], self.hold_supports.get(province, ()))
        return contest

    def next_state(self) -> State:
        """Return the state after the moves, with its dislodged units and standoffs, in the same phase."""
        units, dislodged, succeeds = dict(self.state.units), {}, self.succeeds
        successful, failed = [], []
        for move in self.moves.values():
            if succeeds[move]:
                successful.append(move)
                del units[move.source]
            else:
                failed.append(move)
        for move in successful:
            unit, target = move.unit, move.target
            if target in units:
                dislodged[target] = Dislodged(units[target], "" if move.convoy else move.source)
            units[target] = Unit(unit.power, unit.kind, move.order.to)
        if self.state.board.setup.variant.transform:
            for order in self.orders:
                if order.verb is Verb.TRANSFORM and not order.flaw and not self.cut_by(order):
                    units[self._province[order.unit.at]] = transformed(self.state.chart, order)
        standoffs = [move.target for move in failed if move.target not in units and self.prevents(move)]
        return self.state.changed(units=units, dislodged=dislodged, standoffs=frozenset(standoffs))


def _surely_prevents(move: Move) -> bool:
    """Whether a move has prevent strength however the other decisions turn out."""
    return not (move.convoy or move.head_to_head)
