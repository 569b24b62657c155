"""Putting the panels around the map."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDockWidget, QWidget

from marchland.mapmodel.edits.decorating import Decor
from marchland.ui.app.mode import Mode
from marchland.ui.editor.panels.artwork import ArtworkLayers
from marchland.ui.editor.panels.decoration import DecorationFields
from marchland.ui.editor.panels.inspector import Inspector
from marchland.ui.editor.panels.look import LetteringAndUnits, ThemeAndColours
from marchland.ui.editor.panels.panel import Panel
from marchland.ui.editor.panels.powers import Powers
from marchland.ui.editor.panels.problems import Problems
from marchland.ui.editor.panels.province_table import ProvinceTable
from marchland.ui.editor.panels.rules import Rules
from marchland.ui.editor.panels.unit_kinds import UnitKinds
from marchland.ui.editor.panels.variant import Variant
from marchland.ui.editor.state import EditorState
from marchland.ui.widgets.actions import action
from marchland.ui.widgets.layouts import column, scroll_area, widget_of

_RIGHT, _BOTTOM = Qt.DockWidgetArea.RightDockWidgetArea, Qt.DockWidgetArea.BottomDockWidgetArea
_WIDTH_IN_LINES = 23
_ENTRIES = (
    ("Province", "map-marker-outline", "Name, terrain, centre, owner and unit of the selected provinces"),
    ("Powers", "flag-outline", "The powers, with their names and colours"),
    ("Variant", "book-open-outline", "Title, rules, victory, builds and unit kinds"),
    ("Look", "palette-outline", "Names, font, unit symbols, theme, colours and pictures"),
    ("Problems", "alert-circle-outline", "What would spoil a game or mislead a player"),
    ("Province table", "table", "Every province, to sort and to change many at once"),
    ("Rules", "gavel", "Fog, transforming, the last year, the calendar, and every special rule in words"),
)


def _add_tab(mode: Mode, title: str, *panels: Panel) -> QDockWidget:
    content = widget_of(column(*panels, None, spacing=0))
    scroller = scroll_area(content, sideways=True)
    scroller.setMinimumWidth(_WIDTH_IN_LINES * scroller.fontMetrics().height())
    dock = mode.add_dock(title, scroller)
    # The tab names it, so all that it needs above is a strip to drag it by.
    dock.setTitleBarWidget(handle := widget_of(column(margin=(0, 6, 0, 0))))
    handle.setCursor(Qt.CursorShape.OpenHandCursor)
    # Qt only moves a tab that is behind out of sight, where it would still be filled and tabbed through.
    content.hide()
    dock.visibilityChanged.connect(content.setVisible)
    return dock


def add_panels(mode: Mode, editor: EditorState) -> list[QAction]:
    """Give Edit mode its docks. Returns an action that brings up each, for a menu."""
    document = editor.document
    problems, pictures = Problems(document, mode.view), ArtworkLayers(document)
    inspector, decoration = Inspector(document), DecorationFields(editor)
    tabs = [
        _add_tab(mode, "Province", inspector, decoration),
        _add_tab(mode, "Powers", Powers(document)),
        _add_tab(mode, "Variant", Variant(document), UnitKinds(document)),
        _add_tab(mode, "Look", LetteringAndUnits(document), ThemeAndColours(document), pictures),
    ]
    rules = _add_tab(mode, "Rules", Rules(document))
    listing = mode.add_dock("Problems", problems)
    table = mode.add_dock("Province table", ProvinceTable(document, mode.view), _BOTTOM)
    _arrange(mode, [*tabs[:3], rules, *tabs[3:]], listing, table)
    problems.summary_changed.connect(
        lambda summary: listing.setWindowTitle(f"Problems: {summary}" if summary else "Problems")
    )
    decoration.hide()
    editor.picked_changed.connect(partial(_show_picked, editor, tabs[0], inspector, decoration))
    pictures.taken.connect(editor.taken)
    for panel in mode.findChildren(Panel):
        panel.finished.connect(mode.view.setFocus)

    return [
        action(
            mode,
            title,
            partial(_bring_up, dock, dock is table),
            icon_name=icon_name,
            keys=f"Alt+{n}",
            hint=hint,
        )
        for n, ((title, icon_name, hint), dock) in enumerate(
            zip(_ENTRIES, [*tabs, listing, table, rules], strict=True), 1
        )
    ]


def _show_picked(editor: EditorState, dock: QDockWidget, inspector: Panel, decoration: Panel) -> None:
    """The first tab shows a decoration while one is picked."""
    if (is_decor := isinstance(editor.picked, Decor)) == decoration.isHidden():
        inspector.setVisible(not is_decor)
        decoration.setVisible(is_decor)
        dock.setWindowTitle("Decoration" if is_decor else dock.objectName())
        if is_decor:
            dock.raise_()


def _arrange(mode: Mode, tabs: list[QDockWidget], problems: QDockWidget, table: QDockWidget) -> None:
    mode.setCorner(Qt.Corner.BottomRightCorner, _RIGHT)
    for first, second in pairwise(tabs):
        mode.tabifyDockWidget(first, second)
    tabs[0].raise_()
    mode.resizeDocks([tabs[0], problems], [480, 140], Qt.Orientation.Vertical)
    table.hide()


def _bring_up(dock: QDockWidget, toggles: bool) -> None:
    """The table takes so much room that its key also puts it away."""
    dock.setVisible(not (toggles and dock.isVisible()))
    dock.raise_()
    controls = (each for each in dock.findChildren(QWidget) if each.isVisible() and each.isEnabled())
    if first := next(
        (each for each in controls if each.accessibleName() and each.focusPolicy() & Qt.FocusPolicy.TabFocus),
        None,
    ):
        first.setFocus(Qt.FocusReason.ShortcutFocusReason)
