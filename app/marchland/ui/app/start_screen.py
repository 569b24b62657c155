"""The start screen."""

import html
import math
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from marchland.bundled import bundled_maps
from marchland.formats.game import is_game
from marchland.ui.app.appearance import application_icon
from marchland.ui.app.preferences import recent_files
from marchland.ui.app.thumbnails import SUMMARY, TITLE, fetch_thumbnail
from marchland.ui.overrides import qt_override
from marchland.ui.widgets.actions import literal
from marchland.ui.widgets.controls import button, label
from marchland.ui.widgets.layouts import column, row, widget_of

_SIDE_WIDTH = 300
_PAST_THE_FRAME = 1.05


class _Thumbnail(QWidget):
    """Fills its space with the middle of a picture."""

    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.image = self._scaled = QImage()
        self.setMinimumSize(200, 90)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_image(self, image: QImage) -> None:
        self.image, self._scaled = image, QImage()
        self.update()

    @qt_override
    def paintEvent(self, event: QPaintEvent) -> None:
        shape = QPainterPath()
        shape.addRoundedRect(QRectF(self.rect()).adjusted(0, 0, 0, 10), 7, 7)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipPath(shape)
            painter.fillRect(self.rect(), self.palette().midlight())
            if self.image.isNull():
                return
            ratio, covering = self.devicePixelRatioF(), Qt.AspectRatioMode.KeepAspectRatioByExpanding
            size = self.image.size().scaled(self.size() * ratio * _PAST_THE_FRAME, covering)
            if self._scaled.size() != size:
                self._scaled = self.image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            painter.scale(1 / ratio, 1 / ratio)
            spare = self.size() * ratio - size
            painter.drawImage(spare.width() // 2, spare.height() * 2 // 3, self._scaled)

    @qt_override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self.clicked.emit()


class _Card(QFrame):
    chosen = Signal(Path, str)

    def __init__(self, name: str, path: Path) -> None:
        super().__init__()
        self.setObjectName("card")
        self._thumbnail = _Thumbnail()
        self._thumbnail.clicked.connect(lambda: self.chosen.emit(path, "play"))
        self._title, self._summary = label(name.title(), scale=1.25, bold=True), label(" ", quiet=True)
        edit = button("Edit", lambda: self.chosen.emit(path, "edit"), icon_name="pencil-outline")
        play = button("Play", self._thumbnail.clicked.emit, icon_name="play", kind="primary")
        play.setAccessibleName(f"Play {name}")
        edit.setAccessibleName(f"Edit a copy of {name}")
        foot = QGridLayout()
        foot.setContentsMargins(14, 10, 14, 12)
        foot.setVerticalSpacing(2)
        foot.setHorizontalSpacing(8)
        foot.setColumnStretch(0, 1)
        foot.addWidget(self._title, 0, 0)
        foot.addWidget(self._summary, 1, 0)
        foot.addWidget(edit, 0, 1, 2, 1)
        foot.addWidget(play, 0, 2, 2, 1)
        self.setLayout(column((self._thumbnail, 1), foot, spacing=0))
        fetch_thumbnail(self, path, self._show, lambda error: self._summary.setText(str(error)))

    def _show(self, image: QImage) -> None:
        self._thumbnail.show_image(image)
        self._title.setText(image.text(TITLE))
        self._summary.setText(image.text(SUMMARY))


class StartScreen(QWidget):
    chosen = Signal(Path, str)
    """A file, and the mode to open it in, or "" for whichever suits it."""
    new_asked = Signal()
    world_asked = Signal()
    invention_asked = Signal()
    trace_asked = Signal()
    open_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Start screen")
        self._recent, cards = column(spacing=0), QGridLayout()
        self.setLayout(row(self._side(), (cards, 1), margin=(36, 28, 36, 28), spacing=36))
        cards.setSpacing(18)
        maps = bundled_maps()
        columns = math.ceil(math.sqrt(len(maps)))
        for n, (name, path) in enumerate(maps.items()):
            card = _Card(name, path)
            card.chosen.connect(self.chosen)
            cards.addWidget(card, *divmod(n, columns))
            cards.setColumnStretch(n % columns, 1)

    def _side(self) -> QWidget:
        logo = QLabel(pixmap=application_icon().pixmap(56))
        brand = row(logo, 10, (label("Marchland", scale=2.4, bold=True), 1), spacing=0)
        motto = label("Draw a Diplomacy variant and play on it. The picture is the rules.", quiet=True)
        starts = (
            ("New map…", "map-plus", self.new_asked),
            ("From the world…", "earth", self.world_asked),
            ("Invent a map…", "dice-multiple-outline", self.invention_asked),
            ("Trace a picture…", "image-edit-outline", self.trace_asked),
            ("Open a map, a game or an SVG…", "folder-open-outline", self.open_asked),
        )
        buttons = (button(f" {text}", asked.emit, icon_name=name, kind="row") for text, name, asked in starts)
        recent = label("Recent", bold=True)
        side = widget_of(column(brand, 12, motto, 24, *buttons, 24, recent, 6, self._recent, None, spacing=0))
        side.setFixedWidth(_SIDE_WIDTH)
        return side

    @qt_override
    def showEvent(self, event: QShowEvent) -> None:
        while (item := self._recent.takeAt(0)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        paths = recent_files()
        for path in paths:
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, _SIDE_WIDTH - 50)
            icon_name = "chess-rook" if is_game(path) else "map-outline"
            entry = button(
                f" {literal(name)}", partial(self.chosen.emit, path, ""), icon_name=icon_name, kind="row"
            )
            entry.setToolTip(f"<nobr>{html.escape(str(path))}</nobr>")
            self._recent.addWidget(entry)
        if not paths:
            self._recent.addWidget(label("Nothing yet. You can also drop a file on this window.", quiet=True))
