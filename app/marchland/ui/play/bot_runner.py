"""Runs the bots on a thread while the people think, so that Resolve seldom has to wait for them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from marchland.errors import MarchlandError
from marchland.game.bot_seats import ADVISER
from marchland.game.record import Node
from marchland.game.snapshot import Snapshot
from marchland.ui.play.model import PlayModel
from marchland.ui.tasks import Task
from marchland.wording import capitalised, counted

_DELAY_MS = 900
"""How long bots that nobody waits for hold back, so that they do not make the units' glide stutter."""
PACE_MS = 1300
"""How long a phase's results stay on show in a game that is being watched."""


class BotRunner(QObject):
    changed = Signal()
    """`waiting`, `watching` or `suggesting` may have changed, or one more bot has decided."""

    def __init__(self, model: PlayModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model, self._session = model, model.controller.session
        self.watching = False
        """Phases in which only bots act follow one another."""
        self._then: Callable[[], object] | None = None
        self._deciding: Task | None = None
        self._suggestion: Task | None = None
        self._unanswered: object = None
        """What a bot was last asked and has not answered. It is asked again only if somebody waits."""
        self._seen = self._situation(model.snapshot)
        self._delay = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._delay.timeout.connect(self._run_next)
        self.pace = QTimer(self, singleShot=True, interval=PACE_MS)
        self.pace.timeout.connect(self._watch_on)
        model.changed.connect(self._follow)
        model.left_to_bots.connect(self._resolve)
        self._delay.start()

    @property
    def waiting(self) -> bool:
        """Whether something is to be done as soon as the bots have decided."""
        return self._then is not None

    @property
    def suggesting(self) -> bool:
        return bool(self._suggestion and self._suggestion.running)

    @property
    def progress(self) -> str:
        """What is being waited for, in words."""
        if self.suggesting:
            return "Thinking of a suggestion…"
        if self.watching:
            return "The bots are playing"
        return f"Waiting for {counted(len(self._undecided), 'bot')}…" if self.waiting else ""

    def when_decided(self, then: Callable[[], object]) -> None:
        """Do something once every bot has decided, unless the game or the phase on show changes first."""
        self._then, self._unanswered = then, None
        self._run_next()

    def watch(self) -> None:
        self.watching = True
        self._watch_on()

    def stop(self) -> None:
        self.watching, self._then = False, None
        self.pace.stop()
        self.changed.emit()

    def shut(self) -> None:
        self.stop()
        self._delay.stop()
        for task in filter(None, (self._deciding, self._suggestion)):
            task.cancel()

    @property
    def _undecided(self) -> tuple[str, ...]:
        return self._session.bot_seats.undecided(self._session.record)

    def _situation(self, snapshot: Snapshot) -> object:
        """All that a person can change. The clock's ticks are not among it."""
        record = self._session.record
        return record.current, record.node, record.table, snapshot.showing.past, snapshot.viewer

    def _follow(self, snapshot: Snapshot) -> None:
        if (situation := self._situation(snapshot)) != self._seen:
            self._seen = situation
            self.stop()
        if snapshot.bots:
            self._delay.start()

    def _resolve(self) -> None:
        self.when_decided(self._model.resolve)

    def _run_next(self) -> None:
        """Set the next bot thinking, or do what waited for the last."""
        record = self._session.record
        if undecided := self._undecided:
            question = record.node.position, record.table.bots
            busy = self.suggesting or (self._deciding and self._deciding.running)
            if not busy and question != self._unanswered:
                self._unanswered = question
                decide = partial(self._session.bot_seats.decide, record, undecided[0])
                self._deciding = Task(self, decide, self._decided, self._failed)
        elif self._then:
            then, self._then = self._then, None
            if not self._model.attempt(then):
                self.stop()
        self.changed.emit()

    def _decided(self, _: object) -> None:
        self._unanswered = None
        self._run_next()

    def _failed(self, error: MarchlandError) -> None:
        if self.waiting:
            self._model.document.refused.emit(capitalised(str(error)))
        self.stop()

    def _watch_on(self) -> None:
        if self._model.snapshot.only_bots_act:
            self.when_decided(self._play_on)
        else:
            self.stop()
            self._model.screen.look_at(self._session.record.current)

    def _play_on(self) -> None:
        self._model.resolve()
        self.watching = True  # Resolving stopped the watch, as any change does.
        self.pace.start()
        self._run_next()

    # Suggestions

    def suggest(self) -> None:
        """Have the active seat's draft completed, as one step that can be undone."""
        shown, seat, record = self._model.snapshot, self._model.active, self._session.record
        if seat in shown.seats and not self.suggesting:
            work = partial(self._session.bot_seats.suggest, record, seat, ADVISER, shown.showing.ahead)
            self._suggestion = Task(
                self, work, partial(self._take_suggestion, seat, shown, record.node), self._suggestion_failed
            )
            self.changed.emit()

    def _take_suggestion(self, seat: str, asked: Snapshot, node: Node, orders: tuple[str, ...]) -> None:
        model, shown, name = self._model, self._model.snapshot, asked.name(seat)
        same_phase = self._session.record.node.position is node.position
        if not (same_phase and seat in shown.seats and shown.showing.ahead == asked.showing.ahead):
            pass  # The phase is gone, or somebody else is looking.
        elif shown.orders[seat].readings != asked.orders[seat].readings:
            model.focus(seat, model.unit)
            self.suggest()
        elif not orders:
            hint = " Take some orders away to have others suggested." if shown.orders[seat].readings else ""
            model.said.emit(f"There is nothing to add for {name}.{hint}")
        else:
            with model.controller.drafting(shown.viewer, seat, "Suggestion") as drafts:
                drafts.give(seat, orders, shown.showing.ahead)
            model.said.emit(f"Suggested {counted(len(orders), 'order')} for {name}.")
        self._run_next()

    def _suggestion_failed(self, error: MarchlandError) -> None:
        self._model.document.refused.emit(capitalised(str(error)))
        self._run_next()
