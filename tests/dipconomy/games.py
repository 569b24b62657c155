"""Games of Dipconomy from a few words."""

from copy import copy
from functools import cache

from msgspec.structs import replace

from marchland.formats import game as game_file
from marchland.game.position import list_centres
from marchland.game.resolving import play_phase
from tests.standard.playing import by_power


@cache
def _opening(**options):
    return game_file.new("dipconomy", seed=1, options={k.replace("_", "-"): v for k, v in options.items()})


def game(phase=None, units="", taken="", options=None, **money):
    """`taken` lists the centres that have changed hands, and `money` is `cash`, `bank` or `dipplan`."""
    session = copy(_opening(**options or {}))
    if phase:
        owners = session.position().owners
        owners |= {centre: power for power, centres in by_power(taken).items() for centre in centres}
        units = {power: tuple(listed) for power, listed in by_power(units).items()}
        position = replace(
            session.position(), units=units, centres=list_centres(owners), state=money, memory={}
        )
        session.edit(position.with_phase(phase))
    return session


def play(session, orders="", **dice):
    """Plays one phase, even a budget, and gives its results."""
    for power, lines in by_power(orders).items():
        session.give(power, "\n".join(lines))
    played = session.record.current
    if session.history.sent_with_next(played):
        session.record = play_phase(session.record, session.states, dice)
        return session.past(played)
    return session.resolve(dice)


def units(session, power):
    return ", ".join(session.position().units.get(power, ()))


def money(session, key, power):
    return session.position().state[key].get(power, 0)


def panel(view, title):
    return next((each for each in view.panels if each.title == title), None)


def column(table, power):
    return {row[0]: row[table.columns.index(power)] for row in table.rows}
