"""Warnings in the log, such as of a broken plug-in or a save that was cut short, shown in the window."""

import logging
from collections.abc import Callable

from marchland.wording import sentence


class Notices(logging.Handler):
    """Queues warnings until there is a window to show them. They also go to standard error."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._waiting: list[str] = []
        self._show: Callable[[str], object] = self._waiting.append
        logging.getLogger("marchland").addHandler(self)

    def pass_to(self, show: Callable[[str], object]) -> None:
        """Send all warnings to `show`, which may be called from any thread."""
        self._show = show
        while self._waiting:
            show(self._waiting.pop(0))

    def emit(self, record: logging.LogRecord) -> None:
        if logging.lastResort:
            logging.lastResort.handle(record)
        text = record.getMessage()
        self._show(sentence(text) if text.startswith("the ") else f"{text}.")

    def close(self) -> None:
        logging.getLogger("marchland").removeHandler(self)
        super().close()
