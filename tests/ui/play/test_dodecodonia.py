import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPlainTextEdit

from marchland import PUBLIC
from marchland.game.record import Mode
from marchland.ui.dialogs.export.form import OptionsForm
from marchland.ui.play.new_game import NewGameDialog
from tests.dodecodonia.games import NATIONS, TABLE, among, continent, standing, started


def test_the_game_master_enters_players_and_strengths(qtbot):
    dialog = NewGameDialog(None, continent())
    dialog.open()
    players, strengths = dialog.findChildren(QPlainTextEdit)
    QTest.keyClicks(players, "Ann, Lorne: Lee")
    strengths.setPlainText(TABLE)
    dialog.accept()
    assert dialog.session.view(PUBLIC).scene.names["LORNE"] == "Lorne\nLee"
    assert dialog.session.position().state["nations"]["ELAND"]["army"] == 5050


def test_a_game_is_played_to_its_end_in_hot_seat(play):
    player = play(started(players="Ardent: Ann"), way=Mode.HOT_SEAT)
    session, forces = (
        player.session,
        {line.split()[0].upper(): line.split()[1] for line in TABLE.splitlines()},
    )
    assert player.mode.curtain.heading.text() == "Ardent (Ann) to the computer"

    def day(**moves):
        before = standing(session)
        for seat in moves:
            player.tap_row(player.model.snapshot.with_player(seat), event=QTest.mouseDClick)
            assert [id for id, army in forces.items() if f"army {army}," in player.all_words()] == [seat]
            for step in moves[seat]:
                (player.click if step in NATIONS else player.push)(step)
            player.push("Done: Draw the Curtain")
            assert not any(army in player.all_words() for army in forces.values())
        while player.model.screen.curtained:
            player.mode.commands.go_on.trigger() if player.model.screen.called else player.push("Resolve")
            if player.model.screen.seated:
                player.mode.commands.go_on.trigger()
        player.keys("Ctrl+Return")
        return before - standing(session)

    bombs = {"ARDENT": ("Bomb", "DUNMORE"), "DUNMORE": ("Bomb", "FENWICK"), "KESTREL": ("Bomb", "ARDENT")}
    assert day(**bombs) == {"ARDENT", "DUNMORE", "FENWICK"}
    pact = ("Pact", "GALLOW", "Add to Pact", "LORNE")
    assert day(CALDER=pact, ELAND=("War", "CALDER"), GALLOW=("Pact", "CALDER")) == {"ELAND"}
    assert day(ISKAR=("Pact", "LORNE"), LORNE=("Pact", "ISKAR"), BOREA=("Neutral",)) == {"LORNE"}
    for victim in sorted(standing(session) - {"GALLOW"}):
        assert day(GALLOW=("GALLOW", victim)) == {victim}
    assert player.mode.ending.heading.text() == "Gallow wins"
    assert player.view.scene.faded == set(NATIONS) - {"GALLOW"}


def test_a_ruler_names_the_nation_and_gets_no_preview(play):
    player = play(started(), way=Mode.HOT_SEAT)
    player.push("I Am Ardent")
    player.tap(player.pane.notes.section("Name your nation").editors["name"])
    player.keys("Ctrl+A")
    player.type("Emberland\n")
    assert (player.view.scene.names["ARDENT"], player.model.screen.seated) == ("Emberland", "ARDENT")
    refusals = []
    player.mode.document.refused.connect(refusals.append)
    player.choose("Orders", "Preview Results")
    assert refusals == [
        "Only the game master can resolve a day: this copy lacks the other nations' strengths"
    ]
    assert not player.mode.commands.preview.isChecked()


def test_the_game_master_pastes_previews_publishes_and_overrules(play, monkeypatch, tmp_path):
    player = play(among(ARDENT=1111, BOREA=2222, CALDER=4444))
    QApplication.clipboard().setText(
        "Calder: declare war on Borea\nBorea:\npact with Ardent\nArdent: ally with Borea"
    )
    player.choose("Orders", "Paste Orders…")
    player.push("Give Orders", player.dialog)
    player.choose("Orders", "Preview Results")
    assert "Borea fell" in player.pane.notes.section("Summary").panel.text
    assert player.session.phase == "D1"
    player.push("Resolve")
    player.choose("Game", "Copy Report", "As Text")
    assert "which was defended by Ardent" in QApplication.clipboard().text()
    assert "4444" not in QApplication.clipboard().text()

    offered = []
    monkeypatch.setattr(
        "marchland.ui.dialogs.export.dialog.ExportDialog.exec",
        lambda d: offered.append(d.findChild(OptionsForm).options()),
    )
    player.choose("Game", "Export Report with Picture…")
    assert [(o.viewer, o.phase, o.report) for o in offered] == [(PUBLIC, "D1", True)]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *asked: str(tmp_path))
    player.choose("Game", "Export Briefings…")
    assert len(list(tmp_path.glob("D2 *.png"))) == 3
    assert "army 1111" in (tmp_path / "D2 Ardent.txt").read_text()

    player.push("Next Phase")
    player.drag("CALDER", "ARDENT")
    player.push("Resolve")
    player.push("Show the Result")
    assert player.mode.ending.heading.text() == "Calder wins"
    form = player.pane.notes.section("Overrule")
    player.tap(form.heading)
    QTest.keyClicks(form.editors["act"], "R")
    player.tap(form.editors["reason"])
    player.type("its move came late\n")
    assert player.session.seats == ("ARDENT", "CALDER")
    assert "its move came late" in player.pane.notes.section("Overrules").panel.text


def test_orders_are_listed_with_a_nations_new_name(play):
    session = started()
    session.give("BOREA", "NAME Northmark")
    session.give("ARDENT", "PACT Northmark, Calder")
    session.give("CALDER", "WAR Northmark")
    player = play(session)
    player.tap_row("PACT Northmark, CALDER")
    player.keys("Delete")
    assert player.orders == ["WAR BOREA"]
    player.push("Resolve")
    assert player.row("WAR Northmark").seat == "CALDER"


def test_the_moves_are_offered_above_the_map(play):
    player = play(started())
    bar = player.mode.ordering.bar
    assert bar.entries
    assert bar.geometry().bottom() < player.view.geometry().top()


@pytest.mark.parametrize(
    ("typed", "move"),
    [("war borea", "WAR BOREA"), ("pact with borea", "PACT BOREA"), ("nuke borea", "NUKE BOREA")],
)
def test_a_move_can_be_typed_though_its_first_letter_is_a_key(play, typed, move):
    player = play(started(), way=Mode.HOT_SEAT)
    player.push("I Am Ardent")
    player.type(typed)
    assert (player.pane.line.edit.text(), player.orders) == (typed, [])
    player.keys("Ctrl+Return")
    assert player.orders == [move]
