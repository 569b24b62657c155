"""The dialog that saves or copies a picture of a map or a game."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImage,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QShortcut,
)
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QSizePolicy,
    QWidget,
)

from marchland.errors import MarchlandError
from marchland.game import PUBLIC
from marchland.game.session import Session
from marchland.mapmodel.model import Map
from marchland.overwriting import write_exports
from marchland.render.artwork import render_artwork, visible_artwork
from marchland.render.export import pdf
from marchland.render.export.layout import PageLayout
from marchland.render.export.options import Content, Format, Options, format_named
from marchland.render.export.pictures import artwork_width, check_size, export, omissions
from marchland.render.export.scenes import leaves_out_orders, select_scenes
from marchland.ui.app.file_dialogs import ask_path, check_not_saved_work, remember_folder
from marchland.ui.dialogs.export.form import OptionsForm
from marchland.ui.overrides import qt_override
from marchland.ui.tasks import ProgressDialog, Task
from marchland.ui.widgets.controls import label
from marchland.ui.widgets.layouts import DIALOG_MARGIN, column, row
from marchland.ui.widgets.tab_order import Dialog
from marchland.wording import counted

_PREVIEW_ARTWORK = 1000
_PREVIEW_MARGIN = 12
_PAUSE_MS = 120


def show_export_dialog(
    parent: QWidget,
    map: Map,
    session: Session | None = None,
    viewers: Sequence[str] = (),
    name: str = "map",
    phase: str | None = None,
    report: bool = False,
) -> Path | None:
    """Ask what to export, and do it. Returns the file, if one was saved.

    It starts on the public's view of `phase`, and also offers the views of `viewers`.
    With `report` the heading, the legend and the report start switched on.
    """
    dialog = ExportDialog(parent, map, session, viewers, name)
    dialog.form.show_phase(phase)
    if report:
        for box in (dialog.form.heading, dialog.form.legend, dialog.form.report):
            box.setChecked(True)
    dialog.exec()
    dialog.deleteLater()
    return dialog.saved


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget | None, map: Map, session: Session | None, viewers: Sequence[str], name: str
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a picture")
        self._map, self._session, self._name = map, session, name
        self.saved: Path | None = None
        self.form, self.preview = OptionsForm(map, session, viewers), Preview()
        self.note = label()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy_button = buttons.addButton("Cop&y", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.copy_button.setToolTip("Copy the picture to the clipboard")
        self.save_button.setDefault(True)
        side = column(self.form, None, self.note, buttons)
        self.setLayout(row((self.preview, 1), 6, side, margin=DIALOG_MARGIN))

        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._refresh)
        self.form.changed.connect(self._pause.start)
        buttons.rejected.connect(self.reject)
        self.save_button.clicked.connect(self._save)
        self.copy_button.clicked.connect(self._copy)
        QShortcut(QKeySequence.StandardKey.Copy, self).activated.connect(self.copy_button.click)
        self._artwork_width = 0
        if visible_artwork(map):
            work = partial(_fetch_artwork, map, _PREVIEW_ARTWORK)
            Task(self, work, lambda _: self._show_artwork(), lambda error: self.note.setText(str(error)))
        self._refresh()

    def _show_artwork(self) -> None:
        self._artwork_width = _PREVIEW_ARTWORK
        self._refresh()

    def _refresh(self) -> None:
        options = self.form.options()
        layouts = [
            PageLayout(captioned, options, self._artwork_width)
            for captioned in select_scenes(self._map, self._session, options)
        ]
        pages, refusal = [], ""
        try:
            check_size(layouts, options)
            pages = pdf.pages(layouts, options) if options.format is Format.PDF else []
        except MarchlandError as error:
            refusal = f"Too large: {error}."
        # Of a whole game, the last phase with orders says the most.
        self.preview.display(layouts[-2:][0], [page.area for page in pages if options.poster])
        notes = (_summary(options, layouts, pages), self._secrecy(options), *omissions(self._map))
        self.note.setText(refusal or "\n".join(filter(None, notes)))
        self.save_button.setEnabled(not refusal)
        self.copy_button.setEnabled(not refusal and not options.whole_game)

    def _secrecy(self, options: Options) -> str:
        if options.viewer != PUBLIC and options.content is not Content.MAP:
            return "This picture may show secrets. Do not send it to the other players."
        if self._session and self.form.viewer.count() > 1 and leaves_out_orders(self._session, options):
            return "Orders stay secret until they are resolved. To show them, change “Seen by”."
        return ""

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
                write_exports({path: data}, force=True)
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
        # Nor should a picture with secrets take the name of the public's.
        whose = (
            "" if options.viewer == PUBLIC else f"for {self.form.viewer.currentText().removeprefix('The ')}"
        )
        stem = re.sub(r'[\\/:*?"<>|]', "_", " ".join(filter(None, (self._name, ending, whose))))
        if not (path := ask_path(self, stem, self.form.format.currentText(), suffix)):
            return None
        check_not_saved_work(path)
        if format_named(path.suffix) not in (None, options.format):
            raise MarchlandError(f"{path}: end the name in {suffix}, or choose another format")
        return path

    def _export(self, options: Options) -> bytes | None:
        self.save_button.setEnabled(False)
        self.copy_button.setEnabled(False)
        try:
            picture = draw(self, self._map, options, partial(export, self._map, self._session, options))
        except MarchlandError as error:
            self.note.setText(f"Nothing was saved. {error}")
            return None
        finally:
            self.save_button.setEnabled(True)
            self.copy_button.setEnabled(not options.whole_game)
        self.form.remember()
        return picture


class Preview(QWidget):
    """Shows the picture that would be exported, as large as fits."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(320, 280)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Preview")
        self.page_layout: PageLayout | None = None
        self.poster_pages: Sequence[QRectF] = ()
        self._image = QImage()

    @qt_override
    def sizeHint(self) -> QSize:
        return QSize(640, 560)

    def display(self, page_layout: PageLayout, poster_pages: Sequence[QRectF]) -> None:
        """`poster_pages` are the parts of the picture on each page of a poster."""
        self.page_layout, self.poster_pages, self._image = page_layout, poster_pages, QImage()
        self.update()

    @qt_override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().color(QPalette.ColorRole.Mid))
            if self.page_layout:
                self._paint_picture(painter, self.page_layout)

    def _paint_picture(self, painter: QPainter, page_layout: PageLayout) -> None:
        room, ratio = self.size() - QSize(2 * _PREVIEW_MARGIN, 2 * _PREVIEW_MARGIN), self.devicePixelRatioF()
        size = page_layout.box.size().scaled(room.toSizeF(), Qt.AspectRatioMode.KeepAspectRatio).toSize()
        if self._image.width() != (width := max(1, round(size.width() * ratio))):
            self._image = page_layout.image(width)
            self._image.setDevicePixelRatio(ratio)
        painter.translate((self.width() - size.width()) // 2, (self.height() - size.height()) // 2)
        painter.drawImage(0, 0, self._image)
        painter.scale(*[size.width() / page_layout.box.width()] * 2)
        painter.translate(-page_layout.box.topLeft())
        for pen in (QPen(QColor("white"), 0), QPen(QColor("black"), 0, Qt.PenStyle.DashLine)):
            painter.setPen(pen)
            for cut in self.poster_pages:
                painter.drawRect(cut & page_layout.box)


def draw(
    dialog: QDialog, map: Map, options: Options, make: Callable[[Callable[[int, int], None]], bytes]
) -> bytes:
    """Make an export behind a progress dialog. It is drawn on the main thread, whose caches it shares."""
    with ProgressDialog(dialog, "Drawing…") as progress:
        dialog.rejected.connect(progress.cancel)
        if visible_artwork(map):
            progress.wait_for(partial(_fetch_artwork, map, artwork_width(options)))
        return make(progress.advance)


def _fetch_artwork(map: Map, width: int) -> None:
    """Render the map's artwork into the cache, where a picture then finds it."""
    for layer in visible_artwork(map):
        render_artwork(layer, width)


def _summary(options: Options, layouts: list[PageLayout], pages: list[pdf.Page]) -> str:
    if options.paper and pages:
        across, down = (round(side / 10) for side in pdf.printed_size(pages[0]))
        return f"{counted(len(pages), 'page')} of {options.paper.title()}: {across} × {down} cm"
    size = f"{options.width} × {max(page_layout.height(options.width) for page_layout in layouts)} pixels"
    return f"{len(layouts)} {'pages' if pages else 'frames'} of {size}" if len(layouts) > 1 else size
