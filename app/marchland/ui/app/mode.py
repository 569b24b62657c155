"""A mode is one way of working on what is open, such as Edit or Play."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDockWidget, QFrame, QMainWindow, QMenu, QTabWidget, QWidget

from marchland.ui.app.documents import Document
from marchland.ui.canvas import MapView
from marchland.ui.widgets.actions import Entries
from marchland.ui.widgets.controls import label, tool_button
from marchland.ui.widgets.layouts import row


class Mode(QMainWindow):
    """Fills the main window below its toolbar. One is made for each document, and works alone in a test.

    Being a QMainWindow, it takes toolbars (give them an object name) and docks of its own, whose layout is
    remembered. `view` starts as the central widget, and may be put inside another. Actions made with the
    mode as their parent have their shortcuts only while it is in front.

    The keys in `menus.py` are the main window's, and no mode may use them.
    """

    history_changed = Signal()
    """Emit when `undo_label` or `redo_label` may have changed. A change of the document does so already."""
    panel_asked = Signal(str)
    """Asks for Edit mode, with the dock of that title in front."""
    save_asked = Signal()
    """Asks for File > Save, which is over by the time that `emit` returns."""
    game_offered = Signal(object)
    """Asks for Play mode, with this Session in place of the window's game."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockOptions(self.DockOption.AllowTabbedDocks | self.DockOption.AllowNestedDocks)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.view = MapView()
        self.setCentralWidget(self.view)
        document.refused.connect(self.view.refuse)
        document.changed.connect(self.history_changed)

    def add_dock(
        self, title: str, widget: QWidget, area: Qt.DockWidgetArea = Qt.DockWidgetArea.RightDockWidgetArea
    ) -> QDockWidget:
        """The dock gets an entry in the View menu."""
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.toggleViewAction().setStatusTip("Show or hide this panel")
        dock.setFeatures(dock.DockWidgetFeature.DockWidgetClosable | dock.DockWidgetFeature.DockWidgetMovable)
        dock.setTitleBarWidget(_title_bar(dock))
        dock.setWidget(widget)
        widget.setAccessibleName(widget.accessibleName() or title)
        self.addDockWidget(area, dock)
        return dock

    def show_dock(self, title: str) -> None:
        if dock := self.findChild(QDockWidget, title):
            dock.show()
            dock.raise_()

    # The main window asks for these four each time that the mode comes to the front: make the actions once.

    def menus(self) -> list[QMenu]:
        """Shown in the menu bar between View and Help."""
        return []

    def edit_entries(self) -> Entries:
        """Added to the Edit menu, after Undo and Redo."""
        return ()

    def view_entries(self) -> Entries:
        """Added to the View menu, after the zooms."""
        return ()

    def toolbar_entries(self) -> list[QAction | None]:
        """Added to the main toolbar. A QWidgetAction puts a widget there."""
        return []

    def undo_label(self) -> str | None:
        """What Undo would take back, such as "Split province", or None if there is nothing."""
        return None

    def redo_label(self) -> str | None:
        return None

    def undo(self) -> None:
        pass

    def redo(self) -> None:
        pass

    def export_viewers(self) -> tuple[str, ...]:
        """The seats whose views File > Export offers besides the public's."""
        return ()

    def phase_shown(self) -> str | None:
        """The past phase that is on show, which File > Export offers first."""
        return None

    def enter(self) -> None:
        """The mode has come to the front."""
        self.view.setFocus()

    def commit_typing(self) -> None:
        """Take any text that is typed but not yet entered. Called before saving, closing or leaving."""
        self.view.setFocus()  # A field takes its text when it loses the focus.

    def leave(self) -> None:
        """Another mode is about to take its place."""
        self.view.cancel()

    def shut(self) -> None:
        """Its document or the window is closing: end whatever runs in the background."""
        for view in self.findChildren(MapView):
            view.free_tiles()


def _title_bar(dock: QDockWidget) -> QFrame:
    """Qt's own has a close button that cannot be seen in the dark."""
    bar, title = QFrame(), label(dock.windowTitle(), bold=True, wrap=False)
    bar.setObjectName("dock-title")
    dock.windowTitleChanged.connect(title.setText)
    close = tool_button(f"Close {dock.windowTitle()}", "close", dock.close)
    close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    bar.setLayout(row((title, 1), close, margin=(10, 0, 2, 0)))
    return bar
