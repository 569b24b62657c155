import json

import pytest

from marchland.formats import native
from tests.maps_by_hand import sketch

CASE = {
    "id": "c",
    "units": {"france": ["a mar", "F\u00a0MAO"]},
    "centres": {"FRANCE": ["par"], "ITALY": []},
    "unknown": 1,
    "steps": [{"phase": "s1901m", "orders": {"France": ["mar-spa", "MAO - Spa", "# nothing"], "ITALY": []}}],
}


@pytest.fixture
def replay(marchland, tmp_path):
    def run(cases, *options):
        (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
        return marchland("replay", tmp_path / "cases.jsonl", *options)

    return run


@pytest.mark.parametrize("name", ["datc", "real-phases", "selfplay", "rules-standard"])
def test_the_shared_cases_pass(marchland, shared, name):
    path = shared / "cases" / f"{name}.jsonl"
    assert marchland("replay", path, "--check")[:2] == (
        0,
        f"{len(path.read_text().splitlines())} passed, 0 failed\n",
    )


@pytest.mark.parametrize("name", ["\0", "x" * 5000], ids=["null", "long"])
def test_a_map_that_no_file_could_be_called_is_an_error_of_its_case(replay, name):
    assert json.loads(replay([CASE | {"map": name}]).out).keys() == {"id", "error"}


def test_null_stands_for_the_default(replay):
    assert replay([CASE | {"map": None, "seed": None}]).out == replay([CASE]).out


def test_odd_ids_break_neither_the_json_nor_the_check(replay):
    assert replay([CASE | {"id": float("nan")}])[:2] == (2, "")
    half_a_character = replay([CASE, CASE | {"id": "\ud800"}])
    assert half_a_character[:2] == (2, "") and "line 2 is not JSON" in half_a_character.err
    assert json.loads(replay([CASE | {"id": "Łódź 🏰"}]).out)["id"] == "Łódź 🏰"


def test_a_step_has_the_keys_of_the_contract(replay):
    assert json.loads(replay([CASE]).out)["steps"] == [
        {
            "phase": "S1901M",
            "next": "F1901M",
            "read": {"FRANCE": ["A MAR - SPA", None, None]},
            "units": {"FRANCE": ["A SPA", "F MAO"]},
            "dislodged": {},
            "centres": {"FRANCE": ["PAR"]},
            "winners": [],
            "state": {},
        }
    ]


def test_a_case_that_cannot_be_played_does_not_stop_the_others(replay):
    faults = [
        {"map": "nowhere"},
        {"rules": "chess"},
        {"units": {"FRANCE": ["F PAR"]}},
        {"phase": "F1901M"},
        {"steps": 1},
    ]
    ran = replay([*(CASE | fault for fault in faults), CASE])
    assert [list(json.loads(line)) for line in ran.out.splitlines()] == [["id", "error"]] * 5 + [
        ["id", "steps"]
    ]


def test_check_prints_the_differences(replay):
    def expecting(**expect):
        return CASE | {"steps": [CASE["steps"][0] | {"expect": expect}]}

    right = expecting(units={"FRANCE": ["F MAO", "A SPA"], "ITALY": []}, winners=[])
    ran = replay([right, expecting(next=None), expecting(state={"cash": {"ITALY": 1}})], "--check")
    assert (ran.status, ran.out.splitlines()) == (
        1,
        [
            'c: S1901M next: expected null, got "F1901M"',
            'c: S1901M state.cash: expected {"ITALY": 1}, got null',
            "1 passed, 2 failed",
        ],
    )


def test_a_file_that_is_not_cases_prints_no_result(replay):
    ran = replay([CASE, [1]])
    assert (ran.status, ran.out, "line 2" in ran.err) == (2, "", True)


def test_a_map_without_powers_takes_them_from_the_case(replay, tmp_path):
    native.write(sketch("AA BB"), tmp_path / "bare.svg")
    case = {"map": "bare.svg", "units": {"Red": ["A AA"]}, "steps": [{"orders": {"Red": ["AA - BB"]}}]}
    assert json.loads(replay([case]).out)["steps"][0]["units"] == {"RED": ["A BB"]}
