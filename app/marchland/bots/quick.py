"""The bot that the lab plays with: it judges each order by rules of thumb, and tries nothing out."""

from collections.abc import Iterable
from copy import copy
from typing import Self

from marchland.board import Board, Unit
from marchland.bots.advice import Advice, Adviser
from marchland.bots.randomly import RANDOM
from marchland.bots.sight import Sight
from marchland.bots.tactics.outlook import Outlook
from marchland.bots.tactics.plan import Plan, read_kept, text
from marchland.bots.tactics.planner import Planner
from marchland.bots.tactics.reserves import adjustments, appraise, retreats
from marchland.bots.tactics.temper import TEMPER
from marchland.game import View
from marchland.standard import Standard


class QuickBot:
    """In a game or a phase that is not Diplomacy's, it plays at random."""

    title = "Quick"
    _temper = TEMPER
    _adviser: Adviser | None = None

    def advised(self, adviser: Adviser) -> Self:
        """A bot that plays as this one does, by what `adviser(board, view)` says of each position."""
        bot = copy(self)
        bot._adviser = adviser
        return bot

    def orders(self, sight: Sight) -> list[str]:
        kind = sight.public.phase[-1:]
        if not isinstance(sight.rules, Standard) or kind not in Standard.steps:
            return RANDOM.orders(sight)
        outlook = self._outlook(sight)
        if kind != "M":
            return (retreats if kind == "R" else adjustments)(sight, outlook)
        tables = outlook.tables
        planner = Planner(outlook, tables.powers[sight.seat], sight.random.random)
        if not sight.kept:
            return [text(tables, unit, deed) for unit, deed in self._plan(sight, planner, {}).items()]
        kept = read_kept(tables, planner.forces, sight.kept)
        plan = self._plan(sight, planner, kept.plan)
        return [text(tables, unit, deed) for unit, deed in plan.items() if unit not in kept.ordered]

    def _outlook(self, sight: Sight) -> Outlook:
        """The seats share one, except under rules that hide a power's units from the public."""
        outlook = sight.shared(self._survey)
        if outlook.forces[outlook.tables.powers[sight.seat]]:
            return outlook
        return self._survey(sight.board, sight.view)

    def _survey(self, board: Board, view: View) -> Outlook:
        advice = self._adviser(board, view) if self._adviser else Advice()
        return Outlook(board, view, advice, self._temper)

    def _plan(self, sight: Sight, planner: Planner, settled: Plan) -> Plan:
        restless = sight.random.random() < self._temper.restless
        return planner.plan(settled, self._temper.bold if restless else 0)


QUICK = QuickBot()


def unit_worths(sight: Sight, units: Iterable[Unit], forces: Iterable[Unit]) -> list[float]:
    """What each unit would be worth to the seat, beside those forces: for choosing what to buy or give up.

    Only differences count: 1 is about a centre. There is a little chance in each figure.
    """
    outlook = sight.shared(QUICK._survey)
    posts = outlook.tables.posts
    asked, beside = ([posts[unit.kind][unit.at] for unit in group] for group in (units, forces))
    return appraise(sight, outlook, asked, beside)
