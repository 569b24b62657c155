"""The bot to play against: it starts from the quick bot's moves, and tries others against likely replies."""

from marchland.bots.quick import QuickBot
from marchland.bots.sight import Sight
from marchland.bots.tactics.plan import Plan
from marchland.bots.tactics.planner import Planner
from marchland.bots.tactics.search import improved
from marchland.errors import MarchlandError
from marchland.standard import Standard


class StrongBot(QuickBot):
    title = "Strong"

    def _plan(self, sight: Sight, planner: Planner, settled: Plan) -> Plan:
        assert isinstance(sight.rules, Standard)
        try:
            return improved(sight, sight.rules, planner, settled)
        except MarchlandError:  # These rules need more for a position than its units and centres.
            return planner.plan(settled)


STRONG = StrongBot()
