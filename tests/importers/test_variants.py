import json
import zipfile

import pytest

from marchland.board import BuildSites, Movement, Terrain, province_of
from marchland.board.variant_json import variant_json
from marchland.errors import MarchlandError
from marchland.formats import xmltree
from marchland.formats.importing import import_map
from marchland.importers import dpjudge, jdip
from marchland.importers.result import ImportOptions
from marchland.importers.variant.colours import tone_down
from marchland.mapmodel.derive import derive
from marchland.mapmodel.palette import POWER_COLOURS
from marchland.mapmodel.validate import validation_error
from tests.importers.drawings import BORDERS, pairs, plain, svg

PICTURE = svg(plain())
MAP = """\
# A row of woods.
BEGIN SPRING 1066 MOVEMENT
VICTORY 2
NEW_NORTH (NORTHERN) ASH
F ASH
UNOWNED OAK
Ash Wood = ash ashen ash+wd
Eastern Sea = est eas
COAST ASH ABUTS ELM WES
COAST ELM ABUTS ASH OAK WES EST
COAST OAK ABUTS ELM EST
WATER WES ABUTS ASH ELM EST
WATER EST ABUTS WES ELM OAK
"""
ADJACENCY = """<PROVINCES>
<BORDER_DEFINITIONS><BORDER id="ice" description="Frozen in Fall." season="fall"/></BORDER_DEFINITIONS>
<PROVINCE shortname="ash" fullname="Ash Wood"><UNIQUENAME name="asw"/>
  <ADJACENCY type="mv" refs="elm"/><ADJACENCY type="xc" refs="elm wes"/></PROVINCE>
<PROVINCE shortname="elm" fullname="Elm" isConvoyableCoast="true">
  <ADJACENCY type="mv" refs="asw oak"/><ADJACENCY type="xc" refs="ash wes eas"/></PROVINCE>
<PROVINCE shortname="oak" fullname="Oak"><ADJACENCY type="mv" refs="elm ash"/></PROVINCE>
<PROVINCE shortname="wes" fullname="West"><ADJACENCY type="xc" refs="ash elm eas"/></PROVINCE>
<PROVINCE shortname="eas" fullname="East" borders="ice"><ADJACENCY type="xc" refs="wes elm oak"/></PROVINCE>
<PROVINCE shortname="dum" fullname="Dummy"><ADJACENCY type="mv" refs="dum"/></PROVINCE>
</PROVINCES>"""
VARIANT = """<VARIANT name="{}"><DESCRIPTION><![CDATA[<h2>Trees</h2>Ash &amp; <b>elm</b>]]></DESCRIPTION>
<MAP adjacencyURI="../links.xml"><MAP_GRAPHIC ref="m"/></MAP>
<RULEOPTIONS><RULEOPTION name="OPTION_BUILDS" value="VALUE_BUILDS_ANY_OWNED"/></RULEOPTIONS>
<POWER name="England" adjective="English" altnames="Britain"/><STARTINGTIME turn="Spring, 1900, Movement"/>
<VICTORYCONDITIONS><WINNING_SUPPLY_CENTERS value="{}"/></VICTORYCONDITIONS>
<SUPPLYCENTER province="asw" homepower="britain" owner="england"/><SUPPLYCENTER province="oak"/>
<INITIALSTATE province="ash" power="england" unit="fleet"/></VARIANT>"""
VARIANTS = '<VARIANTS><MAP_DEFINITION id="m" URI="woods.svg"/>{}{}</VARIANTS>'.format(
    VARIANT.format("Woods", 2), VARIANT.format("Quick", 1)
)
JDIP = {"variants.xml": VARIANTS, "links.xml": ADJACENCY, "woods.svg": PICTURE, "other.svg": "<svg/>"}


