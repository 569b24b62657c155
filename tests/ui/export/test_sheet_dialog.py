"""File > Export the Players' Sheet."""

from marchland.formats import native
from marchland.ui.dialogs.export import sheet_dialog
from tests.ui.duel import duel
from tools.driving import choose, push


def test_it_saves_a_sheet_on_the_chosen_paper_but_never_over_a_map(show, monkeypatch, tmp_path):
    native.write(duel(), taken := tmp_path / "map.pdf")
    paths, saved = iter([taken, tmp_path / "sheet.pdf"]), taken.read_bytes()
    monkeypatch.setattr(sheet_dialog, "ask_path", lambda *_: next(paths))
    dialog = show(sheet_dialog.SheetDialog(None, duel(), "duel"))
    choose(dialog.paper, "Letter")
    push(dialog, "Save…")
    assert taken.read_bytes() == saved
    push(dialog, "Save…")
    assert b"/MediaBox [ 0 0 612 792 ]" in (tmp_path / "sheet.pdf").read_bytes()
