"""Games of Dodecodonia whose secrets the tests know."""

from functools import cache

from msgspec.structs import replace

from marchland.bundled import map_path
from marchland.formats import game, native

NATIONS = "ARDENT BOREA CALDER DUNMORE ELAND FENWICK GALLOW HESPER ISKAR JESSOP KESTREL LORNE".split()  # noqa: SIM905
TABLE = """Ardent 1010 0 announced bomb
Borea 1014 1006
Calder 3030
Dunmore 2525 1515 bomb
Eland 5050
Fenwick 6060
Gallow 4141 2929
Hesper 808
Iskar 909
Jessop 707
Kestrel 505 0 bomb
Lorne 606"""


@cache
def continent():
    return native.read(map_path("dodecodonia"))


def started(strengths=TABLE, players="", seed=1):
    return game.new(continent(), seed=seed, options={"strengths": strengths, "players": players})


def among(**strengths):
    """A game in which only these nations stand, with no navies and no bombs."""
    session = started()
    nations = {id: {"army": army} for id, army in strengths.items()}
    session.edit(replace(session.position(), state={"nations": nations}))
    return session


def standing(session):
    return set(session.position().state["nations"])


def play(session, **moves):
    """Plays a day, and returns who fell."""
    before = standing(session)
    for seat, move in moves.items():
        session.give(seat, move)
    session.resolve()
    return before - standing(session)


def texts(view):
    return {panel.title: panel.text for panel in view.panels if hasattr(panel, "text")}
