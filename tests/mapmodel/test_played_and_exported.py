"""What a drawing means once the map is played or exported."""

from dataclasses import replace
from itertools import permutations

import pytest
from PIL import Image

from marchland.board import Unit
from marchland.formats import game, native
from marchland.game.position import units_in
from marchland.mapmodel import edits
from marchland.mapmodel.check import Severity, check
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Arrow
from tests.maps_by_hand import at, sketch


def army_after(map, orders):
    """Where the one army stands, when each order has a unit."""
    map = edits.add_power(map, "Red")
    units = tuple(Unit("RED", *order.split()[:2]) for order in orders)
    session = game.new(replace(map, setup=replace(map.setup, units=units)))
    session.give("RED", "\n".join(orders))
    session.resolve()
    return next(place for _, kind, place in units_in(session.position().units) if kind == "A")


@pytest.mark.parametrize(("start", "end"), list(permutations(["NOR", "EAS", "SOU", "WES"], 2)))
def test_a_fleet_in_a_closed_lake_convoys_between_all_its_shores(start, end):
    lake = sketch("#X NOR #X \n WES lak EAS \n #X SOU #X")
    assert army_after(lake, [f"A {start} - {end}", f"F LAK C A {start} - {end}"]) == end


@pytest.mark.parametrize(("allowed", "stands"), [(True, "EAS"), (False, "WES")])
def test_an_island_can_let_its_fleet_convoy(allowed, stands):
    map = edits.set_properties(sketch("WES one ISL two EAS"), ["ISL"], convoys=allowed)
    map = edits.add_canal(map, [at(2, 0.5), at(3, 0.5)])
    orders = ["A WES - EAS", *(f"F {id} C A WES - EAS" for id in ("ONE", "ISL", "TWO"))]
    assert army_after(map, orders) == stands


def test_a_fleet_arrow_to_an_inland_province_is_an_error_and_no_link():
    arrow = Arrow("SEA", "INL", (at(0.5, 0.5), at(2.5, 0.5)), armies=False)
    map = sketch("sea SHO INL", arrows=(arrow,))
    assert [p.severity for p in check(map) if p.code == "arrow-terrain"] == [Severity.ERROR]
    assert derive(map).fleet_links["SEA"] == {"SHO"}


def test_the_export_shows_two_coasts_without_a_canal_and_the_canal_with_one(marchland, tmp_path):
    def exported(map):
        """The coasts' tags, and whether water runs through the province."""
        native.write(map, source := tmp_path / "map.svg")
        marchland("export", source, "-o", tmp_path / "out.svg")
        marchland("export", source, "-o", tmp_path / "out.png", "--width", "900")
        text = (tmp_path / "out.svg").read_text(encoding="utf-8")
        with Image.open(tmp_path / "out.png") as picture:
            red, _, blue = picture.convert("RGB").getpixel((120, 450))
        return [tag for tag in ("NC", "SC") if f'"{tag}"' in text or f">{tag}<" in text], blue > red

    isthmus = sketch("n n n \n A A A \n s s s")
    assert exported(isthmus) == (["NC", "SC"], False)
    assert exported(edits.add_canal(isthmus, [at(0.4, 1), at(0.4, 2)])) == ([], True)
