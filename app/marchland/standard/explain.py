"""Turns outcomes and flaws into the sentences that players read."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from marchland.board import Unit, province_of
from marchland.game.rules import seat_name
from marchland.game.view import Result
from marchland.standard.chart import Chart
from marchland.standard.judge.adjudicator import Battle, Resistance
from marchland.standard.judge.outcomes import Outcome, Reason
from marchland.standard.orders import Order
from marchland.wording import listed, sentence

_ROUTINE = frozenset(
    {
        Reason.HELD,
        Reason.UNOPPOSED,
        Reason.SUPPORTED,
        Reason.CONVOYED,
        Reason.RETREATED,
        Reason.DISBANDED,
        Reason.BUILT,
        Reason.WAIVED,
        Reason.TRANSFORMED,
    }
)
"""The reasons that need no explanation in a written report."""
_UNORDERED = frozenset({Reason.NO_RETREAT_ORDER, Reason.CIVIL_DISORDER})
_FRACTIONS = {"1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾"}


def format_strength(value: Fraction) -> str:
    """Write a strength as players do: 2, ½, 1½."""
    whole, part = divmod(value, 1)
    if not part:
        return str(whole)
    return f"{whole or ''}{_FRACTIONS.get(str(part), f' {part}')}".strip()


def describe_flaw(chart: Chart, order: Order) -> str:
    """Return why an order is illegal, or "" if it is legal."""
    return order.flaw.value.format_map(_order_fields(chart, order)) if order.flaw else ""


def explain(chart: Chart, outcome: Outcome) -> Result:
    """Return an outcome's line of the report."""
    order, battles = outcome.order, filter(None, (outcome.battle, outcome.dislodged_by))
    named = {*outcome.culprits, *outcome.cut, *outcome.uncounted}
    named.update(unit for battle in battles for unit in (*battle.attackers, *battle.opponents))
    culprits = tuple(sorted(unit.at for unit in named - {order.unit}))
    why = " ".join(dict.fromkeys(filter(None, _sentences(chart, outcome))))
    routine = outcome.reason in _ROUTINE and not outcome.dislodged_by
    status, unordered = outcome.reason.status, outcome.unordered or outcome.reason in _UNORDERED
    return Result(
        order.unit.power, str(order), status, why, order.unit.at, culprits, routine, unordered=unordered
    )


def _sentences(chart: Chart, outcome: Outcome) -> Iterator[str]:
    """Yield the sentences of an explanation. The caller drops those that are empty or repeated."""
    yield from _reason_sentences(chart, outcome)
    if outcome.cut:
        yield f"Support from {_places(chart, outcome.cut)} was cut."
    if outcome.uncounted:
        supporters = _places(chart, outcome.uncounted)
        yield f"Support from {supporters} did not count: a power cannot help to dislodge its own unit."
    if outcome.dislodged_by:
        dislodgement = Outcome(outcome.order, Reason.DISLODGED, battle=outcome.dislodged_by)
        yield from _reason_sentences(chart, dislodgement)
    if outcome.never_retreats:
        neutral = outcome.order.unit.power == chart.board.neutral
        yield f"It is {'neutral' if neutral else 'immobile'}, so it was disbanded."
    elif outcome.trapped:
        yield "It had nowhere to retreat, and was disbanded."


def _reason_sentences(chart: Chart, outcome: Outcome) -> tuple[str, str]:
    order, battle, culprits = outcome.order, outcome.battle, outcome.culprits
    fields = _order_fields(chart, order) | {"flaw": describe_flaw(chart, order)}
    if culprits:
        fields |= {"culprit": chart.describe(culprits[0]), "culprits": _places(chart, culprits)}
    if battle:
        fields |= _battle_fields(chart, battle, order.unit)
    return sentence(outcome.reason.template.format_map(fields)), battle.note if battle else ""


def _battle_fields(chart: Chart, battle: Battle, unit: Unit) -> dict[str, str]:
    """Return the template fields for a battle as one unit sees it, with that unit's strength first."""

    def strength(amount: int | Fraction, side: list[Unit]) -> str:
        support = f" (supported by {_places(chart, side[1:])})" if side[1:] else ""
        return format_strength(Fraction(amount, chart.scale)) + support

    def mover(moving: Unit) -> str:
        return f"{chart.board.kinds[moving.kind].name} from {_place(chart, moving)}"

    attacker, opponent = battle.attackers[0], battle.opponents[0]
    attack, resistance = (
        strength(battle.attack, battle.attackers),
        strength(battle.resistance, battle.opponents),
    )
    if unit == opponent:
        return {"foe": mover(attacker), "strengths": f"strength {resistance} against {attack}"}
    rival = chart.describe(opponent) if battle.kind is Resistance.HOLD else mover(opponent)
    foe = rival if unit == attacker else mover(attacker)
    return {"foe": foe, "rival": rival, "strengths": f"strength {attack} against {resistance}"}


def _place(chart: Chart, unit: Unit) -> str:
    return chart.name(province_of(unit.at))


def _places(chart: Chart, units: Iterable[Unit]) -> str:
    return listed(sorted(_place(chart, unit) for unit in units))


def _order_fields(chart: Chart, order: Order) -> dict[str, str]:
    """Return the fields about an order that the templates of flaws and reasons may use."""
    unit, other, to = order.unit, order.other, chart.name(order.to) if order.to else ""
    fields = {"power": seat_name(chart.board, unit.power), "to": to}
    if unit.at:
        fields |= {
            "unit": chart.describe(unit),
            "kind": chart.board.kinds[unit.kind].name,
            "place": _place(chart, unit),
            "move": f"{_place(chart, unit)} - {to}",
            "aim": chart.name(province_of(order.aim)),
            "passenger": chart.describe(other or unit),
        }
    if other:
        fields |= {
            "other": chart.describe(other),
            "other_place": _place(chart, other),
            "helped": f"{_place(chart, other)} - {to}" if to else _place(chart, other),
        }
    return fields
