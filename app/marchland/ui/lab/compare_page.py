"""Two versions of the map, and which of their differences are larger than chance."""

import re
from collections.abc import Iterator

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QSizePolicy

from marchland import lab
from marchland.board import Board
from marchland.board.diff import differences
from marchland.ui.lab import plots
from marchland.ui.lab.colourings import CHANGES
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.figures import ChartFigure
from marchland.ui.lab.model import LabModel
from marchland.ui.lab.page import Notice, Page
from marchland.ui.lab.result_pages import MeasureBox
from marchland.ui.lab.runs import Run
from marchland.ui.widgets.controls import button, label, named
from marchland.ui.widgets.layouts import action_button, row

_MOST_CHANGES = 12
_SIGNS = {"+": "Added", "-": "Removed", "~": "Changed"}


def _changes(old: Board, new: Board) -> Iterator[str]:
    """As `marchland diff` lists them, in words and with names."""
    names = {id: province.name or id for board in (old, new) for id, province in board.provinces.items()}
    for line in differences(old, new):
        if not line.startswith(("power", "unit", "map"), 2):
            subject, colon, change = line.partition(":")
            line = re.sub(r"[^ /]+", lambda word: names.get(word[0], word[0]), subject) + colon + change
        yield _SIGNS[line[0]] + line[1:].replace(" -> ", " → ")


class ComparePage(Page):
    title, icon_name, layer = "Com&pare", "compare-horizontal", CHANGES

    def __init__(self, model: LabModel, exporter: Exporter, with_file: QAction) -> None:
        super().__init__(model)
        self._offered: list[Run] = []
        self._listed: tuple[Run, Run] | None = None
        self._choose = button("Compare with a File…", with_file.trigger, icon_name="folder-open-outline")
        self.placeholder.body.insertLayout(4, row(None, self._choose, None))
        self.before = named(QComboBox(), "Earlier version")
        self.before.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.before.activated.connect(lambda index: model.compare_with(self._offered[index]))
        caption = label("Before", bold=True)
        caption.setBuddy(self.before)
        self.add(row(caption, (self.before, 1), action_button(with_file)))
        self.verdict, self.measure = Notice("Verdict of the comparison"), MeasureBox("Figure to compare")
        self.figure = ChartFigure("Before and after", exporter, self._table, self.measure)
        self.changes = Notice("What was changed")
        self.add(self.verdict, self.figure, self.changes, None)
        self.measure.activated.connect(self.refresh)
        self.figure.picked.connect(model.toggle)

    def _table(self) -> lab.Table:
        assert self.model.comparison
        return lab.comparison_tables(self.model.comparison)["differences"]

    def fill(self) -> bool:
        model = self.model
        if not ((comparison := model.comparison) and model.run and model.baseline):
            self._explain_nothing()
            return False
        self._offer([run for run in reversed(model.runs) if run is not model.run and run.results])
        self.before.setCurrentIndex(self._offered.index(model.baseline))
        real = sum(difference.real for difference in comparison.differences)
        heading = f"{real} {'difference is' if real == 1 else 'differences are'} larger than chance"
        self.verdict.show_text(heading if real else "", comparison.verdict)
        plot = plots.differences(comparison, self.measure.offer(comparison.after))
        self.figure.setVisible(bool(plot.entries))
        if plot.entries:
            self.figure.draw(plot, model.power)
        if self._listed != (model.baseline, model.run):
            self._listed = model.baseline, model.run
            lines = [*_changes(model.baseline.plan.board, model.run.plan.board)]
            if len(lines) > _MOST_CHANGES:
                lines[_MOST_CHANGES - 1 :] = [f"and {len(lines) - _MOST_CHANGES + 1:,} more."]
            self.changes.show_text("What was changed", lines or ["Nothing: both runs are on the same board."])
        return True

    def _offer(self, runs: list[Run]) -> None:
        if runs != self._offered:
            self._offered = runs
            self.before.clear()
            self.before.addItems([run.name for run in runs])
        for index, run in enumerate(runs):
            self.before.setItemText(index, f"{run.name}: {run.description}")

    def _explain_nothing(self) -> None:
        model = self.model
        self._choose.setVisible(model.playable and not model.runner.active)
        if model.baseline:
            self.placeholder.show_text("Waiting for games on both versions…")
            return
        first = "Change" if model.run else "Run games, change"
        self.placeholder.show_text(
            "Did a change help?",
            f"{first} the map in Edit, and run again. The two versions are then shown side by side here, "
            "with the differences that are larger than chance.",
        )
