"""Retreats, builds and disbands that are sent ahead with the moves, as in postal play.

Each is a list of preferences, perhaps under a condition. In canonical form they read
`if dislodged from VEN: PIE, TUS, disband`, `if I own SPA and I lose POR, build: F MAR, A PAR` and
`disband: PIC, MAO`. They wait in a power's draft, and become ordinary orders when their phase comes.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from marchland.board import Unit, province_of
from marchland.game import Reading
from marchland.game.messages.text import plain
from marchland.standard.explain import describe_flaw
from marchland.standard.orders import Order, Verb
from marchland.standard.phases.step import Step
from marchland.standard.state import ADJUSTMENTS, MOVEMENT, RETREATS, Dislodged, State
from marchland.wording import capitalised, listed

_LONGEST = 300
_KEYWORD = re.compile(r"(?i)dislodg|retreat|forced|driven|build|disband|remov|\b(?:r|ret)\b")
_DISLODGED = r"(?:dislodged|forced (?:out|to retreat)|driven out|(?:has|have|needs?) to retreat|must retreat)"
_IS = r"(?:(?:it|i|we)(?:['’](?:s|m|re))? )?(?:(?:is|am|are|gets?|(?:should )?be) )?"
_IF = r"(?:(?:only )?if|in case|should)"
_THEN = r"(?:\s*[,:;]\s*(?:then )?| then | (?=retreat|go |disband|to ))"
_RETREAT_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_IF} {_IS}{_DISLODGED} (?:from|in|of|at) (?P<unit>.+?){_THEN}(?P<list>.+)",
        rf"{_IF} (?P<unit>.+?) {_IS}{_DISLODGED}(?:{_THEN}| )(?P<list>.+)",
        rf"if {_DISLODGED}[,:]? (?P<unit>[^,:;]+?)(?: ?[-–>→]+ ?| r | retreats? )(?P<list>.+)",
        rf"(?P<list>disband) (?P<unit>.+?),? \(?if {_IS}{_DISLODGED}\)?",
        rf"(?P<unit>[^,:;(]+?)[,:;]? \(?if {_IS}{_DISLODGED}\)?(?:{_THEN}| )(?P<list>.+)",
        rf"(?P<unit>.+?)(?: ?[-–>→:]+ ?| r | retreats? | to )(?P<list>.+?),? \(?if {_IS}{_DISLODGED}\)?",
        r"retreats?:? (?P<unit>.+?)(?: ?[-–>→:]+ ?| r | retreats? | to | (?=otb|disband))(?P<list>.+)",
        r"(?P<unit>[^,:;]+?) (?:r|ret|retreats?)\b[-:.]? ?(?P<list>.+)",
    )
]
_VERB = r"(?:please |i (?:will |would )?)?(?P<verb>build|disband|remov(?:e|al))s?(?: preferences?)?"
_WINTER_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:builds?:? )?if (?P<if>.+?)(?:{_THEN}| ){_VERB}:? (?P<list>.+)",
        rf"{_VERB}:? if (?P<if>.+?){_THEN}(?P<list>.+)",
        # After several units, a condition may be for all of them or for the last.
        rf"{_VERB}:? (?P<list>(?:(?! and | then )[^,;])+?),? \(?(?:only )?if (?P<if>.+?)\)?",
        rf"{_VERB}:? (?P<list>.+)",
    )
]
_OWNS = re.compile(r"(?i)(?:(?:i|we) )?(?:take|get|capture|gain|own|hold|keep|have|win) (.+)")
_LACKS = re.compile(
    r"(?i)(?:(?:i|we) )?(?:lose|(?:do not|don['’]?t|fail to) (?:take|get|keep|hold|own)) (.+)"
)
_ANY_CASE = re.compile(
    r"(?i)(?:i|we) (?:(?:get|have) (?:a|any|the) builds?|can|may|lose a cent\w+"
    r"|(?:must|have to|need to)(?: \w+)?)|possible|need(?:ed| be)|necessary"
)
"""Conditions that only say that there is something to build or disband."""
_NEXT = re.compile(
    r"(?i)(?:[,;]|\b(?:then|or|else|otherwise|failing that|if not|and)\b"
    r"|/(?! ?[nsew]c\b| ?(?:north|south|east|west)\b)|(?<![-=])>|\b\d[.)]|\b(?:first|second|third)\b)+"
)
_RANK = re.compile(r"(?i)\b(?:(1[.)]|first\b)|(2[.)]|second\b)|(3[.)]|third\b)|([4-9][.)]))")
_DISBAND = re.compile(r"(?i)(?:to )?(?:d|disband(?:s| it)?|otb|(?:go )?off the (?:board|map))")


class _Retreat(NamedTuple):
    unit: Unit
    orders: tuple[Order, ...]


class _Adjustment(NamedTuple):
    conditions: Mapping[str, bool]
    """Whether the power must own each of these centres."""
    builds: tuple[Unit, ...]
    disbands: tuple[str, ...]
    """Provinces, since the units have yet to move."""


class ConditionalOrders:
    """Reads one power's orders of this kind in one position, using the steps of the later phases."""

    def __init__(self, steps: Mapping[str, Step], state: State, seat: str, winter_next: bool) -> None:
        self._steps, self._state, self._seat, self._winter_next = steps, state, seat, winter_next
        self._problem = ""
        """What is wrong with the last choice that was understood, but is illegal."""

    def read(self, text: str) -> Reading | None:
        """Return None unless the text is such an order. One that cannot be obeyed has only a problem."""
        if len(text) > _LONGEST or not _KEYWORD.search(text) or "?" in text:
            return None
        bare, kind = plain(text).rstrip(".! "), self._state.phase.kind
        if kind == MOVEMENT and (retreat := self._retreat(bare)):
            head, items, words = self._retreat_text(retreat)
        elif kind in (MOVEMENT, RETREATS) and (adjustment := self._adjustment(bare)):
            if not self._winter_next:
                problem = "builds and disbands can be sent ahead only with the last moves of the year"
                return Reading(self._seat, text, None, problem)
            head, items, words = self._adjustment_text(adjustment)
        else:
            return Reading(self._seat, text, None, self._problem) if self._problem else None
        order = f"{head}: {', '.join(dict.fromkeys(items))}"
        return Reading(self._seat, text, order, subject=head, meaning=capitalised(f"{words}."))

    def due(self, lines: Sequence[str]) -> list[str]:
        """Return the orders that these canonical lines give in this phase, and the lines that still wait."""
        state, kind = self._state, self._state.phase.kind
        if kind == RETREATS:
            wanted = [
                str(o) for line in lines if (way := self._retreat(line)) for o in self._possible(way)[:1]
            ]
            return [*wanted, *(line for line in lines if (each := self.read(line)) and each.order)]
        if kind != ADJUSTMENTS:
            return []
        wanted = []
        for sent in filter(None, map(self._adjustment, lines)):
            if all((state.owners.get(at) == self._seat) == owned for at, owned in sent.conditions.items()):
                own = (u for at in sent.disbands if (u := state.units.get(at)) and u.power == self._seat)
                wanted += [*(f"{unit} B" for unit in sent.builds), *(f"{unit} D" for unit in own)]
        readings = self._steps[kind].read(state, self._seat, wanted).readings
        return [reading.order for reading in readings if reading.order and not reading.problem]

    # Retreats

    def _possible(self, retreat: _Retreat) -> list[Order]:
        return [order for order in retreat.orders if not self._steps[RETREATS].judge(self._state, order)]

    def _retreat(self, text: str) -> _Retreat | None:
        state = self._state
        units = state.retreats if state.phase.kind == RETREATS else state.forces.get(self._seat, ())
        own = [unit for unit in units if unit.power == self._seat]
        for found in filter(None, (form.fullmatch(text) for form in _RETREAT_FORMS)):
            if unit := self._unit_named(found["unit"], own):
                orders = [self._retreat_order(unit, item) for item in _items(found["list"])]
                if orders and all(orders):
                    return _Retreat(unit, tuple(filter(None, orders)))
        return None

    def _retreat_order(self, unit: Unit, item: str) -> Order | None:
        if _DISBAND.fullmatch(item):
            return Order(Verb.DISBAND, unit)
        alone = self._supposing(RETREATS, dislodged={province_of(unit.at): Dislodged(unit, "")})
        target = re.sub(r"(?i)^(?:(?:it )?(?:retreats?|go(?:es)?) (?:it )?)?(?:to )?", "", item)
        for text in (f"{unit} R {target}", item):
            if (order := self._only_order(alone, text)) and order.unit == unit and self._is_legal(order):
                return order
        return None

    def _retreat_text(self, retreat: _Retreat) -> tuple[str, list[str], str]:
        chart = self._state.chart
        steps = [
            f"retreats to {chart.name(order.to)}" if order.to else "disbands" for order in retreat.orders
        ]
        choices = ", or else ".join(dict.fromkeys(steps))
        return (
            f"if dislodged from {province_of(retreat.unit.at)}",
            [order.to or "disband" for order in retreat.orders],
            f"if the {chart.describe(retreat.unit)} is dislodged, it {choices}",
        )

    # Builds and disbands

    def _adjustment(self, text: str) -> _Adjustment | None:
        if ADJUSTMENTS not in self._steps:
            return None
        for found in filter(None, (form.fullmatch(text) for form in _WINTER_FORMS)):
            conditions, items = self._conditions(found.groupdict().get("if") or ""), _items(found["list"])
            # "Else" after a condition may mean that it fails, or that the first choice does.
            if conditions is None or (
                conditions and re.search(r"(?i)\b(?:else|otherwise|if not)\b", found["list"])
            ):
                continue
            if found["verb"].lower() == "build":
                builds = [self._build(item) for item in items]
                if builds and all(builds):
                    return _Adjustment(conditions, tuple(filter(None, builds)), ())
            else:
                places = [self._province(re.sub(r"(?i)^(?:disband|remove) ", "", item)) for item in items]
                if places and all(places):
                    return _Adjustment(conditions, (), tuple(places))
        return None

    def _conditions(self, text: str) -> dict[str, bool] | None:
        conditions: dict[str, bool] = {}
        owned = None
        for clause in filter(None, re.split(r"(?i) (?:and|but) ", text)):
            if _ANY_CASE.fullmatch(clause):
                continue
            if found := _LACKS.fullmatch(clause) or _OWNS.fullmatch(clause):
                owned, clause = found.re is _OWNS, found[1]
            elif not owned:  # "If I do not take Spain and Portugal" may mean either of them, or both.
                return None
            if (centre := self._province(clause)) not in self._state.chart.centres:
                return None
            conditions[centre] = bool(owned)
        return dict(sorted(conditions.items()))

    def _build(self, item: str) -> Unit | None:
        rich = self._supposing(ADJUSTMENTS, owners=dict.fromkeys(self._state.chart.centres, self._seat))
        order = self._only_order(rich, f"build {re.sub(r'(?i)^build ', '', item)}")
        return order.unit if order and order.verb is Verb.BUILD and self._is_legal(order) else None

    def _adjustment_text(self, each: _Adjustment) -> tuple[str, list[str], str]:
        chart, name = self._state.chart, self._state.board.powers[self._seat].name
        clauses = [f"I {'own' if owned else 'lose'} {at}" for at, owned in each.conditions.items()]
        told = [
            f"{'owns' if owned else 'does not own'} {chart.name(at)}" for at, owned in each.conditions.items()
        ]
        verb = "build" if each.builds else "disband"
        units = [chart.describe(unit) for unit in each.builds]
        steps = [f"{'an' if unit[0] in 'aeiou' else 'a'} {unit}" for unit in units]
        steps += [f"its unit in {chart.name(at)}" for at in each.disbands]
        when = f"if {name} then {listed(told)}, it" if told else name
        return (
            f"if {' and '.join(clauses)}, {verb}" if clauses else verb,
            [*map(str, each.builds), *each.disbands],
            f"in Winter, {when} {verb}s {', then '.join(dict.fromkeys(steps))}, until no more are due",
        )

    # Names are read by the parser, in positions that are made up for the purpose.

    def _unit_named(self, text: str, units: Sequence[Unit]) -> Unit | None:
        if re.search(r"(?i)\b(?:h|holds?|stands?)\b", text):
            return None
        state = self._supposing(MOVEMENT, units={province_of(unit.at): unit for unit in units})
        order = self._only_order(state, f"{text} holds")
        return order.unit if order and order.verb is Verb.HOLD else None

    def _province(self, text: str) -> str:
        board = self._state.board
        if text in board.provinces:
            return text
        unit = self._unit_named(text, list(self._one_in_each_province()))
        return province_of(unit.at) if unit else ""

    def _one_in_each_province(self) -> Iterator[Unit]:
        board = self._state.board
        for province in board.provinces:
            places = (
                (kind, at) for kind in board.setup.kinds for at in board.locations(province, kind.moves)
            )
            if first := next(places, None):
                yield Unit(self._seat, first[0].letter, first[1])

    def _supposing(self, kind: str, **changes: object) -> State:
        empty: dict[str, object] = {"units": {}, "dislodged": {}, "standoffs": frozenset(), "fog": None}
        return self._state.changed(phase=self._state.phase._replace(kind=kind), **empty | changes)

    def _is_legal(self, order: Order) -> bool:
        if order.flaw and order.verb in (Verb.RETREAT, Verb.BUILD):
            self._problem = describe_flaw(self._state.chart, order)
        return not order.flaw

    def _only_order(self, state: State, text: str) -> Order | None:
        found = self._steps[state.phase.kind].read_line(state, self._seat, text)
        return found[0] if len(found) == 1 and isinstance(found[0], Order) else None


def _items(text: str) -> list[str]:
    """The choices in a list, or none if they are numbered in another order than they stand."""
    ranks = [found.lastindex or 0 for found in _RANK.finditer(text)]
    if ranks != sorted(ranks):
        return []
    return [item for part in _NEXT.split(text) if (item := part.strip(" :.()"))]
