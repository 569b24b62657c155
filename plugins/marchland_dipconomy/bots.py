"""The standard bots, with a budget and with advice on each centre's revenue and each fleet's strength."""

from collections.abc import Sequence
from dataclasses import dataclass

from marchland.board import FLEET, Board, Unit, province_of
from marchland.bots import QUICK as QUICK_GENERAL
from marchland.bots import STRONG as STRONG_GENERAL
from marchland.bots import Advice, Negotiator, Sight, unit_worths
from marchland.game import Deal, DealKind, View
from marchland.game.view import FormPanel
from marchland.standard import Order, Verb
from marchland_dipconomy.accounts import BUDGET
from marchland_dipconomy.income import MIN_STAKE, RATES, Source, source_of
from marchland_dipconomy.orders import CONVERTS_TO, BudgetVerb
from marchland_dipconomy.profiles import read_profiles
from marchland_dipconomy.units import COSTS, HEAVY, LIGHT, cost

_REVENUE_EXPONENT = 0.7
"""A centre's worth grows more slowly than its revenue, since victory goes by the count of centres."""


def advice(board: Board, view: View) -> Advice:
    return Advice(_values(board), _strengths(board, view))


def _values(board: Board) -> dict[tuple[str, str], float]:
    capitals = {profile.capital: power for power, profile in read_profiles(board).items()}
    return {
        (power, centre): (RATES[source_of(board, capitals, power, centre)] / RATES[Source.OTHER])
        ** _REVENUE_EXPONENT
        for power in board.powers
        for centre in board.centres
    }


def _strengths(board: Board, view: View) -> dict[str, float]:
    """A fleet is taken for a heavy army's equal where either could attack the other."""
    heavy = {piece.at for piece in view.scene.pieces if piece.kind == HEAVY.letter}
    exposed = {province for at in heavy for province in board.army_links[at]}
    fleets = (piece.at for piece in view.scene.pieces if piece.kind == FLEET.letter)
    return {
        at: float(HEAVY.strength)
        for at in fleets
        if province_of(at) in exposed or not heavy.isdisjoint(map(province_of, board.fleet_links[at]))
    }


_PRICE = 0.6
"""What a DIP is worth, in the measure of `unit_worths`."""
_HEAVY_BONUS = 2 * _PRICE
"""The extra worth that a heavy army is given, since it is paid for with money that is left over."""


@dataclass(frozen=True)
class Treasurer:
    general: Negotiator
    """Who orders the units, and makes the deals."""

    @property
    def title(self) -> str:
        return self.general.title

    def orders(self, sight: Sight) -> list[str]:
        return _Budget(sight).made() if sight.public.phase.endswith(BUDGET) else self.general.orders(sight)

    def offers(self, sight: Sight, kind: DealKind) -> Sequence[Deal]:
        return self.general.offers(sight, kind)

    def answer(self, sight: Sight, offer: Deal) -> str:
        return self.general.answer(sight, offer)


class _Budget:
    """Units come first, then heavier armies. The rest goes into DIPPLAN, which on average beats the bank."""

    def __init__(self, sight: Sight) -> None:
        self._sight, view = sight, sight.view
        form = next(panel for panel in view.panels if isinstance(panel, FormPanel))
        self._cash = int(form.figures[0][1])
        pieces = [piece for piece in view.scene.pieces if piece.power == sight.seat]
        self._units = {province_of(p.at): Unit(p.power, p.kind, p.at) for p in pieces}
        """The forces as the budget leaves them, by province. A compulsory unit is there from the start."""
        self._before = {province_of(p.at): self._units[province_of(p.at)] for p in pieces if not p.ghost}
        self._fixed = self._units.keys() - self._before.keys()
        self._staked = False
        for line in sight.kept:
            self._keep(line.split())
        menus = (choice.then().options for choice in sight.choices().options if choice.then)
        self._offered = [option.order.split() for menu in menus for option in menu if option.order]

    def _keep(self, words: list[str]) -> None:
        if len(words) == 2 and words[1].isdigit():
            self._cash -= int(words[1])
            self._staked |= words[0] == BudgetVerb.DIPPLAN
        elif len(words) == 3:
            kind, at, verb = words
            self._fixed.add(province_of(at))
            if verb == Verb.DISBAND:
                self._units.pop(province_of(at), None)
            elif kind in COSTS and at in self._sight.board.links(self._sight.board.kinds[kind].moves):
                self._units[province_of(at)] = Unit(self._sight.seat, CONVERTS_TO.get(verb, kind), at)

    @property
    def _left(self) -> int:
        return self._cash - cost(self._units.values())

    def made(self) -> list[str]:
        """Every army is made light first, and then the money shows which may be heavy."""
        units = self._units
        for province, unit in self._before.items():
            if unit.kind == HEAVY.letter and province not in self._fixed:
                units[province] = unit._replace(kind=LIGHT.letter)
        while self._left < 0 and (spare := [u for id, u in units.items() if id not in self._fixed]):
            worths = unit_worths(self._sight, spare, units.values())
            del units[province_of(spare[worths.index(min(worths))].at)]
        self._build()
        self._arm()
        stake = [f"{BudgetVerb.DIPPLAN} {self._left}"] if self._left >= MIN_STAKE and not self._staked else []
        return [*map(str, self._changes()), *stake]

    def _build(self) -> None:
        offered = [Unit(self._sight.seat, kind, at) for kind, at, verb in self._offered if verb == Verb.BUILD]
        offered = [unit for unit in offered if unit.kind != HEAVY.letter]
        while offered := [
            unit
            for unit in offered
            if COSTS[unit.kind] <= self._left and province_of(unit.at) not in (*self._units, *self._fixed)
        ]:
            worths = self._net_worths(offered)
            best = offered[worths.index(max(worths))]
            self._units[province_of(best.at)] = best

    def _arm(self) -> None:
        """An army that would need a convoy to get anywhere stays light."""
        may = {at for _, at, verb in self._offered if verb == BudgetVerb.HEAVY}
        may |= {at for kind, at, _ in self._offered if kind == HEAVY.letter}
        light = [u for id, u in self._units.items() if u.kind == LIGHT.letter and id in may - self._fixed]
        heavy = [unit._replace(kind=HEAVY.letter) for unit in light]
        worths = zip(self._net_worths(heavy), self._net_worths(light), heavy, strict=True)
        for armed, unarmed, unit in sorted(worths, reverse=True):
            if armed > unarmed - _HEAVY_BONUS and self._left >= COSTS[HEAVY.letter] - COSTS[LIGHT.letter]:
                self._units[unit.at] = unit

    def _net_worths(self, units: list[Unit]) -> list[float]:
        worths = unit_worths(self._sight, units, self._units.values())
        return [worth - _PRICE * COSTS[unit.kind] for unit, worth in zip(units, worths, strict=True)]

    def _changes(self) -> list[Order]:
        orders = []
        for province in sorted((self._before.keys() | self._units.keys()) - self._fixed):
            before, after = self._before.get(province), self._units.get(province)
            if before and not after:
                orders.append(Order(Verb.DISBAND, before))
            elif after and not before:
                orders.append(Order(Verb.BUILD, after))
            elif before and after and before != after:
                orders.append(
                    Order(BudgetVerb.HEAVY if after.kind == HEAVY.letter else BudgetVerb.LIGHT, before)
                )
        return orders


QUICK = Treasurer(QUICK_GENERAL.advised(advice))
STRONG = Treasurer(STRONG_GENERAL.advised(advice))
