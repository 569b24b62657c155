"""Does with the `diplomacy` package what `marchland replay FILE` does. It runs in the rivals' environment."""

import gc
import json
import sys
import time
from pathlib import Path

from diplomacy import Game


def by_power(game, texts):
    return {name: found for name, power in sorted(game.powers.items()) if (found := sorted(texts(power)))}


def play_step(game, step):
    for power, orders in step["orders"].items():
        game.set_orders(power, orders)
    read = {power: game.get_orders(power) for power in step["orders"]}
    game.process()
    return {
        "phase": step["phase"],
        "next": None if game.is_game_done else game.get_current_phase(),
        "read": read,
        "units": by_power(game, lambda power: power.units),
        "dislodged": by_power(game, lambda power: power.retreats),
        "centres": by_power(game, lambda power: power.centers),
    }


def replay(path):
    for line in Path(path).read_text().splitlines():
        case, game = json.loads(line), Game()
        print(json.dumps({"id": case["id"], "steps": [play_step(game, step) for step in case["steps"]]}))


if __name__ == "__main__":
    for _ in range(2):
        started = time.process_time()
        replay(sys.argv[1])
        print(started, time.process_time(), file=sys.stderr)
        gc.collect()
