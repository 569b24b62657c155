"""Deals in a game: offering and answering, breaking and remembering, secrecy, and the record."""

import json
from copy import copy

import pytest
from msgspec.structs import replace

from marchland.bots import QUICK
from marchland.bots.playing import play
from marchland.bots.registry import BOTS
from marchland.bots.talks import NO_DEALS
from marchland.errors import MarchlandError
from marchland.formats import game
from marchland.game import MASTER, PUBLIC, Deal, DealKind, DealStatus
from marchland.game.controller import Controller
from marchland.game.record import Mode, Table
from marchland.game.show import shown_json
from tests.standard.playing import bundled

OPENING = game.new("standard", seed=3)


def among_bots(*people, bot="quick", name=None):
    session = game.new(name, seed=3) if name else copy(OPENING)
    for power in session.board.powers.keys() - set(people):
        session.set_bot(power, bot)
    return session


def wanted(session, sender, receiver, **terms):
    terms = {"against": "", "provinces": (), "order": ""} | terms
    offers = session.possible_deals(sender, receiver)
    return next(deal for deal in offers if all(getattr(deal, key) == terms[key] for key in terms))


def agree(session, sender, receiver, **terms):
    session.answer(session.offer(wanted(session, sender, receiver, **terms)))


def play_phase(session, **orders):
    for seat, text in orders.items():
        session.give(seat, text)
    session.resolve()


@pytest.mark.parametrize(
    ("terms", "spring", "fall", "deed"),
    [
        ({}, "A PAR - BUR", "A BUR - MUN", "attacked Munich"),
        ({}, "A PAR - BUR", "A BUR S A TYR - MUN", "supported an attack on Munich"),
        ({}, "A PAR - BUR", "A BUR - BEL", ""),
        ({}, "A PAR - BUR", "A BUR S A MUN", ""),
        ({}, "A PAR - MUN", "", ""),  # An illegal order attacks nobody.
        ({"provinces": ("BUR",)}, "A PAR - BUR", "", "moved into Burgundy"),
        ({"provinces": ("BUR",)}, "A PAR - PIC", "A PIC - BEL", ""),
    ],
)
def test_what_breaks_a_deal(terms, spring, fall, deed):
    session = copy(OPENING)
    agree(session, "FRANCE", "GERMANY", **terms)
    play_phase(session, FRANCE=spring, ITALY="A VEN - TYR")
    play_phase(session, FRANCE=fall)
    (deal,) = session.deals("GERMANY")
    expected = (DealStatus.BROKEN, ("FRANCE",), deed) if deed else (DealStatus.AGREED, (), "")
    assert (deal.status, deal.broken_by, deal.reason) == expected


def test_an_alliance_runs_its_term_and_an_open_offer_lapses():
    session = copy(OPENING)
    agree(session, "FRANCE", "GERMANY", against="ENGLAND")
    session.offer(wanted(session, "ITALY", "AUSTRIA"))
    last, seen = session.deals("FRANCE")[0].until, {}
    while (year := int(session.phase[1:5])) < last + 3:
        session.resolve()
        seen[year] = [deal.status for deal in session.deals(at=session.history.previous)]
    assert seen[1901] == seen[last] == [DealStatus.AGREED]
    assert (seen[last + 1], seen[last + 2]) == ([DealStatus.KEPT], [])


def test_help_that_is_agreed_is_ordered_and_taking_it_back_breaks_every_deal():
    session = copy(OPENING)
    agree(session, "FRANCE", "GERMANY")
    agree(session, "FRANCE", "GERMANY", order="A MUN S A PAR - BUR")
    assert session.draft("GERMANY") == ("A MUN S A PAR - BUR",)
    session.give("GERMANY", "A MUN - RUH")
    rows = Controller(session).snapshot("GERMANY").deals.rows
    assert [row.text for row in rows if row.warning] == ["The support A MUN S A PAR - BUR"]
    assert not any(row.warning for row in Controller(session).snapshot("FRANCE").deals.rows)
    session.resolve()
    assert [(deal.status, deal.broken_by) for deal in session.deals()] == [(DealStatus.BROKEN, ("GERMANY",))]


