"""The Deals tab, by mouse."""

import os

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marchland.formats import game
from marchland.game import DealStatus
from marchland.game.record import Mode


def pick(player, button, *path):
    """Press a button that has a menu, and click through it."""
    menu = button.menu()
    menu.popup(button.mapToGlobal(button.rect().bottomLeft()))
    for name in path:
        entry = next(each for each in menu.actions() if each.text() == name)
        point = menu.actionGeometry(entry).center()
        QTest.mouseMove(menu, point - QPoint(2, 0))
        if name == path[-1] and (folder := os.environ.get("MARCHLAND_SCREENSHOTS")):
            QTest.qWait(500)
            QApplication.primaryScreen().grabWindow(0).save(f"{folder}/deals {name}.png")
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, point)
        menu = entry.menu() if name != path[-1] else None
    player.return_to_window()


def among_bots(play, opening, *people, **setting):
    bots = {power: "quick" for power in opening.board.powers if power not in people}
    return play(game.new(game.map_of(opening), seed=3), bots=bots, **setting)


def test_offers_are_answered_and_made_and_a_refusal_has_a_reason(play, opening):
    player = among_bots(play, opening, "AUSTRIA", painted="MARCHLAND_SCREENSHOTS" in os.environ)
    page, waiting = player.pane.deals, len(player.session.deals("AUSTRIA"))
    player.open_tab(f"Deals ({waiting})")
    player.tap(page.cards[0].accept)
    pick(player, page.cards[0].refuse, "I do not trust you.")
    answered = [(d.status, d.reason) for d in player.session.record.node.talks]
    assert answered == [(DealStatus.AGREED, ""), (DealStatus.REFUSED, "I do not trust you.")]
    pick(player, page.offer, "To Italy", "Demilitarise", "Tyrolia")
    assert player.session.record.node.talks[-1].provinces == ("TYR",)
    pick(player, page.offer, "To Russia", "Ask for", "A WAR S A VIE - GAL")
    refused = player.session.record.node.talks[-1]
    assert refused.reason and any(refused.reason in card.row.note for card in page.cards)


def test_in_hot_seat_the_next_player_sees_nothing_of_a_deal(play, opening):
    player = among_bots(play, opening, "AUSTRIA", "ENGLAND", "ITALY", way=Mode.HOT_SEAT)
    screen, page = player.model.screen, player.pane.deals
    screen.sit("AUSTRIA")
    pick(player, page.offer, "To Italy", "Alliance against", "England")
    assert "Waiting for Italy's answer" in player.all_words()
    screen.stand_up()
    assert not page.cards and not page.menu.actions()
    screen.sit("ENGLAND")
    assert all("ENGLAND" in (card.row.deal.sender, card.row.deal.receiver) for card in page.cards)
    screen.sit("ITALY")
    assert any(card.row.heading == "Austria offers" and card.row.answerable for card in page.cards)


def test_deals_are_turned_off_with_the_seats(play, opening):
    player = among_bots(play, opening, "AUSTRIA")
    player.choose("Game", "Players and Bots…")
    player.tap(box := player.dialog.editor.deals, QPoint(8, box.height() // 2))
    player.push("Seat Them", player.dialog)
    assert not player.session.record.table.deals
    assert not player.pane.tabs.isTabVisible(player.pane.tabs.indexOf(player.pane.deals))
