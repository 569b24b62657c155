"""A variant is drawn in the real window with the mouse alone, and a year is played on it."""

from marchland.game.position import units_in
from marchland.mapmodel.check import check
from marchland.ui.app.window import MainWindow
from tools import tutorial


def test_a_variant_is_drawn_with_the_mouse_alone_and_a_year_is_played(show, monkeypatch):
    window = MainWindow()
    window.showNormal()
    show(window, (1200, 800))
    monkeypatch.setattr(window.files, "may_close", lambda: True)
    window.files.begin(None, "edit")
    list(tutorial.draw(window, typing=False))

    map, board = window.document.map, window.document.board
    ids = {name: tutorial.province_named(map, name) for name in tutorial.PLACES}
    assert len(set(ids.values())) == len(map.provinces) == 11
    assert check(map) == ()
    assert board.provinces[ids["Twoshores"]].coasts == ("NC", "SC")
    assert board.fleet_links[ids["Lockport"]] >= {ids["North Sea"], ids["South Sea"]}
    assert board.army_links[ids["Orm"]] == {ids["Fenwick"]}

    list(tutorial.play(window))

    session = window.document.session
    west, east = board.powers
    assert session.position().phase == "S1902M"
    assert set(units_in(session.position().units)) == {
        (west, "F", ids["South Sea"]),
        (west, "A", ids["Lockport"]),
        (west, "A", ids["Sudmark"]),
        (east, "F", f"{ids['Twoshores']}/NC"),
        (east, "A", ids["Orm"]),
        (east, "A", ids["Fenwick"]),
    }
    window.toggle_mode()
    assert window.document.map is map
    assert window.mode.undo_label() == "Add centre"
