from marchland.formats import game
from tests.ui.conftest import home, show  # noqa: F401
from tests.ui.play.conftest import opening, play  # noqa: F401


def test_a_year_by_mouse_with_each_of_the_variants_rules(play):  # noqa: F811
    session = game.new("ww2-1931", seed=1)
    centres = {power: " ".join(owned) for power, owned in session.position().centres.items()}
    player = play(session, centres=centres | {"USSR": centres["USSR"] + " SWE"})
    click, push = player.click, player.push

    click("SCO", "IRE", "TOK", "WPO", "MOS", "POL", "GOR")
    push("Support")
    click("MOS", "POL")
    assert "P GOR S A MOS - POL" in player.orders
    player.play_phase()

    click("KYO", "IWO")
    push("Order it")
    push("Resolve")
    assert player.row("Q WPO C P KYO - IWO").tag == "done"
    push("Next Phase")

    click("SWE")
    push("Carrier")
    player.play_phase()

    units = player.session.position().units
    assert player.session.phase == "S1932M"
    assert "F IRE" in units["BRITAIN"]
    assert "P IWO" in units["JAPAN"]
    assert {"A POL", "Q SWE"} <= set(units["USSR"])


def test_support_lights_a_planes_range_where_nothing_stands(play):  # noqa: F811
    player = play(game.new("ww2-1931", seed=1))
    before = {place: player.colour_at(place).lightness() for place in ("URA", "YAK")}
    player.click("GOR")
    player.push("Support")
    assert "URA" not in player.lit
    assert player.colour_at("URA").lightness() > before["URA"]
    assert player.colour_at("YAK").lightness() < before["YAK"]
    player.click("URA")
    assert player.toast == "Urals is in range, but first choose a unit."
