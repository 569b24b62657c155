"""How a stalemate line is shown on the map, in the lab and in a game."""

from collections.abc import Iterable
from dataclasses import replace

from marchland.board import Board, Terrain, Unit
from marchland.game.view import Scene
from marchland.mapmodel.model import Look, Map
from marchland.render.terrain import Shading
from marchland.stalemates import Line
from marchland.standard import Order, order_marks, piece
from marchland.standard.chart import chart_of

HELD, HELD_SEA = "#f3cd7e", "#a9c8e0"


def line_shading(board: Board, line: Line) -> Shading:
    return {id: (HELD_SEA if board.provinces[id].terrain is Terrain.SEA else HELD,) for id in line.provinces}


def line_scene(board: Board, units: Iterable[Unit], orders: Iterable[Order]) -> Scene:
    chart = chart_of(board)
    marks = tuple(mark for order in orders for mark in order_marks(order))
    return Scene(pieces=tuple(piece(chart, unit) for unit in units), marks=marks)


def orders_text(orders: Iterable[Order]) -> str:
    """A label wraps it between the orders only."""
    return ", ".join(str(order).replace(" ", "\N{NO-BREAK SPACE}") for order in orders)


def without_styling(map: Map) -> Map:
    """The map in the default look and with no artwork, which the lab's colours are chosen for."""
    return replace(map, look=Look(unit_size=map.look.unit_size), artwork=(), decorations=())
