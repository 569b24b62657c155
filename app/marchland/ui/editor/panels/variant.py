"""The settings of the variant as a whole."""

from collections.abc import Collection
from functools import cache
from typing import Any

from marchland.board import BuildSites
from marchland.game.registry import rule_sets
from marchland.mapmodel import edits
from marchland.mapmodel.model import Map
from marchland.ui.app.documents import MapDocument
from marchland.ui.editor.panels.controls import Dropdown, MultilineText, Number, Option, Text
from marchland.ui.editor.panels.panel import FieldRow, Panel, add_rows, new_form

_BUILDS = [
    Option(BuildSites.HOME, "Own home centres"),
    Option(BuildSites.ANY_HOME, "Any home centre owned"),
    Option(BuildSites.OWNED, "Any centre owned (chaos)"),
    Option(BuildSites.OWNED_IF_HOME, "Any centre, while it owns a home"),
]


class Variant(Panel):
    def __init__(self, document: MapDocument, only: Collection[str] = ()) -> None:
        """`only` names the fields of `Setup` to show, if not all."""
        super().__init__(document)
        self._rules, self._victory = Dropdown(), Number(0, 99_999)
        rows: tuple[FieldRow, ...] = (
            ("title", Text(), "Title", "Shown on exports"),
            ("author", Text(), "Author", "Who made the variant"),
            ("notes", MultilineText(), "Notes", "Special rules, history and credits"),
            ("rules", self._rules, "Rules", "The rule set that new games on this map use"),
            ("first_year", Number(1, 9999), "First year", "The year in which the game begins"),
            ("victory", self._victory, "Centres to win", "Set it to 0 for more than half of them"),
            ("builds", Dropdown(_BUILDS), "Builds in", "Where a power may build"),
        )
        self._controls = self.bind_all((row for row in rows if not only or row[0] in only), _set)
        self.column.addLayout(form := new_form())
        add_rows(form, *self._controls.values())

    def subject(self) -> object:
        return self.map.setup, self.map.provinces

    def fill(self) -> None:
        setup, known = self.map.setup, _installed_rules()
        missing = {} if setup.rules in known else {setup.rules: f"{setup.rules} (not installed)"}
        self._rules.offer([Option(name, title) for name, title in (known | missing).items()])
        centres = sum(province.supply_centre for province in self.map.provinces.values())
        self._victory.setSpecialValueText(f"More than half ({centres // 2 + 1})")
        for key, control in self._controls.items():
            control.put(getattr(setup, key))


@cache
def _installed_rules() -> dict[str, str]:
    return {name: rules.title for name, rules in rule_sets().items()}


def _set(key: str, map: Map, value: Any) -> Map:
    settings: Any = {key: None if key == "victory" and not value else value}
    return edits.set_setup(map, **settings)
