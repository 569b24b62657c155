"""Running the window."""

import atexit
import signal
import sys
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from marchland.ui.shell.appearance import application_icon, dress
from marchland.ui.shell.crash import Reporter
from marchland.ui.shell.notices import Notices
from marchland.ui.shell.opening import Foreign, Opened
from marchland.ui.shell.window import MainWindow

_START_MS = 1500


def run(
    opened: Opened | Foreign | None, mode: str | None, notices: Notices, settled: Callable[[], None]
) -> int:
    """Show what was opened, or else an empty page if a mode is asked for, or else the start screen.

    `settled` is called when the start is over.
    """
    application = QApplication.instance() or QApplication(["marchland"])
    QApplication.setApplicationName("Marchland")
    QApplication.setDesktopFileName("marchland")
    QApplication.setWindowIcon(application_icon())
    dress()
    QApplication.styleHints().colorSchemeChanged.connect(lambda: QTimer.singleShot(0, dress))
    # Python's usual 5 ms turns would let a worker thread hold up every frame.
    sys.setswitchinterval(0.0005)
    # Qt's loop would not notice Ctrl+C. Like a kill, it leaves unsaved work to be recovered.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow()
    reporter = Reporter(window)
    reporter.install()
    notices.pass_to(reporter.warned.emit)
    # Python ends at once, past every hook but this one, if a plug-in calls sys.exit inside a slot.
    atexit.register(reporter.rescue)
    window.show()
    QTimer.singleShot(0, window, lambda: window.files.begin(opened, mode))
    QTimer.singleShot(_START_MS, window, settled)
    status = application.exec()
    atexit.unregister(reporter.rescue)
    return status
