"""A game with no units, secret purses, forms and a game master: all that the standard rules do not use."""

from dataclasses import dataclass

from marchland.game import MASTER, Checked, Choice, Choices, Position, Reading, Report, Status, View
from marchland.game.view import Field, FormPanel, Result, Scene, SeriesPanel, TablePanel, TextPanel

PURSES = {"FRANCE": 7301, "ITALY": 4219}


@dataclass(frozen=True)
class Day:
    number: int


class Auction:
    title = "Auction"
    options = power_settings = ()

    def prepare(self, board):
        return board

    def start(self, board, options, chance):
        return Day(1)

    def position(self, state, viewer):
        return Position(f"D{state.number}")

    def load(self, board, options, position):
        return Day(int(position.phase[1:]))

    def foresee(self, state, seat, draft):
        """Day 8's orders are sent with day 7's."""
        return Day(8) if state.number == 7 and seat != MASTER else None

    def phases(self, state):
        return (f"D{state.number}",)

    def read(self, state, seat, lines):
        readings = tuple(
            Reading(seat, line, line, subject=line.split()[0], line=number)
            if line.split()[0] in ("BID", "CLAIM", "PASS", "DECREE")
            else Reading(seat, line, None, "no such order", line=number)
            for number, line in enumerate(lines)
        )
        short = _bid([r.order for r in readings if r.order]) - PURSES.get(seat, 0)
        return Checked(
            [r.order for r in readings if r.order], readings, f"{short} short" if short > 0 else ""
        )

    def warnings(self, state, seat, drafts):
        return ()

    def choices(self, state, seat, draft):
        lots = tuple(Choice(lot, lot, order=f"CLAIM {lot}") for lot in ("SPA", "SWE"))
        claim = Choice("Claim", key="c", then=lambda: Choices("Which lot?", lots))
        return Choices(
            "Make a move", () if seat == MASTER else (claim, Choice("Pass", key="p", order="PASS"))
        )

    def resolve(self, state, orders, chance):
        return Day(state.number + 1), (dict(orders), chance.roll("LUCK"))

    def reports(self, events):
        orders, luck = events
        private = (
            Report(tuple(Result(seat, order, Status.DONE, "So it was.") for order in given), audience=(seat,))
            for seat, given in orders.items()
        )
        return (Report(texts=(TextPanel("News", f"The luck was {luck}."),)), *private)

    def view(self, state, viewer, drafts):
        panels = [
            TablePanel(
                "Ledger", ("Power", "Paid", "Motto"), (("France", "-3", "=1+1"), ("Italy", "12", "<b>é"))
            ),
            SeriesPanel("Wealth", ("D0", "D1"), {"FRANCE": (1, 4), "ITALY": (2, 3)}),
        ]
        for seat, purse in PURSES.items():
            if viewer in (MASTER, seat):
                bid = _bid(drafts.get(seat, ()))
                field = Field("sum", "Sum", bid, (0, 9999))
                panels.append(
                    FormPanel(
                        f"Bid of {seat}",
                        seat,
                        (field,),
                        "BID {sum}",
                        figures=(("Left", str(purse - bid)),),
                        warning="too much" if bid > purse else "",
                    )
                )
        if viewer == MASTER:
            fields = (Field("who", "Who", "FRANCE", options=tuple(PURSES)), Field("why", "Why", ""))
            panels.append(FormPanel("Overrule", MASTER, fields, "DECREE {who} {why}", "Decree"))
        phase = f"D{state.number}"
        return View(
            phase,
            f"Day {state.number}",
            (MASTER, *PURSES),
            Scene(),
            tuple(panels),
            scores=dict.fromkeys(PURSES, 1),
        )


def _bid(orders):
    return sum(int(order.split()[1]) for order in orders if order.startswith("BID"))


RULES = Auction()
