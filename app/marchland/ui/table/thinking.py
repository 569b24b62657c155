"""The bots at the table. They think on a thread, while the people do, so that Resolve seldom has to wait."""

from collections.abc import Callable
from copy import copy
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from marchland.errors import MarchlandError
from marchland.prose import capitalised, counted
from marchland.ui.table.sitting import Sitting
from marchland.ui.tasks import Task

_QUIET_MS = 900
"""How long bots that nobody waits for hold back, so that they do not make the units' glide stutter."""
PACE_MS = 1300
"""How long a phase's results stay on show in a game that is being watched."""


class Thinking(QObject):
    changed = Signal()
    """`waiting`, `watching` or `advising` may have changed, or one more bot has decided."""

    def __init__(self, sitting: Sitting, parent: QObject) -> None:
        super().__init__(parent)
        self._sitting, self._session = sitting, sitting.session
        self.watching = False
        """Phases in which only bots act follow one another."""
        self._then: Callable[[], object] | None = None
        self._pondering: Task | None = None
        self._advice: Task | None = None
        self._failed: object = None
        """What a bot was last asked and has not answered. It is asked again only if somebody waits."""
        self._seen = self._place()
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._ponder)
        self.pace = QTimer(self, singleShot=True, interval=PACE_MS)
        self.pace.timeout.connect(self._watch_on)
        self._watchdog = QTimer(self, interval=_QUIET_MS)
        self._watchdog.timeout.connect(self._notice_crash)
        sitting.changed.connect(self._follow)
        sitting.left_to_bots.connect(self.resolve)
        self._quiet.start()

    @property
    def waiting(self) -> bool:
        """Whether something is to be done as soon as the bots have decided."""
        return self._then is not None

    @property
    def advising(self) -> bool:
        return bool(self._advice and self._advice.running)

    @property
    def progress(self) -> str:
        """What is being waited for, in words."""
        if self.advising:
            return "Thinking of a suggestion…"
        if self.watching:
            return "The bots are playing"
        return f"Waiting for {counted(len(self._session.undecided), 'bot')}…" if self.waiting else ""

    def resolve(self) -> None:
        self.when_decided(self._sitting.resolve)

    def when_decided(self, then: Callable[[], object]) -> None:
        """Do something once every bot has decided, unless the game or the phase on show changes first."""
        self._then, self._failed = then, None
        self._ponder()

    def watch(self) -> None:
        self.watching = True
        self._watch_on()

    def stop(self) -> None:
        self.watching, self._then = False, None
        self.pace.stop()
        self.changed.emit()

    def shut(self) -> None:
        self.stop()
        self._quiet.stop()
        for task in filter(None, (self._pondering, self._advice)):
            task.cancel()

    def _place(self) -> object:
        """All that a person can change by a deed. The clock's ticks are not among it."""
        record = self._session.record
        return record.current, record.node, record.table, self._sitting.reviewing, self._sitting.seated

    def _follow(self) -> None:
        if self._place() != self._seen:
            self._seen = self._place()
            self.stop()
        if self._session.bots:
            self._quiet.start()

    def _ponder(self) -> None:
        """Set the next bot thinking, or do what waited for the last."""
        if undecided := self._session.undecided:
            question = self._session.record.node.position, self._session.bots
            if not self._busy and question != self._failed:
                self._failed = question
                think = partial(copy(self._session).think, undecided[0])
                self._pondering = Task(self, think, self._decided, self._refuse)
                self._watchdog.start()
        elif self._then:
            then, self._then = self._then, None
            then()
        self.changed.emit()

    def _decided(self, _: None) -> None:
        self._failed = None
        self._ponder()

    def _refuse(self, error: MarchlandError) -> None:
        if self.waiting:
            self._sitting.document.refused.emit(capitalised(str(error)))
        self.stop()

    def _notice_crash(self) -> None:
        """A task whose bot has crashed reports that itself, and calls nobody. Stop waiting for it."""
        if not self._busy:
            self._watchdog.stop()
            if self.waiting:
                self.stop()
            self.changed.emit()

    @property
    def _busy(self) -> bool:
        return self.advising or bool(self._pondering and self._pondering.running)

    def _watch_on(self) -> None:
        if self._sitting.only_bots_act:
            self.when_decided(self._play_on)
        else:
            self.stop()
            self._sitting.look_at(self._session.record.current)

    def _play_on(self) -> None:
        # Resolving stops the watch, as any change does.
        if self._sitting.resolve():
            self.watching = True
            self.pace.start()
            self._ponder()
        else:
            self.stop()

    # Suggestions

    def suggest(self) -> None:
        """Have the active seat's draft completed, as one step that can be undone."""
        sitting, seat = self._sitting, self._sitting.active
        if seat in sitting.seats and not self.advising:
            asked = self._question(seat), self._session.draft(seat)
            work = partial(copy(self._session).suggest, seat)
            self._advice = Task(self, work, partial(self._advise, seat, *asked), self._no_advice)
            self._watchdog.start()
            self.changed.emit()

    def _question(self, seat: str) -> object:
        session = self._session
        return session.record.node.position, session.writing_ahead, seat in self._sitting.seats

    def _advise(self, seat: str, question: object, draft: tuple[str, ...], orders: tuple[str, ...]) -> None:
        sitting, name = self._sitting, self._sitting.name(seat)
        if question != self._question(seat):
            pass  # The phase is gone, or somebody else is looking.
        elif draft != self._session.draft(seat):
            sitting.focus(seat, sitting.unit)
            self.suggest()
        elif not orders:
            hint = " Take some orders away to have others suggested." if draft else ""
            sitting.said.emit(f"There is nothing to add for {name}.{hint}")
        elif sitting.change("Suggestion", lambda session: session.give(seat, "\n".join(orders))):
            sitting.said.emit(f"Suggested {counted(len(orders), 'order')} for {name}.")
        self._ponder()

    def _no_advice(self, error: MarchlandError) -> None:
        self._sitting.document.refused.emit(capitalised(str(error)))
        self._ponder()