@pytest.fixture
def folder(tmp_path):
    def make(files):
        for name, content in files.items():
            (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path

    return make


@pytest.fixture
def from_map(folder):
    def run(text):
        result = import_map([folder({"woods.map": text, "picture.svg": PICTURE}) / "woods.map"])
        assert validation_error(result.map) is None
        return result

    return run


def notes_of(result):
    return "\n".join(note.message for note in result.notes)


def test_a_map_file_that_agrees_with_its_picture(from_map):
    result = from_map(MAP)
    board, setup = derive(result.map), result.map.setup
    assert pairs(board.fleet_links) == {"-".join(sorted(p.replace("EAS", "EST").split("-"))) for p in BORDERS}
    assert (result.notes, result.map.arrows, result.map.barriers) == ((), (), ())
    assert (setup.first_year, setup.victory, board.centres) == (1066, 2, ("ASH", "OAK"))
    assert [(power.id, power.name, power.adjective) for power in setup.powers] == [
        ("NEW_NORTH", "New North", "Northern")
    ]
    assert setup.units == (("NEW_NORTH", "F", "ASH"),)
    ash = board.provinces["ASH"]
    assert (ash.name, ash.aliases, ash.home, ash.owner) == (
        "Ash Wood",
        ("ASHEN", "ASH WD"),
        "NEW_NORTH",
        "NEW_NORTH",
    )


def test_disagreements_become_arrows_and_barriers(from_map):
    text = MAP.replace("ASH ABUTS ELM", "ASH ABUTS elm Oak").replace("ABUTS ASH OAK", "ABUTS ash OAK")
    result = from_map(text.replace("OAK ABUTS", "OAK ABUTS Ash") + "RULES BUILD_ANY NO_PRESS")
    assert [(a.start, a.end, a.armies, a.fleets) for a in result.map.arrows] == [("ASH", "OAK", False, True)]
    assert [(b.first, b.second, b.armies, b.fleets) for b in result.map.barriers] == [
        ("ASH", "ELM", False, True)
    ]
    assert result.map.setup.builds is BuildSites.OWNED
    assert all(words in notes_of(result) for words in ("an arrow", "a barrier", "not supported: NO_PRESS"))


def test_coasts_that_the_picture_does_not_part(from_map):
    coasts = "COAST elm ABUTS ASH OAK WES EST\nCOAST ELM/WC ABUTS ASH WES\nCOAST ELM/EC ABUTS OAK EST"
    text = MAP.replace("COAST ELM ABUTS ASH OAK WES EST", coasts)
    text = text.replace("ELM WES", "ELM/WC WES").replace("ABUTS ASH ELM", "ABUTS ASH ELM/WC")
    board = derive(
        from_map(text.replace("ABUTS ELM EST", "ABUTS ELM/EC EST").replace("ELM OAK", "ELM/EC OAK")).map
    )
    assert (board.fleet_links["ELM/WC"], board.fleet_links["ELM/EC"]) == ({"ASH", "WES"}, {"OAK", "EST"})
    assert board.army_links["ELM"] == {"ASH", "OAK"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("UNOWNED OAK", "UNOWNED FIR", "line 6: there is no province 'FIR'"),
        ("VICTORY 2", "VICTORY soon", "line 3: 'soon' is not a number"),
        ("VICTORY 2", "USE standard", "line 3: standard.map is not beside it"),
        ("VICTORY 2", "USE woods", "line 3: woods.map is used twice"),
        ("VICTORY 2", "AMEND FIR ABUTS OAK", "line 3: there is no province 'FIR' to amend"),
        ("VICTORY 2", "UNPLAYED GAUL", "line 3: there is no power 'GAUL'"),
        ("VICTORY 2", "OWNS OAK", "line 3: expected a power before OWNS"),
        ("VICTORY 2", "A ELM", "line 3: expected a unit"),
        ("1066", "", "line 2: the first turn"),
        ("COAST OAK ABUTS", "COAST OAK", "line 11: expected COAST"),
        ("COAST OAK", "COAST ELM", "line 11: the province ELM is given twice"),
        (MAP, "version 3", "not a .map file"),
        (MAP, "LAND FIR ABUTS YEW\nLAND YEW ABUTS FIR", "not this variant's picture"),
    ],
)
def test_map_file_refusals(from_map, old, new, message):
    with pytest.raises(MarchlandError, match=message):
        from_map(MAP.replace(old, new))


