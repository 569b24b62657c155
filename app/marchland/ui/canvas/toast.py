"""A short message that floats over the map and then goes."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from marchland.prose import capitalised

_MARGIN = 18
_STYLE = "background: {}; color: white; border-radius: 7px; padding: 8px 14px;"


class Toast(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._over = parent
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, message: str, refusal: bool) -> None:
        self.setStyleSheet(_STYLE.format("#a8322a" if refusal else "#33414b"))
        self.setText(capitalised(message))
        self.place()
        self.show()
        self.raise_()
        self._timer.start(2500 + 45 * len(message))

    def place(self) -> None:
        self.setWordWrap(False)
        self.ensurePolished()
        width = min(self.sizeHint().width() + 2, self._over.width() - 2 * _MARGIN, 720)
        self.setWordWrap(True)
        height = self.heightForWidth(width)
        self.setGeometry(
            (self._over.width() - width) // 2, self._over.height() - height - _MARGIN, width, height
        )
