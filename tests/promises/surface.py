"""The public Python names, the commands and their JSON, as a line for each thing that is promised."""

import dataclasses
import enum
import importlib
import inspect
import json
import re
import tempfile
from pathlib import Path

import click
from click.testing import CliRunner

import marchland
from marchland.cli import cli
from marchland.formats import importing
from marchland.standard import Step
from tests.promises.specimens import FILES

RECORD = Path(__file__).with_name("surface.txt")
DOCS = Path(__file__).parents[2] / "docs"
# Members of public classes that serve Marchland alone.
INTERNAL = {
    "stand_in",
    "year_end",
    "can_reach",
    "can_convoy",
    "chains",
    "chains_for",
    "retreat_options",
    "ranked",
    "word_for",
    "setbacks",
}
# Of public objects whose classes are not public.
METHODS = dict.fromkeys(("QUICK", "STRONG"), ("orders", "advised"))
# Classes that no program has to construct.
GIVEN = {"Imported", "Note", "Board", "State", "Moment", "Standing"}


def public_names():
    """By module, as the manual's table has them."""
    page = (DOCS / "plugins.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(marchland[\w.]*)` \| (.*) \|$", page, re.MULTILINE)
    return {"marchland": marchland.__all__, importing.__name__: importing.__all__} | {
        module: re.findall(r"`(\w+)`", names) for module, names in rows
    }


def surface():
    return sorted({*_python(), *_commands(), *_json()})


def broken(recorded, present):
    """A signature may gain parameters that have defaults, at its end."""

    def kept(old):
        stem = old.removesuffix(")")
        gains = [new[len(stem) : -1] for new in present if old.endswith(")") and new.startswith(stem)]
        added = re.compile(
            r"((, |^(?=\w))(\*, )?\w+=[^,]*)+" if stem.endswith("(") else r"(, (\*, )?\w+=[^,]*)+"
        )
        return any(added.fullmatch(gain) for gain in gains)

    return [line for line in sorted(set(recorded) - set(present)) if not kept(line)]


def _python():
    """A class that has two names has its members listed under the first."""
    seen = set()
    for module, names in public_names().items():
        for name in names:
            value = getattr(importlib.import_module(module), name)
            yield from _described(f"{module}.{name}", value)
            if inspect.isclass(value) and value.__module__.startswith("marchland") and value not in seen:
                seen.add(value)
                yield from _members(f"{module}.{name}", value)
            for method in METHODS.get(name, ()):
                yield from _described(f"{module}.{name}.{method}", getattr(type(value), method))


def _members(path, kind):
    names = {name for base in kind.__mro__ if base.__module__.startswith("marchland") for name in vars(base)}
    names |= {field.name for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    if kind is marchland.Session:  # It has more, for the window.
        page = (DOCS / "api.md").read_text(encoding="utf-8")
        names = set(re.findall(r"`(?:game\.)?(\w+)[`(]", page)) & {*dir(marchland.new_game())}
    page = (DOCS / "plugins.md").read_text(encoding="utf-8")
    if few := re.search(rf"Of `{kind.__name__}`, only([^.]*)", page):
        names = set(re.findall(r"`(\w+)`", few[1]))
    if kind is not Step and issubclass(kind, Step):
        names -= set(dir(Step))
    for name in names - INTERNAL:
        if not name.startswith("_"):
            value = inspect.getattr_static(kind, name, None)
            shown = inspect.isfunction(value) or isinstance(value, enum.StrEnum)
            yield from _described(f"{path}.{name}", value if shown else None)


def _described(path, value):
    made = inspect.isclass(value) and (dataclasses.is_dataclass(value) or hasattr(value, "__match_args__"))
    made = made or (inspect.isclass(value) and issubclass(value, Step) and value is not Step)
    if inspect.isfunction(value) or (made and value.__name__ not in GIVEN):
        yield f"{path}({', '.join(_parameters(value))})"
    else:
        yield f"{path} = {str(value)!r}" if isinstance(value, str) else path


def _parameters(function):
    named = False
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and not named:
            named = True
            yield "*"
        plain = type(each.default) in (str, int, float, bool, type(None)) and "," not in repr(each.default)
        default = "" if each.default is each.empty else f"={each.default!r}" if plain else "=..."
        if each.name != "self":
            yield {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "") + each.name + default


def _commands():
    context = click.Context(cli)
    for name in cli.list_commands(context):
        parameters = cli.get_command(context, name).params
        arguments = [each for each in parameters if isinstance(each, click.Argument)]
        words = (("ARG" if each.required else "[ARG]") + "..." * (each.nargs < 0) for each in arguments)
        yield " ".join(("$ marchland", name, *words))
        for option in parameters:
            for flag in option.opts + option.secondary_opts if isinstance(option, click.Option) else ():
                values = "" if option.is_flag else " VALUE" * option.nargs
                notes = " (required)" * option.required + " (repeats)" * option.multiple
                yield f"$ marchland {name} {flag}{values}{notes}"
                for choice in getattr(option.type, "choices", ()):
                    yield f"$ marchland {name} {flag}={option.type.normalize_choice(choice, context)}"


def _json():
    maps, games = FILES / "map-1", FILES / "game-1"
    map, quickly = maps / "standard.svg", ["--games", "4", "--years", "3", "--workers", "1"]
    with tempfile.TemporaryDirectory() as folder:
        cases = [
            {"id": 1, "map": str(map), "steps": [{"orders": {"RED": ["A RUB H"]}}]},
            {"id": 2, "map": "?"},
        ]
        Path(folder, "cases").write_text("\n".join(json.dumps(case) for case in cases), encoding="utf-8")
        for command, *given in (
            ["graph", maps / "ww2-1931.svg"],
            ["check", Path(__file__).parents[1] / "formats" / "map-format-1.svg", "--json"],
            *(
                ["show", game, "--json", "--as", "GM"]
                for game in games.glob("*.json")
                if "copy" not in game.stem
            ),
            ["replay", Path(folder, "cases")],
            ["lab", map, "--json", *quickly, "--against", map],
            ["lab", map, "--json", "--survey"],
            ["lab", map, "--json", "--stalemates", "--workers", 1],
        ):
            printed = CliRunner().invoke(cli, [command, *(str(word) for word in given)]).stdout
            for document in printed.splitlines() if command == "replay" else [printed]:
                yield from _keys(f"JSON of {command}: ", json.loads(document))


def _keys(path, value):
    """Keys that are data, such as the ids of powers, are written `*`."""
    if isinstance(value, list):
        for item in value:
            yield from _keys(f"{path}[]", item)
    elif isinstance(value, dict):
        for key, item in value.items():
            inner = f"{path}.{key if key.islower() else '*'}"
            if key.islower():
                yield inner
            yield from _keys(inner, item)