def test_a_map_file_that_changes_another(folder):
    changes = """MAP woods
        DROP EST
        AMEND ASH ABUTS -ELM elm
        AMEND ELM ABUTS -ASH ash
        LAND OAK
        NEW_NORTH
        UNITS
        A OAK
        HOME ELM
        OWNS OAK
        SOUTH ASH
        A ELM
        UNPLAYED SOUTH
    """
    files = {"woods.map": MAP, "winter.map": changes, "woods.svg": PICTURE, "other.svg": "<svg/>"}
    result = import_map([folder(files)])
    board = derive(result.map)
    assert (result.variants, board.setup.units) == (("winter", "woods"), (("NEW_NORTH", "A", "OAK"),))
    assert (pairs(board.fleet_links), list(board.powers)) == ({"ASH-WES", "ELM-WES"}, ["NEW_NORTH"])
    assert {id: (board.provinces[id].home, board.provinces[id].owner) for id in board.centres} == {
        "ASH": (None, None),
        "ELM": ("NEW_NORTH", None),
        "OAK": (None, "NEW_NORTH"),
    }
    assert import_map([folder(files)], ImportOptions(variant="Woods")).map.setup.title == "woods"


def test_names_in_a_zip_that_climb_out_do_nothing(tmp_path, monkeypatch):
    (inner := tmp_path / "in" / "here").mkdir(parents=True)
    monkeypatch.chdir(inner)
    with zipfile.ZipFile(inner / "woods.zip", "w") as archive:
        for (name, content), way in zip(JDIP.items(), ("../", "../../", f"{tmp_path}/", "..\\"), strict=True):
            archive.writestr(way + name, content)
    assert import_map([inner / "woods.zip"]).map.setup.title == "Woods"
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["woods.zip"]


def test_a_jdip_variant(folder):
    result = import_map([folder(JDIP) / "variants.xml"])
    board, setup = derive(result.map), result.map.setup
    assert validation_error(result.map) is None
    assert (setup.title, setup.first_year) == ("Woods", 1900)
    assert setup.notes == "Trees\nAsh & elm"
    assert variant_json(setup.variant) == {
        "crossings": [{"between": ["EAS", other], "closed_in": "fall"} for other in ("ELM", "WES")]
    }
    assert (setup.builds, setup.victory, setup.units) == (BuildSites.OWNED, 2, (("ENGLAND", "F", "ASH"),))
    assert (board.provinces["ASH"].home, board.convoys_in("ELM")) == ("ENGLAND", True)
    assert [board.provinces[id].terrain for id in ("OAK", "DUM")] == [Terrain.LAND, Terrain.IMPASSABLE]
    assert (board.one_way, board.army_links["ASH"]) == ({("OAK", "ASH")}, {"ELM"})
    assert pairs(board.fleet_links) == BORDERS - {"ELM-OAK", "EAS-OAK"}
    for words in ("EAS to OAK was dropped", "no shape for Dummy", "also has: Quick"):
        assert words in notes_of(result)


def test_a_folder_a_zip_and_a_list_of_files_give_one_map(folder, tmp_path):
    folder(JDIP)
    with zipfile.ZipFile(tmp_path / "woods.zip", "w") as archive:
        for name, content in JDIP.items():
            archive.writestr(f"woods/{name}", content)
    ways = [tmp_path], [tmp_path / "woods.zip"], [tmp_path / "woods.svg", tmp_path / "variants.xml"]
    first, *others = (import_map(paths, ImportOptions(variant="quick")).map for paths in ways)
    assert first.setup.victory == 1
    assert others == [first, first]


def test_a_variant_reads_nothing_outside_its_folder(folder, tmp_path):
    inner = folder(JDIP) / "inner"
    inner.mkdir()
    (inner / "variants.xml").write_text(VARIANTS)
    with pytest.raises(MarchlandError, match=r"adjacency file \.\./links\.xml is not beside it"):
        import_map([inner])


