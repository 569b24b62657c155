"""Other programs' games. The records are made by the `diplomacy` package, or typed in a site's form."""

import json
import random
from dataclasses import replace
from functools import cache

import diplomacy
import pytest
from diplomacy.utils.export import from_saved_game_format, to_saved_game_format

from marchland.board import Calendar
from marchland.bundled import bundled_maps
from marchland.errors import MarchlandError
from marchland.exporters.saved_game import saved_game
from marchland.formats import game
from marchland.importers.games.importer import import_game, is_foreign_game


@cache
def _played():
    played, chance = diplomacy.Game(), random.Random(4)
    while played.get_current_phase() != "S1905M":
        possible = played.get_all_possible_orders()
        for power in played.powers:
            # The package lets a move that asks for a convoy go by land instead, and Marchland does not.
            legal = {at: [order for order in orders if "VIA" not in order] for at, orders in possible.items()}
            own = (sorted(legal[at]) for at in sorted(played.get_orderable_locations(power)))
            moves = ([order for order in each if " S " not in order or chance.random() < 0.2] for each in own)
            played.set_orders(power, [chance.choice(each) for each in moves if each])
        played.process()
    return json.dumps(to_saved_game_format(played))


@pytest.fixture
def record():
    return json.loads(_played())


def brought(record):
    return import_game(record if isinstance(record, str) else json.dumps(record), "game.json")


def units_of(listed):
    return {power: tuple(sorted(units)) for power, units in listed.items() if units}


def marked(session):
    return [moment.phase for moment in session.timeline() if moment.ruled_otherwise]


def test_the_packages_game_comes_whole_and_goes_back(record, marchland, tmp_path):
    (source := tmp_path / "theirs.json").write_bytes(json.dumps(record, indent=1).encode("utf-16"))
    ours, back = tmp_path / "ours.json", tmp_path / "back.json"
    assert marchland("import", source, "-o", ours).status == 0
    session, last = game.read(ours), record["phases"][-1]
    assert [moment.phase for moment in session.timeline()] == [phase["name"] for phase in record["phases"]]
    assert session.position().units == units_of(last["state"]["units"]) and not marked(session)
    assert all(result.why for result in session.past(0).results)

    session.give("Turkey", f"{session.position().units['TURKEY'][0]} H")
    game.write(session, ours)
    assert marchland("export", ours, "--format", "saved-game", "-o", back).status == 0
    exported = json.loads(back.read_text())
    assert not any(exported["phases"][-1]["orders"].values())
    loaded = from_saved_game_format(exported)
    assert (loaded.get_current_phase(), units_of(loaded.get_units())) == ("S1905M", session.position().units)
    for mine, theirs in zip(exported["phases"], record["phases"], strict=True):
        assert units_of(mine["state"]["units"]) == units_of(theirs["state"]["units"])
        bounced = [
            {u for u, words in each["results"].items() if "bounce" in words} for each in (mine, theirs)
        ]
        assert bounced[0] == bounced[1]


def test_phases_that_are_skipped_here_are_passed_over(record):
    empty = {"name": "S1901R", "state": record["phases"][1]["state"], "orders": {"FRANCE": None}}
    record["phases"].insert(1, empty)
    session, notes = brought(record)
    assert [moment.phase for moment in session.timeline()][:2] == ["S1901M", "F1901M"] and not notes


def test_another_ruling_is_kept_and_marked_and_survives_saving(record):
    del record["phases"][2:]
    record["phases"][1]["state"]["units"]["TURKEY"] = ["A SYR"]
    session, notes = brought(record)
    session = game.loads(game.dumps(session))
    assert session.position().units["TURKEY"] == ("A SYR",) and marked(session) == ["S1901M"]
    assert "S1901M" in notes[0] and "Turkey has A SYR" in session.past(0).panels[-1].text
    assert session.draft("France") and session.resolve().results


