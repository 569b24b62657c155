"""What the editor's tools and commands share: the document, the view, and the picked item."""

from collections.abc import Callable, Collection, Iterable

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction

from marchland.mapmodel.edits import Crossing, EditRefused
from marchland.mapmodel.edits.decorating import Decor
from marchland.mapmodel.model import Arc, Map, Point
from marchland.ui.app.documents import MapDocument
from marchland.ui.canvas import MapView
from marchland.ui.editor.text_entry import MapEntry

Edit = Callable[[Map], Map]
Picked = Crossing | Arc | Decor

_REFUSAL_MS = 3000


def crossings_of(map: Map) -> tuple[Crossing, ...]:
    """The map's special crossings, arrows, barriers, canals and straits, the topmost first."""
    return (*map.setup.variant.crossings, *map.arrows, *map.barriers, *map.canals, *map.straits)


class EditorState(QObject):
    """Either provinces are selected (in the document), or one border, crossing or decoration is `picked`."""

    picked_changed = Signal()
    taken = Signal(object)
    """Asks for the Select tool, with this picked."""

    def __init__(self, document: MapDocument, view: MapView) -> None:
        super().__init__(view)
        self.document, self.view = document, view
        self.entry = MapEntry(view)
        self.picked: Picked | None = None
        self.picks = 0
        """How many things have been picked. An edit to the picked one does not count."""
        self.refused_at: Point | None = None
        self.shows_reach = True
        self.context_entries: Callable[[], list[QAction | None]] = list
        """The commands that suit what is selected or picked."""
        self._seen = document.map
        self._fade = QTimer(self, singleShot=True, interval=_REFUSAL_MS)
        self._fade.timeout.connect(self._forget_refusal)
        document.changed.connect(self._follow)
        document.selection_changed.connect(self._unpick_if_selected)

    @property
    def map(self) -> Map:
        return self.document.map

    def apply(self, label: str, edit: Edit, *, run: object = None) -> bool:
        """Make one undoable step. If it is refused, show why and mark the place."""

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
        """As `apply`, and then select the new provinces or pick the new crossing."""
        before = self.map
        if self.apply(label, edit):
            old = set(crossings_of(before))
            if provinces := self.map.provinces.keys() - before.provinces.keys():
                self.select(provinces)
            elif things := [thing for thing in crossings_of(self.map) if thing not in old]:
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
        self.picks += thing != self.picked
        self._show_picked(thing)

    def _show_picked(self, thing: Picked | None) -> None:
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

    def _unpick_if_selected(self) -> None:
        if self.document.selection:
            self.pick(None)

    def _follow(self) -> None:
        """An edit replaces the picked item with a new value, so find and pick that."""
        before, after, picked = self._seen, self.map, self.picked
        self._seen, self.refused_at = after, None
        replacements: Collection[Picked] = ()
        if isinstance(picked, Arc):
            if picked in after.arcs:
                return
            replacements = [
                a for a in after.arcs - before.arcs if (a.left, a.right) == (picked.left, picked.right)
            ]
        elif isinstance(picked, Decor):
            old, new = ((*map.decorations, *map.artwork) for map in (before, after))
            if picked in new:
                return
            same_place = new[old.index(picked)] if len(old) == len(new) and picked in old else None
            self._show_picked(same_place if type(same_place) is type(picked) else None)
            return
        elif picked:
            if picked in crossings_of(after):
                return
            replacements = [
                t for t in set(crossings_of(after)) - set(crossings_of(before)) if type(t) is type(picked)
            ]
        self.pick(next(iter(replacements)) if len(replacements) == 1 else None)
