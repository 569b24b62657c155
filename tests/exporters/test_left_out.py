from dataclasses import fields, replace

import pytest

from marchland.board import Variant
from marchland.board.variant_json import variant_json, with_variant
from marchland.exporters.export_map import FORMATS, save
from marchland.formats.importing import import_map
from tests.exporters.boards import isthmus

RULES = {
    "neutral_rebuild": (True, "rebuilding"),
    "neutral_supports": ([["ISL", "EAS"]], "neutral supports"),
    "transform": (True, "transforming"),
    "fog": (True, "fog"),
    "victory_by_power": ({"RUBY": 3}, "victory counts"),
    "victory_needs": ({"RUBY": [["EAS"]]}, "victory needs"),
    "last_year": (1070, "last year"),
    "build_sites": ({"HIL": []}, "build sites (HIL)"),
    "winter_start": (True, "Winter"),
    "homes_fixed": (1067, "fixes the homes"),
    "crossings": ([{"between": ["HIL", "INL"], "weak": "river"}], "crossings (HIL-INL)"),
    "immobile": (["WES"], "immobile units (WES)"),
    "calendar": ({"step": 5}, "calendar"),
}


@pytest.mark.parametrize("format", ["webdiplomacy", "diplicity", "jdip"])
def test_every_rule_either_comes_back_or_is_named(tmp_path, format):
    assert RULES.keys() == {field.name for field in fields(Variant)}
    setup = isthmus().setup
    setup = replace(setup, units=(*setup.units[:-2], setup.units[0]._replace(power="NEUTRAL", at="ISL")))
    setup = with_variant(setup, {key: value for key, (value, _) in RULES.items()})
    exported = FORMATS[format].make(replace(isthmus(), setup=setup))
    save(exported, path := tmp_path / f"Mine{FORMATS[format].suffix}")
    back, sent = variant_json(import_map(path).map.setup.variant), variant_json(setup.variant)
    named = {key for key, (_, words) in RULES.items() if words in " ".join(exported.notes)}
    assert back == {key: rule for key, rule in sent.items() if key not in named}
