"""The page that searches for a fairer opening: its locks, its proposals and their effects."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton

from marchland import lab
from marchland.lab import balancing
from marchland.lab.balancing import Balance, Proposal
from marchland.lab.changes import describe, holdings, is_made, is_open, same_but_for
from marchland.mapgen.balancing import with_edits, with_locks
from marchland.ui.lab.colourings import PROPOSALS
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.figures import TableFigure, rows_of
from marchland.ui.lab.model import LabModel
from marchland.ui.lab.page import Notice, Page
from marchland.ui.lab.searches import SearchBar
from marchland.ui.widgets.actions import literal
from marchland.ui.widgets.controls import button, label
from marchland.ui.widgets.layouts import column, row, widget_of
from marchland.wording import counted, listed

_ABOUT = (
    "Bots try changes to centres, homes and opening units, to find the few that most even out the centres "
    "that the powers end with. Nothing changes until you accept it."
)
_NAMED = 8


class BalancePage(Page):
    title, icon_name, layer = "&Balance", "scale-balance", PROPOSALS

    def __init__(self, model: LabModel, exporter: Exporter, search: QAction) -> None:
        super().__init__(model)
        self.locks, self.lock_power = label(), QPushButton("Lock a Power")
        self.lock_power.setMenu(powers := QMenu(self))
        powers.aboutToShow.connect(partial(self._offer_powers, powers))
        self.unlock = button("Unlock All", lambda: self._lock(model.document.map.locked, False))
        locking = widget_of(row((self.locks, 1), self.lock_power, self.unlock))
        self.bar = SearchBar(model.balance_search, search, "balancing", balancing.SECONDS)
        self.verdict, self.cards = Notice("Verdict on balancing"), list[Notice]()
        self._cards = column(spacing=6)
        self.figure = TableFigure("Mean centres", exporter, self._table)
        self.add(label(_ABOUT, quiet=True), locking, self.bar, self.verdict, self._cards, self.figure, None)

    def toggle_lock(self, province: str) -> None:
        self._lock([province], province not in self.model.document.map.locked)

    def _lock(self, provinces: Iterable[str], locked: bool) -> None:
        edit = partial(with_locks, provinces=provinces, locked=locked)
        self.model.document.apply("Lock for balancing" if locked else "Unlock for balancing", edit)

    def _offer_powers(self, menu: QMenu) -> None:
        menu.clear()
        document = self.model.document
        for id, power in document.board.powers.items():
            entry, own = menu.addAction(literal(power.name)), holdings(document.board, id)
            entry.setCheckable(True)
            entry.setChecked(own <= document.map.locked)
            entry.toggled.connect(partial(self._lock, own))

    def _table(self) -> lab.Table:
        assert self.model.balance
        return balancing.centres_table(self.model.balance)

    def fill(self) -> bool:
        model, map = self.model, self.model.document.map
        if model.current and not (model.survey and model.survey.has_units):
            self.placeholder.show_text("Balance it for me", "This needs a game with units and centres.")
            return False
        names = sorted(map.provinces[id].name or id for id in map.locked & map.provinces.keys())
        shown = listed(names) if len(names) <= _NAMED else counted(len(names), "province")
        self.locks.setText(f"Locked: {shown}." if names else "Click a province to lock it as it is.")
        self.unlock.setVisible(bool(names))
        found = None if model.balance_search.progress else model.balance
        proposals = found.proposals if found else ()
        while len(self.cards) < len(proposals):
            self.cards.append(Notice(f"Proposal {len(self.cards) + 1}"))
            self._cards.addWidget(self.cards[-1])
        for card in self.cards[len(proposals) :]:
            card.show_text("")
        self.figure.setVisible(bool(proposals))
        if found:
            self._show(found)
        else:
            self.verdict.show_text("")
        return True

    def _show(self, found: Balance) -> None:
        board = self.model.document.board
        edits = [edit for proposal in found.proposals for edit in proposal.edits]
        current = same_but_for(board, found.plan.board, edits)
        heading = "" if current else "This is for an older version of the map"
        everything = {"Accept All": lambda: self._accept(self._open())} if len(self._open()) > 1 else {}
        self.verdict.show_text(heading, found.verdict, everything)
        before = found.before
        for number, (proposal, card) in enumerate(zip(found.proposals, self.cards, strict=False), 1):
            assert before
            text = " ".join(describe(found.plan.board, change) for change in proposal.changes)
            effect = f"The spread falls from {before.spread:.2f} to {proposal.after.spread:.2f}"
            lines = [effect + (", on top of those above." if number > 1 else ".")]
            if is_made(board, proposal.edits):
                lines.append("Accepted.")
            elif proposal not in self._open():
                lines.append("A province in it has since been locked or changed.")
            accept = {f"Accept {number}": partial(self._accept_number, number)} if not lines[1:] else {}
            card.show_text(f"{number}. {text}", lines, accept)
            before = proposal.after
        if found.proposals:
            self.figure.table.fill(rows_of(self._table()))

    def _open(self) -> list[Proposal]:
        """The proposals that can still be accepted."""
        document, found = self.model.document, self.model.balance
        proposals = found.proposals if found else ()
        return [each for each in proposals if is_open(document.board, each.edits, document.map.locked)]

    def _accept_number(self, number: int) -> None:
        assert self.model.balance
        self._accept([self.model.balance.proposals[number - 1]])

    def _accept(self, proposals: Sequence[Proposal]) -> None:
        edits = [edit for proposal in proposals for edit in proposal.edits]
        self.model.document.apply("Balance the opening", partial(with_edits, changes=edits))
