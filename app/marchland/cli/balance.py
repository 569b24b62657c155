"""`balance`: a fairer opening for the same geography."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from tabulate import tabulate

from marchland import lab
from marchland.board import Board
from marchland.cli.common import force_option, print_safely
from marchland.cli.lab import trial_options
from marchland.cli.maps import read_map
from marchland.errors import MarchlandError, about
from marchland.formats import native
from marchland.lab import balancing
from marchland.lab.changes import describe, holdings
from marchland.mapgen.balancing import with_edits
from marchland.mapmodel.derive import derive
from marchland.overwriting import check_overwrite, write_outputs


@click.command("balance", epilog=lab.CAVEAT)
@click.argument("map")
@click.option("-o", "--output", metavar="NEW", required=True, type=Path, help="The map to write.")
@click.option(
    "--seconds",
    type=click.IntRange(1, 10**6),
    default=balancing.SECONDS,
    metavar="N",
    help=f"How long to play. Default: {balancing.SECONDS}.",
)
@click.option(
    "--changes",
    type=click.IntRange(1, 100),
    default=balancing.MOST_CHANGES,
    metavar="N",
    help=f"The most changes to make. Default: {balancing.MOST_CHANGES}.",
)
@click.option(
    "--lock",
    "locks",
    multiple=True,
    metavar="NAME",
    help="A province or a power to leave alone, besides those locked in the map. May be repeated.",
)
@trial_options
@click.option("--json", "as_json", is_flag=True, help="Print the changes and their effects as JSON.")
@force_option
def balance_command(
    map: str,
    output: Path,
    seed: int,
    seconds: int,
    changes: int,
    locks: tuple[str, ...],
    years: int,
    bot: str,
    workers: int | None,
    as_json: bool,
    force: bool,
) -> None:
    """Write a fairer opening for MAP's geography, and list its changes."""
    drawn = read_map(map)
    board = derive(drawn)
    check_overwrite([output], force)
    if not output.parent.is_dir():
        raise MarchlandError(f"{output}: there is no folder {output.parent}")
    plan = lab.TrialSettings(board, seed=seed, years=years, bot=bot)
    with about(map):
        locked = drawn.locked.union(*(_locked(board, name) for name in locks))
        lab.check_settings(plan)
        with click.progressbar(length=100, label="Balancing", item_show_func=_step, file=sys.stderr) as bar:
            found = balancing.balance(
                plan,
                locked,
                seconds=seconds,
                most_changes=changes,
                workers=workers,
                progress=lambda share, step: bar.update(round(100 * share) - bar.pos, step),
            )
    assert found
    fairer = with_edits(drawn, (edit for proposal in found.proposals for edit in proposal.edits))
    write_outputs({output: native.file_bytes(fairer, output)}, force)
    if as_json:
        click.echo(json.dumps(_json(found)))
    else:
        print_safely("\n\n".join(_report(found)))
    print_safely(f"{output}: written{'' if found.proposals else ' with no change'}", err=True)


def _step(step: object) -> str | None:
    return step if isinstance(step, str) else None


def _locked(board: Board, name: str) -> frozenset[str]:
    """A name that fits both a province and a power locks both."""
    wanted = name.strip().casefold()
    provinces = [
        id for id, each in board.provinces.items() if wanted in (id.casefold(), each.name.casefold())
    ]
    powers = [id for id, each in board.powers.items() if wanted in (id.casefold(), each.name.casefold())]
    if not (provinces or powers):
        raise MarchlandError(f"--lock: there is no province or power '{name}'")
    return frozenset(provinces).union(*(holdings(board, power) for power in powers))


def _report(found: balancing.Balance) -> Iterator[str]:
    board = found.plan.board
    if found.before and found.proposals:
        standings = [found.before, *(proposal.after for proposal in found.proposals)]
        yield "\n".join(
            f"{number}. {' '.join(describe(board, change) for change in proposal.changes)} "
            f"Spread {standings[number - 1].spread:.2f} to {proposal.after.spread:.2f}."
            for number, proposal in enumerate(found.proposals, 1)
        )
        table = balancing.centres_table(found)
        yield tabulate(table.texts(), (table.title, *table.columns[1:]), "plain", disable_numparse=True)
    yield "\n".join(found.verdict)


def _json(found: balancing.Balance) -> dict[str, Any]:
    proposals = [
        {
            "text": " ".join(describe(found.plan.board, change) for change in proposal.changes),
            "provinces": [edit.province for edit in proposal.edits],
            "after": asdict(proposal.after),
        }
        for proposal in found.proposals
    ]
    before = found.before and asdict(found.before)
    return {"games": found.games, "before": before, "changes": proposals, "verdict": found.verdict}
