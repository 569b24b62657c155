"""Runs in the rivals' environment: answers each line on standard input with one timed round of pydip."""

import gc
import json
import sys
import time
from difflib import get_close_matches

from pydip.map.predefined import vanilla_dip
from pydip.player.command import command
from pydip.player.player import Player
from pydip.player.unit import Unit, UnitTypes
from pydip.turn.resolve import resolve_turn

_KINDS = {"A": UnitTypes.TROOP, "F": UnitTypes.FLEET}
_COASTS = {"NC": "North Coast", "EC": "North Coast", "SC": "South Coast", "": "Coast"}
"""pydip calls Bulgaria's east coast north."""


class Pydip:
    """Its commands are made beforehand. Only `resolve_turn` is timed."""

    def __init__(self, phases, names):
        self.map = vanilla_dip.generate_map()
        self.names = {id: get_close_matches(name, self.map.name_map, 1, 0)[0] for id, name in names.items()}
        self.phases = [self.commands(phase["units"], phase["orders"]) for phase in phases]
        self.expected = [
            {self.unit(text).position for units in phase["after"].values() for text in units}
            for phase in phases
        ]

    def round(self):
        started = time.process_time()
        for commands in self.phases:
            resolve_turn(self.map, commands)
        seconds = time.process_time() - started
        results = (resolve_turn(self.map, commands).values() for commands in self.phases)
        standing = [
            {u.position for units in by for u, ways in units.items() if ways is None} for by in results
        ]
        return seconds, sum(map(set.__eq__, standing, self.expected))

    def place(self, kind, at):
        province, _, coast = at.partition("/")
        name = self.names[province]
        shore = f"{name} {_COASTS[coast]}"
        return shore if kind == "F" and shore in self.map.name_map else name

    def unit(self, text):
        kind, at = text.split()
        return Unit(_KINDS[kind], self.place(kind, at))

    def commands(self, units, orders):
        commands = []
        for power, texts in units.items():
            player = Player(power, self.map, [])
            player.units = [self.unit(text) for text in texts]
            given = {" ".join(order.split()[:2]): order.split()[2:] for order in orders.get(power, ())}
            commands += (self.command(player, text, given.get(text, ["H"])) for text in texts)
        return commands

    def command(self, player, text, words):
        unit = self.unit(text)
        match words:
            case ["-", to]:
                return command.MoveCommand(player, unit, self.place(text[0], to))
            case ["-", to, "VIA"]:
                return command.ConvoyMoveCommand(player, unit, self.names[to])
            case ["C", kind, at, "-", to]:
                return command.ConvoyTransportCommand(player, unit, self.unit(f"{kind} {at}"), self.names[to])
            case ["S", kind, at, *move]:
                other = self.unit(f"{kind} {at}")
                aim = self.place(kind, move[1]) if move else other.position
                if move and kind == "F" and aim not in self.map.adjacency[other.position]:
                    aim = min(at for at in self.map.adjacency[other.position] if at.startswith(aim))
                return command.SupportCommand(player, unit, other, aim)
        return command.HoldCommand(player, unit)


def serve():
    given = json.loads(input())
    pydip = Pydip(given["phases"], given["names"])
    gc.freeze()
    print("[]", flush=True)
    for _ in sys.stdin:
        gc.collect()
        print(json.dumps(pydip.round()), flush=True)


if __name__ == "__main__":
    serve()
