"""The three bots that come with Marchland."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from random import Random
from typing import Self

from marchland.board import Board, Unit
from marchland.bots.dealing.diplomat import Diplomat
from marchland.bots.dealing.favours import Favours
from marchland.bots.dealing.holding import line_orders
from marchland.bots.dealing.loyalty import kept_deals, stance_of
from marchland.bots.dealing.weights import DEAL_WEIGHTS
from marchland.bots.sight import Advice, Adviser, Sight
from marchland.bots.tactics.adjustments import adjustments, retreats, unit_values
from marchland.bots.tactics.evaluation import Evaluation
from marchland.bots.tactics.plan import NOTHING_KEPT, Plan, origins, read_kept, text
from marchland.bots.tactics.planner import Planner, barred_by, first_draft, noise_for
from marchland.bots.tactics.search import improve
from marchland.bots.tactics.stance import Stance
from marchland.bots.tactics.transforming import transform_orders
from marchland.bots.tactics.weights import WEIGHTS
from marchland.bots.talks import NO_DEALS
from marchland.errors import MarchlandError
from marchland.game import Choice, View
from marchland.game.deals import AGREED, ALLIANCE, HELP, Deal, DealKind
from marchland.game.view import FormPanel
from marchland.standard import Standard


class RandomBot:
    """Clicks at random, so it needs to know nothing of the rules."""

    title = "Random"

    def orders(self, sight: Sight) -> list[str]:
        """Tries each first click and each form once, and keeps the order if the draft can take it."""
        random, firsts = sight.random, list(sight.choices().options)
        random.shuffle(firsts)
        forms = [p for p in sight.view.panels if isinstance(p, FormPanel) and p.seat == sight.seat]
        clicked = (_click_through(first, random) for first in firsts)
        orders = [order for order in (*clicked, *(_fill_form(form, random) for form in forms)) if order]
        if sight.accepts(orders):
            return orders
        draft: list[str] = []
        for order in orders:
            if sight.accepts([*draft, order]):
                draft.append(order)
        return draft


def _click_through(choice: Choice, random: Random) -> str | None:
    while choice.then:
        options = choice.then().options
        if not options:
            return None
        choice = random.choice(options)
    return choice.order


def _fill_form(form: FormPanel, random: Random) -> str | None:
    """A form that asks for free text is left alone."""
    values: dict[str, int | str] = {}
    for field in form.fields:
        if field.options:
            values[field.key] = random.choice(field.options)
        elif field.bounds:
            values[field.key] = random.randint(*field.bounds)
        else:
            return None
    return form.template.format_map(values)


RANDOM = RandomBot()


class QuickBot:
    """Scores each order by rules of thumb. Outside Diplomacy's own phases it plays at random."""

    title = "Quick"
    _weights = WEIGHTS
    _deal_weights = DEAL_WEIGHTS
    _moves_to_a_line = 0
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
        evaluation = self._evaluation(sight)
        tables, weights = evaluation.tables, self._deal_weights
        deals = kept_deals(sight, evaluation, weights)
        power, stance = tables.powers[sight.seat], stance_of(evaluation, sight.seat, deals, weights)
        if kind == "R":
            return retreats(sight, evaluation, barred_by(evaluation, stance))
        if kind != "M":
            return adjustments(sight, evaluation, stance)
        kept = read_kept(tables, evaluation.forces[power], sight.kept) if sight.kept else NOTHING_KEPT
        plan = self._plan(sight, evaluation, stance, {**stance.promised, **self._line(sight), **kept.plan})
        changes = {}
        if sight.board.setup.variant.transform:
            changes = transform_orders(Planner(evaluation, power, sight.random.random, stance), plan)
        return [
            changes.get(unit) or text(tables, unit, move)
            for unit, move in plan.items()
            if unit not in kept.ordered
        ]

    def offers(self, sight: Sight, kind: DealKind) -> list[Deal]:
        if not isinstance(sight.rules, Standard):
            return []
        if kind is HELP:
            return [] if self._line(sight) else sight.once(self._favours).requests()
        diplomat = sight.once(self._diplomat)
        return diplomat.alliances() if kind is ALLIANCE else diplomat.zones()

    def answer(self, sight: Sight, offer: Deal) -> str:
        if not isinstance(sight.rules, Standard):
            return NO_DEALS
        diplomat = sight.once(self._diplomat)
        if offer.kind is HELP:
            if line := self._line(sight):
                tables = self._evaluation(sight).tables
                needed = {unit.text: text(tables, unit, move) for unit, move in line.items()}
                if needed.get(" ".join(offer.order.split()[:2]), offer.order) != offer.order:
                    return "That unit is holding a line."
            return diplomat.distrust(offer.sender) or sight.once(self._favours).answer(offer)
        return diplomat.answer_alliance(offer) if offer.kind is ALLIANCE else diplomat.answer_zone(offer)

    def _line(self, sight: Sight) -> Plan:
        return line_orders(sight, self._evaluation(sight), self._deal_weights, self._moves_to_a_line)

    def _diplomat(self, sight: Sight) -> Diplomat:
        return Diplomat(sight, self._evaluation(sight), self._deal_weights)

    def _favours(self, sight: Sight) -> Favours:
        return Favours(sight, self._evaluation(sight), self._deal_weights)

    def _evaluation(self, sight: Sight) -> Evaluation:
        """The seats share one, except under rules that hide a power's units from the public."""
        evaluation = sight.shared(self._evaluate)
        has_units = evaluation.forces[evaluation.tables.powers[sight.seat]]
        if has_units or all(piece.power != sight.seat for piece in sight.view.scene.pieces):
            return evaluation
        return self._evaluate(sight.board, sight.view)

    def _evaluate(self, board: Board, view: View) -> Evaluation:
        advice = self._adviser(board, view) if self._adviser else Advice()
        return Evaluation(board, view, advice, self._weights)

    def _plan(self, sight: Sight, evaluation: Evaluation, stance: Stance, fixed: Plan) -> Plan:
        power = evaluation.tables.powers[sight.seat]
        if not fixed:
            return first_draft(evaluation, power, stance, sight.seed).plan
        random = sight.random.random
        return Planner(evaluation, power, random, stance).plan(fixed, noise_for(self._weights, random))


