"""Makes the manual's pictures, most of them in the real window: `python -m tools.screenshots`."""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import chain
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import marchland
from marchland.bundled import map_path
from marchland.formats import native
from marchland.game.record import Mode
from marchland.mapmodel.model import Strait
from marchland.render.crossings import crossing_lines
from marchland.ui.app.appearance import apply_appearance
from marchland.ui.app.opening import load
from marchland.ui.app.window import MainWindow
from marchland.ui.dialogs.export.dialog import ExportDialog
from marchland.ui.dialogs.import_wizard import ImportWizard
from marchland.ui.dialogs.world_map import EarthSource, GeneratorDialog
from tools import tutorial
from tools.author import Author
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
_MESSAGE = """Hello,

My orders for the spring:
Paris -> Burgundy
Marseilles supports Paris to Burgundy
F Brest - Mid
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
    Hand(window.mode.view).click(window.mode.view.drawing.unit_position("VIE"))
    _save(window, _FOLDER / "playing.png")


def _paste_dialog(window: MainWindow) -> None:
    window.mode.model.go_on()
    window.mode.model.screen.play_from(0)
    dialog = window.mode.commands.open_paste(_MESSAGE)
    dialog.sent_by.setCurrentText("France")
    dialog.resize(860, 340)
    _wait(_PANELS_MS)
    dialog.grab().save(str(path := _FOLDER / "paste.png"))
    dialog.reject()
    window.mode.model.screen.visit("Main")
    _shrink(path)


def _curtain(window: MainWindow) -> None:
    screen = window.mode.model.screen
    screen.set_mode(Mode.HOT_SEAT)
    for seat in ("AUSTRIA", "ENGLAND", "AUSTRIA"):
        screen.sit(seat)
        screen.stand_up(ready=True)
    _save(window, _FOLDER / "hot-seat.png")


def _export_dialog(window: MainWindow) -> None:
    session = window.document.session
    dialog = ExportDialog(window, window.document.map, session, [marchland.MASTER], "1901")
    dialog.form.show_phase("F1901M")
    dialog.form.heading.setChecked(True)
    dialog.form.legend.setChecked(True)
    dialog.resize(1200, 900)
    dialog.show()
    _wait(_PANELS_MS)
    dialog.grab().save(str(path := _FOLDER / "export.png"))
    dialog.close()
    _shrink(path)


def _import_dialogs(window: MainWindow, scratch: Path) -> None:
    picture = scratch / "europe.png"
    native.write(replace(native.read(map_path("standard")), decorations=()), plain := scratch / "plain.svg")
    subprocess.run([sys.executable, "-m", "marchland", "export", plain, "-o", picture], check=True)
    for name, dialog in (
        ("import", ImportWizard(window, [picture])),
        ("world", GeneratorDialog(window, EarthSource())),
    ):
        dialog.resize(1200, 760)
        dialog.show()
        while dialog.busy:
            _wait(200)
        _wait(_PANELS_MS)
        dialog.grab().save(str(path := _FOLDER / f"{name}.png"))
        dialog.close()
        _shrink(path)


def _lab(window: MainWindow) -> None:
    window.show_mode("lab")
    model = window.mode.model
    model.failed.disconnect()  # Its dialog would wait for ever.
    model.failed.connect(print)
    while not model.playable:
        _wait(50)
    _save(window, _FOLDER / "lab-survey.png")
    window.mode.pane.controls.games.setValue(_LAB_GAMES)
    QTest.mouseClick(window.mode.pane.controls.go, LEFT)
    while model.runner.active:
        _wait(200)
    assert model.results
    _save(window, _FOLDER / "lab.png")
    window.mode.pane.tabs.setCurrentWidget(page := window.mode.pane.lines)
    QTest.mouseClick(page.bar.go, LEFT)
    while model.line_search.progress:
        _wait(200)
    _save(window, _FOLDER / "stalemates.png")


def _deals(window: MainWindow, scratch: Path) -> None:
    game = marchland.new_game("standard", seed=3)
    for power in game.board.powers.keys() - {"TURKEY"}:
        game.set_bot(power, "quick")
    for power in ("RUSSIA", "AUSTRIA"):
        game.offer(next(deal for deal in game.possible_deals("TURKEY", power) if deal.against != "ITALY"))
    marchland.save_game(game, scratch / "deals.json")
    window.files.open(scratch / "deals.json")
    while not hasattr(window.mode, "pane"):
        _wait(50)
    window.mode.pane.tabs.setCurrentWidget(window.mode.pane.deals)
    _save(window, _FOLDER / "deals.png")
    window.files.autosave.follow(None)


def _budget(window: MainWindow, scratch: Path) -> None:
    game = marchland.new_game("dipconomy", seed=1)
    game.give("FRANCE", "HA MAR B, DIPPLAN 2")
    marchland.save_game(game, scratch / "budget.json")
    window.files.open(scratch / "budget.json")
    while not hasattr(window.mode, "pane"):
        _wait(50)
    screen = window.mode.model.screen
    screen.set_mode(Mode.HOT_SEAT)
    screen.sit("FRANCE")
    _wait(_PANELS_MS)
    Hand(window.mode.view).click("PAR")
    _save(window, _FOLDER / "dipconomy.png")
    window.files.autosave.follow(None)


def _world() -> None:
    picture = _FOLDER / "ww2-1931.png"
    export = ["export", "ww2-1931", "-o", picture, "--force", "--legend", "--width", "1600"]
    subprocess.run([sys.executable, "-m", "marchland", *export], check=True)
    _shrink(picture)


def _atlas(scratch: Path) -> None:
    """The sheet's pages are drawn by Poppler's pdftoppm."""
    export = [sys.executable, "-m", "marchland", "export", "standard", "--force", "-o"]
    subprocess.run([*export, _FOLDER / "atlas.png", "--width", "1700"], check=True)
    subprocess.run([*export, scratch / "sheet.pdf", "--format", "sheet"], check=True)
    subprocess.run(
        ["pdftoppm", "-r", "85", "-f", "2", "-l", "3", scratch / "sheet.pdf", scratch / "sheet"], check=True
    )
    left, right = (Image.open(scratch / f"sheet-{number}.ppm") for number in (2, 3))
    spread = Image.new("RGB", (2 * left.width + 6, left.height + 4), "silver")
    spread.paste(left, (2, 2))
    spread.paste(right, (left.width + 4, 2))
    spread.save(_FOLDER / "sheet.png")
    for name in ("atlas.png", "sheet.png"):
        _shrink(_FOLDER / name)


def _summary(scratch: Path) -> None:
    players = ", ".join(f"Player {number}" for number in range(1, 13))
    game = marchland.new_game("dodecodonia", seed=1, options={"players": players})
    game.paste(_DAY)
    game.resolve()
    marchland.save_game(game, scratch / "day.json")
    picture = _FOLDER / "dodecodonia.png"
    export = [
        "export",
        scratch / "day.json",
        "-o",
        picture,
        "--force",
        "--phase",
        "D1",
        "--report",
        "--legend",
    ]
    subprocess.run([sys.executable, "-m", "marchland", *export, "--heading", "--width", "1000"], check=True)
    _shrink(picture)


def _window(size: tuple[int, int]) -> MainWindow:
    window = MainWindow()
    window.showNormal()
    window.resize(*size)
    window.activateWindow()
    return window


def _tutorial() -> None:
    window = _window((1180, 760))
    window.files.begin(None, "edit")
    QApplication.processEvents()
    for name in chain(tutorial.draw(window, typing=True), tutorial.play(window)):
        _save(window, _FOLDER / f"tutorial-{name}.png")
    window.files.autosave.follow(None)


def _editor() -> None:
    window = _window((1280, 840))
    window.files.begin(load(map_path("standard")), "edit")
    _wait(50)
    hand, view = Hand(window.mode.view), window.mode.view
    hand.click("SPA")
    _save(window, _FOLDER / "editor.png")
    hand.keys("Escape", "L", "R")
    view.zoom_to_provinces(["BRE", "LON", "BER", "MUN"], glide=False)
    hand.picture().save(str(path := _FOLDER / "borders.png"))
    _shrink(path)


def _special_rules() -> None:
    window = _window((1280, 840))
    window.files.begin(load(map_path("standard")), "edit")
    _wait(50)
    author, view = Author(window.mode), window.mode.view
    view.zoom_to_provinces(["LON", "BRE", "BER", "VIE", "ROM"], glide=False)
    author.button("Unit")
    author.click("BEL", "HOL")
    author.button("Province Rule")
    for rule, places in {
        "Site for all": ["BEL"],
        "Capital": ["PAR"],
        "Immobile": ["MUN"],
        "Support": ["HOL", "BEL"],
    }.items():
        author.button(rule)
        author.click(*places)
    author.button("Special Crossing")
    for rule, pair, gate in (
        ("Ice in Fall", ("HEL", "NTH"), []),
        ("River", ("BER", "KIE"), []),
        ("Half strength", ("TYR", "VEN"), []),
        ("Gate", ("ENG", "NTH"), ["LON"]),
    ):
        author.button(rule)
        middle = crossing_lines(author.map, Strait(*pair)).interpolate(0.5, normalized=True)
        author.click((middle.x, middle.y), *gate)
    author.keys("Alt+7")
    view.cancel()
    _save(window, _FOLDER / "variants.png")
    window.files.autosave.follow(None)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["MARCHLAND_HOME"] = home
        QApplication(["screenshots"])
        apply_appearance()
        _tutorial()
        _editor()
        _special_rules()
        board = _window((1400, 900))
        _results(board, Path(home))
        _export_dialog(board)
        _paste_dialog(board)
        _import_dialogs(board, Path(home))
        board.resize(1400, 780)
        _curtain(board)
        _lab(board)
        board.files.autosave.follow(None)
        _summary(Path(home))
        _budget(_window((1400, 860)), Path(home))
        _deals(_window((1200, 680)), Path(home))
        _world()
        _atlas(Path(home))


if __name__ == "__main__":
    main()
