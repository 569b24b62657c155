import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marchland.board import ARMY, FLEET, Province, Terrain
from marchland.standard import RULES
from tests.standard.playing import WINTER, Turn, graph_board, position, with_setup

FRONT = (
    "FRANCE: A PAR, A MAR, F BRE, F MAO, A PIC, F ENG, F SPA/SC, A LON, F NTH, F IRI, A TYR, F TYS, F STP/SC;"
    "GERMANY: A MUN, A RUH, F HOL; ENGLAND: F WAL"
)


def read(state, text, seat="FRANCE"):
    return RULES.read(state, seat, [text]).readings


def orders(state, text, seat="FRANCE"):
    return "; ".join(reading.order or "?" for reading in read(state, text, seat))


def table(text):
    return [tuple(cell.strip() for cell in line.rsplit(" == ", 1)) for line in text.strip().splitlines()]


@pytest.fixture(scope="module")
def front():
    return position(FRONT)


def test_every_shared_line_is_read_as_it_is_meant(shared):
    cases = [
        json.loads(line) for line in (shared / "cases" / "orders-as-typed.jsonl").read_text().splitlines()
    ]
    got = {
        case["typed"]: orders(
            position(case["units"], case["phase"], case.get("centres")), case["typed"], case["power"]
        )
        for case in cases
    }
    assert got == {case["typed"]: case["means"] or "?" for case in cases}


