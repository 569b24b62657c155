"""The card that shows how the game ended."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from marchland.game import standings_table
from marchland.prose import listed
from marchland.ui.layouts import column, row
from marchland.ui.shell.widgets import button, label
from marchland.ui.table.curtain import Veil
from marchland.ui.table.panels.table import TableSection
from marchland.ui.table.sitting import Sitting


def verdict(sitting: Sitting) -> str:
    names = [sitting.name(power) for power in sitting.session.position(sitting.viewer).winners]
    if len(names) > 1:
        return f"A draw between {listed(names)}"
    if not names:
        return "Nobody wins"
    return f"{names[0]} wins by concession" if sitting.session.record.node.agreement else f"{names[0]} wins"


class Ending(Veil):
    def __init__(self, sitting: Sitting, over: QWidget, resume: Callable[[], object]) -> None:
        super().__init__(over)
        self._sitting = sitting
        self.heading, self.when = label(scale=1.5, bold=True), label(quiet=True)
        self.standings = TableSection(standings_table((), sitting.board))
        self.resume = button("Play On", resume)
        self.look = button("Look at the Board", self.hide, kind="primary")
        foot = row(self.resume, None, self.look)
        self.card.setLayout(column(self.heading, self.when, self.standings, foot, margin=26, spacing=10))
        self.card.setMinimumWidth(540)
        sitting.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        sitting, session = self._sitting, self._sitting.session
        self.setVisible(ended := session.over and sitting.reviewing is None)
        if ended:
            self.heading.setText(verdict(sitting))
            self.when.setText(sitting.shown.title)
            self.standings.show_panel(standings_table(session.standings(), session.board), session.board)
            self.resume.setVisible(bool(session.record.node.agreement))
