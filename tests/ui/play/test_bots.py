"""Playing among bots, watching them, and asking them for advice."""

import threading

import pytest
from PySide6.QtCore import QEventLoop, QTimer

from marchland.bots.seating import InstalledBots
from marchland.formats import game
from marchland.game import MASTER, PUBLIC
from marchland.game.record import Mode
from marchland.ui.play.new_game import NewGameDialog


def wait_until(done):
    loop, timer = QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: done() and loop.quit())
    timer.start()
    QTimer.singleShot(20_000, loop, loop.quit)
    loop.exec()
    assert done()


@pytest.fixture
def among_bots(play, opening):
    def start(*people, bot="quick", **setting):
        # Copies of one session would share what their bots have decided.
        session = setting.pop("session", None) or game.new(game.map_of(opening), seed=1)
        return play(
            session, bots={power: bot for power in session.board.powers if power not in people}, **setting
        )

    return start


@pytest.fixture
def gate(monkeypatch):
    """Bots are quick, and answer only once this is set. It records the threads that they run on."""
    gate, real = threading.Event(), InstalledBots.orders
    gate.threads = set()

    def held(self, bot, *asked):
        gate.threads.add(threading.current_thread())
        assert gate.wait(20)
        return real(self, "quick" if bot == "strong" else bot, *asked)

    monkeypatch.setattr(InstalledBots, "orders", held)
    yield gate
    gate.set()


def pick(player, box, text):
    """With the arrow keys."""
    box.setFocus()
    steps = box.findText(text) - box.currentIndex()
    player.keys(*["Down" if steps > 0 else "Up"] * abs(steps))
    assert box.currentText() == text


def test_a_lone_player_orders_and_resolves_while_the_window_stays_alive(among_bots, gate):
    player = among_bots("FRANCE")
    assert player.lit == {"PAR", "MAR", "BRE"}
    assert (player.pane.state.text(), player.row("Italy").tag) == ("France · 3 units to order", "quick bot")
    player.click("PAR", "BUR")
    player.push("Resolve")
    assert (player.pane.go_on.text(), player.pane.state.text()) == (
        "The Bots Are Thinking…",
        "Waiting for 6 bots…",
    )
    gate.set()
    wait_until(lambda: player.session.phase != "S1901M")
    assert threading.main_thread() not in gate.threads
    assert (len(player.session.history.orders(0)), player.pane.orders.rows[0].text) == (7, "France")


def test_an_order_given_while_the_bots_think_calls_off_the_resolving(among_bots, gate):
    player = among_bots("FRANCE")
    player.push("Resolve")
    player.click("PAR", "BUR")
    assert player.orders == ["A PAR - BUR"]
    words = player.all_words()
    gate.set()
    wait_until(lambda: not player.undecided)
    assert (player.session.phase, player.pane.go_on.text()) == ("S1901M", "Resolve")
    assert (player.all_words(), player.orders) == (words, ["A PAR - BUR"])


def test_a_phase_in_which_only_bots_act_is_played_on_going_on(among_bots):
    centres = {"FRANCE": "PAR", "ITALY": "ROM NAP VEN"}
    player = among_bots("FRANCE", phase="F1901M", FRANCE="A PAR", ITALY="A APU", centres=centres)
    player.keys("Ctrl+Return")
    wait_until(lambda: player.session.phase == "W1901A")
    player.keys("Return")
    wait_until(lambda: player.session.phase == "S1902M")
    assert player.pane.title.text().startswith("Winter 1901")
    player.keys("Return")
    assert (player.model.snapshot.seats, player.session.phase) == (("FRANCE",), "S1902M")


def test_a_game_of_bots_alone_is_watched_and_stopped(among_bots):
    player = among_bots()
    thinking = player.mode.commands.bots
    thinking.pace.setInterval(1)
    player.push("Watch the Bots Play")
    wait_until(lambda: len(player.session.timeline()) > 3)
    player.push("Stop the Bots")
    stopped = player.session.record
    wait_until(lambda: not player.undecided)
    assert player.session.record is stopped
    player.push("Watch the Bots Play")
    player.keys("[")
    assert not thinking.watching


def test_watching_ends_with_the_game(among_bots):
    won = " ".join(game.new().board.centres[:20])
    player = among_bots(phase="F1901M", ITALY="A ROM", centres={"ITALY": won})
    player.mode.commands.bots.pace.setInterval(1)
    player.push("Watch the Bots Play")
    wait_until(player.mode.ending.isVisible)
    assert player.mode.ending.heading.text() == "Italy wins"


def test_the_curtain_calls_people_only_and_a_lone_player_needs_none(among_bots):
    player = among_bots("ENGLAND", "ITALY", way=Mode.HOT_SEAT)
    assert [row.text for row in player.pane.orders.rows] == ["England", "Italy"]
    for name in ("England", "Italy"):
        player.push(f"I Am {name}")
        player.push("Done: Draw the Curtain")
    player.push("Resolve")
    wait_until(lambda: player.session.phase == "F1901M")
    assert player.model.snapshot.viewer == PUBLIC
    lone = among_bots("ITALY", way=Mode.HOT_SEAT)
    assert (lone.mode.curtain.isVisible(), lone.model.snapshot.viewer, lone.pane.go_on.text()) == (
        False,
        "ITALY",
        "Resolve",
    )


def test_a_lone_player_in_hot_seat_sends_budget_and_moves_together(among_bots, gate):
    gate.set()
    player = among_bots("FRANCE", session=game.new("dipconomy", seed=1), way=Mode.HOT_SEAT)
    player.keys("Ctrl+Return", "Ctrl+J")
    wait_until(lambda: player.session.record.node.ahead)
    player.push("Resolve")
    wait_until(lambda: player.session.phase != "S1901B")
    assert len(player.session.history.orders(player.session.find_phase("S1901M"))) == 7
    assert threading.main_thread() not in gate.threads


