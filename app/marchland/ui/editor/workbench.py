"""What the editor's tools and commands share: the document, the view, and the one thing that is picked."""

from collections.abc import Callable, Collection, Iterable

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction

from marchland.atlas.edits import EditRefused, MapException
from marchland.atlas.model import Arc, Map, Point
from marchland.ui.canvas import MapView
from marchland.ui.editor.entry import MapEntry
from marchland.ui.shell.documents import MapDocument

Edit = Callable[[Map], Map]
Picked = MapException | Arc

_REFUSAL_MS = 3000


def exceptions_of(map: Map) -> tuple[MapException, ...]:
    """The topmost in the picture first."""
    return (*map.arrows, *map.barriers, *map.canals, *map.straits)


class Workbench(QObject):
    """Either provinces are selected, in the document, or a border or an exception is picked, here."""

    picked_changed = Signal()

    def __init__(self, document: MapDocument, view: MapView) -> None:
        super().__init__(view)
        self.document, self.view = document, view
        self.entry = MapEntry(view)
        self.picked: Picked | None = None
        self.refused_at: Point | None = None
        self.shows_reach = True
        self.context_entries: Callable[[], list[QAction | None]] = list
        """The commands that suit what is selected or picked."""
        self._seen = document.map
        self._fade = QTimer(self, singleShot=True, interval=_REFUSAL_MS)
        self._fade.timeout.connect(self._forget_refusal)
        document.changed.connect(self._follow)
        document.selection_changed.connect(self._yield_to_selection)

    @property
    def map(self) -> Map:
        return self.document.map

    def apply(self, label: str, edit: Edit, *, run: object = None) -> bool:
        """Make one undoable step. A refusal is said, and marked where it happened."""

        def marking(map: Map) -> Map:
            try:
                return edit(map)
            except EditRefused as refusal:
                self._mark(refusal.at)
                raise

        self.refused_at = None
        self.view.toast.hide()
        return self.document.apply(label, marking, run=run)

    def create(self, label: str, edit: Edit) -> None:
        """As `apply`, and then select the new provinces or pick the new exception."""
        before = self.map
        if self.apply(label, edit):
            old = set(exceptions_of(before))
            if provinces := self.map.provinces.keys() - before.provinces.keys():
                self.select(provinces)
            elif things := [thing for thing in exceptions_of(self.map) if thing not in old]:
                self.pick(things[-1])  # A canal or a strait may also move arrows to other coasts.

    def refuse(self, reason: str, at: Point | None = None) -> None:
        self._mark(at)
        self.view.refuse(reason)

    def select(self, provinces: Iterable[str]) -> None:
        self.pick(None)
        self.document.select(provinces)

    def pick(self, thing: Picked | None) -> None:
        if thing:
            self.document.select(())
        if thing != self.picked:
            self.picked = thing
            self.picked_changed.emit()
            self.view.refresh()

    def _mark(self, at: Point | None) -> None:
        self.refused_at = at
        self._fade.start()
        self.view.refresh()

    def _forget_refusal(self) -> None:
        self.refused_at = None
        self.view.refresh()

    def _yield_to_selection(self) -> None:
        if self.document.selection:
            self.pick(None)

    def _follow(self) -> None:
        """Values are replaced, not changed, so what was picked gives way to what took its place."""
        before, after, picked = self._seen, self.map, self.picked
        self._seen, self.refused_at = after, None
        heirs: Collection[Picked] = ()
        if isinstance(picked, Arc):
            if picked in after.arcs:
                return
            heirs = [a for a in after.arcs - before.arcs if (a.left, a.right) == (picked.left, picked.right)]
        elif picked:
            if picked in exceptions_of(after):
                return
            heirs = [
                t for t in set(exceptions_of(after)) - set(exceptions_of(before)) if type(t) is type(picked)
            ]
        self.pick(next(iter(heirs)) if len(heirs) == 1 else None)
