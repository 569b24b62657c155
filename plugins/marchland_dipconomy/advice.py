"""What the bots cannot read off the board: the revenue of each centre, and when a fleet counts double."""

from marchland.board import FLEET, Board, province_of
from marchland.bots import Advice
from marchland.game import View
from marchland_dipconomy.profiles import read_profiles
from marchland_dipconomy.revenue import RATES, Source, source_of
from marchland_dipconomy.units import HEAVY

_GREED = 0.7
"""A centre's worth grows more slowly than its revenue, since victory goes by the count of centres."""


def advice(board: Board, view: View) -> Advice:
    return Advice(_values(board), _strengths(board, view))


def _values(board: Board) -> dict[tuple[str, str], float]:
    capitals = {profile.capital: power for power, profile in read_profiles(board).items()}
    return {
        (power, centre): (RATES[source_of(board, capitals, power, centre)] / RATES[Source.OTHER]) ** _GREED
        for power in board.powers
        for centre in board.centres
    }


def _strengths(board: Board, view: View) -> dict[str, float]:
    """A fleet is taken for a heavy army's equal where either could attack the other."""
    heavy = {piece.at for piece in view.scene.pieces if piece.kind == HEAVY.letter}
    exposed = {province for at in heavy for province in board.army_links[at]}
    fleets = (piece.at for piece in view.scene.pieces if piece.kind == FLEET.letter)
    return {
        at: float(HEAVY.strength)
        for at in fleets
        if province_of(at) in exposed or not heavy.isdisjoint(map(province_of, board.fleet_links[at]))
    }
