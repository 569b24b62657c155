"""House rules: a `variant` object that one game lays over its map."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from marchland.board import Setup
from marchland.board.variant_json import lay_over, variant_json, with_variant
from marchland.errors import MarchlandError, about
from marchland.formats import json_limits
from marchland.mapmodel.derive import derive
from marchland.mapmodel.edits.rule_references import (
    provinces_renamed,
    without_missing,
)
from marchland.mapmodel.model import Map


def lay_file_over(map: Map, text: str, source: str) -> Map:
    """The map under the rules in a JSON file: a `variant` object, or one that holds it, as `graph` prints."""
    json_limits.check_size(text.encode(errors="replace"), source)
    with about(source):
        try:
            rules = json.loads(text, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            raise MarchlandError(
                f"line {error.lineno}, column {error.colno}: not JSON: {error.msg}"
            ) from None
        except ValueError:
            raise MarchlandError("it has a number that is too long") from None
        if isinstance(rules, dict) and "variant" in rules and (len(rules) == 1 or "provinces" in rules):
            rules = rules["variant"]
        return replace(map, setup=lay_over(derive(map), rules).setup)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise MarchlandError(f"{json.dumps(key)} is given twice")
        found[key] = value
    return found


def house_rules(own: Map, played: Map) -> dict[str, Any]:
    """The `variant` object that makes the rules of `played` out of the map's `own`."""
    before, after = _rules(own.setup), _rules(played.setup)
    return {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}


def carried_over(rules: Mapping[str, Any], played: Map, edited: Map) -> Map:
    """An edited map under the house rules of a game on `played`.

    A rule follows a province to a new abbreviation by its name, as units do in a repair. One whose province,
    power or link is gone is dropped.
    """
    if not rules:
        return edited
    new_ids = {p.name: id for id, p in edited.provinces.items() if id not in played.provinces}

    def province(id: str) -> str | None:
        if id in edited.provinces:
            return id
        return new_ids.get(played.provinces[id].name) if id in played.provinces else None

    house = with_variant(Setup(), dict(rules))
    variant = without_missing(edited, provinces_renamed(house.variant, province))
    now = _rules(replace(house, variant=variant))
    return replace(edited, setup=with_variant(edited.setup, {key: now.get(key) for key in rules}))


def _rules(setup: Setup) -> dict[str, Any]:
    return {**variant_json(setup.variant), "victory": setup.victory, "builds": setup.builds.value}