def test_a_lone_ruler_sees_no_secret_of_a_bot(among_bots):
    session = game.new("dodecodonia", seed=1)
    player = among_bots(own := session.seats[0], session=session)
    assert player.model.snapshot.view == session.view(own) != session.view(MASTER)


def test_a_suggestion_completes_the_draft_as_one_step(play, gate):
    player = play()
    player.click("PAR", "PIC")
    player.keys("Ctrl+J")
    assert player.pane.state.text() == "Thinking of a suggestion…"
    player.click("MAR", "PIE")
    player.model.focus("FRANCE")
    gate.set()
    wait_until(lambda: len(player.orders) == 3)
    assert (player.toast, player.mode.undo_label()) == ("Suggested 1 order for France.", "Suggestion")
    player.choose("Orders", "Suggest Orders for France")
    wait_until(lambda: "nothing to add" in player.toast)
    player.mode.undo()
    assert player.orders == ["A MAR - PIE", "A PAR - PIC"]


def test_a_suggestion_is_dropped_once_the_curtain_has_fallen(play, gate):
    player = play(way=Mode.HOT_SEAT)
    player.push("I Am Austria")
    player.keys("Ctrl+J", "Ctrl+Return")
    gate.set()
    wait_until(lambda: not player.mode.commands.bots.suggesting)
    assert player.orders == []


def test_a_missing_bot_is_named_when_it_is_waited_for(among_bots):
    player = among_bots("FRANCE", bot="gone")
    player.push("Resolve")
    wait_until(lambda: player.toast)
    assert "Austria's bot cannot order" in player.toast
    assert player.pane.go_on.text() == "Resolve"


def test_nobody_goes_on_waiting_for_a_bot_that_has_crashed(among_bots, monkeypatch):
    reported = []
    monkeypatch.setattr(InstalledBots, "orders", lambda *given: 1 / 0)
    monkeypatch.setattr("sys.excepthook", lambda kind, *rest: reported.append(kind))
    player = among_bots("FRANCE")
    player.push("Resolve")
    wait_until(lambda: player.pane.go_on.text() == "Resolve")
    assert (reported, player.session.phase) == ([ZeroDivisionError], "S1901M")


def test_seats_change_hands_during_a_game_and_that_can_be_undone(play):
    player = play()
    player.keys("Ctrl+B")
    editor = player.dialog.editor
    pick(player, editor.own, "England")
    pick(player, editor.rival, "Quick bots")
    pick(player, editor.seats["TURKEY"], "Person")
    assert editor.own.currentIndex() == -1
    player.push("Seat Them", player.dialog)
    assert (player.model.snapshot.seats, set(player.session.bots.values())) == (
        ("ENGLAND", "TURKEY"),
        {"quick"},
    )
    player.mode.undo()
    assert player.session.bots == {}


def test_a_new_game_starts_with_its_bots(play, opening):
    player = play()
    NewGameDialog(player.mode, game.map_of(opening)).open()
    dialog = player.dialog
    pick(player, dialog.seats.own, "Austria")
    pick(player, dialog.rules, "WW2-1931")
    player.push("Start", dialog)
    assert dialog.session.bots == dict.fromkeys(opening.seats[1:], "strong")


def test_the_sandbox_asks_before_it_shows_a_lone_ruler_the_bots_secrets(among_bots):
    player = among_bots("BOREA", session=game.new("dodecodonia", seed=1))
    for answer, viewer in (("Cancel", "BOREA"), ("Open", MASTER)):
        player.answer_next(answer)
        player.choose("Game", "Sandbox")
        assert player.model.snapshot.viewer == viewer


def test_a_game_with_secrets_is_set_up_against_bots_without_showing_any(play):
    player = play(game.new("dodecodonia", seed=1), way=Mode.HOT_SEAT)
    player.keys("Ctrl+B")
    pick(player, player.dialog.editor.own, "Borea")
    player.push("Seat Them", player.dialog)
    assert player.viewer == PUBLIC
    player.push("I Am Borea")
    assert (player.viewer, len(player.session.bots)) == ("BOREA", 11)


def test_taking_over_a_bot_does_not_turn_a_game_with_secrets_into_the_game_masters(among_bots):
    player = among_bots("BOREA", session=game.new("dodecodonia", seed=1))
    player.keys("Ctrl+B")
    pick(player, player.dialog.editor.seats["ARDENT"], "Person")
    player.push("Seat Them", player.dialog)
    assert (player.viewer, player.mode.curtain.isVisible()) == (PUBLIC, True)


def test_a_seat_given_to_a_bot_keeps_its_orders_and_undo_takes_it_back(play):
    player = play()
    player.click("PAR", "BUR")
    player.keys("Ctrl+B")
    pick(player, player.dialog.editor.seats["FRANCE"], "Quick bot")
    player.push("Seat Them", player.dialog)
    assert (player.orders, player.row("France").tag) == (["A PAR - BUR"], "quick bot")
    player.mode.undo()
    assert player.row("A PAR - BUR").seat == "FRANCE" and not player.session.bots


def test_against_bots_the_budget_is_never_resolved_before_the_spring_is_ordered(among_bots, gate):
    gate.set()
    player = among_bots("FRANCE", session=game.new("dipconomy", seed=1))
    player.push("On to Spring 1901, movement")
    assert player.session.phase == "S1901B"
    assert player.view.scene.pieces == game.new("dipconomy").following("France").scene.pieces
    player.push("Resolve")
    wait_until(lambda: player.session.phase == "F1901M")
