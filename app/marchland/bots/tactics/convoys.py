"""The convoys of this phase, with the fleets where they stand."""

from marchland.bots.tactics.draft import LEAST, Draft, by_gain
from marchland.bots.tactics.ferries import landings
from marchland.bots.tactics.odds import ODDS
from marchland.bots.tactics.plan import CONVOY, VOYAGE
from marchland.bots.tactics.tables import Post

_Voyage = tuple[float, Post, Post, tuple[int, ...]]
"""Its gain, the army, where it lands, and the seas that it crosses."""


def escort(draft: Draft, army: Post, to: Post) -> None:
    """Order the convoys that a settled voyage still needs."""
    plan, carrying = draft.plan, (CONVOY, army, to)
    fleets = {sea: f for sea, f in draft.own.items() if f.carries and plan.get(f, carrying) == carrying}
    ways = landings(draft.tables, army, fleets, lambda sea: (fleets[sea] not in plan) + draft.random())
    for sea in next((seas for shore, seas in ways if shore is to), ()):
        draft.stay(fleets[sea], CONVOY, army, to)


def ship(draft: Draft) -> None:
    """Order the voyages that gain more than the army and its fleets could apart, the best first."""
    fleets = {unit.province: unit for unit in draft.gains if unit.carries}
    if not fleets:
        return
    tolls = {sea: draft.gains[fleet] + LEAST * draft.random() for sea, fleet in fleets.items()}
    voyages: list[_Voyage] = []
    for army in draft.gains:
        if army.seas and not fleets.keys().isdisjoint(army.seas):
            voyages += _voyages(draft, army, tolls)
    claimed = draft.claims.keys()
    for _, army, to, seas in sorted(voyages, key=by_gain, reverse=True):
        if army not in draft.plan and to.province not in claimed and claimed.isdisjoint(seas):
            draft.move(army, to, VOYAGE)
            for sea in seas:
                draft.stay(fleets[sea], CONVOY, army, to)


def _voyages(draft: Draft, army: Post, tolls: dict[int, float]) -> list[_Voyage]:
    """Those that pay. A sea's toll is what its fleet gives up."""
    worth, odds, voyages = draft.worth, ODDS[army.strength], []
    here, toll = worth[army.row], tolls.__getitem__
    for to, seas in landings(draft.tables, army, tolls, toll):
        if worth[to.row] > here and to.province not in draft.own and to not in army.steps:
            gain = odds[draft.opposition[to.province]] * (worth[to.row] - here) - draft.gains[army]
            if gain > 0:
                gain += draft.whim * (draft.random() - 0.5) - sum(map(toll, seas))
            if gain > 0:
                voyages.append((gain, army, to, seas))
    return voyages