MEANT = """
A Par => Bur == A PAR - BUR
A Par --> Bur == A PAR - BUR
A Par ⟶ Bur == A PAR - BUR
A Par ➜ Bur == A PAR - BUR
A Par−Bur == A PAR - BUR
A Par -&gt; Bur == A PAR - BUR
Ａ Ｐａｒ － Ｂｕｒ == A PAR - BUR
par bur == A PAR - BUR
A. Par. - Bur. == A PAR - BUR
A Par m Bur == A PAR - BUR
Army Paris: move to Burgundy == A PAR - BUR
Paris attacks Burgundy! == A PAR - BUR
Move the army from Paris to Burgundy == A PAR - BUR
Move army from Paris to Burgundy == A PAR - BUR
My army moves from Paris into Burgundy == A PAR - BUR
Army to Burgundy from Paris == A PAR - BUR
French army Paris -> Burgundy == A PAR - BUR
France: A Par - Bur == A PAR - BUR
Paris army to Burgundy == A PAR - BUR
Paris (A) - Burgundy == A PAR - BUR
A Paris (Par) - Burgundy (Bur) == A PAR - BUR
F Par - Bur == A PAR - BUR
A Par - Burgandy == A PAR - BUR
The army at Paris move to Burgundy via land. == A PAR - BUR
A Par - Bur // keep him out of Mun == A PAR - BUR
A Par - Bur, as agreed == A PAR - BUR
A Par - Bur because Munich may come == A PAR - BUR
A Par - Bur. Good luck everyone! == A PAR - BUR
A Par - Bur -- fingers crossed == A PAR - BUR
A Par - Bur (*bounce*) == A PAR - BUR
A Par - Bur (not Gas) == A PAR - BUR
A Par - Bur [hoping for a bounce with Mun] == A PAR - BUR
A Par - Bur (S A Mar) == A PAR - BUR
A Par - Bur (bounce or not) == A PAR - BUR
~~A Par - Gas~~ A Par - Bur == A PAR - BUR
A Par - ~~Gas~~ Bur == A PAR - BUR
<li><b>A Par - Bur</b></li> == A PAR - BUR
[*][color=blue]A Par - Bur[/color] == A PAR - BUR
_A Par - Bur_ == A PAR - BUR
1. A Par - Bur 👍 == A PAR - BUR
(3) A Par - Bur == A PAR - BUR
a) A Par - Bur == A PAR - BUR
+ A Par - Bur == A PAR - BUR
- [x] A Par - Bur == A PAR - BUR
>> * A Par - Bur == A PAR - BUR
| A Par | - | Bur | == A PAR - BUR
A Mar - Spa/nc == A MAR - SPA
F Mid-Atlantic - North Atlantic == F MAO - NAO
F Mid Atlantic Ocean-W Med == F MAO - WES
F Mid-Nat == F MAO - NAO
F M.A.O. - Por == F MAO - POR
F MAO - Spa/n == F MAO - SPA/NC
F MAO - Spa(s) == F MAO - SPA/SC
F MAO - SpaNC == F MAO - SPA/NC
F MAO - Spa-nc == F MAO - SPA/NC
F MAO - Spain (North Coast) == F MAO - SPA/NC
F MAO - Spain, north coast == F MAO - SPA/NC
F MAO - Spain's northern coast == F MAO - SPA/NC
F MAO - Spa [sc] == F MAO - SPA/SC
F Spa/nc - Gulf of Lyons == F SPA/SC - LYO
F Spa(s) - GoL == F SPA/SC - LYO
F Spa (s) MAO == F SPA/SC S F MAO
F Saint Petersburg south coast to Bothnia == F STP/SC - BOT
F St.P - Liv == F STP/SC - LVN
F St Pete - Gulf of Botnia == F STP/SC - BOT
F Iri - Liv == F IRI - LVP
F North Sea - Norweigan Sea == F NTH - NWG
F N Sea - Skag == F NTH - SKA
F Nth - Norway == F NTH - NWY
F Eng Chan - Bel == F ENG - BEL
F Channel - Bel == F ENG - BEL
F Tyr - Ion == F TYS - ION
A Tyr - Vie == A TYR - VIE
F Tyr H == F TYS H
Hold Paris == A PAR H
Paris stays put == A PAR H
Army Paris holds position == A PAR H
F Nth Hol == F NTH - HOL
F Nth hold == F NTH H
F Iri S F Mid-Atlantic == F IRI S F MAO
F Iri S English Channel == F IRI S F ENG
F Iri S English F Wal == F IRI S F WAL
F Iri S Eng. F Wal == F IRI S F WAL
F Iri S F Wal (England) == F IRI S F WAL
A Tyr S Ger A Mun == A TYR S A MUN
F MAO S F Spa == F MAO S F SPA/SC
F MAO S F Spa/sc == F MAO S F SPA/SC
A Mar (s) A Par - Bur == A MAR S A PAR - BUR
Mar s Par Bur == A MAR S A PAR - BUR
A Mar: supports Paris's move to Burgundy == A MAR S A PAR - BUR
Marseilles supports the attack on Burgundy from Paris == A MAR S A PAR - BUR
A Mar supports the move from Par to Bur == A MAR S A PAR - BUR
Support Par - Bur with Mar == A MAR S A PAR - BUR
A Pic supports A Par in place == A PIC S A PAR
A Pic support A Par holding == A PIC S A PAR
The army at Picardy support hold to Paris. == A PIC S A PAR
The fleet at North Sea convoy to Belgium from London. == F NTH C A LON - BEL
F Nth transports Lon - Nth - Bel == F NTH C A LON - BEL
F Nth (c) A Lon - Bel == F NTH C A LON - BEL
F Nth conv Lon to Bel == F NTH C A LON - BEL
A Lon - Bel (via convoy) == A LON - BEL VIA
A Lon - Bel (convoy) == A LON - BEL VIA
A Lon - Bel via C == A LON - BEL VIA
A Lon - Bel by sea == A LON - BEL VIA
A Lon convoyed to Bel == A LON - BEL VIA
A Lon via Nth to Bel == A LON - BEL VIA
A Lon - Bel, convoyed by F Nth == A LON - BEL VIA
A Lon - Por via Eng and MAO == A LON - POR VIA
A Lon - Por via Eng, MAO == A LON - POR VIA
A Lon -> English Channel -> Mid-Atlantic Ocean -> Portugal == A LON - POR VIA
A Lon - Bel == A LON - BEL
Par - Bur, Mar S Par - Bur; Bre H == A PAR - BUR; A MAR S A PAR - BUR; F BRE H
A Par-Bur A Mar S A Par-Bur F Bre H == A PAR - BUR; A MAR S A PAR - BUR; F BRE H
A Par - Bur. F Bre - Gas. == A PAR - BUR; F BRE - GAS
A Par - Bur / F Bre - Gas == A PAR - BUR; F BRE - GAS
Pic S Par and Bre H == A PIC S A PAR; F BRE H
Bre - MAO Eng - Bel == F BRE - MAO; F ENG - BEL
Par - Bur, Mar - Xanadu == A PAR - BUR; ?
A Tyr S G A Mun == A TYR S A MUN
A Tyr S Ger Mun == A TYR S A MUN
A Mar S (F) A Par-Bur == A MAR S A PAR - BUR
F Eng C Lon-Bel == F ENG C A LON - BEL
A Lon C Nwy == A LON - NWY VIA
A Par :arrow_right: Bur == A PAR - BUR
#1 A Par - Bur == A PAR - BUR
2 A Par - Bur == A PAR - BUR
A Par - Bur *bounce* == A PAR - BUR
A Par - Mos == A PAR - MOS
F Iri - North Sea == F IRI - NTH
A Mar S A Gas - Bur == A MAR S A GAS - BUR
A Par - Bur? == ?
A Par - Bur (or Gas) == ?
A Par - Bur / Gas == ?
A Par - Bur if Germany agrees == ?
A Par - Bur (if Germany agrees) == ?
A Par - Bur, no wait, Gas == ?
Do not move Par to Bur == ?
Bur <- Par == ?
Bur ← Par == ?
A Par - Xanadu == ?
A Pic S A Par - Xanadu == ?
A Pic S A Par - Land of Oz == ?
A Pic S A Par Xanadu == ?
A Tyr - Russia == ?
A Par == ?
F Mid-Atlantic Ocean == ?
F Mid Atlantic == ?
A Mar S == ?
A Pic S A Par - == ?
A Mar supports the move to Burgundy == ?
A Mun - Bur == ?
A Gas - Bur == ?
F MAO - Spa/ec == ?
A Par - Gas - Spa == ?
"""


