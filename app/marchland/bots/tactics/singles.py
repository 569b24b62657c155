"""Orders for the units that no convoy or team has taken."""

from marchland.bots.tactics.draft import LEAST, Draft, by_gain
from marchland.bots.tactics.odds import CONTESTED, ODDS
from marchland.bots.tactics.tables import Post

_WORTH_BACKING = 0.4
"""A unit whose goal is claimed supports the claim, if that gains this share of what the move would have."""
_QUEUE = 4
"""How many units ahead a follower looks, which keeps a long column from taking long."""
_JITTER = 0.001
"""Chance that settles a tie between two supports."""


def finish(draft: Draft) -> None:
    """The units at the front choose first, so that those behind may follow them."""
    plan, worth, random = draft.plan, draft.worth, draft.random
    rest = [(worth[unit.row] + LEAST * random(), unit) for unit in draft.moves if unit not in plan]
    rest.sort(key=by_gain, reverse=True)
    idle = []
    for _, unit in rest:
        _advance(draft, unit)
        if unit not in plan:
            draft.hold(unit)
            idle.append(unit)
    for unit in idle:
        needs = [
            (draft.backing(unit, province) + _JITTER * random(), province)
            for province in unit.reach
            if draft.opposition[province] >= CONTESTED and province in draft.claims
        ]
        if needs:
            draft.support(unit, max(needs)[1])


def _advance(draft: Draft, unit: Post) -> None:
    """Order the unit's best move, or a support for the unit that is making it. There may be none."""
    best, goal = 0.0, None
    for gain, to in draft.moves[unit]:
        if gain <= best:
            break
        if to.province in draft.claims:
            if draft.backing(unit, to.province) > gain * _WORTH_BACKING:
                draft.support(unit, to.province)
                return
            continue
        if ahead := draft.own.get(to.province):
            gain *= _makes_way(draft, ahead, unit)
        if gain > best:
            best, goal = gain, to
    if goal:
        draft.move(unit, goal)


def _makes_way(draft: Draft, ahead: Post, follower: Post) -> float:
    """The chance that a unit of one's own gets out of its province, and those before it out of theirs."""
    chance, unit = 1.0, ahead
    for _ in range(_QUEUE):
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
