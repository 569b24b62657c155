"""What Play mode exports: a phase's report with its picture, the private briefings, and the game's record."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from marchland.errors import MarchlandError
from marchland.formats.file_types import saved_kind
from marchland.overwriting import write_exports
from marchland.ui.app.preferences import working_folder
from marchland.ui.app.saving import file_stem
from marchland.ui.play.model import PlayModel
from marchland.ui.tasks import one_by_one
from marchland.wording import counted


def export_report(parent: QWidget, model: PlayModel) -> None:
    from marchland.ui.dialogs.export import show_export_dialog

    session, name = model.controller.session, file_stem(model.document)
    shown = model.snapshot
    at = shown.previous if shown.showing.past is None else shown.moment
    phase = None if at is None else session.position(shown.viewer, at).phase
    show_export_dialog(parent, model.map, session, shown.export_viewers, name, phase, report=True)


def export_briefings(parent: QWidget, model: PlayModel) -> None:
    from marchland.render.export.briefings import powers_to_brief, write_briefing

    path = model.document.path
    start = path.parent if path else working_folder()
    if not (folder := QFileDialog.getExistingDirectory(parent, "A Folder for the Briefings", str(start))):
        return
    write = partial(write_briefing, model.controller.session, folder=Path(folder))
    try:
        saved = one_by_one(parent, "Drawing the briefings…", powers_to_brief(model.controller.session), write)
    except MarchlandError as error:
        model.document.refused.emit(str(error))
    else:
        model.said.emit(f"Saved {counted(saved, 'briefing')} in {Path(folder).name}.")


def export_saved_game(parent: QWidget, model: PlayModel) -> None:
    from marchland.exporters.saved_game import saved_game

    document, stem = model.document, file_stem(model.document)
    data, notes = saved_game(document.session, stem, model.snapshot.viewer)
    suggested = (document.path.parent if document.path else working_folder()) / f"{stem} record.json"
    name, _ = QFileDialog.getSaveFileName(parent, "Export the game's record", str(suggested), "JSON (*.json)")
    if name:
        if saved_kind(path := Path(name)):
            raise MarchlandError(f"{path.name} is one of Marchland's own files: choose another name")
        write_exports({path: data}, force=True)
        model.said.emit(" ".join([f"Saved {path.name}.", *notes]))
