"""The Help menu's dialogs."""

from collections.abc import Iterator

from PySide6 import __version__ as qt_version
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QMenu,
    QMenuBar,
    QMessageBox,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from marchland import __version__
from marchland.ui.widgets.layouts import DIALOG_MARGIN, column
from marchland.ui.widgets.tab_order import Dialog

_ABOUT = f"""
<h2>Marchland {__version__}</h2>
<p>A map editor and game board for Diplomacy and its variants, where the picture is the rules.</p>
<p>Diplomacy was invented by Allan B. Calhamer. Its name is a trademark of its publisher,
which has no part in this program.</p>
<p><b>Geography</b>: Natural Earth (public domain).<br>
<b>Lettering</b>: Charis SIL, by SIL International (SIL Open Font License).<br>
<b>Icons</b>: Material Design Icons, by Pictogrammers (Apache 2.0), through QtAwesome.<br>
<b>Built with</b> Qt and PySide {qt_version} (LGPL 3), Shapely and GEOS, NumPy, SciPy, pyproj, lxml,
msgspec, Pillow, pyqtgraph, superqt, RapidFuzz, resvg, svgelements, tinycss2, cssselect2, ReportLab, chardet,
filelock, platformdirs, mail-parser-reply, Pebble, rustworkx, tabulate, tree-sitter and Click.</p>
"""
_GESTURES = (
    ("Zoom about the pointer", "Wheel, or pinch"),
    ("Pan", "Middle button, Space and drag, two fingers, or arrows"),
    ("Cancel", "Esc"),
)


def show_about(parent: QWidget) -> None:
    QMessageBox.about(parent, "About Marchland", _ABOUT)


def show_shortcuts(parent: QWidget, bar: QMenuBar) -> None:
    """Read from the menus, so that it lists those of the mode in front and cannot fall out of date."""
    dialog, tree = Dialog(parent), QTreeWidget()
    tree.setAlternatingRowColors(True)
    dialog.setWindowTitle("Keyboard shortcuts")
    dialog.finished.connect(dialog.deleteLater)
    tree.setAccessibleName("Keyboard shortcuts")
    tree.setHeaderLabels(["Action", "Keys"])
    sections = {"On the map": list(_GESTURES)}
    for entry in bar.actions():
        if isinstance(menu := entry.menu(), QMenu):
            sections[entry.iconText()] = list(_shortcuts(menu))
    bold = tree.font()
    bold.setBold(True)
    for title, rows in sections.items():
        if rows:
            heading = QTreeWidgetItem(tree, [title])
            heading.setFont(0, bold)
            heading.addChildren([QTreeWidgetItem(list(row)) for row in rows])
    tree.expandAll()
    tree.resizeColumnToContents(0)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(tree, buttons, margin=DIALOG_MARGIN))
    dialog.resize(660, 560)
    dialog.show()


def _shortcuts(menu: QMenu) -> Iterator[tuple[str, str]]:
    for action in menu.actions():
        if isinstance(inner := action.menu(), QMenu):
            yield from _shortcuts(inner)
        elif action.shortcuts():
            name = action.objectName() or action.iconText()  # Undo's text tells what it would take back.
            yield name, action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
