"""Finding bots through their entry points. `NAME.RULES` replaces the bot `NAME` under those rules."""

from marchland.bots.sight import Bot
from marchland.errors import MarchlandError
from marchland.game.registry import Registry


def _probe(bot: Bot) -> None:
    if not isinstance(bot.title, str):
        raise TypeError("its title is no text")


BOTS: Registry[Bot] = Registry("marchland.bots", "bot", Bot, _probe)


def _points(rules: str) -> dict[str, str]:
    """The entry point behind each bot's name under those rules."""
    parts = [point.partition(".") for point in BOTS.points]
    general = {name: name for name, dot, _ in parts if not dot}
    particular = {name: f"{name}.{only}" for name, dot, only in parts if dot and only == rules.lower()}
    return dict(sorted((general | particular).items()))


def find_bot(name: str, rules: str) -> Bot:
    """The bot of that name for the rules of that name. No other plug-in is loaded."""
    points = _points(rules)
    if name.lower() not in points:
        raise MarchlandError(f"no bot named '{name}' can be found; there are: {', '.join(points) or 'none'}")
    return BOTS.find(points[name.lower()])


def installed_bots(rules: str) -> dict[str, Bot]:
    """Every bot for those rules that loads, by name. A broken one is named in the log, and skipped."""
    return {point.partition(".")[0]: bot for point, bot in BOTS.all(_points(rules).values()).items()}
