"""An unexpected error saves the work and is reported; the window stays open."""

import sys
import threading

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from marchland.bug_report import bug_report
from marchland.errors import MarchlandError
from marchland.game.registry import blame
from marchland.ui.app.window import MainWindow
from marchland.ui.widgets.message_boxes import Question
from marchland.wording import capitalised

_COPY = "Copy Report"
_KEPT = (
    "Your work is safe: whatever was unsaved has a copy, which the next start will offer. You can carry on."
)
_NOT_KEPT = "No copy of your unsaved work could be made. Save it now, under a new name."


class Reporter(QObject):
    """Tells the user of errors and warnings, from whichever thread they come."""

    warned = Signal(str)
    _raised = Signal(object)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[tuple[str, ...]] = set()
        self._raised.connect(self._handle)
        self.warned.connect(self._post, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = lambda kind, error, trace: self._raised.emit(error)
        threading.excepthook = lambda raised: self._raised.emit(raised.exc_value)

    def rescue(self) -> bool:
        """Whether all unsaved work has a copy."""
        try:
            return self._window.files.autosave.write_now()
        except Exception:  # The fault being reported may lie in saving itself.
            return False

    def _post(self, text: str) -> None:
        self._window.banners.post(text, text, {})

    def _handle(self, error: BaseException) -> None:
        if isinstance(error, MarchlandError):
            self._window.refuse(str(error))
            return
        lines, kept = bug_report(error), self.rescue()
        # A fault in painting comes back with every frame.
        if (places := tuple(lines[1:])) in self._seen:
            self._window.statusBar().showMessage(f"The same thing went wrong again: {lines[0]}", 4000)
            return
        self._seen.add(places)
        if sys.stderr:
            print(*lines, sep="\n  ", file=sys.stderr)
        broken = blame(error)
        QTimer.singleShot(0, self, lambda: self._show(lines, kept, broken))

    def _show(self, lines: list[str], kept: bool, broken: str | None) -> None:
        heading, text = "Something went wrong", _KEPT if kept else _NOT_KEPT
        if broken:
            heading, text = "A plug-in went wrong", f"{capitalised(broken)}\n\n{text}"
        question = Question(self._window, heading, text, ["Carry On", _COPY], lines, "bug-outline")
        question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def copy_if_asked() -> None:
            if question.answer == _COPY:
                QApplication.clipboard().setText("\n".join(lines))

        question.accepted.connect(copy_if_asked)
        question.open()
