"""Hosting phones from the window: the server's life, and saving for it."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from marchland.atomic_write import digest_of, locked, write_atomic
from marchland.errors import MarchlandError
from marchland.formats import game as game_format
from marchland.game.record import Mode, Record
from marchland.server.invitation import Invitation, SeatRequest
from marchland.ui.app.saving import LOCK_SECONDS
from marchland.ui.play.model import PlayModel
from marchland.ui.tasks import Task

if TYPE_CHECKING:
    from marchland.server.web_server import Server


class Phones(QObject):
    """The game must have a file. It is the server's `Store` too."""

    changed = Signal()
    """It has started or stopped, or a request has come or been answered."""
    _asked = Signal()
    _said = Signal(str)
    _saved = Signal(object)

    def __init__(self, model: PlayModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model, self._document = model, model.document
        self.server: Server | None = None
        self.invitation = Invitation(self._asked.emit)
        self._task: Task | None = None
        queued = Qt.ConnectionType.QueuedConnection
        self._asked.connect(self._announce_request, queued)
        self._said.connect(self._warn, queued)
        self._saved.connect(self._mark_saved, queued)

    @property
    def invitation_link(self) -> str:
        return f"{self.server.url}/join/{self.invitation.secret}" if self.server else ""

    def start(self, host: str) -> None:
        """The table goes into hot seat, so that the computer shows only what is public."""
        from marchland.render import phone_map
        from marchland.server.addresses import PORT
        from marchland.server.web_server import Server

        self.invitation = Invitation(self._asked.emit)
        serve = partial(Server, self._model.controller, self, phone_map, say=self._said.emit)
        try:
            self.server = serve(address=(host, PORT), invitation=self.invitation)
        except MarchlandError:
            self.server = serve(address=(host, 0), invitation=self.invitation)
        self._task = Task(self, self.server.run, lambda _: None, lambda _: self.stop())
        self._model.screen.set_mode(Mode.HOT_SEAT)
        self._model.screen.host_phones(True)
        self.changed.emit()

    def stop(self) -> None:
        if self.server and self._task:
            self.server.stop()
            self._task.wait()
            self.server = self._task = None
            self._model.screen.host_phones(False)
            self.changed.emit()

    def admit(self, request: SeatRequest, pins: Mapping[str, str] | None = None) -> None:
        with self.saving():
            secret = self._model.controller.make_link(request.seat, request.player, pins)
        request.answer = secret
        self.changed.emit()

    def refuse(self, request: SeatRequest) -> None:
        request.answer = ""
        self.changed.emit()

    def revoke(self, seat: str) -> None:
        with self.saving():
            self._model.controller.revoke_link(seat)
        self.changed.emit()

    def is_stale(self) -> bool:
        """Another program's change is never read unasked: the window offers to reload."""
        return False

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Any thread may use it."""
        yield
        document = self._document
        assert document.path
        with document.file_lock, locked(document.path, document.digest, LOCK_SECONDS):
            session = copy.copy(document.session)
            write_atomic(document.path, data := game_format.dumps(session))
            document.digest = digest_of(data)
        self._saved.emit(session.record)

    def _mark_saved(self, record: Record) -> None:
        if self._document.path and record is self._document.session.record:
            self._document.mark_saved(self._document.path)

    def _warn(self, text: str) -> None:
        self._document.refused.emit(text)

    def _announce_request(self) -> None:
        for request in self.invitation.waiting[-1:]:
            name = self._model.snapshot.name(request.seat)
            self._model.said.emit(
                f"{request.player} asks to play {name}. Admit them in Game > Invite Phones."
            )
        self.changed.emit()
