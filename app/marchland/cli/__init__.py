"""The command line. A command's module is imported only when it runs, so that Qt loads only to draw."""

import importlib
import io
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from marchland import __version__
from marchland.errors import MarchlandError, OverwriteError

INTERRUPTED = 130

# Command to the module that defines it, as `<command>_command`.
_COMMANDS = {
    "open": "window",
    "edit": "window",
    "play": "window",
    "import": "importing",
    "generate": "generating",
    "check": "maps",
    "diff": "maps",
    "graph": "maps",
    "export": "exporting",
    "briefings": "exporting",
    "new": "new",
    "orders": "orders",
    "resolve": "games",
    "report": "games",
    "show": "games",
    "undo": "history",
    "correct": "history",
    "branches": "history",
    "seats": "seats",
    "suggest": "seats",
    "serve": "serve",
    "replay": "replay",
    "lab": "lab",
    "balance": "balance",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"{__name__}.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        # Without a short help, click cuts the description off in the list of commands.
        command.short_help = command.short_help or " ".join((command.help or "").split("\n\n")[0].split())
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0] not in _COMMANDS and _names_a_file(args[0])):
            args = ["open", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # Click would exit with 1, which means that `check` found an error.
            click.echo("\nInterrupted.", err=True)
            sys.exit(INTERRUPTED)


def _names_a_file(word: str) -> bool:
    from marchland.bundled import map_path

    return not word.startswith("-") and (bool(Path(word).suffix) or map_path(word).exists())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="marchland")
def cli() -> None:
    """A map editor and game board for Diplomacy and its variants.

    With no command, or with just a file, it opens the window. MAP is a file or the name of a bundled map,
    such as standard. GAME is a saved game.
    """


def main(args: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files and pipes get UTF-8 on every system; a terminal gets what it can show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        cli.main(args, prog_name="marchland")
    except MarchlandError as error:
        advice = "; use another name, or --force" if isinstance(error, OverwriteError) else ""
        click.echo(f"marchland: {' '.join(str(error).splitlines())}{advice}", err=True)
        sys.exit(2)
    except (Exception, SystemExit) as error:
        if isinstance(error, SystemExit) and not _from_plug_in(error):
            raise
        from marchland.cli.errors import explain

        sys.exit(explain(error))


def _from_plug_in(error: BaseException) -> bool:
    registry = sys.modules.get("marchland.game.registry")
    return bool(registry and registry.blame(error))
