import pytest
from PySide6.QtTest import QTest

from marchland.formats import game
from marchland.game.order_rows import Kind
from marchland.game.view import MarkKind
from marchland.mapmodel.coasts import coasts
from marchland.mapmodel.shapes import pole
from tools.driving import RIGHT


def test_two_clicks_make_a_move_that_the_map_and_the_list_show(play):
    player = play()
    player.click("PAR")
    assert player.lit == {"BRE", "BUR", "GAS", "PIC"}
    assert player.pane.orders.rows[player.pane.orders.currentRow()].at == "PAR"
    player.hover("BUR")
    assert "A PAR - BUR" in player.view.hint
    player.click("BUR")
    assert player.orders == ["A PAR - BUR"]
    assert [(mark.kind, mark.path) for mark in player.view.scene.marks] == [(MarkKind.MOVE, ("PAR", "BUR"))]
    assert player.row("France").tag == "1 of 3"
    assert player.row("Fleet in Brest").kind is Kind.MISSING
    assert "21 units to order" in player.pane.state.text()


def test_targets_stay_bright_and_the_rest_is_shaded_until_escape(play):
    player = play(painted=True)
    before = {place: player.colour_at(place).lightness() for place in ("GAS", "NAO")}
    player.click("PAR")
    assert player.colour_at("NAO").lightness() < before["NAO"] - 15
    assert player.colour_at("GAS") != player.colour_at("NAO")
    player.keys("Escape")
    assert {place: player.colour_at(place).lightness() for place in before} == before


def test_a_drag_makes_a_move_even_while_another_unit_is_picked_up(play):
    player = play()
    player.drag("MUN", "RUH")
    player.click("PAR")
    player.drag("BRE", "MAO")
    assert player.orders == ["A MUN - RUH", "F BRE - MAO"]


def test_a_click_that_slips_is_still_a_click(play):
    player = play()
    x, y = player.view.drawing.unit_position("BRE")
    player.click("PAR")
    player.drag((x, y), (x + player.view.steps(6), y))
    assert player.orders == ["A PAR - BRE"]


def test_a_drag_to_no_target_says_so_and_keeps_the_unit(play):
    player = play()
    player.drag("PAR", "MUN")
    assert not player.orders
    assert "Munich" in player.toast
    player.click("PIC")
    assert player.orders == ["A PAR - PIC"]


def test_a_drag_on_empty_ground_pans(play):
    player = play()
    player.view.zoom_by(2, glide=False)
    before = player.view.viewport.centre
    player.drag("BOH", "BUR")
    assert player.view.viewport.centre != before
    assert not player.orders


def test_a_click_elsewhere_picks_up_another_unit_or_puts_this_one_down(play):
    player = play()
    player.click("PAR", "MOS")
    assert "UKR" in player.lit
    player.click("NAO")
    assert not player.mode.ordering.picker.path
    player.click("PAR")
    player.click("BUR", button=RIGHT)
    assert not player.mode.ordering.picker.path
    assert not player.orders


def test_the_menu_and_its_keys_give_holds_and_supports(play):
    player = play()
    player.click("PAR")
    player.push("Hold")
    player.click("BRE")
    player.keys("H")
    player.click("VIE")
    player.push("Support")
    player.click("BUD", "GAL")
    player.click("ROM")
    player.keys("S")
    player.click("VEN", "VEN")
    player.click("MUN")
    player.keys("S")
    player.drag("BER", "SIL")
    assert player.orders == [
        "A MUN S A BER - SIL",
        "A PAR H",
        "A ROM S A VEN",
        "A VIE S A BUD - GAL",
        "F BRE H",
    ]


def test_a_double_click_holds(play):
    player = play()
    player.double_click("PAR")
    assert player.orders == ["A PAR H"]


def test_back_returns_one_step(play):
    player = play()
    player.click("VIE")
    player.push("Support")
    player.push("Back")
    player.click("GAL")
    assert player.orders == ["A VIE - GAL"]


def test_a_support_that_matches_no_order_is_warned_of_until_it_does(play):
    player = play()
    player.click("MAR")
    player.keys("S")
    player.click("PAR", "BUR")
    assert player.row("A MAR S A PAR - BUR").warning
    assert "1 warning" in player.pane.state.text()
    player.click("PAR", "BUR")
    assert not player.row("A MAR S A PAR - BUR").warning


def test_a_fleet_takes_the_nearest_coast_and_an_army_none(play):
    player = play(FRANCE="F MAO, A GAS")
    (x, y), shores = pole(player.view.map, "SPA"), coasts(player.view.map, "SPA")
    for coast in shores:
        inland = (round(coast.point[0] * 0.8 + x * 0.2), round(coast.point[1] * 0.8 + y * 0.2))
        player.drag("GAS", inland)
        player.click("MAO", inland)
        assert player.orders == ["A GAS - SPA", f"F MAO - SPA/{coast.name}"]
    assert len(shores) == 2


