"""Finding rule sets through their entry points."""

import logging
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from marchland.errors import MarchlandError
from marchland.game.rules import AnyRules, RuleSet

GROUP = "marchland.rules"


@cache
def _installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in sorted(entry_points(group=GROUP), key=lambda point: point.name)}


def find_rules(name: str) -> AnyRules:
    """The rule set of that name. No other plug-in is loaded."""
    point = _installed().get(name.lower())
    if point is None:
        raise MarchlandError(f"no rules named '{name}' are installed; there are: {', '.join(_installed())}")
    try:
        rules: AnyRules = point.load()
    except Exception as error:  # A plug-in is other people's code, and may fail in any way.
        raise MarchlandError(f"the plug-in for the rules '{name}' is broken: {error!r}") from error
    missing = [part for part in vars(RuleSet) if not part.startswith("_") and not hasattr(rules, part)]
    if missing:
        raise MarchlandError(f"the plug-in for the rules '{name}' is broken: it lacks {', '.join(missing)}")
    return rules


def rule_sets() -> dict[str, AnyRules]:
    """Every rule set that loads, by name. A broken one is named in the log, and skipped."""
    found = {}
    for name in _installed():
        try:
            found[name] = find_rules(name)
        except MarchlandError as error:
            logging.getLogger(__name__).warning("%s", error)
    return found
