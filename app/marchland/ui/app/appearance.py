"""The light and dark colour schemes, and the style sheet."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from marchland.bundled import resource
from marchland.ui.app.preferences import settings

SCHEMES = {"System": Qt.ColorScheme.Unknown, "Light": Qt.ColorScheme.Light, "Dark": Qt.ColorScheme.Dark}

_Role = QPalette.ColorRole
# Roles, with their colour in the light and in the dark.
_COLOURS = (
    ((_Role.Window,), "#f4f2ed", "#2a2e33"),
    ((_Role.Button,), "#f7f6f2", "#383d44"),
    ((_Role.Base, _Role.ToolTipBase), "#ffffff", "#202327"),
    ((_Role.AlternateBase,), "#f8f6f1", "#26292e"),
    ((_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText), "#24282c", "#e6e4df"),
    ((_Role.PlaceholderText,), "#6c7075", "#9da2a8"),
    ((_Role.Highlight, _Role.Accent), "#2b6a85", "#3d83a1"),
    ((_Role.HighlightedText,), "#ffffff", "#ffffff"),
    ((_Role.Link, _Role.LinkVisited), "#1f6482", "#7cc0dd"),
    ((_Role.Mid,), "#cfcbc2", "#474d55"),
    ((_Role.Midlight,), "#e7e4dc", "#353a40"),
)
_STYLE = """
QToolBar { border: none; spacing: 2px; padding: 3px; }
QToolBar#main { border-bottom: 1px solid palette(mid); }
QToolBar::separator { background: palette(mid); width: 1px; height: 1px; margin: 5px; }
QToolButton#mode { border: 1px solid palette(mid); border-radius: 5px; padding: 3px 10px;
    background: palette(base); font-weight: bold; }
QToolButton#mode:hover, QToolButton#mode:focus { border-color: palette(highlight); }
QToolButton#mode:checked { background: palette(highlight); color: palette(highlighted-text);
    border-color: palette(highlight); }
QFrame#order-bar { border-bottom: 1px solid palette(mid); }
QFrame#order-bar QToolBar { spacing: 6px; }
QToolButton#entry { border: 1px solid palette(highlight); border-radius: 4px; padding: 2px 6px;
    background: palette(base); }
QToolButton#entry:hover, QToolButton#entry:checked { background: palette(highlight);
    color: palette(highlighted-text); }
QFrame#dock-title { background: palette(midlight); }
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked,
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked { width: 12px; height: 12px;
    border: 1px solid palette(placeholder-text); border-radius: 2px; background: palette(base); }
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked { background: palette(highlight);
    border-color: palette(highlight); image: url("TICK"); }
QCheckBox::indicator:checked:disabled { background: palette(mid); border-color: palette(mid); }
QTabWidget::pane { border: none; border-top: 1px solid palette(mid); }
QTabBar::tab { border: none; border-bottom: 2px solid transparent; padding: 4px 10px;
    color: palette(placeholder-text); }
QTabBar::tab:hover { color: palette(text); }
QTabBar::tab:selected { color: palette(text); border-bottom-color: palette(highlight); }
QTabBar::tab:selected:focus { background: palette(midlight); }
QMainWindow > QTabBar { qproperty-drawBase: 0; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QStatusBar { border-top: 1px solid palette(mid); }
QStatusBar::item { border: none; }
QFrame#card { background: palette(base); border: 1px solid palette(mid); border-radius: 8px; }
QFrame#banner { background: palette(midlight); border-bottom: 2px solid palette(highlight); }
QPushButton#primary { background: palette(highlight); color: palette(highlighted-text); font-weight: bold;
    border: 2px solid palette(highlight); border-radius: 4px; padding: 4px 16px; }
QPushButton#primary:hover, QPushButton#primary:focus { border-color: palette(text); }
QPushButton#primary:disabled { background: palette(midlight); color: palette(placeholder-text);
    border-color: palette(midlight); }
QPushButton#row { border: 1px solid transparent; border-radius: 5px; padding: 7px 8px; text-align: left; }
QPushButton#row:hover { background: palette(midlight); }
QPushButton#row:focus { border-color: palette(highlight); }
QLabel#quiet { color: palette(placeholder-text); }
"""


def application_icon() -> QIcon:
    return QIcon(str(resource("icons", "marchland.svg")))


def chosen_scheme() -> str:
    name = str(settings().value("appearance"))
    return name if name in SCHEMES else "System"


def choose_scheme(name: str) -> None:
    settings().setValue("appearance", name)
    apply_appearance()


def apply_appearance() -> None:
    """Apply the chosen light or dark scheme. Styles other than Fusion keep the platform's colours."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    hints, scheme = application.styleHints(), SCHEMES[chosen_scheme()]
    hints.setColorScheme(scheme)
    application.setStyleSheet("")
    if application.style().name() == "fusion":
        shown = hints.colorScheme() if scheme is Qt.ColorScheme.Unknown else scheme
        application.setPalette(_palette(dark=shown is Qt.ColorScheme.Dark))
    application.setStyleSheet(_STYLE.replace("TICK", resource("icons", "tick.svg").as_posix()))


def _palette(dark: bool) -> QPalette:
    colours = {role: QColor(night if dark else day) for roles, day, night in _COLOURS for role in roles}
    palette = QPalette(colours[_Role.Button], colours[_Role.Window])
    for role, colour in colours.items():
        palette.setColor(role, colour)
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#6b7077" if dark else "#a9a8a4"))
    return palette
