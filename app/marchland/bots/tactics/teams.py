"""Attacks and defences that take several units."""

from collections import defaultdict
from math import inf

from marchland.bots.tactics.draft import LEAST, Claim, Draft, by_gain
from marchland.bots.tactics.odds import CONTESTED, ODDS
from marchland.bots.tactics.tables import FULL, Post

_SURE = 0.99
"""Odds at which a further support is wasted."""
_BRAWN = 0.24 / FULL
"""What strength counts for in choosing who leads: a leader's strength cannot be cut, as a support's can."""

_Team = tuple[float, Post, Post, list[Post]]
"""Its gain, its leader, where the leader is to end up, and the supports."""


def gang_up(draft: Draft) -> None:
    """Order the teams that are worth more than what their units could do apart, the best first."""
    plan, gains, random = draft.plan, draft.gains, draft.random
    helpers, teams = _helpers(draft), []
    for province, units in helpers.items():
        if len(units) > 1:
            units.sort(key=lambda unit: gains[unit] + LEAST * random())
        elif province not in draft.own:
            continue
        if team := _team(draft, province, units):
            teams.append((team[0] + draft.whim * random(), province, team))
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


def _helpers(draft: Draft) -> dict[int, list[Post]]:
    """The free units that reach each contested province."""
    helpers, opposition = defaultdict(list), draft.opposition
    for unit in draft.moves:
        if unit not in draft.plan:
            for province in unit.reach:
                if opposition[province] >= CONTESTED:
                    helpers[province].append(unit)
    return helpers


def _team(draft: Draft, province: int, helpers: list[Post]) -> _Team | None:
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
    best, needed, supports = LEAST, 0, []
    for unit in helpers:
        if unit is not leader:
            supports.append(unit)
            strength += unit.strength
            gain -= gains[unit] + LEAST
            chance = ODDS[strength][opposition]
            if (net := gain + (chance - alone) * stake) > best:
                best, needed = net, len(supports)
            if chance > _SURE:
                break
    return (best, leader, to, supports[:needed]) if needed else None


def _leader(draft: Draft, province: int, helpers: list[Post]) -> Claim | None:
    """The unit that is there; or else the one whose own place is worth the least, and that is strongest."""
    if holder := draft.own.get(province):
        return None if holder in draft.plan else (holder, holder, holder.strength)
    worth, best, lead = draft.worth, -inf, None
    for unit in helpers:
        for to in unit.steps:
            if to.province == province:
                merit = worth[to.row] - worth[unit.row] + _BRAWN * unit.strength + LEAST * draft.random()
                if merit > best:
                    best, lead = merit, (unit, to, unit.strength)
    return lead
