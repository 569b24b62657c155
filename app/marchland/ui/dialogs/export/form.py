"""The controls of the export dialog. Those that do not apply to the chosen format are hidden."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSpacerItem,
    QSpinBox,
    QWidget,
)

from marchland.errors import MarchlandError
from marchland.game import MASTER, PUBLIC
from marchland.game.rules import seat_name
from marchland.game.session import Session
from marchland.limits import EXPORT_SIDE, POSTER_COLUMNS
from marchland.mapmodel.decorations import LABEL_TITLES, Labels
from marchland.mapmodel.model import Map
from marchland.mapmodel.palette import THEMES
from marchland.render.export.options import (
    ANIMATION_WIDTH,
    MIN_WIDTH,
    SECONDS,
    Content,
    Format,
    Options,
    Paper,
)
from marchland.ui.app.preferences import settings
from marchland.ui.widgets.controls import named

WHOLE_GAME, PREVIEWED = "*", "?"
_REMEMBERED = "export-choices"
_FORMATS = {
    Format.PNG: "PNG picture",
    Format.JPEG: "JPEG picture",
    Format.WEBP: "WebP picture",
    Format.SVG: "SVG drawing",
    Format.PDF: "PDF document or poster",
    Format.GIF: "Animated GIF",
}
_CONTENTS = {
    Content.MAP: "The map only",
    Content.POSITION: "The position",
    Content.ORDERS: "The orders",
    Content.RESULTS: "The orders and their results",
}


def choose(box: QComboBox, value: str) -> None:
    box.setCurrentIndex(max(0, box.findData(str(value))))


def combo_box(items: Iterable[tuple[str, str]]) -> QComboBox:
    box = QComboBox(minimumContentsLength=22)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for value, text in items:
        box.addItem(text, str(value))
    return box


def theme_box() -> QComboBox:
    return combo_box([("", "The map's theme"), *((name, theme.title) for name, theme in THEMES.items())])


def labels_box() -> QComboBox:
    return combo_box([("", "As the map has them"), *LABEL_TITLES.items()])


def labels_in(box: QComboBox) -> Labels | None:
    return Labels(box.currentData()) if box.currentData() else None


class OptionsForm(QWidget):
    """It starts on the public's view. `viewers` are the seats whose views may be chosen instead."""

    changed = Signal()

    def __init__(self, map: Map, session: Session | None, viewers: Sequence[str] = ()) -> None:
        super().__init__()
        self._session, defaults = session, Options()
        self.format = combo_box((f, text) for f, text in _FORMATS.items() if session or f is not Format.GIF)
        self.content = combo_box(list(_CONTENTS.items())[: None if session else 2])
        self.content.setCurrentIndex(self.content.count() - 1)
        self.phase = combo_box(self._phases())
        self.viewer = combo_box(self._viewers(viewers))
        self.theme, self.labels = theme_box(), labels_box()
        self.heading, self.legend = QCheckBox("&Title"), QCheckBox("&Legend")
        self.report = QCheckBox("&Report")
        self.report.setToolTip("Put the phase's report, or a power's briefing, under the map")
        self.title = named(QLineEdit(placeholderText=map.setup.title), "Title text")
        self.title.setEnabled(False)
        self.pixels = QSpinBox(
            minimum=MIN_WIDTH, maximum=EXPORT_SIDE, value=defaults.width, singleStep=200, suffix=" pixels"
        )
        self.paper = combo_box([("", "Fit to the picture"), *((paper, paper.title()) for paper in Paper)])
        self.poster = QSpinBox(minimum=1, maximum=POSTER_COLUMNS, suffix=" pages wide")
        self.poster.setSpecialValueText("No, just one page")
        self.seconds = QDoubleSpinBox(
            decimals=1, minimum=SECONDS[0], maximum=SECONDS[1], singleStep=0.5, suffix=" s"
        )
        self.seconds.setValue(defaults.seconds)
        self._rows = QFormLayout(self)
        self._lay_out()
        self._connect()
        self._restore()
        self._show_relevant_rows()

    def remember(self) -> None:
        """Keep the format, look and size for the next export. The phase and the viewer are never kept."""
        if self.format.currentData() != Format.GIF:  # It would bring its phase with it.
            settings().setValue(
                _REMEMBERED, json.dumps([c.property(key) for c, key in self._remembered_controls()])
            )

    def _restore(self) -> None:
        with suppress(ValueError, TypeError):
            values = json.loads(str(settings().value(_REMEMBERED)))
            for (control, key), value in list(zip(self._remembered_controls(), values, strict=True)):
                control.setProperty(key, value)

    def _remembered_controls(self) -> list[tuple[QWidget, str]]:
        """Controls, each with the Qt property that holds its value."""
        return [
            *((box, "currentText") for box in (self.format, self.theme, self.paper)),
            *((box, "checked") for box in (self.heading, self.legend)),
            *((number, "value") for number in (self.pixels, self.poster)),
        ]

    def options(self) -> Options:
        format, whole_game = Format(self.format.currentData()), self.phase.currentData() == WHOLE_GAME
        paper = Paper(self.paper.currentData()) if format is Format.PDF and self.paper.currentData() else None
        previewed = self.phase.currentData() == PREVIEWED
        return Options(
            format=format,
            width=self.pixels.value(),
            content=Content(self.content.currentData()),
            phase=None if whole_game or previewed else self.phase.currentData() or None,
            whole_game=whole_game,
            viewer=self.viewer.currentData(),
            heading=self.heading.isChecked(),
            title=self.title.text().strip() if self.heading.isChecked() else "",
            legend=self.legend.isChecked(),
            report=self.report.isChecked(),
            theme=self.theme.currentData() or None,
            labels=labels_in(self.labels),
            paper=paper,
            poster=self.poster.value() if paper and not whole_game and self.poster.value() > 1 else 0,
            seconds=self.seconds.value(),
            preview=previewed and self._can_preview(),
        )

    def show_phase(self, phase: str | None) -> None:
        """Select a phase. The preview is offered only when the window is showing one."""
        if phase == PREVIEWED:
            self.phase.insertItem(1, "Now, with a preview of the results", PREVIEWED)
        choose(self.phase, phase or "")

    def _can_preview(self) -> bool:
        """Whether the rules give this viewer a preview. If not, the picture shows the orders."""
        try:
            return self._session is not None and bool(self._session.preview(self.viewer.currentData()))
        except MarchlandError:
            return False

    def _phases(self) -> list[tuple[str, str]]:
        if self._session is None:
            return []
        past = [(moment.phase, moment.title) for moment in self._session.timeline() if moment.resolved]
        now = f"Now: {self._session.view(PUBLIC).title}"
        return [("", now), *reversed(past), (WHOLE_GAME, "The whole game")]

    def _viewers(self, viewers: Sequence[str]) -> list[tuple[str, str]]:
        names = {PUBLIC: "The public", MASTER: "The game master"}
        seats = dict.fromkeys((PUBLIC, *viewers))
        if self._session is None:
            return [(PUBLIC, names[PUBLIC])]
        return [(seat, names.get(seat) or seat_name(self._session.board, seat)) for seat in seats]

    def _lay_out(self) -> None:
        rows = self._rows
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        rows.addRow("S&how", self.content)
        rows.addRow("&Phase", self.phase)
        rows.addRow("Seen &by", self.viewer)
        rows.addRow("Th&eme", self.theme)
        rows.addRow("&Names", self.labels)
        self.heading.setMinimumHeight(self.title.sizeHint().height())  # Or it sits above the line.
        rows.addRow(self.heading, self.title)
        rows.addRow(self.legend)
        rows.addRow(self.report)
        rows.addItem(QSpacerItem(0, 10))
        rows.addRow("&Format", self.format)
        rows.addRow("P&aper", self.paper)
        rows.addRow("P&oster", self.poster)
        rows.addRow("&Width", self.pixels)
        rows.addRow("Each fra&me", self.seconds)

    def _connect(self) -> None:
        self.phase.currentIndexChanged.connect(self._match_format_to_phase)
        self.format.currentIndexChanged.connect(self._match_phase_to_format)
        self.heading.toggled.connect(self.title.setEnabled)
        boxes = (self.format, self.content, self.phase, self.viewer, self.theme, self.labels, self.paper)
        for signal in (
            *(box.currentIndexChanged for box in boxes),
            *(number.valueChanged for number in (self.pixels, self.poster, self.seconds)),
            self.heading.toggled,
            self.legend.toggled,
            self.report.toggled,
            self.title.textChanged,
        ):
            signal.connect(self._show_relevant_rows)

    def _match_format_to_phase(self) -> None:
        if self.phase.currentData() == WHOLE_GAME:
            self.heading.setChecked(True)
            if not Format(self.format.currentData()).has_pages:
                choose(self.format, Format.GIF)
        elif self.format.currentData() == Format.GIF:
            choose(self.format, Format.PNG)

    def _match_phase_to_format(self) -> None:
        format = Format(self.format.currentData())
        if format is Format.GIF:
            choose(self.phase, WHOLE_GAME)
            self.pixels.setValue(min(self.pixels.value(), ANIMATION_WIDTH))
        elif not format.has_pages and self.phase.currentData() == WHOLE_GAME:
            choose(self.phase, "")

    def _show_relevant_rows(self) -> None:
        options = self.options()
        for field, wanted in (
            (self.phase, self._session is not None),
            (self.report, self._session is not None),
            (self.viewer, self.viewer.count() > 1),
            (self.paper, options.format is Format.PDF),
            (self.poster, options.paper is not None and not options.whole_game),
            (self.pixels, options.paper is None),
            (self.seconds, options.format is Format.GIF),
        ):
            self._rows.setRowVisible(field, wanted)
        self.changed.emit()
