"""Naming the variant's rules that another program's format cannot hold."""

from collections.abc import Collection

from marchland.board import Board, BuildSites
from marchland.board.variant_json import variant_json

NEUTRAL_UNITS = "neutral_units"
_NAMES = {
    "neutral_rebuild": "the rebuilding of neutral armies",
    "neutral_supports": "neutral supports",
    "transform": "transforming",
    "fog": "fog",
    "victory_by_power": "the powers' own victory counts",
    "victory_needs": "the provinces that victory needs",
    "last_year": "the last year",
    "build_sites": "build sites",
    "winter_start": "the start in Winter",
    "homes_fixed": "the year that fixes the homes",
    "crossings": "special crossings",
    "immobile": "immobile units",
    "calendar": "the calendar",
}


def left_out_rules(board: Board, kept: Collection[str] = ()) -> list[str]:
    """A note that names each special rule of the board but those `kept`, or no note if there are none.

    `kept` holds keys of the `variant` object, `NEUTRAL_UNITS`, and `BuildSites.OWNED_IF_HOME`.
    """
    variant = board.setup.variant
    places = {
        "neutral_supports": [f"{start} for {end}" for start, end in variant.neutral_supports],
        "build_sites": list(dict(variant.build_sites)),
        "crossings": list(dict.fromkeys("-".join(crossing.between) for crossing in variant.crossings)),
        "immobile": list(variant.immobile),
    }
    names = [
        f"{_NAMES[key]} ({', '.join(places[key])})" if key in places else _NAMES[key]
        for key in variant_json(variant)
        if key not in kept
    ]
    neutrals = [str(unit) for unit in board.setup.units if unit.power == board.neutral]
    if neutrals and NEUTRAL_UNITS not in kept:
        names.insert(0, f"neutral units ({', '.join(neutrals)})")
    if board.setup.builds is BuildSites.OWNED_IF_HOME and BuildSites.OWNED_IF_HOME not in kept:
        names.append("building in any centre while a power owns a home")
    return [f"Rules left out: {'; '.join(names)}."] if names else []
