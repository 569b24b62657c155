"""The tools that put special rules on the map: on a link, and on a province."""

from enum import Enum, auto

from PySide6.QtGui import QPainter

from marchland.board import Season, SpecialCrossing, Weak, province_of
from marchland.mapmodel import edits
from marchland.mapmodel.derive import derive
from marchland.mapmodel.edits.rule_references import pair_of
from marchland.mapmodel.edits.rules import Effects
from marchland.mapmodel.model import Arrow, Map
from marchland.ui.canvas import Pointer
from marchland.ui.editor import marks
from marchland.ui.editor.hit_test import crossing_at
from marchland.ui.editor.options import Choice
from marchland.ui.editor.power_picker import PowerPicker
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools.base import paint_glow
from marchland.ui.editor.tools.crossings import BorderTool
from marchland.ui.editor.tools.stamps import PowerStamp, StampEdit

_GATE = "gate"


class SpecialCrossingTool(BorderTool):
    title, icon, shortcut = "Special Crossing", "snowflake", "I"
    purpose = "Click a border or an arrow to give it this rule, and again to take it away."

    _gate: tuple[str, str] | None = None
    """The link that has been clicked for a gate, until its province is."""

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        rules: dict[Season | Weak | str, tuple[str, str]] = {
            Season.FALL: ("Ice in Fall", "Nothing crosses in the second season."),
            Season.SPRING: ("Ice in Spring", "Nothing crosses in the first season."),
            Weak.RIVER: ("River", "A move across counts only its supports. No support or retreat crosses."),
            Weak.HALF: ("Half strength", "A move across counts a half. No support crosses."),
            _GATE: ("Gate", "Only the owner of a province may cross. Click the link, then that province."),
        }
        self._rule = Choice("Crossing", rules)
        self._rule.changed.connect(self.view.cancel)
        self.options = (self._rule,)

    @property
    def busy(self) -> bool:
        return super().busy or self._gate is not None

    @property
    def hint(self) -> str:
        return "Now click the province whose owner may pass. Escape cancels." if self._gate else self.purpose

    def find(self, pointer: Pointer) -> None:
        thing = None if pointer.dragged else crossing_at(self.map, pointer.at, self.grab)
        if isinstance(thing, Arrow):
            self.pair = pair_of(thing.start, thing.end)
        elif isinstance(thing, SpecialCrossing):
            self.pair = thing.between
        else:
            super().find(pointer)

    def release(self, pointer: Pointer) -> None:
        self.find(pointer)
        gate, pair, rule = self._gate, self.pair, self._rule.value
        self.cancel()
        if gate and (province := self.province_at(pointer.at)):
            self._set(gate, {"gate": province})
        elif gate:
            self._gate = gate
        elif not pair:
            self.editor.refuse("Click a border between two provinces, or an arrow.", pointer.at)
        elif isinstance(rule, Season):
            self._set(pair, {"closed_in": None if self._on(pair).closed_in is rule else rule})
        elif isinstance(rule, Weak):
            self._set(pair, {"weak": None if self._on(pair).weak is rule else rule})
        elif self._on(pair).gate:
            self._set(pair, {"gate": None})
        else:
            self._gate = pair

    def _on(self, pair: tuple[str, str]) -> SpecialCrossing:
        return edits.special_crossing(self.map, *pair)

    def _set(self, pair: tuple[str, str], effects: Effects) -> None:
        label = f"{'Add' if any(effects.values()) else 'Remove'} {self._rule.name.lower()}"
        self.editor.apply(label, lambda map: edits.set_special_crossing(map, *pair, **effects))

    def cancel(self) -> None:
        super().cancel()
        self._gate = None

    def paint_gesture(self, painter: QPainter) -> None:
        if self._gate:
            self.light(painter, [self.province_at(self.at)])
        if pair := self._gate or (self.at and self.pair):
            paint_glow(painter, self.map, SpecialCrossing(pair_of(*pair)))


class _Rule(Enum):
    SITE = auto()
    OPEN_SITE = auto()
    CAPITAL = auto()
    IMMOBILE = auto()
    SUPPORT = auto()


