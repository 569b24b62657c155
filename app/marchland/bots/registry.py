"""Finding bots through their entry points. `NAME.RULES` stands in for the bot `NAME` under those rules."""

import logging
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from marchland.bots.sight import Bot
from marchland.errors import MarchlandError

GROUP = "marchland.bots"


@cache
def _installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in sorted(entry_points(group=GROUP), key=lambda point: point.name)}


def _names(rules: str) -> list[str]:
    parts = (name.partition(".") for name in _installed())
    return sorted({name for name, _, only in parts if only in ("", rules.lower())})


@cache
def find_bot(name: str, rules: str) -> Bot:
    """The bot of that name for the rules of that name. No other plug-in is loaded."""
    point = _installed().get(f"{name}.{rules}".lower()) or _installed().get(name.lower())
    if point is None:
        raise MarchlandError(f"no bot named '{name}' is installed; there are: {', '.join(_names(rules))}")
    try:
        bot: Bot = point.load()
    except Exception as error:  # A plug-in is other people's code, and may fail in any way.
        raise MarchlandError(f"the plug-in for the bot '{name}' is broken: {error!r}") from error
    if missing := [part for part in ("title", "orders") if not hasattr(bot, part)]:
        raise MarchlandError(f"the plug-in for the bot '{name}' is broken: it lacks {', '.join(missing)}")
    return bot


def bots(rules: str) -> dict[str, Bot]:
    """Every bot for those rules that loads, by name. A broken one is named in the log, and skipped."""
    found = {}
    for name in _names(rules):
        try:
            found[name] = find_bot(name, rules)
        except MarchlandError as error:
            logging.getLogger(__name__).warning("%s", error)
    return found
