"""An unexpected error saves the work and is reported; the window stays open."""

import platform
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from PySide6 import __version__ as qt_version
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from marchland import __version__
from marchland.errors import MarchlandError
from marchland.ui.shell.questions import Question

_COPY = "Copy Report"
_FRAMES = 8
_KEPT = (
    "Your work is safe: whatever was unsaved has a copy, which the next start will offer. You can carry on."
)
_NOT_KEPT = "No copy of your unsaved work could be made. Save it now, under a new name."


class Reporter:
    """Stands in for `sys.excepthook`. `rescue` saves the work, and says whether it could."""

    def __init__(self, window: QWidget, rescue: Callable[[], bool], refuse: Callable[[str], None]) -> None:
        self._window, self._rescue, self._refuse = window, rescue, refuse
        self._seen: set[tuple[str, ...]] = set()

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, MarchlandError):
            self._refuse(str(error))
            return
        frames = traceback.extract_tb(trace)[-_FRAMES:]
        places = tuple(
            f"{'/'.join(Path(f.filename).parts[-2:])}, line {f.lineno}, in {f.name}" for f in frames
        )
        try:
            kept = self._rescue()
        except Exception:  # The fault being reported may lie in saving itself.
            kept = False
        # A fault in painting comes back with every frame.
        if places not in self._seen:
            self._seen.add(places)
            sys.__excepthook__(kind, error, trace)
            versions = f"Marchland {__version__}, Python {platform.python_version()}, Qt {qt_version}"
            report = [f"{kind.__name__}: {error}", *reversed(places), f"{versions}, {platform.system()}"]
            QTimer.singleShot(0, self._window, lambda: self._show(report, kept))

    def _show(self, report: list[str], kept: bool) -> None:
        text, answers = _KEPT if kept else _NOT_KEPT, ["Carry On", _COPY]
        question = Question(self._window, "Something went wrong", text, answers, report, "bug-outline")
        question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def copy_if_asked() -> None:
            if question.answer == _COPY:
                QApplication.clipboard().setText("\n".join(report))

        question.accepted.connect(copy_if_asked)
        question.open()
