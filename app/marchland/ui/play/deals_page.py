"""The Deals tab: the viewer's deals, offers to answer, and a menu of offers to make."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from marchland.game.deal_sheet import DealRow, MenuEntry, answer_in_words
from marchland.game.dealing import REFUSALS
from marchland.game.deals import Deal
from marchland.ui.play.model import PlayModel
from marchland.ui.widgets.actions import literal
from marchland.ui.widgets.colours import BAD, scheme_colour, swatch_label, swatch_of
from marchland.ui.widgets.controls import button, label
from marchland.ui.widgets.layouts import Card, column, discard, row, scroll_area, widget_of


class DealCard(Card):
    def __init__(self, model: PlayModel, deal: DealRow) -> None:
        super().__init__()
        self._model, self.row = model, deal
        warning = label(deal.warning)
        warning.setStyleSheet(f"color: {scheme_colour(BAD).name()}")
        heading = row(swatch_label(model.snapshot.board, deal.power), (label(deal.heading, bold=True), 1))
        lines = column(heading, label(deal.text), margin=8, spacing=3)
        for line in (label(deal.note, quiet=True), warning):
            if line.text():
                lines.addWidget(line)
        if deal.answerable:
            self.accept, self.refuse = button("Accept", partial(self._answer, "")), QPushButton("Refuse")
            self.refuse.setMenu(reasons := QMenu(self.refuse))
            for reason in REFUSALS:
                reasons.addAction(reason, partial(self._answer, reason))
            lines.addLayout(row(None, self.accept, self.refuse))
        self.setLayout(lines)
        self.setAccessibleName(f"{deal.heading}: {deal.text}")

    def _answer(self, refusal: str) -> None:
        model = self._model
        model.attempt(lambda: model.controller.answer_deal(model.snapshot.viewer, self.row.deal, refusal))


class DealsPage(QWidget):
    def __init__(self, model: PlayModel) -> None:
        super().__init__()
        self._model = model
        self.cards: list[DealCard] = []
        self.offer, self.menu, self.hint = QPushButton("Offer a Deal"), QMenu(self), label(quiet=True)
        self.offer.setMenu(self.menu)
        self.menu.aboutToShow.connect(self._fill_menu)
        self._list = column(None, margin=8)
        area = scroll_area(widget_of(self._list))
        self.setLayout(column(column(self.offer, self.hint, margin=8), area, spacing=0))
        self.setAccessibleName("Deals")
        model.changed.connect(self._follow)
        model.viewer_changed.connect(self._clear_menu)
        self._follow()

    def _follow(self) -> None:
        sheet = self._model.snapshot.deals
        rows = sheet.rows if sheet else ()
        self.offer.setVisible(bool(sheet and sheet.senders))
        self.hint.setText(sheet.hint if sheet else "")
        if rows != tuple(card.row for card in self.cards):
            for card in self.cards:
                # Or Qt would pass the focus down the list, and scroll.
                if card.isAncestorOf(self.focusWidget()):
                    self.offer.setFocus()
                discard(card)
            self.cards = [DealCard(self._model, deal) for deal in rows]
            for place, card in enumerate(self.cards):
                self._list.insertWidget(place, card)

    def _clear_menu(self) -> None:
        self.menu.close()
        for below in self.menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            below.deleteLater()
        self.menu.clear()

    def _fill_menu(self) -> None:
        """Whoever orders several powers first picks the one that makes the offer."""
        self._clear_menu()
        shown = self._model.snapshot
        for sender in shown.deals.senders if shown.deals else ():
            assert shown.deals
            several = len(shown.deals.senders) > 1
            own = self._below(self.menu, f"From {shown.name(sender)}", sender) if several else self.menu
            for receiver, entries in shown.deals.menu(sender).items():
                self._add_entries(self._below(own, f"To {shown.name(receiver)}", receiver), entries)

    def _below(self, menu: QMenu, title: str, power: str) -> QMenu:
        return menu.addMenu(swatch_of(self._model.snapshot.board, power), literal(title))

    def _add_entries(self, menu: QMenu, entries: list[MenuEntry]) -> None:
        groups = {"": menu}
        for group, text, deal in entries:
            if group not in groups:
                groups[group] = menu.addMenu(literal(group))
            groups[group].addAction(literal(text), partial(self._offer, deal))

    def _offer(self, deal: Deal) -> None:
        model = self._model

        def offer() -> None:
            made = model.controller.offer_deal(model.snapshot.viewer, deal)
            model.said.emit(answer_in_words(model.snapshot.board, made))

        model.attempt(offer)
