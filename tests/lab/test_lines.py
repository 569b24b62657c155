"""What the lab says of the lines that it finds."""

from marchland.board import Unit, Variant
from marchland.lab.lines import Stalemates, find_stalemates, line_name
from marchland.mapmodel.derive import derive
from marchland.stalemates import Line
from tests.lopsided_map import lopsided
from tests.standard.playing import bundled, with_setup


def verdict(centres, board=None):
    board = board or bundled()
    held = board.centres[:centres]
    line = Line(held, held, (Unit("ITALY", "A", held[0]),), (), centres > 16)
    return " ".join(Stalemates(board, (), (line,), 3, 40, 100).verdict)


def test_only_a_line_that_stops_a_leader_is_said_to_force_a_draw():
    assert "forced draw" in verdict(17) and "3 of the 40 searches" in verdict(17)
    assert "stops only an enemy that has no more than 2" in verdict(32) and "forced" not in verdict(32)
    assert "does not show that there is none" in verdict(15)
    assert "last year" in verdict(17, with_setup(variant=Variant(last_year=1910)))


def test_a_line_is_named_by_what_it_holds_or_by_the_little_that_it_does_not():
    def name(centres):
        return line_name(bundled(), Line((), tuple(centres), (), (), False))

    assert name(["ANK", "CON", "ROM", "VEN", "VIE"]) == "Italy and Turkey"
    assert name({*bundled().centres} - {"POR", "SPA"}) == "All but Portugal and Spain"


def test_lines_come_one_by_one_and_cancelling_keeps_them():
    seen = []
    found = find_stalemates(
        derive(lopsided()), workers=0, progress=seen.append, cancelled=lambda: bool(seen[-1].lines)
    )
    assert found.lines == seen[-1].lines != () and found.searches < found.planned


def test_no_two_lines_have_the_same_centres():
    found = find_stalemates(derive(lopsided()), workers=0)
    assert (
        found.searches == found.planned
        and len({line.centres for line in found.lines}) == len(found.lines) > 1
    )
