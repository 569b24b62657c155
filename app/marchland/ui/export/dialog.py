"""One dialog for every picture of a map or a game."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QHBoxLayout,
    QVBoxLayout,
    QWidget,
)

from marchland.atlas.model import Map
from marchland.errors import MarchlandError
from marchland.formats.targets import check_target
from marchland.game import MASTER, PUBLIC, Session
from marchland.prose import counted
from marchland.render.artwork import layers_shown
from marchland.render.export import pdf
from marchland.render.export.options import Format, Options, format_named
from marchland.render.export.plates import plates
from marchland.render.export.sheet import Sheet
from marchland.render.export.writing import check_size, font_note
from marchland.storing import write_atomic
from marchland.ui.export.form import OptionsForm, choose
from marchland.ui.export.preview import Preview
from marchland.ui.export.target import ask_path, remember_folder
from marchland.ui.export.waiting import export_with_progress, fetch_artwork
from marchland.ui.shell.tabbing import Dialog
from marchland.ui.shell.widgets import label
from marchland.ui.tasks import Task

_PREVIEW_ARTWORK = 1000
_PAUSE_MS = 120


def show_export_dialog(
    parent: QWidget,
    map: Map,
    session: Session | None = None,
    viewer: str | None = None,
    name: str = "map",
    phase: str | None = None,
    report: bool = False,
) -> Path | None:
    """Ask what to export, and do it. Returns the file, if one was saved.

    `viewer` is who sits at the window, by default the game master; `phase` is the one to offer first.
    With `report` it opens on what is published: the public's picture, with its words.
    """
    dialog = ExportDialog(parent, map, session, MASTER if viewer is None else viewer, name)
    dialog.form.show_phase(phase)
    if report:
        choose(dialog.form.viewer, PUBLIC)
        for box in (dialog.form.heading, dialog.form.legend, dialog.form.report):
            box.setChecked(True)
    dialog.exec()
    dialog.deleteLater()
    return dialog.saved


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget | None, map: Map, session: Session | None, viewer: str, name: str
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a picture")
        self._map, self._session, self._name = map, session, name
        self.saved: Path | None = None
        self.form, self.preview = OptionsForm(map, session, viewer), Preview()
        self.note = label()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy_button = buttons.addButton("Cop&y", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.copy_button.setToolTip("Copy the picture to the clipboard")
        self.save_button.setDefault(True)
        self._lay_out(buttons)

        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._refresh)
        self.form.changed.connect(self._pause.start)
        buttons.rejected.connect(self.reject)
        self.save_button.clicked.connect(self._save)
        self.copy_button.clicked.connect(self._copy)
        QShortcut(QKeySequence.StandardKey.Copy, self).activated.connect(self.copy_button.click)
        self._artwork_width = 0
        if layers_shown(map):
            work = partial(fetch_artwork, map, _PREVIEW_ARTWORK)
            Task(self, work, lambda _: self._show_artwork(), lambda error: self.note.setText(str(error)))
        self._refresh()

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        side = QVBoxLayout()
        side.addWidget(self.form)
        side.addStretch()
        side.addWidget(self.note)
        side.addWidget(buttons)
        whole = QHBoxLayout(self)
        whole.addWidget(self.preview, 1)
        whole.addSpacing(6)
        whole.addLayout(side)

    def _show_artwork(self) -> None:
        self._artwork_width = _PREVIEW_ARTWORK
        self._refresh()

    def _refresh(self) -> None:
        options = self.form.options()
        sheets = [
            Sheet(plate, options, self._artwork_width) for plate in plates(self._map, self._session, options)
        ]
        pages, fault = [], ""
        try:
            check_size(sheets, options)
            pages = pdf.pages(sheets, options) if options.format is Format.PDF else []
        except MarchlandError as error:
            fault = f"Too large: {error}."
        # Of a whole game, the last phase with orders says the most.
        self.preview.display(sheets[-2:][0], [page.area for page in pages if options.poster])
        self.note.setText(fault or f"{_summary(options, sheets, pages)}\n{font_note(self._map)}".strip())
        self.save_button.setEnabled(not fault)
        self.copy_button.setEnabled(not fault and not options.whole_game)

    def _copy(self) -> None:
        if data := self._export(replace(self.form.options(), format=Format.PNG, paper=None, poster=0)):
            image = QImage.fromData(data)
            if image.isNull():  # Qt reads no picture of over 256 MB.
                self.note.setText("That is too large for the clipboard. Save it, or choose a smaller width.")
                return
            QGuiApplication.clipboard().setImage(image)
            self.note.setText(f"Copied, {image.width()} × {image.height()} pixels.")

    def _save(self) -> None:
        options = self.form.options()
        try:
            if (path := self._ask_path(options)) and (data := self._export(options)):
                write_atomic(path, data)
                remember_folder(path)
                self.saved = path
                self.accept()
        except MarchlandError as error:
            self.note.setText(f"Nothing was saved. {error}")

    def _ask_path(self, options: Options) -> Path | None:
        suffix = options.format.suffix
        phase = self._session and not options.whole_game and (options.phase or self._session.phase)
        # An SVG picture must not take the name of the map's own file.
        ending = phase or ("picture" if options.format is Format.SVG else "")
        if not (
            path := ask_path(self, f"{self._name} {ending}".strip(), self.form.format.currentText(), suffix)
        ):
            return None
        check_target(path, "picture")
        if format_named(path.suffix) not in (None, options.format):
            raise MarchlandError(f"{path}: the name should end in {suffix}, or the format be changed")
        return path

    def _export(self, options: Options) -> bytes | None:
        self.save_button.setEnabled(False)
        self.copy_button.setEnabled(False)
        try:
            picture = export_with_progress(self, self._map, self._session, options)
        except MarchlandError as error:
            self.note.setText(f"Nothing was saved. {error}")
            return None
        finally:
            self.save_button.setEnabled(True)
            self.copy_button.setEnabled(not options.whole_game)
        self.form.remember()
        return picture


def _summary(options: Options, sheets: list[Sheet], pages: list[pdf.Page]) -> str:
    if options.paper:
        across, down = (round(side / 10) for side in pdf.printed_size(pages[0]))
        return f"{counted(len(pages), 'page')} of {options.paper.title()}: {across} × {down} cm"
    size = f"{options.width} × {max(sheet.height(options.width) for sheet in sheets)} pixels"
    return f"{len(sheets)} {'pages' if pages else 'frames'} of {size}" if len(sheets) > 1 else size
