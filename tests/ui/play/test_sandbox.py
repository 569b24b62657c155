import pytest

from marchland.game import Status
from marchland.game.record import Mode
from marchland.render.export.scenes import select_scenes
from marchland.ui.dialogs.export.form import OptionsForm
from tools.driving import RIGHT

FRANCE, FLEET, OWNER, ERASER = 2, 1, 2, 3
DISLODGE, ATTACKER, STANDOFF = 4, 5, 6


@pytest.fixture
def player(play):
    player = play(way=Mode.SANDBOX)
    player.open_tab("Position")
    player.push("Remove All Units")
    player.tap_item(player.pane.sandbox.powers, FRANCE)
    return player


def units(player):
    return player.session.position().units


def test_units_are_placed_moved_and_removed(player):
    player.click("BUR", "RUH", "SIL", "UKR", "NTH")
    assert player.toast == "No army can stand in North Sea"
    player.click("RUH")
    player.click("SIL", button=RIGHT)
    player.drag("BUR", "GAS")
    player.tap_item(player.pane.sandbox.brushes, FLEET)
    player.click("SPA/SC")
    player.tap_item(player.pane.sandbox.brushes, ERASER)
    player.click("UKR")
    assert units(player) == {"FRANCE": ("A GAS", "F SPA/SC")}
    player.mode.undo()
    assert "A UKR" in units(player)["FRANCE"]


def test_a_retreat_phase_is_set_up_and_played(player):
    page = player.pane.sandbox
    player.click("BUR")
    player.tap(page.phase.lineEdit())
    player.keys("Ctrl+A")
    player.type("F1903R\n")
    for brush, province in ((DISLODGE, "BUR"), (ATTACKER, "MUN"), (STANDOFF, "BEL"), (STANDOFF, "RUH")):
        player.tap_item(page.brushes, brush)
        player.click(province)
    player.click("RUH")
    player.open_tab("Orders")
    player.click("BUR")
    assert player.lit == {"GAS", "MAR", "PAR", "PIC", "RUH"}
    player.click("GAS")
    player.play_phase()
    assert units(player) == {"FRANCE": ("A GAS",)}


def test_owners_are_set_and_cleared(player):
    player.tap_item(player.pane.sandbox.brushes, OWNER)
    player.click("MUN", "PAR", "BUR")
    assert player.session.position().centres["FRANCE"] == ("BRE", "MAR", "MUN")
    assert player.toast == "Burgundy is not a supply centre"


def test_places_and_phases_are_typed(player):
    player.tap_item(player.pane.sandbox.brushes, FLEET)
    player.tap(player.pane.sandbox.place)
    player.type("north sea\nspa\n")
    assert "SPA/NC or SPA/SC" in player.toast
    player.type("/nc\n")
    assert units(player) == {"FRANCE": ("F NTH", "F SPA/NC")}
    for typed in ("f1907m", "nonsense"):
        player.tap(player.pane.sandbox.phase)
        player.keys("Ctrl+A")
        player.type(f"{typed}\n")
        assert player.session.phase == player.pane.sandbox.phase.currentText() == "F1907M"


def test_results_are_previewed_while_ordering(player):
    player.click("PAR", "MUN")
    player.open_tab("Orders")
    player.click("PAR", "BUR")
    assert player.row("A PAR - BUR").tag == "done"
    player.click("MUN", "BUR")
    assert player.row("A PAR - BUR").tag == "bounced"
    assert "bounced" in player.pane.why.text.text()
    player.keys("Ctrl+P")
    assert (player.row("A PAR - BUR").tag, player.session.phase) == ("", "S1901M")


def test_a_previewed_phase_is_exported_with_its_preview(play):
    player = play()
    player.click("PAR", "BUR", "MUN", "BUR")
    form = OptionsForm(player.model.map, player.session, player.mode.export_viewers())
    form.viewer.setCurrentText("The game master")
    for beaten in (0, 2):
        form.show_phase(player.mode.phase_shown())
        (captioned,) = select_scenes(player.model.map, player.session, form.options())
        assert sum(mark.status is Status.BEATEN for mark in captioned.scene.marks) == beaten
        player.keys("Ctrl+P")