@pytest.mark.parametrize(("typed", "meant"), table(MEANT))
def test_lines_in_a_movement_phase(front, typed, meant):
    assert orders(front, typed) == meant


@pytest.mark.parametrize(
    ("typed", "candidates"),
    [
        ("F MAO - Spa", ("F MAO - SPA/NC", "F MAO - SPA/SC")),
        ("F Nth - Nor", ("F NTH - NWG", "F NTH - NWY")),
        ("A Par - Bur or Gas", ("A PAR - BUR", "A PAR - GAS")),
        ("A Par - G", ("A PAR - GAS",)),
    ],
)
def test_an_unsure_line_offers_its_candidates(front, typed, candidates):
    (reading,) = read(front, typed)
    assert (reading.order, reading.candidates) == (None, candidates)


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("A Mun - Bur", "France has no unit in Munich"),
        ("A Par - Xanadu", "'xanadu' is not a province on this map or a word used in orders"),
        ("A Par", "it does not say what the unit should do"),
        ("Mar S Gas", "there is no unit in Gascony"),
        ("A Par - Mos", "the army in Paris cannot reach Moscow"),
    ],
)
def test_a_problem_names_its_cause(front, typed, problem):
    assert [reading.problem for reading in read(front, typed)] == [problem]


@pytest.mark.parametrize("typed", ["", "  ", "# A Par - Bur", "// thinking", "-----", "~~A Par - Bur~~"])
def test_a_comment_is_no_order(front, typed):
    assert read(front, typed) == ()


@pytest.mark.parametrize(
    ("typed", "meant"),
    table("""
    Build a fleet in Sevastopol == F SEV B
    Build an army in St. Petersburg == A STP B
    Build fleet on the north coast of St Petersburg == F STP/NC B
    Build StP/nc == F STP/NC B
    B A Mos == A MOS B
    Build: A Mos == A MOS B
    Sevastopol builds fleet == F SEV B
    Build A Mos, F Sev == A MOS B; F SEV B
    Build armies in Moscow and Warsaw == A MOS B; A WAR B
    Waive two builds == WAIVE; WAIVE
    Build waived == WAIVE
    Waive a build == WAIVE
    a sev b == A SEV B
    Build Sev == ?
    Build an army == ?
    Build F Mos == F MOS B
    """),
)
def test_builds(typed, meant):
    assert orders(position("RUSSIA: A RUM", "W1901A", WINTER), typed, "RUSSIA") == meant