def test_a_finished_game_ends_in_its_draw(record):
    last = record["phases"][-1]
    last["name"], last["state"]["note"] = "COMPLETED", "Victory by: FRA, TUR"
    assert brought(record).session.view().winners == ("FRANCE", "TURKEY")


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda r: json.dumps(r)[: json.dumps(r).index('"name": "F1902M"') + 60], "cut short .* F1902M"),
        (lambda r: r | {"map": "ancmed"}, "S1901M: .* another map, “ancmed”"),
        (lambda r: json.dumps(r).replace("SEV", "ROS"), "S1901M: the map has no province ROS"),
        (lambda r: json.dumps(r).replace("TURKEY", "PERSIA"), "S1901M: the map has no power PERSIA"),
        (lambda r: r | {"phases": [r["phases"][0], *r["phases"][2:]]}, "F1901M, .* is missing"),
        (lambda r: r | {"phases": [r["phases"][0], {"name": "F1901M"}]}, "F1901M is incomplete: .*state"),
        (lambda r: f"{json.dumps(r)}\n{json.dumps(r)}\n", "holds 2 games"),
        (lambda r: r | {"phases": []}, "no phases"),
    ],
)
def test_a_bad_record_is_refused_with_its_phase_and_cause(record, spoil, said):
    spoilt = spoil(record)
    assert is_foreign_game((spoilt if isinstance(spoilt, str) else json.dumps(spoilt)).encode(), "game.json")
    with pytest.raises(MarchlandError, match=f"^game.json: .*{said}"):
        brought(spoilt)


@pytest.mark.parametrize("years", [None, (1901, 1906, 1911)])
def test_diplicitys_record(years):
    opening = game.new("standard").position()
    moved = {"PAR": "bur", "BRE": "mid", "STP/SC": "bot"}

    def phase(season, kind, *orders):
        units = [
            {
                "nation": power.title(),
                "type": {"A": "Army", "F": "Fleet"}[kind],
                "province": moved.get(at, at.lower()),
            }
            for power, own in opening.units.items()
            for kind, at in map(str.split, own)
        ]
        owners = {at.lower(): power.title() for at, power in opening.owners.items()}
        clicks = [{"nation": nation, "selected": selected} for nation, *selected in map(str.split, orders)]
        after = {"units": units, "supply_centers": owners}
        return {"season": season, "year": 1901, "type": kind, "orders": clicks, "expected_state_after": after}

    orders = "France par Move bur", "France mar Support par bur", "France bre Move mid", "Russia stp Move bot"
    phases = [phase("Spring", "Movement", *orders, "Germany mun Move bur"), phase("Spring", "Retreat")]
    if years:  # As in Hundred.
        kinds = (0, "Retreat"), (1, "Movement"), (1, "Retreat"), (1, "Adjustment"), (2, "Movement")
        phases[1:] = [phase("Year", kind) | {"year": years[turn]} for turn, kind in kinds]
        phases[0]["season"] = "Year"
    session, notes = brought({"variant": "Classical", "phases": phases})
    assert (session.phase, notes) == ("F1902M" if years else "F1901M", [])
    assert session.position().units["FRANCE"] == ("A BUR", "A MAR", "F MAO")


WEBDIPLOMACY = """Order history (last 20 turns):
    Autumn, 1901
        France
        Unit-placement
Autumn, 1901 Large map:

France:
    Diplomacy
        The army at Burgundy move to Munich.
        The fleet at Mid-Atlantic Ocean move to Spain (South Coast).
    Unit-placement
        Build fleet at Brest.
        Do not use build order.
Germany:
    Diplomacy
        The army at Munich hold. (dislodged)
        The fleet at Kiel move to Denmark.
    Retreats
        The army at Munich retreat to Silesia.
Italy:
    Diplomacy
        The army at Tyrolia support move to Munich from Burgundy.
Spring, 1901 Large map:

France:
    Diplomacy
        The army at Paris move to Burgundy.
        The fleet at Brest move to Mid-Atlantic Ocean.
Italy:
    Diplomacy
        The army at Venice move to Tyrolia.
Russia:
    Diplomacy
        The fleet at Sevastopol move to Black Sea. (fail)
Turkey:
    Diplomacy
        The fleet at Ankara move to Black Sea. (fail)
Help - Forum - About
"""
BACKSTABBR = """Spring 1901
France\tA Par → Bur\tSUCCEEDS
\tF Bre → MAO\tSUCCEEDS
Italy
A Ven → Tyr
SUCCEEDS
Russia
F Sev → BLA\tFAILS\tAttack strength is not greater than the prevent strength
Turkey
F Ank → BLA\tFAILS
Fall 1901
France
A Bur → Mun\tSUCCEEDS
F MAO → Spa/sc\tSUCCEEDS
Germany
A Mun H\tFAILS\tDislodged, retreats to Sil
F Kie → Den\tSUCCEEDS
Italy
A Tyr S Bur → Mun\tSUCCEEDS
Winter 1901
France
BUILD F Bre\tSUCCEEDS
"""


