"""Supports and convoys between allies: which a seat asks for, and which it gives."""

from collections.abc import Iterator

from marchland.bots.dealing.diplomat import partners
from marchland.bots.dealing.loyalty import read_favour, stance_of
from marchland.bots.dealing.weights import DealWeights
from marchland.bots.sight import Sight
from marchland.bots.tactics.convoys import landings
from marchland.bots.tactics.draft import LEAST_GAIN, Draft, by_gain
from marchland.bots.tactics.evaluation import Evaluation
from marchland.bots.tactics.odds import CONTESTED, ODDS
from marchland.bots.tactics.plan import CONVOY, HOLD, MOVE, SUPPORT, VIA_CONVOY, Move, text
from marchland.bots.tactics.planner import first_draft
from marchland.bots.tactics.tables import Placement
from marchland.game.deals import (
    AGREED,
    HELP,
    REFUSED,
    Deal,
)

_WORTH_ASKING = 0.09
"""The least that a favour must gain, where taking a centre is worth 1."""
_CONVOYING = 0.4
"""What a unit gives up that was to take part in a convoy."""

_Wish = tuple[float, str, Placement, Move]
"""What it gains, the ally, its unit, and the order for that unit."""


class Favours:
    """Both sides judge a favour by the moves that they would make without it."""

    def __init__(self, sight: Sight, evaluation: Evaluation, weights: DealWeights) -> None:
        self._sight, self._evaluation, self._weights = sight, evaluation, weights
        self._power = evaluation.tables.powers[sight.seat]
        self._planned: Draft | None = None

    @property
    def _draft(self) -> Draft:
        if self._planned is None:
            sight, evaluation = self._sight, self._evaluation
            deals = [deal for deal in sight.deals if deal.status is AGREED and deal.kind is not HELP]
            stance = stance_of(evaluation, sight.seat, deals, self._weights)
            self._planned = first_draft(evaluation, self._power, stance, sight.seed)
        return self._planned

    def requests(self) -> list[Deal]:
        """The best first. No two need the same unit, or aim at the same province."""
        sight, tables, deals = self._sight, self._evaluation.tables, []
        wishes = [
            (gain + LEAST_GAIN * sight.random.random(), ally, helper, move)
            for gain, ally, helper, move in self._wishes()
            if gain > _WORTH_ASKING
        ]
        busy, aims = self._engaged() if wishes else (set(), set())
        for _, ally, helper, move in sorted(wishes, key=by_gain, reverse=True):
            _, mover, to = move
            if busy.isdisjoint((helper, mover)) and to.province not in aims:
                busy.update((helper, mover))
                aims.add(to.province)
                deals.append(Deal(HELP, sight.seat, ally, order=text(tables, helper, move)))
        return deals

    def answer(self, offer: Deal) -> str:
        """No reason gives away a deal with a third power."""
        evaluation, sight = self._evaluation, self._sight
        if offer.sender not in partners(sight):
            return "I help only my allies."
        if not (favour := read_favour(evaluation, offer)):
            return "I cannot give that order."
        helper, (_, mover, to) = favour
        busy, aims = self._engaged(offer.key)
        id = evaluation.tables.ids[to.province]
        name, owner = sight.board.provinces[id].name, evaluation.view.scene.owners.get(id)
        if to is not mover:
            if to.province in self._draft.own or (owner == sight.seat and id in sight.board.centres):
                return f"{name} is mine."
            claim = self._draft.claims.get(to.province)
            wanted = to.province in aims or (claim and claim[2] > claim[0].strength)
            if wanted or self._is_promised_peace(offer.sender, to.province):
                return f"I have other plans for {name}."
        if helper in busy or self._cost(helper) > self._weights.favour:
            return f"I need my {helper.text} for something else."
        return ""

    def _is_promised_peace(self, asker: str, province: int) -> bool:
        """Whether helping a move there would break an alliance with a third power."""
        holder, numbers = self._evaluation.holder(province), self._evaluation.tables.powers
        return any(numbers[ally] == holder for ally in partners(self._sight) if ally != asker)

    def _engaged(self, but: object = None) -> tuple[set[Placement], set[int]]:
        """The units and provinces of this phase's favours so far, `but` for the one with that key."""
        units: set[Placement] = set()
        aims: set[int] = set()
        for deal in self._sight.deals:
            pending = deal.order and deal.status is not REFUSED and not deal.broken_by
            if pending and deal.key != but and (favour := read_favour(self._evaluation, deal)):
                helper, (_, mover, to) = favour
                units.update((helper, mover))
                aims.add(to.province)
        return units, aims

    def _wishes(self) -> Iterator[_Wish]:
        evaluation, allies = self._evaluation, partners(self._sight)
        near: set[int] = set(evaluation.occupied[self._power])
        for unit in evaluation.forces[self._power] if allies else ():
            near.update(unit.reach, unit.weak)
        for ally in allies:
            for helper in evaluation.forces[evaluation.tables.powers[ally]]:
                for province in near.intersection(helper.reach):
                    draft = self._draft
                    at_stake = draft.opposition[province] >= CONTESTED and province not in draft.barred
                    if at_stake and (wish := self._support(helper, province)):
                        yield wish[0], ally, helper, wish[1]
                if helper.can_convoy:
                    for gain, move in self._convoys(helper):
                        yield gain, ally, helper, move

    def _support(self, helper: Placement, province: int) -> tuple[float, Move] | None:
        """A support for the unit that is to be there anyway, or else for the best one that could go."""
        draft = self._draft
        if claim := draft.claims.get(province):
            if draft.plan[claim[0]][0] not in (HOLD, MOVE):
                return None
            return draft.support_gain(helper, province), (SUPPORT, claim[0], claim[1])
        if province in draft.own:
            return None
        opposition = draft.opposition[province]
        tries = [
            (
                ODDS[unit.strength + helper.strength][opposition] * stake - self._cost(unit),
                (SUPPORT, unit, to),
            )
            for unit in draft.own.values()
            if province in unit.reach or province in unit.weak
            for to in unit.steps
            if to.province == province and (stake := draft.stake(unit, to)) > _WORTH_ASKING
        ]
        return max(tries, key=by_gain, default=None)

    def _convoys(self, fleet: Placement) -> Iterator[tuple[float, Move]]:
        for army in self._evaluation.forces[self._power]:
            if fleet.province in army.seas:
                draft = self._draft
                for to, _ in landings(draft.tables, army, {fleet.province}, float):
                    if (
                        to not in army.steps
                        and to.province not in draft.claims
                        and to.province not in draft.own
                    ):
                        chance = ODDS[army.strength][draft.opposition[to.province]]
                        yield chance * draft.stake(army, to) - self._cost(army), (CONVOY, army, to)

    def _cost(self, unit: Placement) -> float:
        """What the unit's own order would have gained."""
        draft = self._draft
        verb, mover, to = draft.plan[unit]
        if verb in (HOLD, CONVOY, VIA_CONVOY):
            return 0.0 if verb == HOLD else _CONVOYING
        opposition, strength = draft.opposition[to.province], draft.claims[to.province][2] + (to is mover)
        chance = ODDS[strength][opposition]
        if verb == SUPPORT:
            chance -= ODDS[max(strength - unit.strength, 0)][opposition]
        return chance * max(draft.stake(mover, to), 0)
