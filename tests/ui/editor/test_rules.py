"""Special rules are placed by real clicks, undone, and drawn."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QComboBox, QListWidget

from marchland.board import NEUTRAL
from marchland.board.variant_json import variant_json, with_variant
from marchland.mapmodel import edits
from marchland.render.crossings import crossing_lines
from marchland.render.drawing import Drawing, opening_scene
from marchland.render.rule_symbols import rule_legend
from marchland.render.style import style_of, tint_of
from marchland.ui.app.documents import MapDocument
from marchland.ui.editor.mode import EditMode
from tests.maps_by_hand import at
from tests.ruled_map import RULES, plain_map, ruled_map
from tools.author import Author
from tools.driving import SHIFT, choose, named, push, type_into


def rules(author):
    return variant_json(author.map.setup.variant)


def test_every_rule_is_made_with_tools_and_panels_and_undone(show):
    mode = show(EditMode(MapDocument(plain_map())), (1366, 900))
    author = Author(mode)
    author.button("Special Crossing")
    for rule, places in {
        "Ice in Fall": [at(0.5, 1)],
        "River": [at(1, 1.5)],
        "Half strength": [at(3.5, 2)],
        "Gate": [at(2.15, 1.5), at(3, 1.5)],
    }.items():
        author.button(rule)
        author.click(*places)
    author.button("Province Rule")
    for rule, places in {
        "Build site": ["DAL"],
        "Site for all": ["INN"],
        "Capital": ["SAP"],
        "Immobile": ["SAP"],
        "Support": ["HIL", "SAP"],
    }.items():
        author.button(rule)
        author.click(*places)
    author.keys("Alt+2")
    named(mode, "Powers", QListWidget).setCurrentRow(1)
    type_into(named(mode, "Its centres to win"), "3")
    author.keys("Alt+7")
    for switch in ("Fog", "Units may transform", "Neutral armies are rebuilt", "The game opens with builds"):
        push(mode, switch)
    for name, text in {
        "Last year": "1910",
        "Homes fixed in": "1902",
        "Years shown from": "220",
        "Years at a time": "5",
        "Spring is called": "Summer",
        "Fall is called": "Autumn",
    }.items():
        type_into(named(mode, name), text)
    push(mode, "Before Christ")
    assert rules(author) == RULES
    while mode.undo_label():
        mode.undo()
    assert author.map == plain_map()


def test_a_second_click_takes_a_rule_away_and_erase_removes_a_crossing(edit):
    author = edit(ruled_map())
    author.keys("I")
    author.click(at(0.5, 1))
    author.keys("X")
    gate = crossing_lines(author.map, author.map.setup.variant.crossings[-1]).centroid
    author.click((gate.x, gate.y))
    author.keys("V")
    author.click(at(1, 1.5))
    author.keys("Delete")
    assert (rules(author)["crossings"], len(author.map.arrows)) == (RULES["crossings"][:1], 1)
    author.keys("G")
    for key, places in enumerate([["DAL"], ["INN"], ["SAP"], ["SAP"], ["HIL", "SAP"]], 1):
        author.keys(f"Shift+{key}")
        author.click(*places)
    assert not rules(author).keys() & {"build_sites", "victory_needs", "immobile", "neutral_supports"}


def test_shift_begins_another_set_of_capitals(edit):
    author = edit(plain_map())
    author.keys("G", "Shift+3")
    author.click("SAP", "DAL")
    author.click("JAD", modifiers=SHIFT)
    assert rules(author) == {"victory_needs": {"RED": [["DAL", "SAP"], ["JAD"]]}}


def test_a_rule_that_cannot_work_is_refused(edit):
    author = edit(plain_map())
    author.keys("G", "Shift+4")
    author.click("INN")
    assert "no opening unit" in author.said
    author.keys("Shift+5")
    author.click("MID", "JAD")
    assert "cannot reach" in author.said and not rules(author)


def test_a_unit_in_an_unowned_province_is_neutral(show):
    mode = show(EditMode(MapDocument(plain_map())), (1366, 900))
    author = Author(mode)
    author.button("Unit")
    author.click("DAL")
    author.document.select(["JAD"])
    choose(named(mode, "Unit", QComboBox), "Army")
    assert author.map.setup.units[-2:] == ((NEUTRAL, "A", "DAL"), (NEUTRAL, "A", "JAD"))
    assert author.view.drawing.scene.owners["DAL"] == NEUTRAL
    push(mode, "Immobile")
    choose(named(mode, "Build site of", QComboBox), "Any power")
    type_into(named(mode, "Neutral supports"), "dalland")
    assert rules(author) == {
        "neutral_supports": [["JAD", "DAL"]],
        "build_sites": {"JAD": []},
        "immobile": ["JAD"],
    }


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        *zip(
            ({"crossings": [crossing]} for crossing in RULES["crossings"]),
            ("Crossed at half", "River", "Ice: closed in Fall", "Gate: only for the owner of Sapland"),
            strict=True,
        ),
        ({"build_sites": {"DAL": ["RED"]}}, "Build site of Red"),
        ({"victory_needs": {"RED": [["SAP"]]}}, "Red needs it to win"),
        ({"immobile": ["SAP"]}, "Immobile unit"),
        ({"neutral_supports": [["HIL", "SAP"]]}, "Neutral support"),
    ],
)
def test_a_rule_has_a_symbol_and_a_line_in_the_legend(qapp, rule, line):
    plain = plain_map()
    map = replace(plain, setup=with_variant(plain.setup, rule))
    before, after = (Drawing(each, opening_scene(each)).image(400) for each in (plain, map))
    assert before != after
    ((_, text),) = rule_legend(map, style_of(map))
    assert text.startswith(line)


def test_a_map_whose_rules_name_nothing_is_still_drawn(qapp):
    plain, rules = plain_map(), {key: RULES[key] for key in ("crossings", "build_sites", "neutral_supports")}
    map = edits.set_id(edits.set_id(edits.set_id(plain, "SAP", "X"), "DAL", "Y"), "RUB", "Z")
    map = replace(map, setup=with_variant(map.setup, rules))
    assert not Drawing(map, opening_scene(map)).image(200).isNull()
    assert list(rule_legend(map, style_of(map)))


def test_the_neutrals_land_has_no_tint(qapp):
    style = style_of(plain_map())
    assert tint_of(style.for_power(NEUTRAL), style) == style.palette.land
