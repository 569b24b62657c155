"""One power's moves in a single pass: convoys, then supported attacks and holds, then the other units."""

from collections import defaultdict
from collections.abc import Callable
from math import inf
from random import Random

from marchland.bots.tactics.convoys import attract_fleets, complete_convoy, order_convoys
from marchland.bots.tactics.draft import LEAST_GAIN, Claim, Draft, by_gain
from marchland.bots.tactics.evaluation import Evaluation
from marchland.bots.tactics.odds import CONTESTED, ODDS
from marchland.bots.tactics.plan import VIA_CONVOY, Plan
from marchland.bots.tactics.stance import NO_DEALS, Stance
from marchland.bots.tactics.tables import UNIT_STRENGTH, Placement
from marchland.bots.tactics.viewpoint import viewpoint_of
from marchland.bots.tactics.weights import Weights

_WORTH_SUPPORTING = 0.4
"""A unit whose goal is claimed supports the claim, if that gains this share of what the move would have."""
_LOOK_AHEAD = 4
"""How many units ahead a following unit looks. The limit keeps a long column quick to plan."""
_JITTER = 0.001
"""The noise that breaks a tie between two supports."""
_SURE = 0.99
"""Odds at which a further support is wasted."""
_PER_STRENGTH = 0.24 / UNIT_STRENGTH
"""What strength counts for in choosing who leads: a leader's strength cannot be cut, as a support's can."""
_FORBIDDEN = 1000
"""What it costs to enter a barred province: more than any distance is worth."""
_TRESPASS = 1
"""What it costs to stay in one."""

_Team = tuple[float, Placement, Placement, list[Placement]]
"""A supported move or hold: its gain, the unit that leads, where it ends up, and the supporting units."""


class Planner:
    """Every comparison has some random noise in it, so that the order of ids never breaks a tie."""

    def __init__(
        self, evaluation: Evaluation, power: int, random: Callable[[], float], stance: Stance = NO_DEALS
    ) -> None:
        self.barred = barred_by(evaluation, stance)
        """The provinces that its deals keep it out of."""
        self.allies = stance.allies
        self.viewpoint = viewpoint = viewpoint_of(evaluation, power, stance)
        self.evaluation, self.power, self.forces = evaluation, power, viewpoint.forces
        self.own = {unit.province: unit for unit in self.forces}
        self.worth, self.bonus, self.opposition = viewpoint.worth(), viewpoint.bonus, viewpoint.opposition
        attract_fleets(viewpoint, self.worth, random)
        if self.barred:
            self._keep_out()
        self.came_from: dict[Placement, int] = {}
        """For each unit that should not go straight back, the province that it has just left."""
        self.random = random

    def plan(self, fixed: Plan, noise: float = 0) -> Plan:
        """A move for every unit, to fit the fixed ones. `noise` replaces the usual noise at the front."""
        return self.draft(fixed, noise).plan

    def draft(self, fixed: Plan, noise: float = 0) -> Draft:
        """The same, with what each move was thought to gain."""
        draft = Draft(self, fixed, noise or self.evaluation.weights.noise)
        for unit, (verb, _, to) in fixed.items():
            if verb == VIA_CONVOY:
                complete_convoy(draft, unit, to)
        draft.score_moves()
        order_convoys(draft)
        _order_teams(draft)
        _order_the_rest(draft)
        return draft

    def _keep_out(self) -> None:
        """Make the barred provinces worthless. A unit that is in an ally's centre had better leave."""
        rows, worth, own = self.evaluation.tables.rows, self.worth, self.own
        for province in self.barred:
            for row in rows[province]:
                worth[row] = worth[row] - _TRESPASS if province in own else -_FORBIDDEN


def first_draft(evaluation: Evaluation, power: int, stance: Stance, seed: int) -> Draft:
    """A power's moves with none fixed. They are planned once, for its talks and its orders."""

    def plan(evaluation: Evaluation) -> Draft:
        random = Random(seed).random
        return Planner(evaluation, power, random, stance).draft({}, noise_for(evaluation.weights, random))

    return evaluation.shared(plan, (power, seed, stance.allies, stance.enemies, stance.barred))


def noise_for(weights: Weights, random: Callable[[], float]) -> float:
    """What to plan a phase with."""
    return weights.bold_noise if random() < weights.bold_chance else 0


def barred_by(evaluation: Evaluation, stance: Stance) -> frozenset[int]:
    """The provinces that a power with that stance keeps out of."""
    barred = stance.barred
    for ally in stance.allies:
        barred = barred.union(evaluation.occupied[ally], evaluation.ownership.centres[ally])
    return barred


