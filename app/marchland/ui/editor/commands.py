"""The editor's menu commands, for the selection, the picked border or crossing, and the page."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from marchland.board import Terrain
from marchland.mapmodel import edits
from marchland.mapmodel.edits.decorating import Decor
from marchland.mapmodel.model import Arc, Arrow, Barrier, Map
from marchland.mapmodel.naming import is_placeholder
from marchland.mapmodel.shapes import arcs_of, outline
from marchland.ui.app.start_game import PLACE_POWERS
from marchland.ui.editor.hit_test import kind_of
from marchland.ui.editor.page_dialog import PageDialog
from marchland.ui.editor.state import EditorState
from marchland.ui.editor.tools import grips
from marchland.ui.editor.tools.naming import ask_name
from marchland.ui.widgets.actions import action

_NAME_TURN = 15


class Commands(QObject):
    def __init__(self, editor: EditorState, parent: QWidget) -> None:
        super().__init__(parent)
        self._editor, self._parent = editor, parent
        self._seeds = count()
        self._make_selecting()
        self._make_province_commands()
        self._make_border_commands()
        self._make_crossing_commands()
        self._make_page_commands()
        editor.context_entries = self._context_entries
        for signal in (editor.document.changed, editor.document.selection_changed, editor.picked_changed):
            signal.connect(self._enable)
        self._enable()

    def _action(
        self, text: str, keys: str, hint: str, run: Callable[[], object], icon: str = "", toggle: bool = False
    ) -> QAction:
        made = action(
            self._parent, text, keys=keys, hint=hint, icon_name=icon, checked=False if toggle else None
        )
        # Not `toggled`, which also fires when a toggle is only being brought up to date.
        made.triggered.connect(lambda: run())
        return made

    def _make_selecting(self) -> None:
        editor, new = self._editor, self._action
        self.delete = new("&Delete", "Delete", "Delete what is selected.", self._delete, "trash-can-outline")
        self.delete.setShortcuts([QKeySequence("Delete"), QKeySequence("Ctrl+Backspace")])
        self.selecting = [
            new(
                "Select &All", "Ctrl+A", "Select every province.", lambda: editor.select(editor.map.provinces)
            ),
            new("Select &None", "Ctrl+Shift+A", "Select nothing.", lambda: editor.select(())),
            new(
                "&Invert Selection",
                "Ctrl+Shift+I",
                "Select the provinces that are not selected.",
                self._invert,
            ),
        ]
        # In a dock these keys belong to its lists and tables.
        for own in (self.delete, self.selecting[0]):
            self._parent.removeAction(own)
            editor.view.addAction(own)
            own.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def _make_province_commands(self) -> None:
        new = self._action
        self.rename = new("Re&name", "F2", "Type the selected province’s name on the map.", self._rename)
        self.merge = new("&Merge", "Ctrl+M", "Make the selected provinces one.", self._merge, "vector-union")
        self.on_provinces = [
            new("Supply &Centre", "Shift+O", "Give the selection centres, or take them away.", self._centres),
            new("Make &Land", "Shift+L", "Make the selection land.", partial(self._terrain, Terrain.LAND)),
            new("Make &Sea", "Shift+S", "Make the selection sea.", partial(self._terrain, Terrain.SEA)),
            new(
                "Make &Impassable",
                "Shift+I",
                "Make the selection impassable to all units.",
                partial(self._terrain, Terrain.IMPASSABLE),
            ),
            new(
                "Make Scener&y",
                "Shift+Y",
                "Keep the selection on the map, but out of the game.",
                self._scenery,
            ),
        ]
        self.on_names = [
            new("Turn Name Le&ft", ",", "Turn the name anticlockwise.", partial(self._turn, -_NAME_TURN)),
            new("Turn Name Ri&ght", ".", "Turn the name clockwise.", partial(self._turn, _NAME_TURN)),
            new(
                "&Place Automatically",
                "Shift+P",
                "Reset a dragged name, unit and centre.",
                self._auto_place,
            ),
        ]

    def _make_border_commands(self) -> None:
        def restyling(text: str, keys: str, how: str, edit: Callable[[Map, Iterable[Arc]], Map]) -> QAction:
            hint = f"{how} the picked border, or the selected provinces’ borders."
            label = text.replace("&", "")
            return self._action(text, keys, hint, partial(self._restyle, f"{label} borders", edit))

        self.on_borders = [
            restyling("Smoot&h", "Shift+M", "Round off", edits.smooth),
            restyling("Simplif&y", "Shift+F", "Take points out of", edits.simplify),
            restyling("&Roughen", "Shift+R", "Give a natural look to", self._roughened),
        ]

    def _make_crossing_commands(self) -> None:
        def flag(text: str, keys: str, hint: str, field: str) -> tuple[str, QAction]:
            return field, self._action(text, keys, hint, partial(self._flip, field), toggle=True)

        self.flags = dict(
            [
                flag(
                    "&Armies", "Shift+A", "Armies may use the arrow, or are stopped by the barrier.", "armies"
                ),
                flag(
                    "&Fleets", "Shift+E", "Fleets may use the arrow, or are stopped by the barrier.", "fleets"
                ),
                flag("&One Way", "Shift+W", "The arrow leads from its start to its end only.", "one_way"),
                flag("Re&treats", "Shift+T", "A dislodged unit may retreat along the arrow.", "retreats"),
                flag("&Stubs", "Shift+B", "Draw only its two ends, each saying where it leads.", "stubs"),
            ]
        )
        self.reverse = self._action(
            "Re&verse", "Shift+V", "Swap the arrow's start and end.", self._reverse, "swap-horizontal"
        )

    def _make_page_commands(self) -> None:
        self.place_powers = self._action(
            PLACE_POWERS.label,
            "Shift+H",
            "Give a map that has no powers some, with homes and units, placed evenly.",
            lambda: self._editor.apply(PLACE_POWERS.label, PLACE_POWERS.apply),
        )
        self.resize = self._action(
            "Resi&ze Page…", "Ctrl+R", "Add room around the map, or trim it.", self._resize, "resize"
        )
        self.wraps = self._action(
            "&Wrap East to West",
            "Ctrl+Shift+W",
            "Join the page’s side edges, as on a globe.",
            self._wrap,
            toggle=True,
        )

    @property
    def _selection(self) -> list[str]:
        return sorted(self._editor.document.selection)

    def _enable(self) -> None:
        picked, selected = self._editor.picked, len(self._editor.document.selection)
        self.delete.setEnabled(bool(selected or (picked and not isinstance(picked, Arc))))
        self.rename.setEnabled(selected == 1)
        self.merge.setEnabled(selected > 1)
        for each in (*self.on_provinces, *self.on_names):
            each.setEnabled(bool(selected))
        for each in self.on_borders:
            each.setEnabled(bool(selected) or isinstance(picked, Arc))
        for field, each in self.flags.items():
            each.setEnabled(hasattr(picked, field))
            each.setChecked(getattr(picked, field, False))
        self.reverse.setEnabled(isinstance(picked, Arrow))
        self.place_powers.setEnabled(not self._editor.map.setup.powers)
        self.wraps.setChecked(self._editor.map.wraps)

    def _context_entries(self) -> list[QAction | None]:
        groups = (
            [self.rename, self.merge],
            self.on_provinces,
            self.on_borders,
            self.on_names,
            [*self.flags.values(), self.reverse],
            [self.delete],
        )
        offered = ([each for each in group if each.isEnabled()] for group in groups)
        return [entry for group in offered if group for entry in (*group, None)]

    def _invert(self) -> None:
        self._editor.select(self._editor.map.provinces.keys() - self._editor.document.selection)

    def _delete(self) -> None:
        if isinstance(picked := self._editor.picked, Decor):
            self._editor.apply(f"Delete {kind_of(picked)}", lambda map: grips.changed(map, picked, None))
        elif picked and not isinstance(picked, Arc):
            self._editor.apply(f"Delete {kind_of(picked)}", lambda map: edits.remove_crossing(map, picked))
        else:
            self._editor.apply("Delete", lambda map: edits.delete(map, self._selection))

    def _rename(self) -> None:
        ask_name(self._editor, self._selection[0])

    def _merge(self) -> None:
        """The province that is kept is one with a name, else one with a centre, else the largest."""
        map = self._editor.map

        def priority(id: str) -> tuple[bool, bool, float]:
            return (
                not is_placeholder(map.provinces[id]),
                map.provinces[id].supply_centre,
                outline(map, id).area,
            )

        self._editor.apply(
            "Merge", lambda map: edits.merge(map, sorted(self._selection, key=priority, reverse=True))
        )

    def _centres(self) -> None:
        on = not all(self._editor.map.provinces[id].supply_centre for id in self._selection)
        label = "Add centre" if on else "Remove centre"
        self._editor.apply(label, lambda map: edits.set_properties(map, self._selection, supply_centre=on))

    def _terrain(self, terrain: Terrain) -> None:
        self._editor.apply("Set terrain", lambda map: edits.set_terrain(map, self._selection, terrain))

    def _scenery(self) -> None:
        self._editor.apply("Make scenery", lambda map: edits.to_scenery(map, self._selection))

    def _turn(self, degrees: int) -> None:
        def turned(map: Map) -> Map:
            for id in self._selection:
                name = self._editor.view.drawing.positions(id).name
                angle = (round(name.angle) + degrees + 180) % 360 - 180
                map = edits.set_positions(
                    map, id, name=(round(name.at[0]), round(name.at[1])), name_angle=angle
                )
            return map

        self._editor.apply("Turn name", turned, run=("turn", self._selection))

    def _auto_place(self) -> None:
        self._editor.apply("Place automatically", lambda map: edits.reset_positions(map, self._selection))

    def _restyle(self, label: str, edit: Callable[[Map, Iterable[Arc]], Map]) -> None:
        map, picked = self._editor.map, self._editor.picked
        arcs = (
            [picked] if isinstance(picked, Arc) else [a for id in self._selection for a in arcs_of(map, id)]
        )
        self._editor.apply(label, lambda map: edit(map, arcs))

    def _roughened(self, map: Map, arcs: Iterable[Arc]) -> Map:
        """Each call uses a new seed, so Undo and Roughen again gives another shape."""
        return edits.roughen(map, arcs, next(self._seeds))

    def _flip(self, field: str) -> None:
        if isinstance(old := self._editor.picked, Arrow | Barrier):
            new = replace(old, **{field: not getattr(old, field)})  # type: ignore[arg-type]
            if new.armies or new.fleets:
                self._editor.apply(
                    f"Change {kind_of(old)}", lambda map: edits.replace_crossing(map, old, new)
                )
            else:
                self._editor.refuse(f"That {kind_of(old)} would do nothing. Delete it instead.")
        self._enable()

    def _reverse(self) -> None:
        if isinstance(old := self._editor.picked, Arrow):
            shift = (
                old.path[-1][0] - old.path[-1][0] % self._editor.map.size[0] if self._editor.map.wraps else 0
            )
            path = tuple((x - shift, y) for x, y in reversed(old.path))
            new = replace(old, start=old.end, end=old.start, path=path)
            self._editor.apply("Reverse arrow", lambda map: edits.replace_crossing(map, old, new))

    def _resize(self) -> None:
        PageDialog(self._editor).open()

    def _wrap(self) -> None:
        self._editor.apply("Wrap around", lambda map: edits.set_wraps(map, not map.wraps))
        self._enable()