def test_a_fleet_that_reaches_one_coast_gets_it_from_any_click(play):
    player = play(FRANCE="F GAS")
    player.click("GAS", "SPA/SC")
    assert player.orders == ["F GAS - SPA/NC"]


@pytest.mark.parametrize("accept", [lambda p: p.push("Order them"), lambda p: p.keys("Return")])
def test_a_convoyed_move_offers_to_order_own_fleets(play, accept):
    player = play(ENGLAND="A LON, F ENG, F WES", FRANCE="F MAO")
    player.click("LON", "TUN")
    accept(player)
    assert player.orders == ["A LON - TUN VIA", "F ENG C A LON - TUN", "F WES C A LON - TUN"]
    assert not player.mode.ordering.bar.entries


def test_the_offer_can_be_declined_and_the_convoy_clicked(play):
    player = play(ENGLAND="A LON, F NTH")
    player.click("LON", "NWY")
    player.push("Not now")
    assert player.row("A LON - NWY VIA").warning
    player.click("NTH")
    player.keys("C")
    player.click("LON", "NWY")
    assert player.orders == ["A LON - NWY VIA", "F NTH C A LON - NWY"]


def test_an_order_is_taken_away_from_the_menu_the_keyboard_or_the_list(play):
    player = play()
    player.click("PAR", "BUR", "MUN", "RUH", "VIE", "GAL", "MOS", "UKR")
    player.click("PAR")
    player.push("No order")
    player.click("MUN")
    player.keys("Delete")
    player.tap_row("A VIE - GAL", x=-12)
    assert player.orders == ["A MOS - UKR"]
    player.tap_row("A MOS - UKR")
    player.keys("Delete")
    assert not player.orders


def test_orders_and_resolutions_are_undone_and_redone(play):
    player = play()
    player.click("PAR", "BUR", "PAR", "PIC")
    player.push("Resolve")
    assert player.mode.undo_label() == "Resolve S1901M"
    player.mode.undo()
    assert (player.session.phase, player.orders, player.model.snapshot.showing.past) == (
        "S1901M",
        ["A PAR - PIC"],
        None,
    )
    player.mode.undo()
    assert player.row("A PAR - BUR")
    player.mode.redo()
    player.choose("Orders", "Clear Orders")
    assert (player.orders, player.mode.redo_label()) == ([], None)
    player.mode.undo()
    assert player.orders == ["A PAR - PIC"]


def test_undo_never_takes_back_a_change_made_elsewhere(play):
    player = play()
    player.click("PAR", "BUR")
    player.mode.document.apply(lambda session: session.edit(session.position().without_unit("MUN")))
    assert player.mode.undo_label() is None


def test_a_double_click_in_the_list_picks_up_the_unit(play):
    player = play()
    player.tap_row("Army in Paris", event=QTest.mouseDClick)
    player.click("GAS")
    assert player.orders == ["A PAR - GAS"]


def test_a_build_can_be_waived_and_a_disband_clicked(play):
    centres = {"FRANCE": "PAR BRE", "ITALY": "ROM"}
    player = play(phase="W1901A", centres=centres, ITALY="A ROM, A VEN")
    assert player.lit == {"PAR", "BRE", "ROM", "VEN"}
    player.push("Waive a build")
    player.click("BRE")
    player.keys("F")
    player.click("VEN")
    player.keys("D")
    assert player.orders == ["A VEN D", "F BRE B", "WAIVE"]


def test_a_unit_opened_from_the_list_is_zoomed_to_only_if_it_is_tiny(play):
    for name, unit, zooms in (("standard", "Army in Budapest", False), ("ww2-1931", "Army in Bavaria", True)):
        player = play(game.new(name, seed=1))
        player.tap_row(unit, event=QTest.mouseDClick)
        player.view.settle()
        assert player.mode.ordering.picker.path
        assert (player.view.viewport.zoom > player.view.viewport.fit_zoom) == zooms


def test_on_a_small_board_units_stay_legible_and_a_click_on_one_picks_it_up(play):
    player = play(phase="S1901M", ITALY="A TUS", FRANCE="A PAR")
    view = player.view
    view.window().resize(800, 480)
    QTest.qWait(0)
    view.fit(glide=False)
    drawing, (x, y) = view.drawing, view.drawing.unit_position("TUS")
    assert drawing.unit < view.steps(9) and drawing.piece_size > view.steps(14.5)
    player.click((x - 0.45 * drawing.piece_size, y))
    assert player.lit == {"PIE", "ROM", "VEN"}
    view.zoom_by(4, glide=False)
    assert view.drawing.piece_size == view.drawing.unit
