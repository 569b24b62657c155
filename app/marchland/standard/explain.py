"""Sentences made from typed reasons."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from marchland.board import Unit, province_of
from marchland.game.view import Result
from marchland.prose import listed, sentence
from marchland.standard.battle import Clash, Front
from marchland.standard.chart import Chart
from marchland.standard.orders import Order
from marchland.standard.outcomes import Outcome, Reason

_ROUTINE = frozenset(
    {
        Reason.HELD,
        Reason.UNOPPOSED,
        Reason.SUPPORTED,
        Reason.CARRIED,
        Reason.RETREATED,
        Reason.DISBANDED,
        Reason.BUILT,
        Reason.WAIVED,
    }
)
_GLYPHS = {"1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾"}


def figure(value: Fraction) -> str:
    """A strength as players write it: 2, ½, 1½."""
    whole, part = divmod(value, 1)
    if not part:
        return str(whole)
    return f"{whole or ''}{_GLYPHS.get(str(part), f' {part}')}".strip()


def describe_flaw(chart: Chart, order: Order) -> str:
    """Why an order is illegal, or "" if it is not."""
    return order.flaw.value.format_map(_words(chart, order)) if order.flaw else ""


def _describe_reason(chart: Chart, outcome: Outcome) -> str:
    order, clash, culprits = outcome.order, outcome.clash, outcome.culprits
    words = _words(chart, order) | {"flaw": describe_flaw(chart, order), "culprits": _places(chart, culprits)}
    if culprits:
        words["culprit"] = chart.describe(culprits[0])
    if clash:
        target = order.to if clash.attackers[0] == order.unit else order.unit.at
        words |= {"clash": _clash(chart, clash, target), "opponent": chart.describe(clash.opponents[0])}
    return outcome.reason.pattern.format_map(words)


def result(chart: Chart, outcome: Outcome) -> Result:
    """An outcome as a line of the report."""
    order = outcome.order
    sides = [(*clash.attackers, *clash.opponents) for clash in (outcome.clash, outcome.defeat) if clash]
    named = {unit for units in (outcome.culprits, outcome.cut, outcome.uncounted, *sides) for unit in units}
    culprits = tuple(sorted(unit.at for unit in named - {order.unit}))
    why = " ".join(_sentences(chart, outcome))
    routine = outcome.reason in _ROUTINE and not outcome.defeat
    return Result(order.unit.power, str(order), outcome.reason.status, why, order.unit.at, culprits, routine)


def _sentences(chart: Chart, outcome: Outcome) -> Iterator[str]:
    yield sentence(_describe_reason(chart, outcome))
    if outcome.clash and outcome.clash.note:
        yield outcome.clash.note
    if outcome.cut:
        yield f"Support from {_places(chart, outcome.cut)} was cut."
    if outcome.uncounted:
        yield f"Support from {_places(chart, outcome.uncounted)} does not count against its own power's unit."
    if outcome.defeat and outcome.reason is not Reason.DISLODGED:
        yield sentence(
            _describe_reason(chart, Outcome(outcome.order, Reason.DISLODGED, clash=outcome.defeat))
        )
        if outcome.defeat.note and not (outcome.clash and outcome.clash.note == outcome.defeat.note):
            yield outcome.defeat.note
    if outcome.trapped:
        yield "It has nowhere to retreat, and is disbanded."


def _clash(chart: Chart, clash: Clash, target: str) -> str:
    """As in "Munich - Burgundy had 2, with Ruhr, against 2 from Paris, with Marseilles"."""
    attacker, *helpers = clash.attackers
    opponent, *others = clash.opponents
    attack, resistance = (
        figure(Fraction(strength, chart.scale)) for strength in (clash.attack, clash.resistance)
    )
    return (
        f"{_place(chart, attacker)} - {chart.name(province_of(target))} had {attack}"
        + (f", with {_places(chart, helpers)}," if helpers else "")
        + f" against {resistance} {'in' if clash.front is Front.HOLDER else 'from'} {_place(chart, opponent)}"
        + (f", with {_places(chart, others)}" if others else "")
    )


def _place(chart: Chart, unit: Unit) -> str:
    return chart.name(province_of(unit.at))


def _places(chart: Chart, units: Iterable[Unit]) -> str:
    return listed(sorted(_place(chart, unit) for unit in units))


def _words(chart: Chart, order: Order) -> dict[str, str]:
    """What the patterns of flaws and reasons may mention."""
    unit, other, to = order.unit, order.other, chart.name(order.to) if order.to else ""
    words = {"power": chart.board.powers[unit.power].name, "to": to}
    if unit.at:
        words |= {
            "unit": chart.describe(unit),
            "kind": chart.board.kinds[unit.kind].name,
            "place": _place(chart, unit),
            "move": f"{_place(chart, unit)} - {to}",
            "aim": chart.name(province_of(order.aim)),
            "passenger": chart.describe(other or unit),
        }
    if other:
        words |= {
            "other": chart.describe(other),
            "other_place": _place(chart, other),
            "helped": f"{_place(chart, other)} - {to}" if to else _place(chart, other),
        }
    return words
