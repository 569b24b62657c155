"""Running the window."""

import atexit
import signal
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from marchland.ui.app.appearance import application_icon, apply_appearance
from marchland.ui.app.crash import Reporter
from marchland.ui.app.notices import Notices
from marchland.ui.app.opening import Foreign, Opened
from marchland.ui.app.window import MainWindow


def run(opened: Opened | Foreign | None, mode: str | None, notices: Notices) -> int:
    """Show what was opened, or else an empty page if a mode is asked for, or else the start screen."""
    application = QApplication.instance() or QApplication(["marchland"])
    QApplication.setApplicationName("Marchland")
    QApplication.setDesktopFileName("marchland")
    QApplication.setWindowIcon(application_icon())
    apply_appearance()
    QApplication.styleHints().colorSchemeChanged.connect(lambda: QTimer.singleShot(0, apply_appearance))
    # By default a worker thread keeps the GIL for 5 ms at a time, which would delay every frame.
    sys.setswitchinterval(0.0005)
    # Qt's loop would not notice Ctrl+C. Like a kill, it leaves unsaved work to be recovered.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow()
    reporter = Reporter(window)
    reporter.install()
    notices.pass_to(reporter.warned.emit)
    # If a plug-in calls sys.exit inside a slot, atexit is the only hook that still runs.
    atexit.register(reporter.rescue)
    window.show()
    QTimer.singleShot(0, window, lambda: window.files.begin(opened, mode))
    status = application.exec()
    atexit.unregister(reporter.rescue)
    return status