@pytest.mark.parametrize("text", [WEBDIPLOMACY, BACKSTABBR])
def test_a_sites_order_history(text, marchland, tmp_path):
    (source := tmp_path / "history.txt").write_text(text, "utf-8-sig", newline="\r\n")
    assert marchland("import", source, "-o", tmp_path / "game.json").status == 0
    session = game.read(tmp_path / "game.json")
    assert [moment.phase for moment in session.timeline()] == [
        "S1901M",
        "F1901M",
        "F1901R",
        "W1901A",
        "S1902M",
    ]
    units = session.position().units
    assert units["FRANCE"] == ("A MAR", "A MUN", "F BRE", "F SPA/SC")
    assert units["GERMANY"] == ("A BER", "A SIL", "F DEN") and not marked(session)


@pytest.mark.parametrize(
    ("below", "kept"),
    [("   Retreat to Sil", {"A SIL"}), ("A Mun Retreat to Sil", {"A SIL"}), ("   Disband", set())],
)
def test_backstabbr_sets_a_retreat_under_its_units_order(below, kept):
    fall = f"(Insufficient hold strength)\n{below}  SUCCEEDS\n"
    text = BACKSTABBR.replace("Dislodged, retreats to Sil", fall).replace("\t", "  ").replace("→", "-")
    session, notes = brought(text.replace("France  ", "France\n").replace("BUILD F Bre", "F Bre Build"))
    assert set(session.position().units["GERMANY"]) == {"A BER", "F DEN", *kept} and not notes


def test_a_failed_order_that_cannot_be_read_is_left_out():
    session, notes = brought(BACKSTABBR.replace("Spa/sc\tSUCCEEDS", "Spa\tFAILS"))
    assert "F MAO" in session.position().units["FRANCE"] and "F MAO → Spa (F1901M)" in notes[0]


def test_webdiplomacys_north_coast_of_bulgaria():
    turn = "{}, 1901:\nTurkey:\nThe fleet at {}.\nThe army at {}.\n".format
    spring = turn("Spring", "Ankara move to Constantinople", "Constantinople move to Smyrna")
    spring += "The army at Smyrna move to Syria.\n"
    session, _ = brought(
        spring + turn("Autumn", "Constantinople move to Bulgaria (North Coast)", "Syria hold")
    )
    assert "F BUL/EC" in session.position().units["TURKEY"]


def test_a_historys_marked_results_outrank_ours():
    session, _ = brought(BACKSTABBR.replace("F Ank → BLA\tFAILS", "F Ank → BLA\tSUCCEEDS"))
    assert "F BLA" in session.position().units["TURKEY"] and marked(session) == ["S1901M"]


def test_a_sites_civil_disorder_shows_in_the_next_orders():
    spring = "Spring 1902\nGermany\nA Sil H\nF Kie H\n"
    text = BACKSTABBR.replace("F Kie → Den\tSUCCEEDS\n", "") + spring
    session, _ = brought(text)
    assert session.position().units["GERMANY"] == ("A SIL", "F KIE") and marked(session) == ["W1901A"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (WEBDIPLOMACY.partition("Spring, 1901")[0], "F1901M: S1901M, .* is missing"),
        (BACKSTABBR.replace("A Bur → Mun", "A Qqq → Zzz"), "F1901M: line 13: “A Qqq → Zzz” cannot be read"),
        ("Spring 1901\nA Par - Bur", "line 2: no power"),
        ("Dear all", "no orders under a heading"),
    ],
)
def test_a_bad_history_is_refused_with_its_place(text, said):
    with pytest.raises(MarchlandError, match=said):
        brought(text)


def test_a_game_with_a_calendar_comes_back_from_its_record():
    map = game.map_in(bundled_maps()["standard"].read_text("utf-8"))
    variant = replace(map.setup.variant, calendar=Calendar(step=2))
    session = game.new(map := replace(map, setup=replace(map.setup, variant=variant)))
    while session.phase != "S1904M":
        session.resolve()
    assert import_game(saved_game(session, "game")[0].decode(), "game.json", map).session.phase == "S1904M"


def test_a_record_does_not_lift_the_fog(marchland, tmp_path):
    (fog := tmp_path / "fog.json").write_text('{"fog": true}')
    marchland("new", "standard", "-o", path := tmp_path / "game.json", "--variant", fog)
    export = "export", path, "--format", "saved-game", "-o", tmp_path / "out.json"
    assert "fog" in marchland(*export).err and not (tmp_path / "out.json").exists()
    assert marchland(*export, "--as", "GM").status == 0
