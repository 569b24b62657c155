"""Someone at the game board, who has only a mouse and a keyboard."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QMenu, QMenuBar

from marchland.ui.widgets.actions import fill
from tools.driving import LEFT, PLAIN, Hand


class Player(Hand):
    """A place may also be a coast, such as "SPA/NC"."""

    def __init__(self, mode):
        super().__init__(mode.view)
        self.mode, self.pane, self.model = mode, mode.pane, mode.model
        self.session = mode.document.session

    def pixel(self, place):
        named_coast = isinstance(place, str) and "/" in place
        return super().pixel(self.view.drawing.unit_position(place) if named_coast else place)

    @property
    def orders(self):
        return sorted(order for orders in self.session.record.node.drafts.values() for order in orders)

    @property
    def viewer(self):
        return self.model.snapshot.viewer

    @property
    def undecided(self):
        return self.session.bot_seats.undecided(self.session.record)

    @property
    def lit(self):
        return set(self.mode.ordering.picker.places)

    @property
    def toast(self):
        return self.view.toast.text() if self.view.toast.isVisible() else ""

    @property
    def dialog(self):
        dialog = [each for each in self.mode.findChildren(QDialog) if each.isVisible()][-1]
        dialog.activateWindow()
        QApplication.processEvents()
        assert QApplication.activeWindow() is dialog
        return dialog

    def tap(self, widget, point=None, event=QTest.mouseClick):
        """A click that goes through the window, so that it lands on whatever is really in front."""
        QApplication.processEvents()
        assert widget.isVisible()
        window = widget.window()
        event(window.windowHandle(), LEFT, PLAIN, widget.mapTo(window, point or widget.rect().center()))

    def push(self, text, within=None):
        buttons = (within or self.mode).findChildren(QAbstractButton)
        named = [b for b in buttons if b.isVisible() and text in (b.text(), b.toolTip(), b.accessibleName())]
        assert named, f"no button says {text!r}"
        self.tap(named[0])
        self.return_to_window()

    def answer_next(self, text):
        """Be ready to push a button of a dialog that holds up whatever opened it."""
        timer = QTimer(self.mode, interval=1)

        def look():
            if dialog := QApplication.activeModalWidget():
                timer.stop()
                self.push(text, dialog)

        timer.timeout.connect(look)
        timer.start()

    def return_to_window(self):
        """What a window manager does when a dialog closes."""
        if not (QApplication.activeModalWidget() or QApplication.activePopupWidget()):
            self.mode.activateWindow()
            assert QTest.qWaitForWindowActive(self.mode)

    def choose(self, *path):
        """Click an entry of the menus: `choose("Game", "Hot Seat")`."""
        if not self.mode.findChild(QMenuBar):
            fill(self.mode.menuBar(), self.mode.menus())
            QApplication.processEvents()
        holder = self.mode.menuBar()
        for name in path:
            entry = next(each for each in holder.actions() if each.text().replace("&", "") == name)
            assert entry.isEnabled()
            point = holder.actionGeometry(entry).center()
            if isinstance(holder, QMenu):
                QTest.mouseMove(holder, point - QPoint(2, 0))
            QTest.mouseClick(holder, LEFT, PLAIN, point)
            holder = entry.menu() if name != path[-1] else None
        self.return_to_window()

    def open_tab(self, name):
        bar = self.pane.tabs.tabBar()
        index = [bar.tabText(n) for n in range(bar.count())].index(name)
        assert bar.isTabVisible(index)
        self.tap(bar, bar.tabRect(index).center())
        QApplication.processEvents()

    def row(self, text):
        return next(row for row in self.pane.orders.rows if row.text == text)

    def tap_row(self, text, x=60, event=QTest.mouseClick):
        self.tap_item(self.pane.orders, self.pane.orders.rows.index(self.row(text)), x, event)

    def tap_item(self, listing, number, x=30, event=QTest.mouseClick):
        QApplication.processEvents()
        listing.scrollToItem(listing.item(number))
        box = listing.visualItemRect(listing.item(number))
        self.tap(listing.viewport(), QPoint(x % box.width(), box.top() + 8), event)

    def keys(self, *sequences):
        """To whatever has the keyboard."""
        for sequence in sequences:
            stroke = QKeySequence(sequence)[0]
            QTest.keyClick(QApplication.focusWidget(), stroke.key(), stroke.keyboardModifiers())

    def type(self, text):
        for letter in text:
            if letter == "\n":
                QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
            else:
                QTest.keyClicks(QApplication.focusWidget(), letter)

    def play_phase(self):
        self.push("Resolve")
        self.push("Next Phase")

    def all_words(self):
        """Every text that the window holds, shown or not."""
        words = [
            self.view.hint,
            self.pane.line.edit.text(),
            repr(self.pane.orders.rows),
            repr(self.view.scene),
        ]
        words += [each.text() for each in self.mode.findChildren(QLabel)]
        words += [repr(s.panel) for panels in (self.pane.notes, self.pane.figures) for s in panels.sections]
        return "\n".join([*words, self.mode.undo_label() or "", self.mode.redo_label() or ""])
