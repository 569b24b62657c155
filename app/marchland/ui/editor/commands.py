"""The editor's commands: what is done to the selection, to the thing that is picked, and to the page."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from marchland.atlas import edits
from marchland.atlas.model import Arc, Arrow, Barrier, Map
from marchland.atlas.naming import is_placeholder
from marchland.atlas.shapes import arcs_of, outline
from marchland.board import Terrain
from marchland.ui.editor.page import PageDialog
from marchland.ui.editor.picking import kind_of
from marchland.ui.editor.tools.naming import ask_name
from marchland.ui.editor.workbench import Workbench
from marchland.ui.shell.actions import action
from marchland.ui.shell.peopling import PLACE_POWERS

_NAME_TURN = 15


class Commands(QObject):
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(parent)
        self._bench, self._parent = bench, parent
        self._seeds = count()
        self._make_selecting()
        self._make_province_commands()
        self._make_border_commands()
        self._make_crossing_commands()
        self._make_page_commands()
        bench.context_entries = self._context_entries
        for signal in (bench.document.changed, bench.document.selection_changed, bench.picked_changed):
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
        bench, new = self._bench, self._action
        self.delete = new("&Delete", "Delete", "Delete what is selected.", self._delete, "trash-can-outline")
        self.delete.setShortcuts([QKeySequence("Delete"), QKeySequence("Ctrl+Backspace")])
        self.selecting = [
            new("Select &All", "Ctrl+A", "Select every province.", lambda: bench.select(bench.map.provinces)),
            new("Select &None", "Ctrl+Shift+A", "Select nothing.", lambda: bench.select(())),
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
            bench.view.addAction(own)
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
                "Close it to all units.",
                partial(self._terrain, Terrain.IMPASSABLE),
            ),
            new("Make Scener&y", "Shift+Y", "Keep it in the picture, but out of the game.", self._scenery),
        ]
        self.on_names = [
            new("Turn Name Le&ft", ",", "Turn the name anticlockwise.", partial(self._turn, -_NAME_TURN)),
            new("Turn Name Ri&ght", ".", "Turn the name clockwise.", partial(self._turn, _NAME_TURN)),
            new(
                "&Place Automatically", "Shift+P", "Put back a dragged name, unit and centre.", self._unplace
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
            ]
        )
        self.reverse = self._action(
            "Re&verse", "Shift+V", "Turn the arrow about.", self._reverse, "swap-horizontal"
        )

    def _make_page_commands(self) -> None:
        self.place_powers = self._action(
            PLACE_POWERS.label,
            "Shift+H",
            "Give a map that has no powers some, with homes and units, placed evenly.",
            lambda: self._bench.apply(PLACE_POWERS.label, PLACE_POWERS.apply),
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
        return sorted(self._bench.document.selection)

    def _enable(self) -> None:
        picked, selected = self._bench.picked, len(self._bench.document.selection)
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
        self.place_powers.setEnabled(not self._bench.map.setup.powers)
        self.wraps.setChecked(self._bench.map.wraps)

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
        self._bench.select(self._bench.map.provinces.keys() - self._bench.document.selection)

    def _delete(self) -> None:
        if (picked := self._bench.picked) and not isinstance(picked, Arc):
            self._bench.apply(f"Delete {kind_of(picked)}", lambda map: edits.remove_exception(map, picked))
        else:
            self._bench.apply("Delete", lambda map: edits.delete(map, self._selection))

    def _rename(self) -> None:
        ask_name(self._bench, self._selection[0])

    def _merge(self) -> None:
        """The one that has a name, then a centre, then most ground, swallows the others."""
        map = self._bench.map

        def claim(id: str) -> tuple[bool, bool, float]:
            return (
                not is_placeholder(map.provinces[id]),
                map.provinces[id].supply_centre,
                outline(map, id).area,
            )

        self._bench.apply(
            "Merge", lambda map: edits.merge(map, sorted(self._selection, key=claim, reverse=True))
        )

    def _centres(self) -> None:
        on = not all(self._bench.map.provinces[id].supply_centre for id in self._selection)
        label = "Add centre" if on else "Remove centre"
        self._bench.apply(label, lambda map: edits.set_facts(map, self._selection, supply_centre=on))

    def _terrain(self, terrain: Terrain) -> None:
        self._bench.apply("Set terrain", lambda map: edits.set_terrain(map, self._selection, terrain))

    def _scenery(self) -> None:
        self._bench.apply("Make scenery", lambda map: edits.to_scenery(map, self._selection))

    def _turn(self, degrees: int) -> None:
        def turned(map: Map) -> Map:
            for id in self._selection:
                name = self._bench.view.drawing.spots(id).name
                angle = (round(name.angle) + degrees + 180) % 360 - 180
                map = edits.place(map, id, name=(round(name.at[0]), round(name.at[1])), name_angle=angle)
            return map

        self._bench.apply("Turn name", turned, run=("turn", self._selection))

    def _unplace(self) -> None:
        self._bench.apply("Place automatically", lambda map: edits.unplace(map, self._selection))

    def _restyle(self, label: str, edit: Callable[[Map, Iterable[Arc]], Map]) -> None:
        map, picked = self._bench.map, self._bench.picked
        arcs = (
            [picked] if isinstance(picked, Arc) else [a for id in self._selection for a in arcs_of(map, id)]
        )
        self._bench.apply(label, lambda map: edit(map, arcs))

    def _roughened(self, map: Map, arcs: Iterable[Arc]) -> Map:
        """Undo and ask again for another shape."""
        return edits.roughen(map, arcs, next(self._seeds))

    def _flip(self, field: str) -> None:
        if isinstance(old := self._bench.picked, Arrow | Barrier):
            new = replace(old, **{field: not getattr(old, field)})  # type: ignore[arg-type]
            if new.armies or new.fleets:
                self._bench.apply(
                    f"Change {kind_of(old)}", lambda map: edits.replace_exception(map, old, new)
                )
            else:
                self._bench.refuse(f"That {kind_of(old)} would do nothing. Delete it instead.")
        self._enable()

    def _reverse(self) -> None:
        if isinstance(old := self._bench.picked, Arrow):
            shift = (
                old.path[-1][0] - old.path[-1][0] % self._bench.map.size[0] if self._bench.map.wraps else 0
            )
            path = tuple((x - shift, y) for x, y in reversed(old.path))
            new = replace(old, start=old.end, end=old.start, path=path)
            self._bench.apply("Reverse arrow", lambda map: edits.replace_exception(map, old, new))

    def _resize(self) -> None:
        PageDialog(self._bench).open()

    def _wrap(self) -> None:
        self._bench.apply("Wrap around", lambda map: edits.set_wraps(map, not map.wraps))
        self._enable()
