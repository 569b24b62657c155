import pytest
from msgspec.structs import replace

from marchland.board import Unit, province_of
from marchland.bundled import bundled_maps
from marchland.formats import game
from marchland.game.position import list_units


def test_three_years_by_mouse_alone(play):
    player = play()
    click, push, units = player.click, player.push, lambda power: set(player.session.position().units[power])

    click("LON", "NTH", "LVP", "YOR", "STP/SC", "BOT", "PAR", "BUR")
    player.drag("VEN", "TYR")
    player.drag("ROM", "VEN")
    player.play_phase()

    click("YOR", "NWY")
    push("Order it")
    click("BOT", "SWE", "VEN")
    push("Support")
    click("TYR", "TRI", "TYR", "TRI")
    push("Resolve")
    assert player.row("F NTH C A YOR - NWY").tag == "done"
    click("TRI")
    assert "Venice" in player.pane.why.text.text()
    push("Next Phase")

    assert player.session.phase == "F1901R"
    assert player.session.position().dislodged == {"AUSTRIA": ("F TRI",)}
    click("TRI")
    assert player.lit == {"ADR", "ALB"}
    click("ALB")
    player.play_phase()

    assert player.session.phase == "W1901A"
    click("STP")
    push("Fleet, north coast")
    click("ALB")
    push("Disband")
    click("LON")
    push("Army")
    player.play_phase()
    assert units("AUSTRIA") == {"A BUD", "A VIE"}
    assert units("RUSSIA") == {"A MOS", "A WAR", "F SEV", "F STP/NC", "F SWE"}

    click("STP/NC", "NWY", "SWE")
    push("Support")
    click("STP/NC", "NWY", "BRE", "MAO")
    player.play_phase()
    click("NWY")
    push("Disband")
    player.play_phase()

    click("MAO", "SPA/SC", "LON", "BEL")
    push("Order it")
    player.play_phase()
    click("PAR")
    push("Army")
    player.play_phase()

    click("BUR", "MUN", "MUN", "BUR")
    push("Resolve")
    assert player.row("A BUR - MUN").tag == "bounced"
    push("Next Phase")
    click("BUD", "SER")
    player.play_phase()
    click("BUD")
    push("Army")
    player.play_phase()

    assert player.session.phase == "S1904M"
    assert units("ENGLAND") == {"A BEL", "F EDI", "F NTH"}
    assert units("FRANCE") == {"A BUR", "A MAR", "A PAR", "F SPA/SC"}
    assert units("AUSTRIA") == {"A BUD", "A SER", "A VIE"}


def _journeys(board):
    """For every province and every named coast, a kind of unit, a place to come from and one to go to."""
    seen = set()
    for kind in board.kinds.values():
        links = board.links(kind.moves)
        for at, onward in sorted(links.items()):
            sources = sorted(start for start in links if at in links[start])
            if at not in seen and onward and sources:
                seen.add(at)
                yield kind.letter, sources[0], at, max(onward)


@pytest.mark.parametrize("name", bundled_maps())
def test_an_order_is_clicked_into_and_out_of_every_province(play, name):
    own = game.new(name, seed=1).board
    if not (own.setup.units or own.centres):
        pytest.skip("its game has no units")
    session = game.new(name, "standard", seed=1)
    board, power = session.board, next(iter(session.board.powers))
    player = play(session, phase=f"S{board.setup.first_year}M")
    player.pane.hide()
    visited = set()
    for kind, source, at, target in _journeys(board):
        units = list_units([Unit(power, kind, source), Unit(power, kind, at)])
        player.mode.document.apply(lambda s, units=units: s.edit(replace(s.position(), units=units)))
        player.click(source, at, at, target)
        assert set(player.orders) == {f"{kind} {source} - {at}", f"{kind} {at} - {target}"}
        session.clear()
        visited.add(province_of(at))
    assert visited == {province_of(at) for at in (*board.army_links, *board.fleet_links)}
