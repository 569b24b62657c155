"""What Play mode exports: a phase's report with its picture, the private briefings, and the game's record."""

from functools import partial

from PySide6.QtWidgets import QWidget

from marchland.errors import MarchlandError
from marchland.overwriting import write_exports
from marchland.ui.app.file_dialogs import check_not_saved_work, choose_folder, choose_save_path
from marchland.ui.app.saving import file_stem, folder_of
from marchland.ui.play.model import PlayModel
from marchland.ui.tasks import one_by_one
from marchland.wording import counted


def export_report(parent: QWidget, model: PlayModel) -> None:
    from marchland.ui.dialogs.export import show_export_dialog

    session, name = model.controller.session, file_stem(model.document)
    shown = model.snapshot
    at = shown.previous if shown.showing.past is None else shown.moment
    phase = None if at is None else session.position(shown.viewer, at).phase
    show_export_dialog(parent, model.document.map, session, shown.export_viewers, name, phase, report=True)


def export_briefings(parent: QWidget, model: PlayModel) -> None:
    from marchland.render.export.briefings import powers_to_brief, write_briefing

    if not (folder := choose_folder(parent, "A Folder for the Briefings", folder_of(model.document))):
        return
    write = partial(write_briefing, model.controller.session, folder=folder)
    try:
        saved = one_by_one(parent, "Drawing the briefings…", powers_to_brief(model.controller.session), write)
    except MarchlandError as error:
        model.document.refused.emit(str(error))
    else:
        model.said.emit(f"Saved {counted(saved, 'briefing')} in {folder.name}.")


def export_saved_game(parent: QWidget, model: PlayModel) -> None:
    from marchland.exporters.saved_game import saved_game

    document, stem = model.document, file_stem(model.document)
    data, notes = saved_game(document.session, stem, model.snapshot.viewer)
    suggested = folder_of(document) / f"{stem} record.json"
    if path := choose_save_path(parent, "Export the game's record", suggested, "JSON", ".json"):
        check_not_saved_work(path)
        write_exports({path: data}, force=True)
        model.said.emit(" ".join([f"Saved {path.name}.", *notes]))
