"""Drawing an export behind a progress dialog that can be cancelled."""

from PySide6.QtCore import QCoreApplication, Qt, QThread
from PySide6.QtWidgets import QProgressDialog, QWidget

from marchland.atlas.model import Map
from marchland.errors import MarchlandError
from marchland.game import Session
from marchland.render.artwork import layers_shown, render_artwork
from marchland.render.export.options import Options
from marchland.render.export.writing import artwork_width, export
from marchland.ui.tasks import Task


def fetch_artwork(map: Map, width: int) -> None:
    """For a worker thread: into the cache, where a sheet then finds it."""
    for layer in layers_shown(map):
        render_artwork(layer, width)


def export_with_progress(parent: QWidget, map: Map, session: Session | None, options: Options) -> bytes:
    """Pages share the window's caches, so they are drawn on its thread, with events in between."""
    waiting = QProgressDialog("Drawing…", "Cancel", 0, 0, parent, minimumDuration=400, autoReset=False)
    waiting.setWindowTitle("Export")
    waiting.setWindowModality(Qt.WindowModality.WindowModal)

    def progress(done: int, total: int) -> None:
        waiting.setMaximum(total)
        waiting.setValue(done)
        QCoreApplication.processEvents()
        if waiting.wasCanceled() or not parent.isVisible():
            raise MarchlandError("Cancelled.")

    try:
        progress(0, 0)
        if layers_shown(map):
            # A fault in the artwork is met again, and raised, by the export itself.
            task = Task(parent, lambda: fetch_artwork(map, artwork_width(options)), _ignore, _ignore)
            waiting.show()
            while task.running:
                QThread.msleep(15)
                progress(0, 0)
        return export(map, session, options, progress)
    finally:
        waiting.reset()
        waiting.deleteLater()


def _ignore(_: object) -> None:
    pass
