"""Retreats, builds and disbands."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log

from marchland.board import province_of
from marchland.bots.sight import Sight
from marchland.bots.tactics.ferries import ferry
from marchland.bots.tactics.outlook import Outlook
from marchland.bots.tactics.tables import FULL, Post
from marchland.game import Choice
from marchland.standard import Verb

_RANGE = 0.25
"""How far supporting from afar makes up for strength: sixteen times the reach is as good as twice that."""
_FERRY = 1.0
"""How much more a fleet is worth than the stranded army that cannot do without it."""


def retreats(sight: Sight, outlook: Outlook) -> list[str]:
    """The best ways out, no two to one province. A unit that has only one chooses first."""
    tables, random = outlook.tables, sight.random.random
    worth = outlook.worth[tables.powers[sight.seat]]
    ways, disbands = [], {}
    for unit in sight.choices().options:
        options = _options(unit)
        cornered = sum(bool(way.at) for way in options) == 1
        for way in options:
            if way.at and way.order:
                to = tables.posts[way.order.partition(" ")[0]][way.at]
                merit = worth[to.row] + outlook.temper.whim * random()
                ways.append((cornered, merit, unit.at, way.at, way.order))
            elif way.order:
                disbands[unit.at] = way.order
    kept = [line.split() for line in sight.kept]
    ordered = {words[1] for words in kept if len(words) > 1}
    taken = {province_of(words[3]) for words in kept if len(words) > 3}
    orders = []
    for _, _, start, end, order in sorted(ways, reverse=True):
        if start and start not in ordered and province_of(end) not in taken:
            ordered.add(start)
            taken.add(province_of(end))
            orders.append(order)
    return orders + [order for at, order in disbands.items() if at not in ordered]


def adjustments(sight: Sight, outlook: Outlook) -> list[str]:
    tables, seat = outlook.tables, sight.seat
    forces = list(outlook.forces[tables.powers[seat]])
    spare = outlook.view.scores.get(seat, 0) - len(forces)
    kept = [words for line in sight.kept if len(words := line.split()) == 3]
    named = [post for kind, at, _ in kept if (post := tables.posts.get(kind, {}).get(at))]
    if spare < 0:
        return _disbands(sight, outlook, [unit for unit in forces if unit not in named], len(forces) + spare)
    return _builds(sight, outlook, forces, named, spare)


def _disbands(sight: Sight, outlook: Outlook, left: list[Post], allowed: int) -> list[str]:
    orders = []
    while len(left) > allowed:
        worths = appraise(sight, outlook, left, left)
        orders.append(f"{left.pop(worths.index(min(worths))).text} D")
    return orders


def _builds(sight: Sight, outlook: Outlook, forces: list[Post], named: list[Post], spare: int) -> list[str]:
    """`named` are the units in the kept orders."""
    tables = outlook.tables
    orders: list[str] = []
    sites = {choice.at for choice in sight.choices().options if choice.at}
    offered = [
        tables.posts[kind.letter][at]
        for site in sorted(sites - {tables.ids[post.province] for post in named})
        for kind in sight.board.setup.kinds
        for at in sight.board.locations(site, kind.moves)
    ]
    named = [post for post in named if tables.ids[post.province] in sites]
    forces += named
    spare -= len(named) + sight.kept.count(Verb.WAIVE)
    while offered and len(orders) < spare:
        worths = appraise(sight, outlook, offered, forces)
        forces.append(best := offered[worths.index(max(worths))])
        orders.append(f"{best.text} B")
        offered = [post for post in offered if post.province != best.province]
    return orders


def appraise(sight: Sight, outlook: Outlook, units: Iterable[Post], forces: Sequence[Post]) -> list[float]:
    """What each unit would be worth beside those forces: more where it is near the fighting, and scarce."""
    temper, power, random = outlook.temper, outlook.tables.powers[sight.seat], sight.random.random
    field, prize, kinds = outlook.field[power], outlook.prize[power], Counter(unit.kind for unit in forces)
    army, seas = ferry(outlook, power, random) or (None, ())
    fleets = sum(unit.sails for unit in forces)
    occupied = outlook.occupied[power].tolist()
    in_the_rear = Counter(unit.sails for unit in forces if not any(occupied[p] for p in unit.reach))

    def worth(unit: Post) -> float:
        counted = unit in forces
        place = field[unit.row]
        needed = unit.sails and fleets - counted < len(seas)
        if army and needed and unit.at in outlook.tables.moves_to(seas[0]):
            place = max(place, field[army.row] + _FERRY)
        reach = max(len(unit.reach) / (len(unit.steps) or 1), 1)
        might = log(unit.strength / FULL) + _RANGE * log(reach)
        glut = temper.crowding * log(1 + kinds[unit.kind] - counted)
        glut += temper.queue * log(1 + in_the_rear[unit.sails])
        merit = might - glut + temper.fleets * unit.sails
        return float(place + prize[unit.province] + merit + 2 * temper.whim * random())

    return [worth(unit) for unit in units]


def _options(choice: Choice) -> tuple[Choice, ...]:
    return choice.then().options if choice.then else ()
