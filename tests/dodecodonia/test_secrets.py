"""Two games that differ only in secrets, and have the same public events, look the same byte for byte."""

import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from marchland import MASTER, PUBLIC, MarchlandError, Stage
from marchland.formats import game
from marchland.game.report import Markup, write_report
from marchland.render.export.options import Format, Options
from marchland.render.export.pictures import export
from tests.dodecodonia.games import NATIONS, TABLE, continent, started

PLAYERS = "Ardent: Ann, Borea: Bob"
ONLOOKER = "BOREA"
QUIET = ("GALLOW", "HESPER", "ISKAR", "JESSOP")
"""They are in no war, so whatever they do is secret."""
BANDS = {"LORNE": 100, "KESTREL": 200, "CALDER": 1000, "DUNMORE": 2000, "ELAND": 2500, "FENWICK": 9000}
"""Any strengths just over these give the same events."""
DAYS = (
    "Eland: war on Calder\nCalder: pact Dunmore, Borea\nDunmore: pact with Calder\nBorea: war on Kestrel",
    "Kestrel: pact with Lorne\nLorne: pact with Kestrel",
    "Ardent: nuke Dunmore\nFenwick: war on Calder",
)


@st.composite
def games(draw):
    """The same three days, with any seed, strengths, secret bombs, pacts, refused moves and overrules."""
    bombs = draw(st.permutations(NATIONS[2:]))[:2]
    table = ["Ardent 50 7 announced bomb", "Borea 40 5"]
    for number, id in enumerate(NATIONS[2:], 3):
        army = BANDS.get(id, 1000 * number + 10_000) + draw(st.integers(0, 40))
        navy = 0 if id in ("KESTREL", "LORNE") else draw(st.integers(0, 40))
        table.append(f"{id} {army} {navy}{' bomb' * (id in bombs)}")
    session = started("\n".join(table), PLAYERS, draw(st.integers(0, 2**48)))
    offers = st.lists(st.sampled_from([*QUIET, "FENWICK"]), min_size=1).map(
        lambda ids: f"PACT {' '.join(ids)}"
    )
    for day in (*DAYS, ""):
        if draw(st.booleans()):
            act, id = draw(st.sampled_from(["give", "take"])), draw(st.sampled_from(QUIET))
            session.give(MASTER, f"{act} bomb {id}: reason {draw(st.integers())}")
        for id in QUIET:
            armed = session.position().state["nations"][id]["bomb"]
            refused = [f"WAR {id}", f"NUKE {id if armed else 'Borea'}"]
            session.give(id, draw(st.one_of(offers, st.sampled_from(["", "NEUTRAL", *refused]))))
        if day:
            session.paste(day)
            session.resolve()
    return session


def refusal(attempt):
    with pytest.raises(MarchlandError) as raised:
        attempt()
    return str(raised.value)


def output(session, viewer):
    moments = [moment.id for moment in session.timeline()]
    views = [session.view(viewer), *(session.past(at, viewer, stage) for at in moments for stage in Stage)]
    copy = game.dumps(session, viewer)
    tries = "\n".join(f"{verb} {id}" for verb in ("war", "nuke", "pact") for id in NATIONS)
    return [
        repr(views),
        [write_report(view, session.board, markup) for view in views for markup in Markup],
        repr([(session.position(viewer, at), session.history.orders(at, viewer)) for at in moments]),
        repr([session.scores_by_phase(), session.scores_by_year(), session.standings()]),
        repr([session.warnings(viewer), session.read(viewer, tries) if viewer else ""]),
        [choice.label for choice in session.choices(viewer).options] if viewer else [],
        copy,
        repr(game.loads(copy).view(MASTER)),
        refusal(lambda: session.preview(viewer)),
        refusal(game.loads(copy).resolve),
    ]


@settings(max_examples=15, phases=[Phase.generate])
@given(games(), games())
def test_views_reports_charts_errors_and_copies(first, second):
    assert set(first.view(PUBLIC).scores) == set(NATIONS) - {"ELAND", "LORNE", "DUNMORE"}
    for viewer in (PUBLIC, ONLOOKER):
        assert output(first, viewer) == output(second, viewer)


@settings(max_examples=2, phases=[Phase.generate])
@given(first=games(), second=games())
def test_pictures(qapp, first, second):
    def picture(session, format, phase, viewer):
        options = Options(format, 300, phase=phase, viewer=viewer, heading=True, legend=True, report=True)
        return export(continent(), session, options)

    for asked in ((Format.SVG, "D1", PUBLIC), (Format.PDF, "D2", ONLOOKER), (Format.PNG, None, ONLOOKER)):
        assert picture(first, *asked) == picture(second, *asked)


def test_a_secret_overrule_in_a_day_played_again_leaves_no_trace():
    copies = []
    for overrule in ("", "give bomb Iskar: a prize"):
        session = started()
        session.resolve()
        session.resolve()
        session.go_to(1)
        session.give(MASTER, overrule)
        session.give("ELAND", "war on Calder")
        session.resolve()
        copies.append(game.dumps(session, PUBLIC))
    assert copies[0] == copies[1]
    assert [moment.phase for moment in game.loads(copies[1]).timeline()] == ["D1", "D2", "D3"]


def test_a_whole_game_by_commands_tells_each_only_their_own(marchland, tmp_path, qapp):
    path, orders, table = tmp_path / "game.json", tmp_path / "orders.txt", tmp_path / "table.txt"
    table.write_text(TABLE)
    options = ("--option", f"players={PLAYERS}", "--option-from", f"strengths={table}")
    said = [marchland("new", "dodecodonia", "-o", path, "--seed", 987654321, *options)]
    for number, victim in enumerate(id for id in NATIONS if id != "GALLOW"):
        orders.write_text(f"Gallow: declare war on {victim.title()}\n")
        said += [marchland("orders", path, orders)]
        if number == 1:
            assert (
                "Gallow (7070) against Borea (2020)"
                in marchland("resolve", path, "--preview", "--as", "GM").out
            )
        said += [marchland("resolve", path), marchland("show", path), marchland("show", path, "--json")]
    said += [marchland("show", path, "--copy", tmp_path / "copy.json")]
    said += [marchland("export", path, "-o", tmp_path / "day.svg", "--phase", "D11", "--report")]
    said += [briefed := marchland("briefings", path, "-o", tmp_path / "briefings")]
    assert {ran.status for ran in said} == {0}
    assert "Gallow is the last nation standing, and wins." in (tmp_path / "day.svg").read_text()
    copy = json.loads((tmp_path / "copy.json").read_text()) | {"maps": None}
    public = "".join(ran.out + ran.err for ran in said[:-1]).replace(str(tmp_path), "") + json.dumps(copy)
    assert not [
        word for word in (*TABLE.split(), "987654321") if word.isdigit() and word != "0" and word in public
    ]
    own = json.loads(marchland("show", path, "--json", "--as", "gallow").out)
    assert (own["next"], own["winners"]) == (None, ["GALLOW"])
    assert own["state"] == {"nations": {"GALLOW": {"army": 4141, "navy": 2929, "bomb": False}}}
    assert len(briefed.out.splitlines()) == 4
    assert "army 4141, navy 2929" in (tmp_path / "briefings" / "D12 Gallow.txt").read_text()
    assert "4141" not in (tmp_path / "briefings" / "D12 Lorne.txt").read_text()
