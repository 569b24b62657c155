"""How fast the rules are: `python -m tools.benchmarks.adjudication [CASES.jsonl]`, in CPU time."""

import gc
import json
import random
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from typing import NamedTuple

from marchland.board import Board, Unit
from marchland.bundled import map_path
from marchland.formats import native
from marchland.game import Chance, Choices, Position
from marchland.game.position import list_units
from marchland.game.registry import find_rules
from marchland.game.rules import settle_options
from marchland.mapmodel.derive import derive
from marchland.standard import RULES, Standard, State
from marchland.standard.judge.convoys import find_route
from tools.benchmarks.rivals import Pydip, Unavailable
from tools.benchmarks.synthetic import patchwork

SELFPLAY = Path(__file__).parents[3] / "shared" / "cases" / "selfplay.jsonl"
CHANCE = Chance(0)

Texts = dict[str, list[str]]


class Played(NamedTuple):
    """A movement phase of the cases."""

    state: State
    texts: Texts
    after: dict[str, list[str]]
    """The units that the case expects."""


def timed(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def parse(state: State, texts: Texts, rules: Standard = RULES) -> dict:
    return {power: rules.read(state, power, lines).orders for power, lines in texts.items()}


def movement_phases(path: Path) -> list[Played]:
    board, phases = derive(native.read(map_path("standard"))), []
    for line in path.read_text().splitlines():
        state = RULES.start(board, {}, CHANCE)
        for step in json.loads(line)["steps"]:
            if step["phase"].endswith("M"):
                phases.append(Played(state, step["orders"], step["expect"]["units"]))
            state, _ = RULES.resolve(state, parse(state, step["orders"]), CHANCE)
    return phases


def our_round(phases: list[Played], play: Callable[..., State]) -> tuple[float, int]:
    """Each round has new copies of the positions."""
    given = [(replace(p.state), p.texts, parse(p.state, p.texts)) for p in phases]
    results = []
    gc.collect()
    seconds = timed(lambda: results.extend(play(*phase).units for phase in given))
    units = ({power: list(own) for power, own in list_units(after.values()).items()} for after in results)
    return seconds, sum(found == phase.after for found, phase in zip(units, phases, strict=True))


def from_text(state: State, texts: Texts, _orders: dict) -> State:
    return RULES.resolve(state, parse(state, texts), CHANCE)[0]


def from_orders(state: State, _texts: Texts, orders: dict) -> State:
    return RULES.resolve(state, orders, CHANCE)[0]


def with_sentences(state: State, _texts: Texts, orders: dict) -> State:
    after, events = RULES.resolve(state, orders, CHANCE)
    RULES.reports(events)
    return after


def race(path: Path, rounds: int = 15) -> None:
    """Time the movement phases alone, with `resolve` beside pydip's `resolve_turn`. `replay` times games."""
    phases = movement_phases(path)
    units = sum(len(phase.state.units) for phase in phases) / len(phases)
    print(f"{len(phases)} movement phases of {path.name}, {units:.0f} units each; best of {rounds} rounds")
    runners = {
        "from order text": partial(our_round, phases, from_text),
        "from parsed orders": partial(our_round, phases, from_orders),
        "with every sentence": partial(our_round, phases, with_sentences),
    }
    best = {}
    with ExitStack() as stack:
        try:
            plain = [
                {"units": list_units(p.state.units.values()), "orders": p.texts, "after": p.after}
                for p in phases
            ]
            names = {id: province.name for id, province in phases[0].state.board.provinces.items()}
            pydip = stack.enter_context(closing(Pydip(plain, names)))
            runners["pydip"] = pydip.round
        except Unavailable as reason:
            print(f"  pydip is NOT measured: {reason}")
        gc.freeze()
        for name, runner in [*runners.items()] * rounds:
            best[name] = min(best.get(name, (inf, 0)), runner())
    for name, (seconds, right) in best.items():
        print(f"  {name}: {len(phases) / seconds:,.0f} phases a second, {right} as expected")
    if "pydip" in best:
        print(f"  from parsed orders: {best['pydip'][0] / best['from parsed orders'][0]:.1f} times pydip")


def crowded(board: Board, rng: random.Random) -> State:
    """A fleet in every sea, and an army in every other land province."""
    powers, ids = list(board.powers), list(board.provinces)
    units = [Unit(rng.choice(powers), "F", id) for id in ids if board.convoys_in(id)]
    units += [Unit(rng.choice(powers), "A", id) for id in list(board.army_links)[::2]]
    return RULES.load(board, {}, Position("S1901M", list_units(units)))


def click_at_random(choices: Choices, rng: random.Random) -> str:
    menu = [option for option in choices.options if option.at is None]
    option = rng.choice(menu if menu and rng.random() < 0.5 else choices.options)
    if option.then:
        return click_at_random(option.then(), rng)
    return option.order


def random_texts(rules: Standard, state: State, rng: random.Random) -> Texts:
    """An order for everything that can be clicked."""
    firsts = {seat: rules.choices(state, seat, ()).options for seat in rules.seats(state)}
    return {
        seat: [click_at_random(option.then(), rng) for option in options if option.then]
        for seat, options in firsts.items()
    }


def all_at_sea(state: State, rng: random.Random) -> Texts:
    """Every army that can is convoyed, and every fleet is ordered to carry one. Many share each crossing."""
    orders, voyages = {}, {}
    armies = [unit for unit in state.units.values() if state.chains_for(unit)]
    for army in armies:
        shores = sorted({shore for chain in state.chains_for(army) for shore in chain.shores} - {army.at})
        if shores:
            to = voyages[army] = rng.choice(shores)
            orders[army] = f"{army} - {to} VIA"
            route = [state.units[sea] for sea in find_route(state.chart, army.at, to, state.chains)]
            if not any(fleet in orders for fleet in route):
                orders |= {fleet: f"{fleet} C {army} - {to}" for fleet in route}
    for sea, chain in state.chains.items():
        # To a neighbour, the offer of a fleet that is not needed would be illegal.
        far = (
            a
            for a, to in voyages.items()
            if {a.at, to} <= chain.shores and to not in state.board.army_links[a.at]
        )
        if (fleet := state.units[sea]) not in orders and (army := next(far, None)):
            orders[fleet] = f"{fleet} C {army} - {voyages[army]}"
    return {power: [orders[unit] for unit in own if unit in orders] for power, own in state.forces.items()}


def large_maps(sizes: tuple[int, ...] = (250, 500, 1000, 2000), rounds: int = 15) -> None:
    """Every size plays the same number of units in a round, on boards that each have their own orders."""
    print(f"Made-up maps with a fleet in every sea, in µs a unit; best of {rounds} rounds")
    rng, works = random.Random(1), {}
    for size in sizes:
        board = derive(patchwork(size, points=4, sea=0.4))
        states = [crowded(board, rng) for _ in range(max(sizes) // size)]
        for name, order in {
            "random orders": partial(random_texts, RULES),
            "all convoying": all_at_sea,
        }.items():
            texts = [order(state, rng) for state in states]
            given = [(s, t, parse(s, t)) for s, t in zip(states, texts, strict=True)]
            works[f"{name}, from text", size] = from_text, given
            works[f"{name}, parsed", size] = from_orders, given
        slowest = max(
            timed(lambda option=option: click_at_random(option.then(), rng))
            for power in board.powers
            for option in RULES.choices(states[0], power, ()).options
        )
        print(
            f"  {size} provinces: {len(states[0].units)} units, {len(states[0].chains)} at sea;"
            f" the slowest order took {slowest * 1000:.0f} ms for all its clicks"
        )
    gc.freeze()
    best = {}
    for key, (play, given) in [*works.items()] * rounds:
        fresh = [(replace(state), texts, orders) for state, texts, orders in given]
        seconds = timed(lambda play=play, fresh=fresh: [play(*phase) for phase in fresh])
        best[key] = min(best.get(key, inf), seconds / sum(len(state.units) for state, _, _ in fresh))
    for name in dict.fromkeys(name for name, _ in works):
        print(f"  {name}: {', '.join(f'{best[name, size] * 1e6:.2f}' for size in sizes)}")


def bot_calls(map_name: str, phases: int = 60, rounds: int = 5) -> None:
    """What bots and the lab ask of the rules in a movement phase, in games of random clicks."""
    board, rng, played = derive(native.read(map_path(map_name))), random.Random(1), []
    rules = find_rules(board.setup.rules)
    options = settle_options(rules.options, {})
    state = first = rules.start(rules.prepare(board), options, CHANCE)
    while len(played) < phases:
        texts = random_texts(rules, state, rng) if state.phase.kind in "MRA" else {}
        played += [(state, texts, parse(state, texts, rules))] * (state.phase.kind == "M")
        state, _ = rules.resolve(state, parse(state, texts, rules), CHANCE)
        state = first if state.winners or state.phase.year > first.phase.year + 5 else state
    calls = {
        "views": lambda state, texts, _: [rules.view(state, seat, {}) for seat in texts],
        "choices": lambda state, texts, _: [
            option.then() for seat in texts for option in rules.choices(state, seat, ()).options
        ],
        "read": lambda state, texts, _: parse(state, texts, rules),
        "resolve": lambda state, _, orders: rules.resolve(state, orders, CHANCE),
    }
    best = dict.fromkeys(calls, inf)
    for name, call in [*calls.items()] * rounds:
        fresh = [(replace(state), texts, orders) for state, texts, orders in played]
        best[name] = min(best[name], timed(lambda call=call, fresh=fresh: all(call(*p) for p in fresh)))
    units = sum(len(state.units) for state, _, _ in played) / phases
    figures = ", ".join(f"{name} {seconds / phases * 1e6:.0f}" for name, seconds in best.items())
    print(f"  {map_name}, {units:.0f} units: {figures}")


def main() -> None:
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else SELFPLAY
    if path.is_file():
        race(path)
    else:
        print(f"There is no {path}, so nothing is measured beside pydip.")
    print("A movement phase in µs: every seat's view, every unit's first two clicks, reading, resolving")
    for name in ("standard", "dipconomy", "ww2-1931"):
        bot_calls(name)
    large_maps()


if __name__ == "__main__":
    main()
