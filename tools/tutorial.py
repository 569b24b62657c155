"""The steps of docs/tutorial.md, for its test and its screenshots. Places are in hundredths of the page."""

from PySide6.QtTest import QTest

from marchland.mapmodel.shapes import ground_at
from tools.author import Author
from tools.driving import LEFT, push

MAINLAND = [
    (12, 18),
    (29, 14),
    (35, 36),
    (50, 39),
    (65, 36),
    (72, 13),
    (89, 20),
    (91, 50),
    (85, 72),
    (70, 70),
]
MAINLAND += [(65, 58), (50, 57), (35, 59), (29, 76), (12, 71), (8, 45)]
ISLAND = [(42, 76), (52, 71), (60, 79), (56, 91), (44, 90)]
LAND_CUTS = [[(37, 31), (37, 64)], [(50, 34), (50, 62)], [(63, 31), (63, 63)], [(5, 50), (41, 47)]]
LAND_CUTS += [[(95, 44), (59, 48)]]
SEA_CUTS = [[(14, 32), (0, 30)], [(85, 60), (100, 63)], [(80, 21), (82, 0)], [(20, 68), (22, 100)]]
PLACES = {
    "Norvale": (20, 30),
    "Sudmark": (22, 62),
    "Lockport": (45, 50),
    "Twoshores": (56, 48),
    "Highmoor": (78, 30),
    "Fenwick": (78, 60),
    "Orm": (50, 82),
    "North Sea": (50, 15),
    "East Sea": (96, 30),
    "South Sea": (75, 88),
    "West Sea": (5, 85),
}


def _on(author, *places):
    width, height = author.view.map.size
    return [(x * width / 100, y * height / 100) for x, y in (PLACES.get(place, place) for place in places)]


def province_named(map, name):
    """The id of the province that the tutorial gives a name, whether or not it was typed."""
    x, y = PLACES[name]
    return ground_at(map, (x * map.size[0] / 100, y * map.size[1] / 100)).province


def draw(window, typing):
    """Yields a picture's name after each step. Without `typing` the keyboard is never touched."""
    author = Author(window.mode)
    author.button("Natural lines")
    author.click(*_on(author, *MAINLAND, MAINLAND[0]))
    author.click(*_on(author, *ISLAND[:-1]))
    author.hover(*_on(author, ISLAND[-1]))
    yield "land"
    author.click(*_on(author, ISLAND[-1], ISLAND[0]))

    author.button("Knife")
    for cut in (*LAND_CUTS, *SEA_CUTS):
        author.drag(*_on(author, *cut), steps=1)
    yield "cut"

    if typing:
        author.button("Name")
        for name in PLACES:
            author.click(*_on(author, name))
            author.type(name)

    author.button("Canal")
    author.drag(*_on(author, (40, 34), (40, 62)))
    author.button("Arrow")
    author.drag(*_on(author, (56, 80), (74, 66)))
    author.drag(*_on(author, (65, 73), (68, 77)))
    yield "crossings"

    author.button("Home")
    for power, homes in {"Westria": ("Norvale", "Sudmark"), "Ostland": ("Highmoor", "Fenwick")}.items():
        if typing:
            author.keys("Return")
            author.type(power)
        else:
            author.button("Add Power")
        author.click(*_on(author, *homes))
    author.button("Unit")
    author.click(*_on(author, "Norvale", "Highmoor"))
    author.button("Centre")
    author.click(*_on(author, "Lockport", "Orm"))
    author.button("Select")
    author.hover(*_on(author, (60, 41)))
    yield "rules"


def play(window):
    Author(window.mode).button("Play")
    player = Author(window.mode)

    def resolve():
        """The one button resolves, and then leaves the results for the next phase."""
        for _ in range(2):
            QTest.mouseClick(window.mode.pane.go_on, LEFT)

    player.click(*_on(player, "Norvale", "Lockport", "Fenwick", "Orm", "Highmoor", (57, 41)))
    yield "play"
    resolve()
    player.click(*_on(player, "Lockport", "South Sea", "Sudmark", "Lockport"))
    resolve()
    for home in ("Sudmark", "Fenwick"):
        player.click(*_on(player, home))
        push(window, player.view.tool.bar.entries[0].text)
    resolve()
