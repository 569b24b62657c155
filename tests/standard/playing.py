"""Positions from a few words, for tests of the rules."""

from dataclasses import replace
from functools import cache

from marchland.board import Board, Power, Province, Setup, Terrain, province_of
from marchland.bundled import map_path
from marchland.formats import native
from marchland.game import MASTER, Chance, Position
from marchland.mapmodel.derive import derive
from marchland.standard import RULES

WINTER = {"RUSSIA": ["MOS", "WAR", "SEV", "STP", "RUM"], "FRANCE": ["PAR"]}
"""Centres that leave Russia builds to make and France units to give up."""


@cache
def bundled(name="standard"):
    return derive(native.read(map_path(name)))


def with_setup(**changes):
    return replace(bundled(), setup=replace(bundled().setup, **changes))


def by_power(text):
    """ "FRANCE: A PAR, F BRE; ITALY: A ROM" as a dict of lists."""
    parts = (part.split(":") for part in text.split(";") if part.strip())
    return {power.strip(): [item.strip() for item in items.split(",")] for power, items in parts}


def position(units, phase="S1901M", centres=None, board=None, rules=RULES):
    board = rules.prepare(board or bundled())
    opening = rules.position(rules.start(board, {}, Chance(0)), MASTER)
    units, centres = (by_power(given) if isinstance(given, str) else given for given in (units, centres))
    return rules.load(
        board, {}, Position(phase, units, centres=opening.centres if centres is None else centres)
    )


class Turn:
    """Plays orders. Without a state, each ordered unit is put on the board."""

    def __init__(self, orders, state=None, rules=RULES, **setting):
        orders = by_power(orders) if isinstance(orders, str) else orders
        units = {power: [" ".join(line.split()[:2]) for line in lines] for power, lines in orders.items()}
        self.before = state or position(units, rules=rules, **setting)
        read = {power: rules.read(self.before, power, lines).orders for power, lines in orders.items()}
        self.state, self.events = rules.resolve(self.before, read, Chance(0))
        self.report = self.events[0].report()
        self.reasons = {outcome.order.unit.at: outcome.reason for outcome in self.events[0].find_outcomes()}
        self.why = {result.at: result.why for result in self.report.results}
        self.units = {str(unit) for unit in self.state.units.values()}
        self.dislodged = {str(beaten.unit) for beaten in self.state.dislodged.values()}


def graph_board(army, fleet=(), seas=(), centres=(), **setup):
    """A board from pairs of provinces, with the powers RED and BLUE."""

    def links(pairs):
        linked = {}
        for a, b in pairs:
            linked.setdefault(a, set()).add(b)
            linked.setdefault(b, set()).add(a)
        return {at: frozenset(ends) for at, ends in linked.items()}

    borders = links([(province_of(a), province_of(b)) for a, b in (*army, *fleet)])
    provinces = {
        id: Province(id, id.title(), Terrain.SEA if id in seas else Terrain.LAND, id in centres)
        for id in borders
    }
    land = {id: frozenset() for id in provinces if id not in seas} | links(army)
    powers = (Power("RED", "Red"), Power("BLUE", "Blue"))
    return Board(Setup(powers=powers, **setup), provinces, land, links(fleet), borders)


def ocean(side):
    """A square of seas S0_0 and so on, each with an island L0_0 that borders the next one in its row."""
    cells = [(x, y) for x in range(side) for y in range(side)]
    fleet = [(f"S{x}_{y}", f"L{x}_{y}") for x, y in cells]
    fleet += [(f"S{x}_{y}", f"S{x + 1}_{y}") for x, y in cells if x + 1 < side]
    fleet += [(f"S{x}_{y}", f"S{x}_{y + 1}") for x, y in cells if y + 1 < side]
    army = [(f"L{x}_{y}", f"L{x + 1}_{y}") for x, y in cells if x + 1 < side]
    return graph_board(army, fleet, {f"S{x}_{y}" for x, y in cells})


def leaves(choices):
    for option in choices.options:
        yield from leaves(option.then()) if option.then else [option]