def _order_teams(draft: Draft) -> None:
    """Order the supported moves and holds that gain more than their units would alone, the best first."""
    plan, gains, random = draft.plan, draft.gains, draft.random
    helpers, teams = _helpers(draft), []
    for province, units in helpers.items():
        if len(units) > 1:
            units.sort(key=lambda unit: gains[unit] + LEAST_GAIN * random())
        elif province not in draft.own:
            continue
        if team := _team(draft, province, units):
            teams.append((team[0] + draft.noise * random(), province, team))
    teams.sort(key=by_gain, reverse=True)
    for _, province, (_, leader, to, supports) in teams:
        if leader in plan or not plan.keys().isdisjoint(supports) or province in draft.claims:
            # A better team has taken some of its units.
            rest = _team(draft, province, [unit for unit in helpers[province] if unit not in plan])
            if not rest:
                continue
            _, leader, to, supports = rest
        if leader not in plan:
            if to is leader:
                draft.hold(leader)
            else:
                draft.move(leader, to)
        for unit in supports:
            draft.support(unit, province)


def _helpers(draft: Draft) -> dict[int, list[Placement]]:
    """The free units that reach each contested province."""
    helpers, opposition = defaultdict(list), draft.opposition
    for unit in draft.moves:
        if unit not in draft.plan:
            for province in {*unit.reach, *unit.weak} if unit.weak else unit.reach:
                if opposition[province] >= CONTESTED:
                    helpers[province].append(unit)
    return helpers


def _team(draft: Draft, province: int, helpers: list[Placement]) -> _Team | None:
    """The best team for a province. The helpers come with the least busy first."""
    claim = draft.claims.get(province)
    lead = claim or _leader(draft, province, helpers)
    if not lead:
        return None
    leader, to, strength = lead
    stake = draft.stake(leader, to)
    if stake <= 0:
        return None
    holding, gains, opposition = to is leader, draft.gains, draft.opposition[province]
    strength += holding  # A tie goes to the unit that holds.
    alone = ODDS[strength][opposition]
    gain = 0.0 if claim else (0 if holding else alone * stake) - gains[leader]
    best, needed, supports = LEAST_GAIN, 0, []
    for unit in helpers:
        if unit is not leader and province not in unit.weak:
            supports.append(unit)
            strength += unit.strength
            gain -= gains[unit] + LEAST_GAIN
            chance = ODDS[strength][opposition]
            if (net := gain + (chance - alone) * stake) > best:
                best, needed = net, len(supports)
            if chance > _SURE:
                break
    return (best, leader, to, supports[:needed]) if needed else None


def _leader(draft: Draft, province: int, helpers: list[Placement]) -> Claim | None:
    """The unit that is there; or else the one whose own place is worth the least, and that is strongest."""
    if holder := draft.own.get(province):
        return None if holder in draft.plan else (holder, holder, holder.strength)
    worth, best, lead = draft.worth, -inf, None
    for unit in helpers:
        for to in unit.steps:
            if to.province == province:
                merit = (
                    worth[to.row]
                    - worth[unit.row]
                    + _PER_STRENGTH * unit.strength
                    + _weak_lead(unit, province)
                    + LEAST_GAIN * draft.random()
                )
                if merit > best:
                    best, lead = merit, (unit, to, unit.weak.get(province, unit.strength))
    return lead


def _weak_lead(unit: Placement, province: int) -> int:
    """A unit behind a weak crossing cannot support, so it had best lead, unless that adds nothing either."""
    if province not in unit.weak:
        return 0
    return 1 if unit.weak[province] else -1


def _order_the_rest(draft: Draft) -> None:
    """The units at the front choose first, so that those behind may follow them."""
    plan, worth, random = draft.plan, draft.worth, draft.random
    rest = [(worth[unit.row] + LEAST_GAIN * random(), unit) for unit in draft.moves if unit not in plan]
    rest.sort(key=by_gain, reverse=True)
    idle = []
    for _, unit in rest:
        _order_best_move(draft, unit)
        if unit not in plan:
            draft.hold(unit)
            idle.append(unit)
    for unit in idle:
        needs = [
            (draft.support_gain(unit, province) + _JITTER * random(), province)
            for province in unit.reach
            if draft.opposition[province] >= CONTESTED and province in draft.claims
        ]
        if needs:
            draft.support(unit, max(needs)[1])


def _order_best_move(draft: Draft, unit: Placement) -> None:
    """Order the unit's best move, or a support for the unit that is making it. There may be none."""
    best, goal = 0.0, None
    for gain, to in draft.moves[unit]:
        if gain <= best:
            break
        if to.province in draft.claims:
            if draft.support_gain(unit, to.province) > gain * _WORTH_SUPPORTING:
                draft.support(unit, to.province)
                return
            continue
        if ahead := draft.own.get(to.province):
            gain *= _chance_of_leaving(draft, ahead, unit)
        if gain > best:
            best, goal = gain, to
    if goal:
        draft.move(unit, goal)


def _chance_of_leaving(draft: Draft, ahead: Placement, follower: Placement) -> float:
    """The chance that a unit of one's own gets out of its province, and those before it out of theirs."""
    chance, unit = 1.0, ahead
    for _ in range(_LOOK_AHEAD):
        if unit not in draft.plan:
            return 0.0
        province = draft.plan[unit][2].province
        claim = draft.claims.get(province)
        if not claim or claim[0] is not unit or province in (unit.province, follower.province):
            return 0.0
        chance *= ODDS[claim[2]][draft.opposition[province]]
        if province not in draft.own:
            break
        unit = draft.own[province]
    return chance
