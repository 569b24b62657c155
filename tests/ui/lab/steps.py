"""A map for the lab, and things that a user does there."""

import time
from functools import cache

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marchland.mapmodel import edits
from tests.maps_by_hand import sketch
from tools.driving import LEFT, named, push, type_into


@cache
def marches():
    """Red and Blue contest OWN and MID. Beyond GAP, Green has GRE to itself. No unit can enter SEA."""
    map = sketch("""
        OWN RED MID BLU GAP GRO GRE
        OWN LEA LEA LEA #X  HIL HIL
        FAR FAR FAR FAR #X  sea sea
    """)
    map = edits.set_setup(map, title="Marches")
    for power, home in (("Red", "RED"), ("Blue", "BLU"), ("Green", "GRO")):
        map = edits.set_properties(edits.add_power(map, power), [home], home=power.upper())
        map = edits.set_unit(map, home, power.upper(), "A")
    return edits.set_properties(map, ["OWN", "MID", "GRE"], supply_centre=True)


def until(holds, seconds=60):
    """Unlike pytest-qt's own waits, this lets Python's other threads run."""
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline
        loop = QEventLoop()
        QTimer.singleShot(5, loop.quit)
        loop.exec()
    QApplication.processEvents()


def ask_for(mode, games, years=4):
    type_into(named(mode, "Games"), str(games), then=None)
    type_into(named(mode, "Years"), str(years), then=None)


def run_games(mode, games=6, years=4):
    ask_for(mode, games, years)
    push(mode, "Run Games")
    until(lambda: not mode.model.runner.active)
    return mode.model.results


def turn_to(mode, title):
    bar = mode.pane.tabs.tabBar()
    index = [bar.tabText(n) for n in range(bar.count())].index(title)
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
    QApplication.processEvents()
    return mode.pane.page


def click_row(table, key, double=False):
    at = table.visualRect(table.model().index(table.keys.index(key), 0)).center()
    QTest.mouseClick(table.viewport(), LEFT, pos=at)
    if double:
        QTest.mouseDClick(table.viewport(), LEFT, pos=at)


def texts(table, key):
    return [cell.text for cell in table.rows.cells[key]]


def edit(mode, change):
    mode.document.apply("Change", change)
    until(lambda: mode.model.current)
