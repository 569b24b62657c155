"""Whom a seat betrays in this phase, and what its other deals mean for its plan."""

from collections.abc import Iterable, Mapping, Sequence

from marchland.bots.dealing.diplomat import NEIGHBOUR, partners
from marchland.bots.dealing.relations import Relations
from marchland.bots.dealing.weights import DealWeights
from marchland.bots.sight import Sight
from marchland.bots.tactics.evaluation import Evaluation
from marchland.bots.tactics.odds import ODDS
from marchland.bots.tactics.plan import CONVOY, HOLD, MOVE, VIA_CONVOY, Move, Plan, parse_move
from marchland.bots.tactics.stance import Stance
from marchland.bots.tactics.tables import Placement
from marchland.game.deals import (
    AGREED,
    ALLIANCE,
    DMZ,
    Deal,
)

_IN_SPRING = 0.5
"""What a centre counts for that is entered in Spring, when its owner still has time to take it back."""
_UNGUARDED = 0.9
"""The chance of walking into an ally's empty centre."""
_NONE = frozenset[int]()


def kept_deals(sight: Sight, evaluation: Evaluation, weights: DealWeights) -> list[Deal]:
    """The standing deals, without those with the allies that it pays to betray now."""
    standing = [deal for deal in sight.deals if deal.status is AGREED]
    if sight.advising or not standing or not evaluation.view.phase.endswith("M"):
        return standing
    victims = _victims(sight, evaluation, weights)
    return [deal for deal in standing if deal.other(sight.seat) not in victims]


def _victims(sight: Sight, evaluation: Evaluation, weights: DealWeights) -> list[str]:
    """An ally that is about to win, and the one that has most to lose if that is enough."""
    numbers, allies = evaluation.tables.powers, partners(sight)
    leader, power = evaluation.ownership.leader(weights.alarm), numbers[sight.seat]
    if leader and leader != sight.seat:
        return [leader]
    targets = _targets(evaluation, power, allies)
    if not targets:
        return []
    size, gains = evaluation.view.scores.get(sight.seat, 0), _loot(evaluation, power, targets)
    most = max(gains.values())
    gain = most * (1 if evaluation.fall else _IN_SPRING)
    if not (evaluation.fall and size + most >= sight.board.centres_to_win(sight.seat)):
        if evaluation.fall and gain <= weights.stab:
            return []
        relations = evaluation.shared(Relations)
        rivals = [number for other, number in numbers.items() if other not in allies and number != power]
        fighting = sum([relations.front[power][rival] for rival in rivals]) >= NEIGHBOUR
        worry = sum([relations.pressure[power][rival] for rival in rivals]) / max(size, 1)
        if fighting and gain <= weights.stab + weights.stab_when_pressed * worry:
            return []
    return [sight.random.choice([ally for ally, each in gains.items() if each == most])]


def _targets(evaluation: Evaluation, power: int, allies: Sequence[str]) -> dict[int, list[Placement]]:
    """The allies' centres that the power's units are in or next to, and those units."""
    centres, numbers = evaluation.ownership.centres, evaluation.tables.powers
    theirs = _NONE.union(*[centres[numbers[ally]] for ally in allies])
    targets: dict[int, list[Placement]] = {}
    for unit in evaluation.forces[power] if theirs else ():
        for province in theirs.intersection((unit.province, *unit.reach)):
            targets.setdefault(province, []).append(unit)
    return targets


def _loot(evaluation: Evaluation, power: int, targets: Mapping[int, list[Placement]]) -> dict[str, float]:
    """How many centres of each ally a surprise attack would take. Each unit goes for one."""
    ids, owners = evaluation.tables.ids, evaluation.view.scene.owners
    taken: set[Placement] = set()
    guarded = evaluation.all_occupied - evaluation.occupied[power]
    gains: dict[str, float] = {}
    for province in sorted(targets, key=lambda province: (province in guarded, len(targets[province]))):
        if team := [unit for unit in targets[province] if unit not in taken]:
            if province in guarded:
                chance = ODDS[sum([unit.strength for unit in team])][evaluation.opposition(power, province)]
            else:
                chance, team = _UNGUARDED, team[:1]
            owner = owners[ids[province]]
            gains[owner] = gains.get(owner, 0) + chance
            taken.update(team)
    return gains


def stance_of(evaluation: Evaluation, seat: str, deals: Iterable[Deal], weights: DealWeights) -> Stance:
    """What those deals mean for one of their sides."""
    tables = evaluation.tables
    allies, enemies = [], []
    barred: list[int] = []
    promised: Plan = {}
    for deal in deals:
        if deal.kind is ALLIANCE:
            allies.append(tables.powers[deal.other(seat)])
            if deal.against in tables.powers:
                enemies.append(tables.powers[deal.against])
        elif deal.kind is DMZ:
            barred += map(tables.number.__getitem__, deal.provinces)
        elif favour := read_favour(evaluation, deal):
            helper, (verb, mover, to) = favour
            if seat == deal.receiver:
                promised[helper] = verb, mover, to
                barred.append(to.province)
            else:
                way = VIA_CONVOY if verb == CONVOY or to not in mover.steps else MOVE
                promised[mover] = HOLD if to is mover else way, mover, to
    return Stance(
        frozenset(allies),
        frozenset(enemies).difference(allies, (tables.powers[seat],)),
        frozenset(barred),
        promised,
        weights.enemy_centres,
    )


def read_favour(evaluation: Evaluation, deal: Deal) -> tuple[Placement, Move] | None:
    """The unit that is asked for help, and its order. None if there are no such units."""
    key = deal.sender, deal.receiver, deal.order
    return evaluation.shared(lambda evaluation: _read_favour(evaluation, deal), key)


def _read_favour(evaluation: Evaluation, deal: Deal) -> tuple[Placement, Move] | None:
    tables, words = evaluation.tables, deal.order.split()
    helpers, helped = (
        {unit.text: unit for unit in evaluation.forces[tables.powers[seat]]}
        for seat in (deal.receiver, deal.sender)
    )
    helper = helpers.get(" ".join(words[:2]))
    move = helper and parse_move(tables, helped, helper, words[2:])
    return (helper, move) if helper and move and move[1] is not helper else None
