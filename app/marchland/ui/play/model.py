"""The Qt side of the game's controller: its snapshots as a signal, and what is selected."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal

from marchland.board import province_of
from marchland.errors import MarchlandError
from marchland.formats.game import map_in
from marchland.game import Reading
from marchland.game.controller import Controller
from marchland.game.screen import Screen
from marchland.game.session import Session
from marchland.game.snapshot import Snapshot
from marchland.game.view import Result
from marchland.mapmodel.model import Map
from marchland.render.legend import as_played
from marchland.ui.app.documents import GameDocument
from marchland.wording import listed

_PHONE_PAUSE_MS = 150
"""How often, at most, the window follows what phones do."""


class PlayModel(QObject):
    changed = Signal(object)
    """There is a new snapshot."""
    viewer_changed = Signal()
    """Someone else may be looking: forget whatever was typed or shown. Comes before `changed`."""
    focused = Signal()
    """`active`, `unit` or `explained` has changed."""
    resolved = Signal()
    """Results have come on show, by resolving or by going on to them."""
    left_to_bots = Signal()
    """The people have gone on to a phase in which none of them acts."""
    said = Signal(str)
    _phone_acted = Signal()

    def __init__(self, document: GameDocument, parent: QObject) -> None:
        super().__init__(parent)
        self.document, self._record = document, document.session.record
        self.controller = Controller(document.session, document.lock)
        self.screen = Screen(self.controller, self._publish, self._follow_controller)
        self.snapshot = self.screen.snapshot
        self.active = next(iter(self.snapshot.seats), "")
        """The seat that gets an order which several could give."""
        self.unit = ""
        """The location that is selected, on the map and in the list."""
        self._selected_result: Result | None = None
        self._catching_up = QTimer(self, singleShot=True, interval=_PHONE_PAUSE_MS)
        self._catching_up.timeout.connect(self._catch_up)
        self._phone_acted.connect(self._catch_up_soon, Qt.ConnectionType.QueuedConnection)
        document.changed.connect(self._follow_document)

    @property
    def map(self) -> Map:
        """To be drawn: it has the game's own kinds of unit."""
        return as_played(map_in(self.snapshot.map_text), self.snapshot.board)

    @property
    def explained(self) -> Result | None:
        """The result whose "why?" is being answered."""
        results = self.snapshot.view.results
        if self._selected_result in results:
            return self._selected_result
        here = [r for r in results if r.why and r.at and province_of(r.at) == province_of(self.unit)]
        return here[0] if here else None

    def focus(self, seat: str = "", unit: str = "", result: Result | None = None) -> None:
        self.active = seat if seat in self.snapshot.seats else self.active
        self.unit, self._selected_result = unit, result
        self.focused.emit()

    def attempt(self, action: Callable[[], object]) -> bool:
        """Do something, or show why it is refused and return False."""
        try:
            action()
        except MarchlandError as error:
            self.document.refused.emit(str(error))
            return False
        return True

    def give(self, seat: str, text: str, run: object = None) -> Sequence[Reading]:
        readings: list[Reading] = []
        viewer, ahead = self.snapshot.viewer, self.snapshot.showing.ahead
        self.attempt(lambda: readings.extend(self.controller.give(viewer, seat, text, ahead, run)))
        return readings

    def remove(self, seat: str, order: str) -> None:
        with self.controller.drafting(self.snapshot.viewer, seat, "Remove order") as drafts:
            drafts.remove(seat, order, self.snapshot.showing.ahead)

    def change(self, label: str, change: Callable[[Session], object]) -> None:
        """Change the branches or the position, as one step that can be undone."""
        with self.controller.running(self.snapshot.viewer, label) as session:
            change(session)

    def write_ahead(self, ahead: bool) -> None:
        self.screen.show(replace(self.snapshot.showing, ahead=ahead))

    def resolve(self, dice: Mapping[str, int] | None = None, branch: str | None = None) -> None:
        before = self.snapshot
        self.screen.resolve(dice, branch)
        self.resolved.emit()
        after = self.snapshot
        out = sorted(before.public.scores.keys() - after.public.scores.keys())
        news = [f"{after.name(power)} is eliminated." for power in out]
        if missed := self.controller.session.history.missed(after.viewer):
            news.append(f"No orders came from {listed([after.name(seat) for seat in missed])}.")
        if after.branch not in before.branches:
            news.append(f"“{after.branch}” is a what-if. The real game is still “{after.real_branch}”.")
        if news:
            self.said.emit(" ".join(news))

    def step(self, by: int) -> None:
        if self.attempt(lambda: self.screen.step(by)) and by > 0 and self.snapshot.showing.past is not None:
            self.resolved.emit()

    def go_on(self) -> None:
        """From results to the next phase, and through it if the people who still play have no part in it."""
        self.step(1)
        shown = self.snapshot
        if shown.present and shown.only_bots_act and not (shown.retrying or shown.only_bots_left):
            self.left_to_bots.emit()

    def _follow_controller(self) -> None:
        if QThread.isMainThread():
            self.screen.update()
        else:
            self._phone_acted.emit()

    def _catch_up_soon(self) -> None:
        if not self._catching_up.isActive():
            self._catching_up.start()

    def _catch_up(self) -> None:
        """What phones do leaves an order that is half clicked here alone, unless it changes this view."""
        if not self.controller.is_current(self.snapshot):
            self.screen.update()

    def _follow_document(self) -> None:
        self.controller.refresh()

    def _publish(self, snapshot: Snapshot) -> None:
        before, self.snapshot = self.snapshot, snapshot
        self.unit, self._selected_result = "", None
        if self.active not in snapshot.seats:
            self.active = next(iter(snapshot.seats), "")
        if snapshot.viewer != before.viewer:
            self.viewer_changed.emit()
        self.changed.emit(snapshot)
        if (record := self.document.session.record) is not self._record:
            self._record = record
            self.document.changed.emit()
