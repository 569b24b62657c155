"""One power's moves in a single pass: convoys, then fights that take several units, then the rest."""

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter

from marchland.bots.tactics.ferries import landings, lure_ferries
from marchland.bots.tactics.odds import ODDS
from marchland.bots.tactics.outlook import Outlook
from marchland.bots.tactics.plan import CONVOY, HOLD, MOVE, SUPPORT, VOYAGE, Plan
from marchland.bots.tactics.tables import Post

_FIRST = itemgetter(0)
_LEAST = 0.02
"""What an order must gain before it ties a unit down."""


class Planner:
    """Each order is worth what it would gain, times the odds that it comes off.

    Every comparison has a little chance in it, so that no tie is settled by the order of ids.
    """

    def __init__(self, outlook: Outlook, power: int, random: Callable[[], float]) -> None:
        self.outlook, self.power, self.forces = outlook, power, outlook.forces[power]
        self.worth: list[float] = outlook.worth[power].tolist()
        self.prize: list[float] = outlook.prize[power].tolist()
        self.opposition: Sequence[int] = outlook.opposition[power].tolist()
        self.odds: Mapping[int, Mapping[int, float]] = ODDS
        self.own = {unit.province: unit for unit in self.forces}
        self._random = random
        lure_ferries(outlook, power, self.worth, random)

    def plan(self, settled: Plan | None = None, whim: float = 0) -> Plan:
        """A deed for every unit, around those that are settled."""
        self._whim = whim or self.outlook.temper.whim
        self._plan: Plan = dict(settled) if settled else {}
        self._claims: dict[int, tuple[Post, Post, int]] = {}
        """For a province, the unit that is to end up there, its post there, and its whole strength."""
        if settled:
            self._settle(settled)
        self._weigh()
        if fleets := {unit.province: unit for unit in self._gains if unit.carries}:
            self._ship(fleets)
        self._gang_up()
        self._finish()
        return self._plan

    def _settle(self, settled: Plan) -> None:
        claims = self._claims
        for unit, (verb, _, to) in settled.items():
            end = to if verb in (MOVE, VOYAGE) else unit
            claims[end.province] = unit, end, unit.strength
        for unit, (verb, _, to) in settled.items():
            if verb == SUPPORT and (claim := claims.get(to.province)):
                claims[to.province] = claim[0], claim[1], claim[2] + unit.strength
            elif verb == VOYAGE:
                self._escort(unit, to)

    def _escort(self, army: Post, to: Post) -> None:
        """Order the convoys that a settled voyage still needs."""
        plan, carrying = self._plan, (CONVOY, army, to)
        fleets = {f.province: f for f in self.forces if f.carries and plan.get(f, carrying) == carrying}
        ways = landings(
            self.outlook.tables, army, fleets, lambda sea: (fleets[sea] not in plan) + self._random()
        )
        for sea in next((seas for shore, seas in ways if shore is to), ()):
            self._stay(fleets[sea], CONVOY, army, to)

    def _weigh(self) -> None:
        """Each free unit's moves, the best first; and who could help in each contested province."""
        worth, opposition, own, claims = self.worth, self.opposition, self.own, self._claims
        random, whim, plan = self._random, self._whim, self._plan
        self._moves: dict[Post, list[tuple[float, Post]]] = {}
        self._gains: dict[Post, float] = {}
        """What a unit gives up by staying where it is."""
        self._helpers: dict[int, list[Post]] = {}
        helpers = self._helpers
        for unit in self.forces:
            if unit in plan:
                continue
            odds, here = self.odds[unit.strength], worth[unit.row]
            moves = [
                (odds[opposition[to.province]] * (worth[to.row] - here) + whim * (random() - 0.4), to)
                for to in unit.steps
            ]
            moves.sort(key=_FIRST, reverse=True)
            self._moves[unit], self._gains[unit] = moves, 0.0
            for gain, to in moves:
                if gain <= 0:
                    break
                if to.province not in own and to.province not in claims:
                    self._gains[unit] = gain
                    break
            for province in unit.reach:
                if opposition[province] > 2:
                    if province in helpers:
                        helpers[province].append(unit)
                    else:
                        helpers[province] = [unit]

    def _ship(self, fleets: dict[int, Post]) -> None:
        tables, worth, gains, random = self.outlook.tables, self.worth, self._gains, self._random
        voyages, tolls = [], {sea: gains[fleet] + _LEAST * random() for sea, fleet in fleets.items()}
        for army in gains:
            if army.seas and not fleets.keys().isdisjoint(army.seas):
                odds, here = self.odds[army.strength], worth[army.row]
                for to, seas in landings(tables, army, fleets, tolls.__getitem__):
                    if worth[to.row] > here and to.province not in self.own and to not in army.steps:
                        gain = odds[self.opposition[to.province]] * (worth[to.row] - here) - gains[army]
                        if gain > 0:
                            gain += self._whim * (random() - 0.5) - sum(map(tolls.__getitem__, seas))
                            voyages.append((gain, army, to, seas))
        plan, claims = self._plan, self._claims
        for gain, army, to, seas in sorted(voyages, key=_FIRST, reverse=True):
            if gain < 0:
                break
            if army not in plan and to.province not in claims and not any(sea in claims for sea in seas):
                plan[army], claims[to.province] = (VOYAGE, army, to), (army, to, army.strength)
                for sea in seas:
                    self._stay(fleets[sea], CONVOY, army, to)

    def _gang_up(self) -> None:
        """Attacks and defences that are worth more than what their units could do apart, the best first."""
        own, random, whim, plan = self.own, self._random, self._whim, self._plan
        teams = []
        for province, helpers in self._helpers.items():
            if len(helpers) > 1 or province in own:
                if len(helpers) > 1:
                    helpers.sort(key=lambda unit: self._gains[unit] + _LEAST * random())
                if team := self._team(province, helpers):
                    teams.append((team[0] + whim * random(), province, team))
        teams.sort(key=_FIRST, reverse=True)
        for _, province, team in teams:
            if team[1] in plan or not plan.keys().isdisjoint(team[3]) or province in self._claims:
                team = self._team(province, [unit for unit in self._helpers[province] if unit not in plan])
                if not team:
                    continue
            _, leader, to, helpers, strength = team
            if leader not in plan:
                plan[leader] = HOLD if to is leader else MOVE, leader, to
            self._claims[province] = leader, to, strength
            for unit in helpers:
                self._stay(unit, SUPPORT, leader, to)

    def _team(self, province: int, helpers: list[Post]) -> tuple[float, Post, Post, list[Post], int] | None:
        """The best team for a province: its gain, leader, leader's goal, supports and strength."""
        worth, gains, odds, opposition = self.worth, self._gains, self.odds, self.opposition[province]
        if claim := self._claims.get(province):
            leader, to, strength = claim
        elif holder := self.own.get(province):
            if holder in self._plan:
                return None
            leader, to, strength = holder, holder, holder.strength
        else:
            least = None
            for unit in helpers:
                for step in unit.steps:
                    if step.province == province:
                        # It should be the unit whose place is worth the least, and that is the strongest.
                        loss = (
                            worth[unit.row] - worth[step.row] - unit.strength / 50 + _LEAST * self._random()
                        )
                        if least is None or loss < least:
                            least, leader, to = loss, unit, step
            if least is None:
                return None
            strength = leader.strength
        holding = to is leader
        stake = self._stake(leader, to)
        if stake <= 0:
            return None
        alone = odds[strength + holding][opposition]
        gain = 0.0 if claim else (0 if holding else alone * stake) - gains[leader]
        best, count, total, team = _LEAST, 0, strength, []
        for unit in helpers:
            if unit is not leader:
                team.append(unit)
                total += unit.strength
                gain -= gains[unit] + _LEAST
                chance = odds[total + holding][opposition]
                if (net := gain + (chance - alone) * stake) > best:
                    best, count, strength = net, len(team), total
                if chance > 0.99:
                    break
        return (best, leader, to, team[:count], strength) if count else None

    def _stake(self, unit: Post, to: Post) -> float:
        """What hangs on a unit's getting to a post, or keeping it."""
        if to is unit:
            return self.prize[unit.province] + self.outlook.temper.footing
        return self.worth[to.row] - self.worth[unit.row]

    def _finish(self) -> None:
        """The units at the front choose first, so that those behind may follow them."""
        plan, claims, own, worth, random = self._plan, self._claims, self.own, self.worth, self._random
        opposition, idle = self.opposition, []
        rest = [(worth[unit.row] + _LEAST * random(), unit) for unit in self._moves if unit not in plan]
        rest.sort(key=_FIRST, reverse=True)
        for _, unit in rest:
            for gain, to in self._moves[unit]:
                if gain <= 0:
                    break
                province = to.province
                if province in claims:
                    if opposition[province] > 2 and self._backing(unit, province) > gain * 0.4:
                        self._support(unit, province)
                        break
                    continue
                if ahead := own.get(province):
                    deed = plan.get(ahead)
                    if deed is None or deed[2].province == unit.province:
                        continue
                plan[unit], claims[province] = (MOVE, unit, to), (unit, to, unit.strength)
                break
            if unit not in plan:
                self._stay(unit, HOLD, unit, unit)
                idle.append(unit)
        for unit in idle:
            needs = [
                (self._backing(unit, province) + 1e-3 * random(), province)
                for province in unit.reach
                if opposition[province] > 2 and province in claims
            ]
            if needs:
                self._support(unit, max(needs)[1])

    def _backing(self, unit: Post, province: int) -> float:
        """What a unit's support adds for the one that has claimed a province."""
        leader, to, strength = self._claims[province]
        strength, opposition = strength + (to is leader), self.opposition[province]
        more = self.odds[strength + unit.strength][opposition] - self.odds[strength][opposition]
        return more * max(self._stake(leader, to), _LEAST)

    def _support(self, unit: Post, province: int) -> None:
        leader, to, strength = self._claims[province]
        self._claims[province] = leader, to, strength + unit.strength
        self._stay(unit, SUPPORT, leader, to)

    def _stay(self, unit: Post, verb: int, mover: Post, to: Post) -> None:
        self._plan[unit] = verb, mover, to
        if unit.province not in self._claims:
            self._claims[unit.province] = unit, unit, unit.strength
