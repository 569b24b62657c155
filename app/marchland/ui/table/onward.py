"""The next thing to do, which Play mode's big button says and does."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from marchland.game import MASTER
from marchland.ui.table.sitting import Sitting
from marchland.ui.table.thinking import Thinking


class Deed(NamedTuple):
    text: str
    run: Callable[[], object]


def next_deed(sitting: Sitting, thinking: Thinking) -> Deed:
    session, called = sitting.session, sitting.rota.called
    at_the_last = sitting.reviewing in (None, session.previous)
    if thinking.watching:
        return Deed("Stop the Bots", thinking.stop)
    if thinking.waiting:
        return Deed("The Bots Are Thinking…", lambda: None)
    if sitting.left_to_watch and at_the_last:
        return Deed("Watch the Bots Play", thinking.watch)
    if not sitting.present:
        return Deed("Show the Result" if session.over and at_the_last else "Next Phase", sitting.go_on)
    if sitting.curtained and called:
        name = "the Game Master" if called == MASTER else sitting.name(called)
        return Deed(f"I Am {name}", partial(sitting.sit, called))
    text, send = _sending(sitting, thinking)
    return Deed(text, partial(_unless_refused, sitting, send))


def _sending(sitting: Sitting, thinking: Thinking) -> Deed:
    if following := sitting.following:
        return Deed(f"On to {following.title}", partial(sitting.write_ahead, True))
    if sitting.seated:
        return Deed("Done: Draw the Curtain", sitting.hand_over)
    return Deed("Resolve", thinking.resolve)


def _unless_refused(sitting: Sitting, send: Callable[[], object]) -> None:
    if sitting.seated != MASTER and (refusal := sitting.refusal()):
        sitting.document.refused.emit(refusal)
    else:
        send()