QUICK = QuickBot()


def unit_worths(sight: Sight, units: Iterable[Unit], forces: Iterable[Unit]) -> list[float]:
    """What each unit would be worth to the seat, beside those forces: for choosing what to buy or give up.

    Only differences count: 1 is about a centre. Each figure has a little random noise.
    """
    evaluation = sight.shared(QUICK._evaluate)
    placements = evaluation.tables.placements
    asked, beside = ([placements[unit.kind][unit.at] for unit in group] for group in (units, forces))
    return unit_values(sight, evaluation, asked, beside)


class StrongBot(QuickBot):
    """Starts from the quick bot's moves, and tries changes to them against likely replies."""

    title = "Strong"
    _moves_to_a_line = 1
    _weights = replace(WEIGHTS, take_in_spring=0.4, fleet_bonus=0.0)

    def _plan(self, sight: Sight, evaluation: Evaluation, stance: Stance, fixed: Plan) -> Plan:
        assert isinstance(sight.rules, Standard)
        planner = Planner(evaluation, evaluation.tables.powers[sight.seat], sight.random.random, stance)
        for last in sight.history[:1]:
            planner.came_from.update(origins(evaluation.tables, planner.forces, last.get(sight.seat, ())))
        expected = {}
        standing = [deal for deal in sight.deals if deal.status is AGREED]
        for other in {deal.other(sight.seat) for deal in standing}:
            shared = (deal for deal in standing if deal.between(sight.seat, other))
            expected[evaluation.tables.powers[other]] = stance_of(
                evaluation, other, shared, self._deal_weights
            )
        try:
            return improve(sight, sight.rules, planner, fixed, expected)
        except MarchlandError:  # These rules need more for a position than its units and centres.
            return planner.plan(fixed)


STRONG = StrongBot()
