"""Deals in Dodecodonia last a day. An alliance is a promised pact; one against a nation is a joint war."""

from collections.abc import Iterator, Mapping, Sequence

from marchland.board import Board
from marchland.game import Deal
from marchland_dodecodonia.orders import Kind, Move


def terms(board: Board, deal: Deal) -> str:
    day = f"on day {deal.until}"
    return f"a joint war on {board.powers[deal.against].name} {day}" if deal.against else f"a pact {day}"


def label(board: Board, deal: Deal) -> tuple[str, str]:
    return ("Joint war on", board.powers[deal.against].name) if deal.against else ("", "Pact")


def keeps(move: Move, deal: Deal, seat: str) -> bool:
    if deal.against:
        return move.kind in (Kind.WAR, Kind.NUKE) and move.targets == (deal.against,)
    return move.kind is Kind.PACT and deal.other(seat) in move.targets


def breaches(orders: Mapping[str, Sequence[str]], agreed: Sequence[Deal]) -> Iterator[tuple[Deal, str, str]]:
    """Attacks are public. That a pact was not returned is learnt only by a ruler who offered it."""
    moves = {seat: _move(lines) for seat, lines in orders.items()}
    for deal in agreed:
        for seat, other in ((deal.sender, deal.receiver), (deal.receiver, deal.sender)):
            move = moves.get(seat, Move())
            if move.kind in (Kind.WAR, Kind.NUKE) and move.targets == (other,):
                yield deal, seat, "attacked instead"
            elif not keeps(move, deal, seat) and keeps(moves.get(other, Move()), deal, other):
                yield deal, seat, "stayed out of the war" if deal.against else "did not return the pact"


def _move(lines: Sequence[str]) -> Move:
    """From canonical orders."""
    for line in reversed(lines):
        kind, _, targets = line.partition(" ")
        if kind in Kind.__members__:
            return Move(Kind(kind), tuple(filter(None, targets.split(", "))))
    return Move()
