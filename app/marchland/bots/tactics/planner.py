"""One power's moves in a single pass: convoys, then fights that take several units, then the rest."""

from collections.abc import Callable

from marchland.bots.tactics.convoys import escort, ship
from marchland.bots.tactics.draft import Draft, Situation
from marchland.bots.tactics.ferries import lure_ferries
from marchland.bots.tactics.outlook import Outlook
from marchland.bots.tactics.plan import VOYAGE, Plan
from marchland.bots.tactics.singles import finish
from marchland.bots.tactics.teams import gang_up


class Planner:
    """Every comparison has a little chance in it, so that no tie is settled by the order of ids."""

    def __init__(self, outlook: Outlook, power: int, random: Callable[[], float]) -> None:
        self.outlook, self.power, self.forces = outlook, power, outlook.forces[power]
        self.own = {unit.province: unit for unit in self.forces}
        self.worth: list[float] = outlook.worth[power].tolist()
        self.prize: list[float] = outlook.prize[power].tolist()
        self.opposition: list[int] = outlook.opposition[power].tolist()
        lure_ferries(outlook, power, self.worth, random)
        self._situation = Situation(
            outlook.tables, outlook.temper, self.own, self.worth, self.prize, self.opposition, random
        )

    def plan(self, settled: Plan, whim: float = 0) -> Plan:
        """A deed for every unit, around those that are settled. `whim` replaces the temper's at the front."""
        draft = Draft(self._situation, settled, whim or self.outlook.temper.whim)
        for unit, (verb, _, to) in settled.items():
            if verb == VOYAGE:
                escort(draft, unit, to)
        draft.weigh()
        ship(draft)
        gang_up(draft)
        finish(draft)
        return draft.plan