@pytest.mark.parametrize(
    "typed", ["Disband Gas", "- A Gas", "R A Gas", "destroy the army at Gascony", "Gas D"]
)
def test_disbands(typed):
    assert orders(position("FRANCE: A GAS, F MAO", "W1901A", WINTER), typed) == "A GAS D"


@pytest.mark.parametrize(
    ("typed", "meant"),
    table("""
    Bur - Gas == A BUR R GAS
    A Burgundy retreats to Gascony == A BUR R GAS
    Retreat Bur to Gas == A BUR R GAS
    Army retreats to Gas == A BUR R GAS
    A Bur OTB == A BUR D
    A Bur retreats off the board == A BUR D
    disband bur == A BUR D
    A Bur retreats == ?
    Retreat A Bur == ?
    """),
)
def test_retreats(typed, meant):
    state = Turn("FRANCE: A BUR H; GERMANY: A MUN - BUR, A RUH S A MUN - BUR").state
    assert orders(state, typed) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    table("""
    Sea - Win == A SEA - WIN
    A Sea holds == A SEA H
    F Red Sea - Man == F RED - MAN
    red - sea == F RED - SEA
    F Red C A Sea - Con == F RED C A SEA - CON
    Red con Sea - Con == F RED C A SEA - CON
    Man S Sea - Win == A MAN S A SEA - WIN
    A Man - And == A MAN - AND
    A Man - Via == A MAN - VIA
    A Sea - Con by sea == A SEA - CON VIA
    Manchuria to Sao Tome == A MAN - STO
    Man - SÃO TOMÉ == A MAN - STO
    Man - Москва == A MAN - МСК
    Man - Bosnia and Herzegovina == A MAN - B_H
    """),
)
def test_abbreviations_that_are_also_words(typed, meant):
    names = {
        "SEA": "Seattle",
        "WIN": "West Indies",
        "MAN": "Manchuria",
        "CON": "Belgian Congo",
        "AND": "Andes",
    }
    names |= {"VIA": "Viana", "STO": "São Tomé", "МСК": "Москва", "B_H": "Bosnia and Herzegovina"}
    army = [("SEA", "WIN"), *(("MAN", id) for id in names if id not in ("MAN", "CON"))]
    board = graph_board(army, [("RED", id) for id in ("SEA", "MAN", "CON")], {"RED"})
    provinces = {id: Province(id, name) for id, name in names.items()}
    board = replace(board, provinces=provinces | {"RED": Province("RED", "Red Sea", Terrain.SEA)})
    assert orders(position("BLUE: A SEA, F RED, A MAN", board=board), typed, "BLUE") == meant


def test_army_alone_means_either_weight_and_builds_the_first():
    kinds = (
        replace(ARMY, letter="LA", name="light army"),
        replace(ARMY, letter="HA", name="heavy army"),
        FLEET,
    )
    board = with_setup(kinds=kinds, units=())
    spring, winter = (position("FRANCE: HA BUR", phase, board=board) for phase in ("S1901M", "W1901A"))
    assert orders(spring, "A Bur - Mun") == orders(spring, "heavy army Bur - Mun") == "HA BUR - MUN"
    assert orders(winter, "build A Par, build heavy army Mar") == "LA PAR B; HA MAR B"


WORDS = (
    "A F Par Bur Mar Nth Lon Bel Spa sc - S C H via , ( ) or and the build R Nor Mid . # north coast of to 2"
)


@given(st.one_of(st.text(max_size=40), st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join)))
def test_whatever_is_read_reads_back_the_same(front, text):
    for reading in read(front, text):
        assert reading.problem if reading.order is None else orders(front, reading.order) == reading.order