@pytest.mark.parametrize(
    ("files", "given", "message"),
    [
        ({"variants.xml": VARIANTS.replace("britain", "gaul")}, ".", "line 6: there is no power 'gaul'"),
        ({"variants.xml": VARIANTS.replace("turn=", "when=")}, ".", "<STARTINGTIME> needs turn="),
        (
            {"variants.xml": VARIANTS.replace("woods.svg", "gone.svg")},
            ".",
            "picture gone.svg is not beside it",
        ),
        ({"variants.xml": "<VARIANTS/>"}, ".", "it has no <VARIANT>"),
        ({"variants.xml": "<a/>"}, ".", "holds no variant"),
        ({"links.xml": ADJACENCY.replace("asw oak", "fir")}, ".", "links.xml, line 6: there is no province"),
        ({}, "links.xml", "import the variants.xml that names it"),
        ({"a.zip": "PK"}, "a.zip", "cut short"),
    ],
)
def test_jdip_refusals(folder, files, given, message):
    with pytest.raises(MarchlandError, match=message):
        import_map([folder(JDIP | files) / given])


@pytest.mark.parametrize(
    ("name", "impossible", "rule"),
    [
        ("diplomacy-ancmed", 0, ""),
        ("diplomacy-modern", 0, ""),
        ("diplomacy-standard", 0, ""),
        ("jdip-1900", 0, "an end after 35 years"),
        ("jdip-aberration", 0, ""),
        ("jdip-loeb9", 0, ""),
        ("jdip-octarine", 6, ""),
        ("jdip-sailho", 0, ""),
        ("jdip-youngstown", 0, ""),
    ],
)
def test_other_peoples_files_are_read_exactly(shared, name, impossible, rule):
    folder = shared / "maps" / name
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))

    def parsed(file):
        return xmltree.parse((folder / file).read_bytes(), file), file

    if path := next(folder.glob("*.map"), None):
        variant, _ = dpjudge.read(path.read_text(encoding="utf-8"), path.name, lambda _: None)
    else:
        variant, _ = jdip.read(*parsed("variants.xml"), None, parsed)

    def place(text):
        """Where the picture has another id than the file, `truth.json` has the picture's."""
        id = province_of(text)
        named = (p.id for p in variant.provinces.values() if p.name == truth["provinces"][id]["name"])
        return text.replace(id, id if id in variant.provinces else next(named), 1)

    facts = {id: [p.terrain, p.supply_centre, list(p.coasts)] for id, p in variant.provinces.items()}
    assert facts == {
        place(id): [p["terrain"], p["supply_centre"], sorted(p["coasts"])]
        for id, p in truth["provinces"].items()
    }
    for movement, dropped in ((Movement.ARMY, 0), (Movement.FLEET, impossible)):
        found = {frozenset(link) for link in variant.links[movement]}
        true = {frozenset(map(place, edge)) for edge in truth[f"{movement}_edges"]}
        assert (found - true, len(true - found)) == (set(), dropped)
    assert sorted(map(str, variant.setup.units)) == sorted(
        unit[:2] + place(unit[2:]) for units in truth["units"].values() for unit in units
    )
    assert (notes_of(variant).count("was dropped"), rule in notes_of(variant)) == (impossible, True)


def test_the_standard_map_file_gives_the_standard_board(shared, marchland, tmp_path):
    assert (
        marchland("import", shared / "maps/diplomacy-standard/standard.map", "-o", tmp_path / "a.svg").status
        == 0
    )
    graph = json.loads(marchland("graph", tmp_path / "a.svg").out)
    truth = json.loads((shared / "cases/standard-board.json").read_text(encoding="utf-8"))
    for key in ("army_edges", "fleet_edges", "units"):
        assert graph[key] == truth[key]
    assert (graph["arrows"], graph["victory"]) == ([], 18)


def test_garish_colours_are_toned_down_and_greys_are_kept(folder):
    def colour(given):
        picture = svg(plain() + f'<POWERCOLOR power="new_north" color="{given}"/>')
        map = import_map([folder({"woods.map": MAP, "picture.svg": picture}) / "woods.map"]).map
        return bytes.fromhex(map.setup.powers[0].colour[1:])

    red, green, blue = colour("lime")
    assert 60 < min(red, blue) <= max(red, blue) < green < 220
    assert colour("green")[1] < green - 30
    assert colour("gray") == bytes([128] * 3)