def test_a_bot_gives_a_reason_and_the_same_one_again():
    session = among_bots("AUSTRIA")
    answers = [session.offer(deal) for deal in session.possible_deals("AUSTRIA", "ITALY")[::-1]]
    refused = [deal for deal in answers if deal.status is DealStatus.REFUSED]
    assert all(deal.reason.endswith(".") for deal in refused)
    assert "I help only my allies." in {deal.reason for deal in refused}
    assert session.offer(refused[-1]) == refused[-1]


def test_a_person_is_offered_deals_which_bots_then_keep():
    session = among_bots("AUSTRIA")
    offers = session.deals("AUSTRIA")
    assert offers and {(deal.receiver, deal.status) for deal in offers} == {("AUSTRIA", DealStatus.OFFERED)}
    for offer in offers:
        session.answer(offer)
    with pytest.raises(MarchlandError, match="no longer open"):
        session.answer(offers[0], "I have other plans.")
    session.resolve()
    assert session.deals("AUSTRIA") == tuple(deal.answered("") for deal in offers)


def test_deals_are_secret():
    session = among_bots("FRANCE", "GERMANY", "ITALY")
    session.record = replace(session.record, table=replace(session.record.table, mode=Mode.HOT_SEAT))
    session.offer(wanted(session, "ITALY", "AUSTRIA"))
    controller = Controller(session)
    before = [controller.snapshot(viewer) for viewer in ("ITALY", PUBLIC)]
    copies = [game.dumps(session, viewer) for viewer in ("ITALY", PUBLIC)]
    offer = controller.offer_deal("FRANCE", wanted(session, "FRANCE", "GERMANY", against="ITALY"))
    for meddling in (controller.offer_deal, controller.answer_deal):
        with pytest.raises(MarchlandError, match="you cannot speak for"):
            meddling("ITALY", offer)
    controller.answer_deal("GERMANY", offer)
    assert all(map(controller.is_current, before))
    assert [game.dumps(session, viewer) for viewer in ("ITALY", PUBLIC)] == copies
    session.resolve()
    session.resolve()
    stored = [deal for node in session.record.nodes for deal in (*node.deals, *node.talks)]
    assert any({deal.sender, deal.receiver} <= session.bots.keys() for deal in stored)
    assert not any({deal.sender, deal.receiver} <= session.bots.keys() for deal in session.deals(MASTER))
    for viewer in ("ITALY", "FRANCE", PUBLIC):
        nodes = json.loads(game.dumps(session, viewer))["nodes"]
        told = [deal for node in nodes for deal in (*node.get("deals", ()), *node.get("talks", ()))]
        assert bool(told) == bool(viewer)
        assert all(
            viewer in (d["sender"], d["receiver"]) for d in told + shown_json(session, viewer)["deals"]
        )


@pytest.mark.parametrize("name", ["standard", "dodecodonia"])
def test_bots_deal_in_a_saved_game_as_in_the_lab(name):
    session, rounds = among_bots(name=name), list(play(bundled(name), 3, years=3))
    session.resolve()
    session = game.loads(game.dumps(session))
    session.take_back()
    while len(session.record.nodes) <= len(rounds):
        session.resolve()
    assert any(played.talks for played in rounds)
    assert [node.talks for node in session.record.nodes[: len(rounds)]] == [played.talks for played in rounds]
    assert session.position() == game.loads(game.dumps(session)).position()


def test_in_dipconomy_deals_are_made_with_the_budget():
    session = among_bots("AUSTRIA", name="dipconomy")
    assert {deal.kind for deal in session.possible_deals("AUSTRIA", "ITALY")} == {"alliance", "dmz"}
    session.answer(offer := session.deals("AUSTRIA")[0])
    session.resolve()
    assert (session.phase[:5], session.deals("AUSTRIA")[0]) == ("F1901", offer.answered(""))


