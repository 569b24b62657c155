"""Makes the tutorial's pictures by following it in the real window: `python -m tools.screenshots`."""

import os
import tempfile
from itertools import chain
from pathlib import Path

from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marchland.ui.shell.appearance import dress
from marchland.ui.shell.window import MainWindow
from tools import tutorial

_FOLDER = Path(__file__).parents[1] / "docs" / "images"
_WINDOW = (1180, 760)
_PANELS_MS = 600
"""Long enough for the Problems list to catch up."""


def _save(window: MainWindow, path: Path) -> None:
    QTest.qWait(_PANELS_MS)
    window.mode.view.settle()
    window.grab().save(str(path))
    with Image.open(path) as picture:
        few = picture.convert("RGB").quantize(
            256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE
        )
    few.save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size // 1024} KB")


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["MARCHLAND_HOME"] = home
        application = QApplication(["screenshots"])
        dress()
        window = MainWindow()
        window.showNormal()
        window.resize(*_WINDOW)
        window.files.begin(None, "edit")
        window.activateWindow()
        application.processEvents()
        for name in chain(tutorial.draw(window, typing=True), tutorial.play(window)):
            _save(window, _FOLDER / f"tutorial-{name}.png")
        window.files.autosave.follow(None)


if __name__ == "__main__":
    main()