@pytest.mark.parametrize(
    ("other", "message"),
    [("scan.png", "scan.png: a variant's picture must be an .svg"), ("variants.xml", "two variants")],
)
def test_a_file_that_does_not_belong_is_not_passed_over(folder, other, message):
    files = folder(JDIP | {"woods.map": MAP, "scan.png": "pixels"})
    with pytest.raises(MarchlandError, match=message):
        import_map([files / "woods.map", files / other])


def test_powers_that_toning_would_make_alike_stay_apart():
    first, second = tone_down(["#ff00ff", "#da70d6"])
    assert first not in POWER_COLOURS.values() and second in POWER_COLOURS.values()


def test_a_province_s_only_coast_may_be_spelt_out(folder):
    spelt = ADJACENCY.replace('refs="ash elm eas"', 'refs="ash-xc elm-xc eas-xc"')
    board = derive(import_map([folder(JDIP | {"links.xml": spelt})]).map)
    assert board.fleet_links["WES"] == {"ASH", "ELM", "EAS"}


def read_jdip(*changes):
    files = dict(JDIP)
    for old, new in changes:
        files = {name: text.replace(old, new) for name, text in files.items()}

    def parsed(name):
        return xmltree.parse(files[name.removeprefix("../")].encode(), name), name

    return jdip.read(*parsed("variants.xml"), None, parsed)[0]


def test_a_jdip_variant_keeps_its_builds_inactive_powers_and_years_bc():
    variant = read_jdip(
        ("VALUE_BUILDS_ANY_OWNED", "VALUE_BUILDS_ANY_IF_HOME_OWNED"),
        ("Spring, 1900, Movement", "Fall, 221 BC, Adjustment"),
        ("<STARTINGTIME", '<POWER name="Italy" active="false"/><STARTINGTIME'),
        ('<SUPPLYCENTER province="oak"/>', '<SUPPLYCENTER province="oak" homepower="italy" owner="italy"/>'),
        ("</VARIANT>", '<INITIALSTATE province="oak" power="italy" unit="army"/></VARIANT>'),
        ("</VARIANT>", '<SUPPLYCENTER province="elm" homepower="any"/></VARIANT>'),
        (' borders="ice"', ""),
    )
    setup, rules = (
        variant.setup,
        {"build_sites": {"ELM": []}, "winter_start": True, "calendar": {"first": -220}},
    )
    assert (variant_json(setup.variant), setup.builds) == (rules, BuildSites.OWNED_IF_HOME)
    assert ([power.id for power in setup.powers], setup.units[1]) == (["ENGLAND"], ("NEUTRAL", "A", "OAK"))
    assert (variant.provinces["OAK"].owner, variant.unsupported) == (None, [])


@pytest.mark.parametrize("condition", ['season="fall" from="wes"', 'year="odd"', 'baseMoveModifier="2"'])
def test_a_jdip_border_that_no_rule_matches_is_noted(condition):
    variant = read_jdip(('season="fall"', condition))
    assert not variant.setup.variant
    assert variant.unsupported == ["This rule is not supported: the border of EAS: Frozen in Fall."]


def test_a_jdip_border_against_a_kind_of_unit_removes_its_links():
    variant = read_jdip(('season="fall"', 'unitTypes="Fleet" from="wes"'))
    assert variant.links[Movement.FLEET] & {("WES", "EAS"), ("EAS", "WES")} == {("EAS", "WES")}


@pytest.mark.parametrize(
    ("name", "crossings"),
    [
        ("jdip-octarine", "CTK-LIG spring, HWO-PEL fall"),
        (
            "jdip-loeb9",
            "ARC-BAR fall, ARC-NAO fall, ARC-NWG fall, ARC-SIB fall, COR-NAF river, NAP-SIC river",
        ),
    ],
)
def test_other_peoples_borders_are_kept(shared, name, crossings):
    def parsed(file):
        return xmltree.parse((shared / "maps" / name / file).read_bytes(), file), file

    variant, _ = jdip.read(*parsed("variants.xml"), None, parsed)
    found = (f"{'-'.join(c.between)} {c.closed_in or c.weak}" for c in variant.setup.variant.crossings)
    assert ", ".join(found) == crossings
    assert not any("border" in note for note in variant.unsupported)
