"""What the powers within reach might order, for the strong bot to try its own orders against."""

from collections.abc import Mapping

from marchland.bots.sight import Sight
from marchland.bots.tactics.convoys import landings
from marchland.bots.tactics.evaluation import Evaluation
from marchland.bots.tactics.mutations import HIGH_NOISE
from marchland.bots.tactics.plan import Plan, read_kept
from marchland.bots.tactics.planner import Planner
from marchland.bots.tactics.stance import NO_DEALS, Stance
from marchland.bots.tactics.tables import Placement

_REPLIES = 16
"""With more than `_MANY_UNITS` units on the board there are half as many."""
_MANY_UNITS = 500
_NOISY = 1 / 3
"""The share of replies with high noise, so that the plan does not rely on the quick bot's habits."""
_HOSTILE, _HATED = 0.5, 3.0
"""The chance that a rival goes for the power's own centres, and what they are then worth to it."""
_REPEATS = 0.75
"""The chance that a rival's units do what they did when they stood there before."""


def likely_replies(sight: Sight, planner: Planner, expected: Mapping[int, Stance]) -> list[Plan]:
    """`expected` has the stance of each power that has a deal with this one."""
    evaluation = planner.evaluation
    sides = {evaluation.units[unit].power for unit in evaluation.units_near(zone_of(planner, planner.forces))}
    rivals = [
        _Rival(sight, evaluation, name, expected.get(number, NO_DEALS))
        for name, number in evaluation.tables.powers.items()
        if name in sides and name != sight.seat
    ]
    count = _REPLIES if len(evaluation.units) <= _MANY_UNITS else _REPLIES // 2
    return [{unit: move for rival in rivals for unit, move in rival.plan().items()} for _ in range(count)]


class _Rival:
    def __init__(self, sight: Sight, evaluation: Evaluation, name: str, stance: Stance) -> None:
        powers, self._random = evaluation.tables.powers, sight.random
        self._promised = dict(stance.promised)
        self._usual = self._hostile = Planner(evaluation, powers[name], sight.random.random, stance)
        self._habits: list[Plan] = []
        if stance == NO_DEALS:
            hostile = Stance(enemies=frozenset([powers[sight.seat]]), enemy_centres=_HATED)
            self._hostile = Planner(evaluation, powers[name], sight.random.random, hostile)
            forces = evaluation.forces[powers[name]]
            self._habits = [
                read_kept(evaluation.tables, forces, past.get(name, ())).plan for past in sight.history
            ]

    def plan(self) -> Plan:
        random, fixed = self._random, self._promised
        if self._habits and random.random() < _REPEATS:
            fixed = random.choices(self._habits, range(len(self._habits), 0, -1))[0]
        planner = self._hostile if random.random() < _HOSTILE else self._usual
        return planner.plan(fixed, HIGH_NOISE * (random.random() < _NOISY))


def zone_of(planner: Planner, units: list[Placement]) -> set[int]:
    """The provinces that the units' orders could be about."""
    fleets = {unit.province for unit in planner.forces if unit.can_convoy}
    zone = {province for unit in units for province in (unit.province, *unit.reach, *unit.weak)}
    convoys = (landings(planner.evaluation.tables, unit, fleets, lambda _: 1) for unit in units if unit.seas)
    return zone.union(*((to.province, *seas) for ways in convoys for to, seas in ways))
