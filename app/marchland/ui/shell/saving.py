"""Saving documents, without ever losing work: ours or another program's."""

import re
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from marchland.bundled import is_bundled
from marchland.errors import MarchlandError
from marchland.storing import changing, digest_on_disk
from marchland.ui.shell.documents import Document, GameDocument
from marchland.ui.shell.preferences import remember_file, working_folder
from marchland.ui.shell.questions import CANCEL, ask, tell
from marchland.ui.shell.workspace import Workspace

_PATIENCE = 3
"""Seconds for which the window may stand still while a command works on the same file."""


def own_file(document: Document) -> Path | None:
    """Where Save writes without asking. A bundled map is never written: saving it makes a copy."""
    return None if document.path is None or is_bundled(document.path) else document.path


def changed_on_disk(document: Document) -> bool:
    """A file that has gone is not changed: saving puts it back and loses nothing."""
    path = own_file(document)
    return path is not None and digest_on_disk(path) not in (None, document.digest)


def write(document: Document, path: Path, over: str | None = None) -> None:
    """`over` is the digest of the file that may be replaced, or None for whatever is there."""
    with changing(path, over, _PATIENCE):
        document.write(path)
        document.digest = digest_on_disk(path)
    document.mark_saved(path)
    remember_file(path)


def save(parent: QWidget, workspace: Workspace, document: Document) -> bool:
    path = own_file(document)
    if path is None:
        return save_as(parent, workspace, document)
    if changed_on_disk(document):
        heading = f"Another program has changed {path.name}"
        answer = ask(parent, heading, "Saving over it would lose those changes.", ["Save As…", "Overwrite"])
        if answer != "Overwrite":
            return answer != CANCEL and save_as(parent, workspace, document)
        return _written(parent, document, path)
    return _written(parent, document, path, document.digest)


def save_as(parent: QWidget, workspace: Workspace, document: Document) -> bool:
    dialog = QFileDialog(parent, f"Save {document.kind}", str(_suggestion(workspace, document)))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"Marchland {document.kind}s (*{document.suffix})")
    dialog.setDefaultSuffix(document.suffix)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    if not chosen:
        return False
    if is_bundled(path := Path(chosen[0])):
        tell(parent, "That folder holds Marchland's own maps", "Save your copy somewhere else.")
        return False
    return _written(parent, document, path)


def may_close(parent: QWidget, workspace: Workspace, documents: list[Document] | None = None) -> bool:
    """Offer to save whatever would be lost, and say whether to go on."""
    for document in workspace.unsaved:
        if documents is None or document in documents:
            heading = f"Save the {document.kind} “{document.name}”?"
            answer = ask(parent, heading, "Otherwise your changes to it will be lost.", ["Save", "Discard"])
            if answer == CANCEL or (answer == "Save" and not save(parent, workspace, document)):
                return False
    return True


def file_stem(document: Document) -> str:
    if path := own_file(document):
        return path.stem
    return re.sub(r"[^\w\- ]+", "", document.map.setup.title).strip()[:80] or "Untitled"


def _suggestion(workspace: Workspace, document: Document) -> Path:
    if path := own_file(document):
        return path
    beside = workspace.source or own_file(workspace.map)
    folder = beside.parent if beside else working_folder()
    ending = " game" if isinstance(document, GameDocument) else " copy" if document.path else ""
    stem = file_stem(document) + ending
    names = (f"{stem}{f' {n}' if n > 1 else ''}{document.suffix}" for n in count(1))
    return next(path for name in names if not (path := folder / name).exists())


def _written(parent: QWidget, document: Document, path: Path, over: str | None = None) -> bool:
    try:
        write(document, path, over)
    except MarchlandError as error:
        tell(parent, f"The {document.kind} was not saved", f"{error}\n\nYour work is still open here.")
        return False
    return True