_RULES = {
    _Rule.SITE: ("Build site", "Click a province to let this power build there too, once it owns it."),
    _Rule.OPEN_SITE: ("Site for all", "Click a province to let whoever owns it build there."),
    _Rule.CAPITAL: (
        "Capital",
        "Click the provinces that this power must own to win. Shift begins another set that will do instead.",
    ),
    _Rule.IMMOBILE: ("Immobile", "Click an opening unit that may never move."),
    _Rule.SUPPORT: ("Support", "Click a neutral unit, and then the province that it supports."),
}


class ProvinceRuleStamp(PowerStamp):
    title, icon, shortcut = "Province Rule", "crown-outline", "G"
    purpose = "Click a province for a build site, a capital, an immobile unit or a neutral’s support."

    _supporter = ""
    """The neutral unit's province that has been clicked, until what it supports is."""

    def __init__(self, editor: EditorState, picker: PowerPicker) -> None:
        super().__init__(editor, picker)
        self._rule = Choice("Rule", _RULES, second=True)
        self._rule.changed.connect(self.view.cancel)
        self.options = (picker, self._rule)

    @property
    def needs_power(self) -> bool:
        return self._rule.value in (_Rule.SITE, _Rule.CAPITAL)

    @property
    def busy(self) -> bool:
        return super().busy or bool(self._supporter)

    @property
    def hint(self) -> str:
        if self._supporter:
            return "Now click the province that it supports. The same one again removes the support."
        return super().hint if self.needs_power and not self.power else _RULES[self._rule.value][1]

    def press(self, pointer: Pointer) -> bool:
        if self._rule.value is not _Rule.SUPPORT:
            return super().press(pointer)
        here, neutral = self.province_at(pointer.at), derive(self.map).neutral
        if not self._supporter:
            if any(u.power == neutral and province_of(u.at) == here for u in self.map.setup.units):
                self._supporter = here
            else:
                self.editor.refuse("Click a province with a neutral unit.", pointer.at)
        return True

    def release(self, pointer: Pointer) -> None:
        super().release(pointer)
        start, end = self._supporter, self.province_at(pointer.at)
        if start and end not in ("", start):
            self._supporter = ""
            target = None if (start, end) in self.map.setup.variant.neutral_supports else end
            label = f"{'Add' if target else 'Remove'} neutral support"
            self.editor.apply(label, lambda map: edits.set_neutral_support(map, start, target))

    def cancel(self) -> None:
        super().cancel()
        self._supporter = ""

    def edit_for(self, province: str, pointer: Pointer) -> tuple[str, StampEdit]:
        variant, power, rule = self.map.setup.variant, self.power, self._rule.value
        if rule is _Rule.IMMOBILE:
            on = province not in variant.immobile
            return "Make immobile" if on else "Make mobile", lambda map, id: edits.set_immobile(map, [id], on)
        if rule is _Rule.CAPITAL:
            if not pointer.shift and any(province in ids for ids in _needs(self.map, power)):
                return "Remove capital", lambda map, id: edits.set_victory_needs(
                    map, power, ({*ids} - {id} for ids in _needs(map, power))
                )
            return "Add capital", lambda map, id: _with_capital(
                map, power, id, pointer.shift and id == province
            )
        site = dict(variant.build_sites).get(province)
        on = site != () if rule is _Rule.OPEN_SITE else power not in (site or ())
        return (
            f"{'Add' if on else 'Remove'} build site",
            lambda map, id: (
                edits.set_build_site(map, id, () if on else None)
                if rule is _Rule.OPEN_SITE
                else _with_builder(map, id, power, on)
            ),
        )

    def paint_gesture(self, painter: QPainter) -> None:
        super().paint_gesture(painter)
        if self._supporter in self.map.provinces and self.at:
            marks.dashes(painter, [self.view.drawing.unit_position(self._supporter), self.at], width=2)


def _needs(map: Map, power: str) -> tuple[tuple[str, ...], ...]:
    return dict(map.setup.variant.victory_needs).get(power, ())


def _with_capital(map: Map, power: str, province: str, new_set: bool) -> Map:
    *earlier, last = (*_needs(map, power), ()) if new_set else _needs(map, power) or ((),)
    return edits.set_victory_needs(map, power, [*earlier, (*last, province)])


def _with_builder(map: Map, province: str, power: str, allowed: bool) -> Map:
    powers = set(dict(map.setup.variant.build_sites).get(province, ()))
    if not allowed and power not in powers:
        return map
    return edits.set_build_site(map, province, (powers | {power} if allowed else powers - {power}) or None)
