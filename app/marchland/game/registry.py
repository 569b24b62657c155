"""Finds plug-ins through their entry points. They are other people's code, and may fail in any way."""

import logging
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from importlib.metadata import EntryPoint, distributions
from typing import Any, ClassVar, Generic, TypeVar

from marchland.errors import MarchlandError
from marchland.game.rules import AnyRules, RuleSet
from marchland.game.view import Field

T = TypeVar("T")

GROUP = "marchland.rules"
_OURS = "marchland"


class Registry(Generic[T]):
    """The plug-ins of one entry point group, by their names in lower case. Each loads when it is asked for.

    A plug-in must have every public member of `protocol`. `probe` may check it further, by raising.
    """

    _instances: ClassVar[list["Registry[Any]"]] = []

    def __init__(self, group: str, noun: str, protocol: type, probe: Callable[[T], object] = id) -> None:
        self.group, self._noun, self._probe = group, noun, probe
        self._members = [part for part in vars(protocol) if not part.startswith("_")]
        self._instances.append(self)

    @cached_property
    def points(self) -> dict[str, EntryPoint]:
        """The entry points by name. If two share a name, ours wins, or else the first alphabetically."""
        found: dict[str, EntryPoint] = {}
        points = list(_entry_points(self.group))
        has_duplicates = len({point.name.lower() for point in points}) < len(points)
        for point in sorted(
            points, key=lambda p: (p.name.lower(), has_duplicates and not _is_ours(p), p.value)
        ):
            if (kept := found.setdefault(point.name.lower(), point)).value != point.value:
                _warn(f"{self._title(point)} is skipped: {kept.module} has that name already")
        return found

    def find(self, name: str) -> T:
        """Load and return one plug-in, without loading any other."""
        point = self.points.get(name.lower())
        if point is None:
            known = ", ".join(self.points) or "none"
            raise MarchlandError(f"no {self._noun} named '{name}' can be found; there are: {known}")
        try:
            loaded: T = point.load()
            fault = self._check(loaded)
        except (Exception, SystemExit) as error:
            fault = _describe(error)
        if fault:
            raise MarchlandError(f"{self._title(point)} is broken: {fault}")
        return loaded

    def all(self, names: Iterable[str] | None = None) -> dict[str, T]:
        """Return every plug-in, or those in `names`. A broken one is logged and skipped."""
        found = {}
        for name in self.points if names is None else names:
            try:
                found[name] = self.find(name)
            except MarchlandError as error:
                _warn(str(error))
        return found

    def _check(self, loaded: T) -> str:
        if missing := [part for part in self._members if not hasattr(loaded, part)]:
            return f"it lacks {', '.join(missing)}"
        if self._members and isinstance(loaded, type):
            return f"it is the class {loaded.__name__}, not an instance of it"
        self._probe(loaded)
        return ""

    def _title(self, point: EntryPoint) -> str:
        return f"the plug-in {point.module} for the {self._noun} '{point.name}'"


def blame(error: BaseException) -> str | None:
    """Return a message that names the third-party plug-in which raised an error, or None if none did."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    for module in (name for name in reversed(modules) if name.partition(".")[0] != _OURS):
        for registry in Registry._instances:
            for point in vars(registry).get("points", {}).values():
                package = point.module.rpartition(".")[0] or point.module
                if f"{module}.".startswith(f"{package}.") and not _is_ours(point):
                    return f"{registry._title(point)} is broken: {_describe(error)}"
    return None


def _entry_points(group: str) -> Iterator[EntryPoint]:
    for package in distributions():
        try:
            yield from package.entry_points.select(group=group)
        except Exception as error:  # One package's damaged list must not hide those of the others.
            _warn(f"the entry points of the package {_name_of(package)} are skipped: {_describe(error)}")


def _name_of(package: Any) -> str:
    return str(package.name) if package and package.read_text("METADATA") else "with no name"


def _is_ours(point: EntryPoint) -> bool:
    return _name_of(point.dist) == _OURS


def _describe(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "it tries to end the program"
    return f"{type(error).__name__}: {error}"


@cache
def _warn(text: str) -> None:
    """Log a warning, once for each text."""
    logging.getLogger(__name__).warning("%s", text)


def _probe_rules(rules: AnyRules) -> None:
    """Check the members that menus read from every rule set, so that a bad one cannot break a menu."""
    if not isinstance(rules.title, str):
        raise TypeError("its title is not a string")
    if not all(isinstance(field, Field) for field in (*rules.options, *rules.power_settings)):
        raise TypeError("its options and power settings are not all of the type Field")


RULE_SETS: Registry[AnyRules] = Registry(GROUP, "rules", RuleSet, _probe_rules)


def find_rules(name: str) -> AnyRules:
    """Return the rule set of that name, without loading any other."""
    return RULE_SETS.find(name)


def rule_sets() -> dict[str, AnyRules]:
    """Return every rule set by name. A broken one is logged and skipped."""
    return RULE_SETS.all()
