"""One seat's alliances and demilitarised zones: which it offers, and why it refuses one."""

from collections.abc import Container
from functools import cached_property
from math import log

from marchland.bots.dealing.relations import Relations, fears_of
from marchland.bots.dealing.weights import FORGIVING, DealWeights
from marchland.bots.sight import Sight
from marchland.bots.tactics.evaluation import Evaluation
from marchland.game.deals import (
    AGREED,
    ALLIANCE,
    DMZ,
    KEPT,
    OFFERED,
    Deal,
    DealKind,
    DealStatus,
    year_of,
)

NEIGHBOUR = 0.06
"""The least share of a power's front that makes another its neighbour."""
_SORE = 0.4
"""A grudge of this weight is given as the reason for a refusal."""
_WEAK, _LATE = 2 / 3, 1 / 2
"""See `DealWeights.prey` and `late_size`."""
_ZONE_SIZE = 2
"""The most provinces that a bot proposes to demilitarise."""


def partners(
    sight: Sight, kind: DealKind = ALLIANCE, statuses: Container[DealStatus] = (AGREED,)
) -> list[str]:
    """Those with whom the seat has a deal of that kind and of such a status: by default, its allies."""
    seat, found = sight.seat, []
    for deal in sight.deals:
        if deal.kind is kind and deal.status in statuses and (other := deal.other(seat)) not in found:
            found.append(other)
    return found


