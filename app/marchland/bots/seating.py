"""A bot in a seat of a `Session`, or at a player's elbow."""

from marchland.bots.registry import find_bot
from marchland.bots.sight import Phase
from marchland.game import Session
from marchland.game.rules import Settled


def bot_orders(session: Session, seat: str, bot: str = "strong", keep: bool = False) -> tuple[str, ...]:
    """What a bot would order for a seat, in the phase that the seat is writing. Changes nothing.

    With `keep`, the seat's draft comes first, and the bot orders the rest to fit it.
    """
    seat, record = session.seat(seat), session.record
    player = find_bot(bot, record.rules)
    phase = Phase(session.rules, session.board, record.options, session._state_for(seat))
    kept = tuple(map(Settled, session.draft(seat))) if keep else ()
    if not session.over and seat in phase.public.seats:
        return tuple(map(str, phase.ask(player, seat, record.seed or 0, kept)[0]))
    return tuple(map(str, kept))
