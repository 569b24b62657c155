"""The rules that a webDiplomacy variant's classes add."""

import pytest

from marchland.board import NEUTRAL, BuildSites
from marchland.board.variant import Calendar, SpecialCrossing, Variant, Weak
from marchland.bots.playing import play
from marchland.formats.importing import import_map
from marchland.importers.input_files import InputFiles
from marchland.importers.webdiplomacy.classes import VariantClasses
from marchland.importers.webdiplomacy.folder import Folder
from marchland.importers.webdiplomacy.importer import read_variant
from marchland.mapmodel.check import errors_of
from marchland.mapmodel.derive import derive
from tests.importers.webdiplomacy_folders import woods

ANYWHERE = """function toTerrIDCheck() {
    return $this->sqlCheck("SELECT t.id FROM wD_TerrStatus ts WHERE ts.countryID = ".$this->countryID); }"""
NEUTRALS = {
    "'Eastmark' => ": "'Wolves' => array('Birch' => 'Army'), 'Eastmark' => ",
    "// More methods.": "function countryID($name) { if ($name == 'Wolves') return 3; }",
}
TRANSFORM = "function typeCheck() { return strpos($this->type, 'Transform_') !== false; }"


def read(folder):
    return read_variant(VariantClasses(Folder(InputFiles([folder / "install.php"]).given[0], ()))).variant


@pytest.mark.parametrize(
    ("kind", "body", "rules"),
    [
        ("userOrderDiplomacy", TRANSFORM, Variant(transform=True)),
        ("panelGameBoard", "function mapHTML() { return 'resources/fogmap.php'; }", Variant(fog=True)),
        ("processMembers", "function countUnitsSCs() { parent::countUnitsSCs(); }", Variant()),
        (
            "processGame",
            "function changePhase() { if ($this->phase == 'Pre-game') { $this->setPhase('Builds'); } }",
            Variant(winter_start=True),
        ),
        (
            "userOrderDiplomacy",
            "function typeCheck() { if (in_array($this->Unit->terrID, array(1, 3)) && $this->type == 'Move')"
            " return false; }",
            Variant(immobile=("ALD", "CED")),
        ),
        (
            "userOrderBuilds",
            "function toTerrIDCheck() { if ($this->toTerrID == 6 && $this->countryID == 2) return true; }",
            Variant(build_sites=(("FEN", ("EASTMARK",)),)),
        ),
        (
            "processMembers",
            "function checkForWinner() { if ($this->ByCountryID[2]->supplyCenterNo > 2) return $winner; }",
            Variant(victory_by_power=(("EASTMARK", 3),)),
        ),
    ],
)
def test_a_known_rule_becomes_the_maps(tmp_path, kind, body, rules):
    variant = read(woods(tmp_path, classes={kind: body}))
    assert (variant.setup.variant, variant.notes) == (rules, [])


def test_a_rule_in_a_comment_is_no_rule(tmp_path):
    assert not read(woods(tmp_path, classes={"userOrderDiplomacy": f"/* {TRANSFORM} */"})).setup.variant


def test_a_coast_may_convoy(tmp_path):
    body = "function typeCheck() { return $this->Unit->type == 'Fleet' and in_array($id, array(4)); }"
    provinces = read(woods(tmp_path, classes={"userOrderDiplomacy": body})).provinces
    assert [id for id in provinces if provinces[id].convoys] == ["DAL"]


def test_a_weak_crossing(tmp_path):
    classes = {
        "adjMove": "function attackStrength() { $strength['min'] -= 0.5; }",
        "adjudicatorDiplomacy": 'function adjudicate() { $DB->sql_row("m.terrID = 7 AND m.toTerrID = 1"); }',
    }
    crossings = read(woods(tmp_path, classes=classes)).setup.variant.crossings
    assert crossings == (SpecialCrossing(("ALD", "NTH"), weak=Weak.HALF),)


def test_a_gate_is_read_from_the_order_forms_script(tmp_path):
    body = "function jsLoadBoard() { $script = '/resources/gate.js'; echo 'AddGateBorders();'; }"
    folder = woods(tmp_path, classes={"OrderInterface": body})
    assert "only their owner may pass" in read(folder).notes[0].message
    (folder / "resources/gate.js").write_text(
        "keeper = TerrStatus.findAll(function (t) { return (t.id == 2); }).pluck('ownerCountryID');\n"
        "Territories.get(7).Borders.findAll(function (t) { return (t.id != 1); });"
    )
    assert read(folder).setup.variant.crossings == (SpecialCrossing(("ALD", "NTH"), gate="BIR"),)


def test_a_dummy_lands_centre_goes_to_its_sea(tmp_path):
    last = "array('Birch (North Coast)', 'Coast'"
    body = """function updateOwners() {
        if (($terrID == 7) && ($countryID != 0)) $rows[] = "(".$this->id.",10,".$countryID.")"; }"""
    changes = {last: f"array('Dummy', 'Land', 'Yes', 0, 0, 0, 0, 0), {last}"}
    provinces = read(woods(tmp_path, changes, {"processGame": body})).provinces
    assert provinces["NTH"].supply_centre
    assert "DUM" not in provinces


def test_a_calendar(tmp_path):
    changes = {"(floor($turn / 2) + 1420)": '(220 - floor($turn / 2) * 5) . " BC"', "Autumn": "Winter"}
    assert read(woods(tmp_path, changes)).setup.variant.calendar == Calendar(-220, 5, ("Spring", "Winter"))


def test_a_year_0_is_1_bc(tmp_path):
    variant = read(woods(tmp_path, {" + 1420": ""}))
    assert (variant.setup.first_year, variant.setup.variant.calendar) == (1, Calendar(-1))


def test_bots_play_with_neutrals_builds_anywhere_and_transforming(tmp_path):
    map = import_map(
        woods(tmp_path, NEUTRALS, {"userOrderBuilds": ANYWHERE, "userOrderDiplomacy": TRANSFORM})
    ).map
    assert (map.setup.builds, errors_of(map)) == (BuildSites.OWNED, ())
    assert [unit.at for unit in map.setup.units if unit.power == NEUTRAL] == ["BIR"]
    assert len(list(play(derive(map), seed=1, years=2))) >= 2


def test_an_unknown_rule_is_named_with_its_line_in_the_notes_and_in_the_map(tmp_path):
    imported = import_map(woods(tmp_path, classes={"adjHold": "function holdStrength() { return 7; }"}))
    message = "This rule is not supported: its own rule for battles, in adjHold.php, line 3."
    assert [note.message for note in imported.notes] == [message]
    assert message in imported.map.setup.notes


def test_a_ban_on_disbanding_is_named(tmp_path):
    body = "function toTerrIDCheck() { if ($this->type == 'Destroy' && $this->toTerrID == 3) return false; }"
    assert "may not be disbanded" in read(woods(tmp_path, classes={"userOrderBuilds": body})).notes[0].message


def test_a_move_between_a_provinces_own_coasts_is_named(tmp_path):
    changes = {"// More borders.": "array('Birch (North Coast)', 'Birch (South Coast)', 'Yes', 'No'),"}
    assert "from one coast to another of Birch" in read(woods(tmp_path, changes)).notes[0].message
