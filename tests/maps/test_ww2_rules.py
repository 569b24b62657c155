from dataclasses import replace

import pytest
from msgspec.json import encode

from marchland.board import BuildSites
from marchland.bundled import map_path
from marchland.formats import native
from marchland.game.cases import Replayer
from marchland.mapmodel.derive import derive
from marchland_ww2 import CARRIER, PLANE, RULES


def test_the_published_cases_pass(marchland, shared):
    cases = shared / "cases" / "rules-ww2-1931.jsonl"
    ran = marchland("replay", "--check", cases)
    assert (ran.status, ran.out) == (0, f"{len(cases.read_text().splitlines())} passed, 0 failed\n")


def test_the_preset_adds_its_kinds_and_builds_but_leaves_the_victory_count():
    board = RULES.prepare(derive(native.read(map_path("standard"))))
    assert (board.kinds["P"], board.kinds["Q"]) == (PLANE, CARRIER)
    assert (board.setup.builds, board.victory) == (BuildSites.OWNED, 18)


def test_the_world_map_needs_nothing_of_the_preset(world):
    assert RULES.prepare(world) == world
    assert (world.kinds["P"], world.kinds["Q"]) == (PLANE, CARRIER)


def test_an_authors_own_plane_is_kept(world):
    bomber = replace(PLANE, support_range=3)
    edited = replace(world, setup=replace(world.setup, kinds=(bomber,)))
    assert RULES.prepare(edited).setup.kinds == (bomber, CARRIER)


@pytest.mark.parametrize(
    ("units", "typed", "read"),
    [
        ("A SEA", "Sea - Sfo", "A SEA - SFO"),
        ("F GOA", "F GoA to Sea", "F GOA - SEA"),
        ("F GOA, A SEA", "F GoA S Sea", "F GOA S A SEA"),
        ("F RED", "Red - ArS", "F RED - ARS"),
        ("F SUE", "F Sue - Red Sea", "F SUE - RED"),
        ("F CAR", "F Car - Win", "F CAR - WIN"),
        ("F WIN", "Win holds", "F WIN H"),
        ("P MAN, A KOR", "P Man S A Kor - Vla", "P MAN S A KOR - VLA"),
        ("A SCO", "Sco - Ire", "A SCO - IRE"),
        ("A CON", "Con - Ang", "A CON - ANG"),
        ("Q GOG, A CON", "Q GoG C Con - Dak", "Q GOG C A CON - DAK"),
        ("F ION, F TYS", "F Ion S F TyS - Sic", "F ION S F TYS - SIC"),
        ("A PAN", "A Panama - Columbia", "A PAN - COL"),
        ("F NPO", "F NPO - Okhostk Sea", "F NPO - OKS"),
        ("A BER", "Berlin - Sudentenland", "A BER - SUD"),
        ("F MLY", "F Malaya - Dutch East Indies", "F MLY - DWI"),
        ("F MLY", "F Malaya - Dutch West Indies", "F MLY - DWI"),
    ],
)
def test_abbreviations_that_are_words_and_the_authors_spellings_are_read(world, units, typed, read):
    case = {
        "map": "ww2-1931",
        "units": {"USA": units.split(", ")},
        "steps": [{"phase": "S1931M", "orders": {"USA": [typed]}}],
    }
    assert Replayer(lambda name: world).play(encode(case))["steps"][0]["read"] == {"USA": [read]}


def test_every_id_and_every_name_is_read_in_a_move_and_a_support(world):
    replayer, misread = Replayer(lambda name: world), []
    for id, province in world.provinces.items():
        kind, links = ("A", world.army_links) if id in world.army_links else ("F", world.fleet_links)
        others = sorted(other for other in links[id] if "/" not in other)
        if others:
            other = others[0]
            typed = [f"{kind} {word} S {kind} {other}" for word in (id.capitalize(), province.name)]
            typed += [f"{kind} {other} - {word}" for word in (id.capitalize(), province.name)]
            step = {"phase": "S1931M", "orders": {"USA": typed}}
            case = {"map": "ww2-1931", "units": {"USA": [f"{kind} {id}", f"{kind} {other}"]}, "steps": [step]}
            read = replayer.play(encode(case))["steps"][0]["read"]["USA"]
            meant = [f"{kind} {id} S {kind} {other}"] * 2 + [f"{kind} {other} - {id}"] * 2
            misread += [line for line, got, want in zip(typed, read, meant, strict=True) if got != want]
    assert misread == []


def test_the_kinds_are_read_by_their_longer_names(world):
    step = {"orders": {"USA": ["build aircraft carrier Hawaii", "build aeroplane Chicago"]}}
    case = {"map": "ww2-1931", "phase": "W1931A", "units": {}, "steps": [step]}
    assert Replayer(lambda name: world).play(encode(case))["steps"][0]["units"] == {"USA": ("P CHI", "Q HAW")}
