"""Ways over the water, and getting fleets to where a stranded army needs them."""

from collections.abc import Callable, Container
from math import inf

from marchland.bots.tactics.outlook import Outlook
from marchland.bots.tactics.tables import Post, Tables

_ABOARD = -1
_LURE = 0.25
"""What each move toward its place in a ferry is worth to a fleet."""


def crossings(tables: Tables, army: Post, seas: Container[int]) -> dict[int, int]:
    """Each province that an army gets to through those seas, with the sea before it; the nearest first."""
    edge = [sea for sea in army.seas if sea in seas]
    came = dict.fromkeys(edge, _ABOARD)
    for sea in edge:
        for province in tables.sails[sea]:
            if province not in came and province != army.province:
                came[province] = sea
                if province in seas:
                    edge.append(province)
    return came


def route(came: dict[int, int], shore: int) -> list[int]:
    """The seas on the way to a shore, the last first."""
    seas = []
    while (shore := came[shore]) != _ABOARD:
        seas.append(shore)
    return seas


def stranded(outlook: Outlook, power: int) -> list[Post]:
    """The armies on a coast that cannot walk to any centre that their power lacks."""
    tables = outlook.tables
    return [u for u in outlook.forces[power] if u.seas and not tables.unaided[u.row] & ~outlook.owned[power]]


def passage(outlook: Outlook, power: int, army: Post, random: Callable[[], float]) -> list[int]:
    """The seas of the best way from a stranded army to a land that has a centre to take."""
    tables, field = outlook.tables, outlook.field[power]
    came, posts = crossings(tables, army, tables.waters), tables.posts[army.kind]
    best, way = -inf, list[int]()
    for shore in came:
        to = posts.get(tables.ids[shore])
        if to and tables.unaided[to.row] & ~outlook.owned[power]:
            seas = route(came, shore)
            if way and len(seas) > len(way):
                break
            if (worth := field[to.row] + random() / 1000) > best:
                best, way = worth, seas
    return way


def lure_ferries(outlook: Outlook, power: int, worth: list[float], random: Callable[[], float]) -> None:
    """Draw the nearest fleets to the seas that one stranded army must cross, and keep them there.

    Only a fleet that has no centre to take next door is drawn. `worth` is changed around each.
    """
    armies = stranded(outlook, power)
    if not armies:
        return
    tables, prize = outlook.tables, outlook.prize[power]
    fleets = [unit for unit in outlook.forces[power] if unit.sails and prize[unit.province] < 0.2]
    if not fleets:
        return
    army = max(armies, key=lambda army: worth[army.row] + random() / 1000)
    seas = passage(outlook, power, army, random)
    if len(seas) > len(fleets):
        return
    manned = {fleet.province: fleet for fleet in fleets}
    for sea in sorted(seas, key=lambda sea: sea not in manned):
        moves = tables.moves_to(sea)
        fleet = min(fleets, key=lambda fleet: moves.get(fleet.at, inf) + random() / 2)
        if fleet.at in moves:
            fleets.remove(fleet)
            for to in fleet.steps:
                lure = worth[fleet.row] + _LURE * (moves[fleet.at] - moves.get(to.at, len(moves)))
                worth[to.row] = max(lure, worth[to.row]) if prize[to.province] > 0.2 else lure
