"""Whom a seat betrays in this phase, and what its other deals mean for its plan."""

from collections.abc import Iterable, Sequence

from marchland.bots.dealing.diplomat import NEIGHBOUR, leader_of, partners
from marchland.bots.dealing.relations import Relations
from marchland.bots.dealing.weights import DealWeights
from marchland.bots.sight import Sight
from marchland.bots.tactics.evaluation import Evaluation
from marchland.bots.tactics.odds import ODDS
from marchland.bots.tactics.plan import CONVOY, HOLD, MOVE, VIA_CONVOY, Move, Plan, parse_move
from marchland.bots.tactics.stance import Stance
from marchland.bots.tactics.tables import Placement
from marchland.game.deals import Deal, DealKind, DealStatus

_IN_SPRING = 0.5
"""What a centre counts for that is entered in Spring, when its owner still has time to take it back."""
_UNGUARDED = 0.9
"""The chance of walking into an ally's empty centre."""


def kept_deals(sight: Sight, evaluation: Evaluation, weights: DealWeights) -> list[Deal]:
    """The standing deals, without those with the allies that it pays to betray now."""
    standing = [deal for deal in sight.deals if deal.status is DealStatus.AGREED]
    if sight.advising or not standing or not evaluation.view.phase.endswith("M"):
        return standing
    victims = _victims(sight, evaluation, weights)
    return [deal for deal in standing if deal.other(sight.seat) not in victims]


def _victims(sight: Sight, evaluation: Evaluation, weights: DealWeights) -> list[str]:
    """An ally that is about to win, and the one that has most to lose if that is enough."""
    numbers, allies = evaluation.tables.powers, partners(sight, DealKind.ALLIANCE)
    leader, power = leader_of(evaluation, weights.alarm), numbers[sight.seat]
    if leader and leader != sight.seat:
        return [leader]
    if not allies:
        return []
    gains = _loot(evaluation, power, allies)
    if not any(gains.values()):
        return []
    relations = evaluation.shared(Relations)
    victim = max(allies, key=lambda ally: gains[ally] + sight.random.random() / 100)
    rivals = [number for other, number in numbers.items() if other not in allies and number != power]
    if sum(relations.front[power][rival] for rival in rivals) < NEIGHBOUR:
        return [victim]  # It has nobody else left to fight.
    size = evaluation.view.scores.get(sight.seat, 0)
    if evaluation.fall and size + gains[victim] >= sight.board.centres_to_win(sight.seat):
        return [victim]
    worry = sum(relations.pressure[power][rival] for rival in rivals) / max(size, 1)
    gain = gains[victim] * (1 if evaluation.fall else _IN_SPRING)
    return [victim] if gain > weights.stab + weights.stab_when_pressed * worry else []


def _loot(evaluation: Evaluation, power: int, allies: Sequence[str]) -> dict[str, float]:
    """How many centres of each ally a surprise attack would take. Each unit goes for one."""
    tables, owners = evaluation.tables, evaluation.view.scene.owners
    occupied, opposition = evaluation.occupied[power].data, evaluation.opposition[power].data
    gains, taken = dict.fromkeys(allies, 0.0), set()
    reaching: dict[int, list[Placement]] = {}
    for unit in evaluation.forces[power]:
        for province in (unit.province, *unit.reach):
            if province in tables.centre_number and owners.get(tables.ids[province]) in gains:
                reaching.setdefault(province, []).append(unit)
    for province in sorted(reaching, key=lambda province: (occupied[province], len(reaching[province]))):
        if free := [unit for unit in reaching[province] if unit not in taken]:
            team = free if occupied[province] else free[:1]
            chance = ODDS[sum(unit.strength for unit in team)][opposition[province]]
            gains[owners[tables.ids[province]]] += chance if occupied[province] else _UNGUARDED
            taken.update(team)
    return gains


def stance_of(evaluation: Evaluation, seat: str, deals: Iterable[Deal], weights: DealWeights) -> Stance:
    """What those deals mean for one of their sides."""
    tables = evaluation.tables
    allies, enemies, barred = set[int](), set[int](), set[int]()
    promised: Plan = {}
    for deal in deals:
        if deal.kind is DealKind.ALLIANCE:
            allies.add(tables.powers[deal.other(seat)])
            if deal.against in tables.powers:
                enemies.add(tables.powers[deal.against])
        elif deal.kind is DealKind.DMZ:
            barred.update(tables.number[id] for id in deal.provinces)
        elif favour := read_favour(evaluation, deal):
            helper, (verb, mover, to) = favour
            if seat == deal.receiver:
                promised[helper] = verb, mover, to
                barred.add(to.province)
            else:
                way = VIA_CONVOY if verb == CONVOY or to not in mover.steps else MOVE
                promised[mover] = HOLD if to is mover else way, mover, to
    return Stance(
        frozenset(allies),
        frozenset(enemies - allies - {tables.powers[seat]}),
        frozenset(barred),
        promised,
        weights.enemy_centres,
    )


def read_favour(evaluation: Evaluation, deal: Deal) -> tuple[Placement, Move] | None:
    """The unit that is asked for help, and its order. None if there are no such units."""
    tables, words = evaluation.tables, deal.order.split()
    helpers, helped = (
        {unit.text: unit for unit in evaluation.forces[tables.powers[seat]]}
        for seat in (deal.receiver, deal.sender)
    )
    helper = helpers.get(" ".join(words[:2]))
    move = helper and parse_move(tables, helped, helper, words[2:])
    return (helper, move) if helper and move and move[1] is not helper else None
