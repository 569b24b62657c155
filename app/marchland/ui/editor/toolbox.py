"""The tools' buttons at the side of the map, and their options above it."""

from functools import partial

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QGridLayout, QLabel, QMainWindow, QSizePolicy, QToolBar, QWidget

from marchland.mapmodel.model import Arc, Arrow, Barrier
from marchland.ui.editor.commands import Commands
from marchland.ui.editor.guide import next_step
from marchland.ui.editor.hit_test import describe_item
from marchland.ui.editor.options import switch_for
from marchland.ui.editor.power_picker import PowerPicker
from marchland.ui.editor.state import EditorState, Picked
from marchland.ui.editor.tools.base import EditTool
from marchland.ui.editor.tools.brush import Brush
from marchland.ui.editor.tools.crossings import ArrowTool, BarrierTool, CanalTool, StraitTool
from marchland.ui.editor.tools.decorating import LandscapeTool, OrnamentTool, TextTool
from marchland.ui.editor.tools.drawing import Draw, Fill
from marchland.ui.editor.tools.knife import Knife
from marchland.ui.editor.tools.merge_erase import Erase, Merge
from marchland.ui.editor.tools.move_land import MoveLand
from marchland.ui.editor.tools.naming import Name
from marchland.ui.editor.tools.points import Points
from marchland.ui.editor.tools.rules import ProvinceRuleStamp, SpecialCrossingTool
from marchland.ui.editor.tools.select import Select
from marchland.ui.editor.tools.stamps import CentreStamp, HomeStamp, TerrainStamp, UnitStamp
from marchland.ui.editor.tools.stroke import natural_switch
from marchland.ui.widgets.actions import action, fill, menu
from marchland.ui.widgets.controls import label
from marchland.ui.widgets.layouts import action_button
from marchland.wording import counted


def _bar(window: QMainWindow, title: str, area: Qt.ToolBarArea) -> QToolBar:
    bar = QToolBar(title, window, movable=False)
    bar.setObjectName(title)
    bar.toggleViewAction().setVisible(False)
    window.addToolBar(area, bar)
    return bar


def _in_two_columns(actions: list[QAction]) -> QWidget:
    """One column of all the tools is taller than a laptop's screen."""
    grid = QGridLayout(holder := QWidget())
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(2)
    for number, each in enumerate(actions):
        grid.addWidget(made := action_button(each), *divmod(number, 2))
        made.setIconSize(QSize(22, 22))
    return holder


