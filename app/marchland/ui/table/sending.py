"""What is sent to the players after a phase: its report with its picture, and their private briefings."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from marchland.errors import MarchlandError
from marchland.prose import counted
from marchland.ui.shell.preferences import working_folder
from marchland.ui.shell.progress import one_by_one
from marchland.ui.shell.saving import file_stem
from marchland.ui.table.sitting import Sitting


def export_report(parent: QWidget, sitting: Sitting) -> None:
    from marchland.ui.export import show_export_dialog

    session, name = sitting.session, file_stem(sitting.document)
    at = session.previous if sitting.reviewing is None else sitting.reviewing
    phase = None if at is None else session.position(sitting.viewer, at).phase
    show_export_dialog(parent, sitting.map, session, sitting.viewer, name, phase, report=True)


def export_briefings(parent: QWidget, sitting: Sitting) -> None:
    from marchland.render.export.briefings import briefed, write_briefing

    path = sitting.document.path
    start = path.parent if path else working_folder()
    if not (folder := QFileDialog.getExistingDirectory(parent, "A Folder for the Briefings", str(start))):
        return
    write = partial(write_briefing, sitting.session, folder=Path(folder))
    try:
        saved = one_by_one(parent, "Drawing the briefings…", briefed(sitting.session), write)
    except MarchlandError as error:
        sitting.document.refused.emit(str(error))
    else:
        sitting.said.emit(f"Saved {counted(saved, 'briefing')} in {Path(folder).name}.")