def test_a_game_can_have_no_deals():
    session = among_bots("FRANCE")
    offer = wanted(session, "FRANCE", "GERMANY")
    session.allow_deals(False)
    with pytest.raises(MarchlandError, match="played without deals"):
        session.offer(offer)
    session.resolve()
    session = game.loads(game.dumps(session))
    assert not any(node.deals or node.talks for node in session.record.nodes)
    assert Controller(session).snapshot("FRANCE").deals is None
    assert not any(played.talks for played in play(bundled(), 3, years=1, deals=False))


def test_undo_leaves_a_deal_alone_and_a_correction_judges_it_again():
    controller = Controller(session := copy(OPENING))
    controller.set_deadline(MASTER, "Friday")
    controller.answer_deal(MASTER, controller.offer_deal(MASTER, wanted(session, "AUSTRIA", "ITALY")))
    controller.undo(MASTER)
    play_phase(session, ITALY="A VEN - TRI")
    assert session.deals()[0].broken_by == ("ITALY",)
    session.go_to(0)
    session.give("ITALY", "A VEN H")
    session.correct()
    assert session.deals()[0].status is DealStatus.AGREED


@pytest.mark.parametrize(
    "deal",
    [
        Deal(DealKind.ALLIANCE, "FRANCE", "FRANCE"),
        Deal(DealKind.ALLIANCE, "FRANCE", "PRUSSIA"),
        Deal(DealKind.DMZ, "FRANCE", "GERMANY"),
        Deal(DealKind.DMZ, "FRANCE", "GERMANY", provinces=("SYR",)),
        Deal(DealKind.HELP, "FRANCE", "GERMANY", order="A MUN - SIL"),
    ],
)
def test_only_what_is_on_the_menu_can_be_offered(deal):
    with pytest.raises(MarchlandError, match="cannot be offered"):
        copy(OPENING).offer(deal)


def test_a_file_whose_deal_names_nobody_is_refused():
    session = copy(OPENING)
    agree(session, "FRANCE", "GERMANY")
    with pytest.raises(MarchlandError, match="a deal names the power PRUSSIA"):
        game.loads(game.dumps(session).replace(b'"receiver":"GERMANY"', b'"receiver":"PRUSSIA"'))


class Silent:
    title = "Silent"

    def orders(self, sight):
        return QUICK.orders(sight)


class Babbler(Silent):
    def offers(self, sight, kind):
        return "peace!"


def test_a_bot_from_before_deals_refuses_them_and_a_broken_one_is_named(monkeypatch):
    bots = {"silent": Silent(), "babbler": Babbler()}
    monkeypatch.setitem(BOTS.points, "silent", None)
    monkeypatch.setitem(BOTS.points, "babbler", None)
    monkeypatch.setattr(BOTS, "find", bots.get)
    session = among_bots("FRANCE", bot="silent")
    assert session.offer(wanted(session, "FRANCE", "GERMANY")).reason == NO_DEALS
    assert len(session.resolve().results) == 22
    session.record = replace(session.record, table=Table(bots={"ITALY": "babbler"}))
    assert Controller(session).snapshot("FRANCE").deals.rows == ()
    with pytest.raises(MarchlandError, match="its offers are no list of deals"):
        session.resolve()


def test_in_dodecodonia_a_pact_is_a_deal():
    session = among_bots("ARDENT", name="dodecodonia")
    answers = [
        session.offer(deal) for bot in session.bots for deal in session.possible_deals("ARDENT", bot)[:1]
    ]
    kept, *betrayed = (deal.receiver for deal in answers if deal.status is DealStatus.AGREED)
    play_phase(session, ARDENT=f"PACT {kept}")
    orders = session.record.node.turn.orders
    assert all(orders[bot][0].startswith("PACT") and "ARDENT" in orders[bot][0] for bot in (kept, *betrayed))
    left = session.view().scores.keys() & betrayed
    assert {d.other("ARDENT") for d in session.deals("ARDENT") if d.broken_by == ("ARDENT",)} == left != set()
    assert session.offer(wanted(session, "ARDENT", min(left))).reason == "You broke your word to me."
