"""Makes the manual's pictures, most of them in the real window: `python -m tools.screenshots`."""

import os
import subprocess
import sys
import tempfile
from itertools import chain
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import marchland
from marchland.ui.shell.appearance import dress
from marchland.ui.shell.window import MainWindow
from tools import tutorial
from tools.driving import LEFT, Hand

_FOLDER = Path(__file__).parents[1] / "docs" / "images"
_PANELS_MS = 1200
"""Long enough for the Problems list to catch up, and for units to glide."""
_LAB_GAMES = 200
_SPRING = """
Austria: Bud - Ser, Tri - Alb, Vie - Gal
England: Lon - Nth, Edi - Nwg, Lvp - Yor
France: Bre - MAO, Par - Pic, Mar - Spa
Germany: Kie - Den, Ber - Kie, Mun - Ruh
Italy: Nap - Ion, Rom - Apu, Ven H
Russia: StP - Bot, Mos - Ukr, War - Gal, Sev - Bla
Turkey: Con - Bul, Smy - Con, Ank - Bla
"""
_FALL = """
Austria: Alb - Gre, Ser S Alb - Gre, Vie - Gal
England: Yor - Nwy, Nth C Yor - Nwy, Nwg H
France: MAO - Por, Pic - Bel, Spa H
Germany: Den - Swe, Kie - Hol, Ruh - Bel
Italy: Apu - Tun, Ion C Apu - Tun, Ven H
Russia: Bot - Swe, War - Gal, Ukr S War - Gal, Sev - Rum
Turkey: Bul - Gre, Con - Bul, Ank - Bla
"""
_DAY = """
Eland: war on Kestrel
Fenwick: war on Kestrel
Calder: war on Dunmore
Kestrel: pact with Hesper and Jessop
Hesper: pact with Kestrel
Jessop: pact with Kestrel
"""


def _wait(milliseconds: int) -> None:
    """Unlike `QTest.qWait`, this lets Python's other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def _save(window: MainWindow, path: Path) -> None:
    _wait(_PANELS_MS)
    window.mode.view.settle()
    window.grab().save(str(path))
    _shrink(path)


def _shrink(path: Path) -> None:
    with Image.open(path) as picture:
        few = picture.convert("RGB").quantize(
            256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE
        )
    few.save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size // 1024} KB")


def _results(window: MainWindow, scratch: Path) -> None:
    game = marchland.new_game("standard", seed=1)
    game.paste(_SPRING)
    game.resolve()
    game.paste(_FALL)
    marchland.save_game(game, scratch / "1901.json")
    window.files.open(scratch / "1901.json")
    while not hasattr(window.mode, "pane"):
        _wait(50)
    QTest.mouseClick(window.mode.pane.go_on, LEFT)
    _wait(_PANELS_MS)
    Hand(window.mode.view).click(window.mode.view.drawing.unit_spot("VIE"))
    _save(window, _FOLDER / "playing.png")


def _lab(window: MainWindow) -> None:
    window.show_mode("lab")
    study = window.mode.study
    study.failed.disconnect()  # Its dialog would wait for ever.
    study.failed.connect(print)
    while not study.playable:
        _wait(50)
    _save(window, _FOLDER / "lab-survey.png")
    window.mode.pane.controls.games.setValue(_LAB_GAMES)
    QTest.mouseClick(window.mode.pane.controls.go, LEFT)
    while study.runner.active:
        _wait(200)
    assert study.findings
    _save(window, _FOLDER / "lab.png")


def _summary(scratch: Path) -> None:
    players = ", ".join(f"Player {number}" for number in range(1, 13))
    game = marchland.new_game("dodecodonia", seed=1, options={"players": players})
    game.paste(_DAY)
    game.resolve()
    marchland.save_game(game, scratch / "day.json")
    picture = _FOLDER / "dodecodonia.png"
    export = ["export", scratch / "day.json", "-o", picture, "--phase", "D1", "--report", "--legend"]
    subprocess.run([sys.executable, "-m", "marchland", *export, "--heading", "--width", "1000"], check=True)
    _shrink(picture)


def _window(size: tuple[int, int]) -> MainWindow:
    window = MainWindow()
    window.showNormal()
    window.resize(*size)
    window.activateWindow()
    return window


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["MARCHLAND_HOME"] = home
        application = QApplication(["screenshots"])
        dress()
        window = _window((1180, 760))
        window.files.begin(None, "edit")
        application.processEvents()
        for name in chain(tutorial.draw(window, typing=True), tutorial.play(window)):
            _save(window, _FOLDER / f"tutorial-{name}.png")
        window.files.autosave.follow(None)
        board = _window((1400, 900))
        _results(board, Path(home))
        board.resize(1400, 780)
        _lab(board)
        board.files.autosave.follow(None)
        _summary(Path(home))


if __name__ == "__main__":
    main()
