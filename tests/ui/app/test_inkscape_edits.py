"""Opening a map whose border the real Inkscape has moved."""

import pytest

from marchland.mapmodel.derive import derive
from tests.files.inkscape import with_moved_border


@pytest.mark.parametrize(("answer", "taken"), [("Use the New Shapes", True), ("Keep the Old Borders", False)])
def test_the_window_lists_what_would_change_and_asks(launch, user, tmp_path, answer, taken):
    moved = with_moved_border(tmp_path)
    user.will(answer)
    window = launch(moved)
    assert "Another program has changed moved.svg" in user.asked[0]
    assert "+ border DAL - MID" in user.asked[0]
    assert ("MID" in derive(window.workspace.map.map).borders["DAL"]) is taken
    assert window.isWindowModified() is taken
