"""The card that shows how the game ended."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from marchland.game.report import standings_table
from marchland.game.snapshot import Snapshot
from marchland.ui.play.hot_seat import Veil
from marchland.ui.play.model import PlayModel
from marchland.ui.play.panels.table import TableSection
from marchland.ui.widgets.controls import button, label
from marchland.ui.widgets.layouts import column, row


class GameOver(Veil):
    def __init__(self, model: PlayModel, over: QWidget, resume: Callable[[], object]) -> None:
        super().__init__(over)
        self.heading, self.when = label(scale=1.5, bold=True), label(quiet=True)
        self.standings = TableSection(standings_table((), model.snapshot.board))
        self.resume = button("Play On", resume)
        self.look = button("Look at the Board", self.hide, kind="primary")
        foot = row(self.resume, None, self.look)
        self.card.setLayout(column(self.heading, self.when, self.standings, foot, margin=26, spacing=10))
        self.card.setMinimumWidth(540)
        model.changed.connect(self._follow)
        self._follow(model.snapshot)

    def _follow(self, shown: Snapshot) -> None:
        self.setVisible(ended := shown.public.over and shown.showing.past is None)
        if ended:
            self.heading.setText(shown.verdict)
            self.when.setText(shown.view.title)
            self.standings.show_panel(standings_table(shown.standings, shown.board), shown.board)
            self.resume.setVisible(shown.agreed)