class Diplomat:
    """A power fights the neighbour for which it has most enmity, and seeks peace with the rest."""

    def __init__(self, sight: Sight, evaluation: Evaluation, weights: DealWeights) -> None:
        self._sight, self._evaluation, self._weights = sight, evaluation, weights
        self._numbers, self._year = evaluation.tables.powers, year_of(sight.public.phase) or 0
        self._power, self._leader = self._numbers[sight.seat], evaluation.ownership.leader(weights.warning)

    @cached_property
    def _relations(self) -> Relations:
        return self._evaluation.shared(Relations)

    @cached_property
    def _fronts(self) -> dict[str, float]:
        """Each neighbour's share of the power's front."""
        shares, seat = self._relations.front[self._power], self._sight.seat
        fronts = {other: shares[self._numbers[other]] for other in self._sight.public.scores if other != seat}
        least = min(NEIGHBOUR, max(fronts.values(), default=0))
        return {other: share for other, share in fronts.items() if share >= least}

    def alliances(self) -> list[Deal]:
        """Offers to the neighbours that it can spare, the most liked first."""
        if self._evaluation.fall and not self._leader:
            return []
        seat, enmities = self._sight.seat, self._enmities(partners(self._sight))
        if not enmities:
            return []
        enemy, until = max(enmities, key=enmities.__getitem__), self._year + self._weights.years - 1
        return [
            Deal(ALLIANCE, seat, other, enemy, until=until)
            for other in sorted(enmities, key=enmities.__getitem__)
            if not self._against_peace(other, enemy, enmities)
        ]

    def zones(self) -> list[Deal]:
        """To each new ally, the empty provinces that lie next to centres of both and of no one else."""
        sight, evaluation, zones = self._sight, self._evaluation, []
        for deal in sight.deals:
            new = deal.phase == sight.public.phase and deal.kind is ALLIANCE and deal.sender == sight.seat
            if new and deal.receiver not in partners(sight, DMZ, (AGREED, OFFERED)):
                between = evaluation.ownership.buffers.get(frozenset((sight.seat, deal.receiver)), ())
                if empty := [
                    id for id in between if evaluation.tables.number[id] not in evaluation.all_occupied
                ]:
                    chosen = tuple(sorted(sight.random.sample(empty, min(len(empty), _ZONE_SIZE))))
                    zones.append(Deal(DMZ, sight.seat, deal.receiver, "", chosen, until=deal.until))
        return zones

    def answer_alliance(self, offer: Deal) -> str:
        """It has the same words for an ally as for its best-liked neighbour, so as to give no secret away."""
        if refusal := self.distrust(offer.sender):
            return refusal
        allies, against = partners(self._sight), offer.against
        enmities = self._enmities(allies, against)
        liked = min(enmities, key=enmities.__getitem__) if len(enmities) > 2 else None
        if against in (*allies, liked) and against != self._leader:
            return f"I want no war with {self._name(against)} now."
        return "" if offer.sender in allies else self._against_peace(offer.sender, against, enmities)

    def answer_zone(self, offer: Deal) -> str:
        if refusal := self.distrust(offer.sender):
            return refusal
        sight, evaluation = self._sight, self._evaluation
        tables, owners = evaluation.tables, evaluation.view.scene.owners
        allies = partners(sight)
        friends = (sight.seat, offer.sender, *allies)
        for id in offer.provinces:
            name = sight.board.provinces[id].name
            if tables.number[id] in evaluation.occupied[self._power]:
                return f"My unit is in {name}, and it stays."
            if id in tables.chart.centres and owners.get(id) != offer.sender:
                return f"{name} is a supply centre, and I will not give it up."
            for centre in sorted(tables.chart.adjacent[id] & tables.chart.centres):
                if offer.sender not in allies and owners.get(centre) not in friends:
                    return f"I need {name} to get to {sight.board.provinces[centre].name}."
        if offer.sender in allies:
            return ""
        return self._against_peace(offer.sender, "", self._enmities(allies))

    def distrust(self, other: str) -> str:
        """Why it makes no deal at all with that power, if it does not."""
        if other == self._leader:
            return "You are too close to winning."
        if not self._stopping_leader and self._grudge(other) >= _SORE * self._weights.grudge:
            return "You broke your word to me."
        return ""

    @property
    def _stopping_leader(self) -> bool:
        return self._leader not in ("", self._sight.seat)

    def _against_peace(self, other: str, against: str, enmities: dict[str, float]) -> str:
        if refusal := self.distrust(other):
            return refusal
        if other not in enmities or (self._stopping_leader and against == self._leader):
            return ""
        if len(enmities) == 1:
            return "I would have nowhere left to grow."
        if enmities[other] < max(enmities.values()) - self._weights.second_enemy:
            return ""
        relations, own, theirs = self._relations, self._power, self._numbers[other]
        if self._evaluation.ownership.sizes[theirs] > self._evaluation.ownership.sizes[own] + 1:
            return "You are too strong already."
        if relations.pressure[own][theirs] > relations.pressure[theirs][own]:
            return "Your units are too close to my centres."
        return "Your centres are my best way to grow."

    def _enmities(self, allies: list[str], proposed: str = "") -> dict[str, float]:
        """For each neighbour that is no ally. `proposed` is the enemy that an offer names."""
        weights, standing = self._weights, (d for d in self._sight.deals if d.status is AGREED)
        named = {proposed, *(deal.against for deal in standing)}
        enmities = {
            other: enmity + weights.common_enemy * (other in named)
            for other, enmity in self._first_enmities.items()
            if other not in allies or other == self._leader
        }
        if self._leader in enmities:
            enmities[self._leader] = max(enmities.values()) + 1 + weights.second_enemy
        return enmities

    @cached_property
    def _first_enmities(self) -> dict[str, float]:
        """For each neighbour, the part that this phase's talks do not change."""
        weights, sizes, random = self._weights, self._evaluation.ownership.sizes, self._sight.random.random
        fears = fears_of(self._evaluation.tables, weights)
        kept = [deal for deal in self._sight.deals if deal.status is KEPT]
        fought, faithful = {deal.against for deal in kept}, {deal.other(self._sight.seat) for deal in kept}
        respect = weights.size if self._evaluation.ownership.lead < _LATE else weights.late_size
        return {
            other: log(front)
            - respect * log(sizes[theirs] + 1)
            + weights.prey * (sizes[theirs] < _WEAK * sizes[self._power])
            + fears[theirs]
            + self._grudge(other)
            - weights.loyalty * (other in faithful)
            + weights.feud * (other in fought)
            + weights.whim * random()
            for other, front in self._fronts.items()
            for theirs in [self._numbers[other]]
        }

    def _grudge(self, other: str) -> float:
        years = [self._year - deal.until for deal in self._sight.deals if other in deal.broken_by]
        return self._weights.grudge * 0.5 ** (max(min(years), 0) / FORGIVING) if years else 0.0

    def _name(self, power: str) -> str:
        return self._sight.board.powers[power].name
