"""Whether two saved games are the same game, for deciding if one may replace the other."""

from typing import Any

import msgspec
from msgspec.structs import replace

from marchland.game.record import Node, Record


def includes(new: Record, old: Record) -> bool:
    """Whether `new` is `old` played on: the same game, with every phase, order and branch of the old."""
    if (new.rules, new.seed, new.copy_for, new.real) != (old.rules, old.seed, old.copy_for, old.real):
        return False
    is_copy = old.copy_for is not None
    nodes = _with_played_drafts(new.nodes) if is_copy else new.nodes
    return old.branches.keys() <= new.branches.keys() and _within(
        msgspec.to_builtins((old.options, old.maps, old.nodes, is_copy or (old.table, old.log))),
        msgspec.to_builtins((new.options, new.maps, nodes, is_copy or (new.table, new.log))),
    )


def _with_played_drafts(nodes: tuple[Node, ...]) -> list[Node]:
    """A copy keeps no drafts of a resolved phase, but the orders that were played stand for them."""
    played = [node.turn.orders if node.turn else {} for node in nodes] + [{}, {}]
    return [
        replace(node, drafts=node.drafts or played[n + 1], ahead=node.ahead or played[n + 2])
        for n, node in enumerate(nodes)
    ]


def is_master_of(saved: Record, game: Record) -> bool:
    """Whether `saved` is the game master's file of `game`.

    A player's copy has no seed to tell by, so for one, any game with its rules and one of its maps counts.
    """
    same_seed = game.copy_for is not None or saved.seed == game.seed
    same_map = not set(saved.maps).isdisjoint(game.maps)
    return saved.copy_for is None and saved.rules == game.rules and same_seed and same_map


def _within(old: Any, new: Any) -> bool:
    """Whether `new` differs from `old` only by added keys, and by items added to the ends of lists."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _within(value, new[key]) for key, value in old.items())
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) <= len(new) and all(map(_within, old, new))
    return bool(old == new)