class Toolbox(QObject):
    def __init__(self, editor: EditorState, commands: Commands, window: QMainWindow) -> None:
        super().__init__(window)
        self._editor, self._commands = editor, commands
        picker, natural = PowerPicker(editor), natural_switch()
        self.powers = picker
        groups: list[list[EditTool]] = [
            [Select(editor), Points(editor), MoveLand(editor)],
            [
                Draw(editor, natural),
                Knife(editor, natural),
                Brush(editor),
                Fill(editor),
                Merge(editor),
                Erase(editor),
            ],
            [
                Name(editor),
                TerrainStamp(editor),
                CentreStamp(editor),
                HomeStamp(editor, picker),
                UnitStamp(editor, picker),
            ],
            [CanalTool(editor), StraitTool(editor), ArrowTool(editor), BarrierTool(editor)],
            [SpecialCrossingTool(editor), ProvinceRuleStamp(editor, picker)],
            [TextTool(editor), LandscapeTool(editor), OrnamentTool(editor)],
        ]
        self._tools = {type(tool): tool for group in groups for tool in group}
        self.tool = self._tools[Select]
        self._exclusive = QActionGroup(self)
        self._buttons = {kind: self._button(kind, window) for kind in self._tools}
        self.entries = [e for group in groups for e in (*(self._buttons[type(t)] for t in group), None)][:-1]
        side = _bar(window, "Tools", Qt.ToolBarArea.LeftToolBarArea)
        for number, group in enumerate(groups):
            if number:
                side.addSeparator()
            side.addWidget(_in_two_columns([self._buttons[type(tool)] for tool in group]))
        self.options_menu = menu(window, "&Options")
        self._build_options(_bar(window, "Tool Options", Qt.ToolBarArea.TopToolBarArea))
        editor.picked_changed.connect(self._show_options)
        editor.taken.connect(self._take)
        editor.document.selection_changed.connect(self._show_options)
        editor.document.changed.connect(self._follow)

    def _button(self, kind: type[EditTool], window: QMainWindow) -> QAction:
        made = action(
            window, kind.title, icon_name=kind.icon, keys=kind.shortcut, hint=kind.purpose, checked=False
        )
        made.triggered.connect(partial(self._choose, kind))
        self._exclusive.addAction(made)
        return made

    def _build_options(self, bar: QToolBar) -> None:
        commands = self._commands
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setIconSize(QSize(16, 16))
        self._title, self._picked = QLabel(), QLabel(textFormat=Qt.TextFormat.PlainText)
        self._title.setStyleSheet("font-weight: bold; padding: 0 6px;")
        # As tall as any option, so that the map stays where it is when the tool changes.
        self._title.setMinimumHeight(2 * bar.fontMetrics().height())
        self._picked.setContentsMargins(8, 0, 4, 0)
        self._picked.setMaximumWidth(500)
        bar.addWidget(self._title)
        ranks = {
            option: rank
            for tool in reversed(self._tools.values())
            for rank, option in enumerate(tool.options)
        }
        options = sorted(ranks, key=ranks.__getitem__)
        self._options = {option: bar.addWidget(option) for option in options}
        for option in options:
            option.changed.connect(self._editor.view.refresh)
            option.offered.connect(self._list_options)
        self._caption = bar.addWidget(self._picked)
        self._mirrors = {flag: bar.addWidget(switch_for(flag)) for flag in commands.flags.values()}
        for command in (commands.reverse, commands.merge, *commands.on_borders, commands.delete):
            self._mirrors[command] = self._mirror(bar, command)
        for command in self._mirrors:
            command.enabledChanged.connect(self._show_options)
        self._purpose = label(quiet=True, wrap=False)
        self._purpose.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._purpose.setMinimumWidth(1)
        self._purpose.setIndent(8)
        bar.addWidget(self._purpose)
        self.next = action(self, "", self._take_next_step, hint="Switch to the tool for the next step.")
        bar.addAction(self.next)

    def _mirror(self, bar: QToolBar, command: QAction) -> QAction:
        """A button that can be hidden while its command stays in the menus."""
        made = action(self, command.iconText(), command.trigger, hint=command.statusTip())
        made.setIcon(command.icon())
        made.setToolTip(command.toolTip())
        bar.addAction(made)
        return made

    def choose(self, kind: type[EditTool]) -> None:
        self._buttons[kind].trigger()

    def _take(self, thing: Picked) -> None:
        self.choose(Select)
        self._editor.pick(thing)

    def _choose(self, kind: type[EditTool], _checked: bool = True) -> None:
        editor, self.tool = self._editor, self._tools[kind]
        editor.entry.finish()
        editor.view.setFocus()
        if kind not in (Select, Points):
            editor.pick(None)
        self._show_options()
        self._show_next_step()
        editor.view.set_tool(self.tool)
        self._list_options()

    def _list_options(self) -> None:
        """Give the Options menu and the map the current tool's actions and shortcuts."""
        listing, view = self.options_menu, self._editor.view
        for old in listing.actions():
            view.removeAction(old)
            listing.removeAction(old)  # PySide's `clear` would destroy it.
            if old.isSeparator():
                old.deleteLater()
        for option in self.tool.options:
            fill(listing, [*option.actions(), None])
            view.addActions(option.actions())
        listing.setEnabled(bool(self.tool.options))

    def _follow(self) -> None:
        self._editor.entry.drop()
        self._show_options()
        self._show_next_step()
        self._editor.view.refresh()

    def _show_options(self) -> None:
        tool, picked = self.tool, self._editor.picked
        self._title.setText(tool.title)
        for option, place in self._options.items():
            place.setVisible(option in tool.options)
        self._picked.setText(self._subject())
        self._caption.setVisible(bool(self._picked.text()))
        for command, place in self._mirrors.items():
            place.setVisible(command.isEnabled() and bool(picked or isinstance(tool, Select | Points)))
        bare = not tool.options and not any(place.isVisible() for place in self._mirrors.values())
        self._purpose.setText(tool.purpose if bare else "")

    def _subject(self) -> str:
        """What the commands in the bar would act on."""
        map, picked, selection = self._editor.map, self._editor.picked, self._editor.document.selection
        if picked:
            ending = {Arrow: ", for:", Barrier: " stops:", Arc: ":"}.get(type(picked), "")
            return describe_item(map, picked) + ending
        if not (selection and isinstance(self.tool, Select | Points)):
            return ""
        alone = map.provinces.get(min(selection)) if len(selection) == 1 else None
        return f"{alone.name if alone else counted(len(selection), 'province')}:"

    def _show_next_step(self) -> None:
        step = next_step(self._editor.map)
        self.next.setVisible(bool(step and not isinstance(self.tool, step[1])))
        if step:
            self.next.setText(f"Next: {step[0]} ({step[1].shortcut})")

    def _take_next_step(self) -> None:
        if step := next_step(self._editor.map):
            self.choose(step[1])
