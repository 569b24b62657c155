"""Works Edit mode as an author would, with real events alone."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QCheckBox

from tools.driving import LEFT, RIGHT, Hand


class Author(Hand):
    def __init__(self, mode):
        super().__init__(mode.view)
        self.mode, self.document = mode, mode.document

    @property
    def map(self):
        return self.document.map

    @property
    def board(self):
        return self.document.board

    @property
    def said(self):
        """The message that floats over the map."""
        return self.view.toast.text() if self.view.toast.isVisible() else ""

    def button(self, text):
        """Click a tool, an option or any other button in the window."""
        QApplication.processEvents()
        buttons = self.mode.window().findChildren(QAbstractButton)
        found = next(b for b in buttons if b.isVisible() and text in (b.text(), b.accessibleName()))
        spot = found.rect().center()
        if isinstance(found, QCheckBox):
            spot.setX(8)
        QTest.mouseClick(found, LEFT, pos=spot)

    def type(self, *lines, end=Qt.Key.Key_Return):
        """Each goes to whatever has the keyboard."""
        for line in lines:
            QTest.keyClicks(QApplication.focusWidget(), line)
            QTest.keyClick(QApplication.focusWidget(), end)

    def hold(self, *places):
        """Drag, and keep the button down."""
        self.hover(places[0])
        self.press(places[0])
        for place in places[1:]:
            self.hover(place)

    def context(self, place, text):
        """Choose an entry of the context menu."""
        self.click(place, button=RIGHT)
        menu = QApplication.activePopupWidget()
        entry = next(entry for entry in menu.actions() if entry.iconText() == text)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
