import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QTableView

from marchland.board import Terrain, Unit
from marchland.mapmodel import edits
from marchland.ui.editor.panels.inspector import Inspector
from marchland.ui.editor.panels.province_fields import FIELDS
from tools.driving import CONTROL, LEFT, PLAIN, Hand, choose, named, push, type_into


@pytest.fixture
def panel(mode):
    return mode.findChild(Inspector)


def test_a_new_name_brings_a_new_abbreviation_and_keeps_the_unit_and_the_selection(mode, panel, document):
    document.select(["RED"])
    type_into(named(panel, "Name"), "Serbia")
    assert document.selection == {"SER"} and Unit("RED", "A", "SER") in document.map.setup.units
    assert named(panel, "Abbreviation").text() == "SER" and mode.view.hasFocus()
    document.undo()
    assert named(panel, "Name").text() == "Redland"


def test_a_clashing_abbreviation_is_refused_visibly(mode, panel, document):
    document.select(["RED"])
    type_into(named(panel, "Abbreviation"), "blu")
    assert "already stands for Bluland" in mode.view.toast.text()
    assert named(panel, "Abbreviation").text() == "RED" and document.undo_label is None


def test_escape_drops_what_was_typed(mode, panel, document):
    document.select(["RED"])
    type_into(named(panel, "Name"), "Oops", then=Qt.Key.Key_Escape)
    assert document.undo_label is None and named(panel, "Name").text() == "Redland"


def test_typing_goes_to_the_province_it_was_meant_for_when_another_is_clicked(mode, panel, document):
    hand = Hand(mode.view)
    document.select(["RED"])
    type_into(named(panel, "Also spelt"), "Rouge,  Rot ,", then=None)
    hand.click((4500, 300))
    assert [p.aliases for p in document.map.provinces.values() if p.aliases] == [("Rouge", "Rot")]
    assert document.map.provinces["RED"].aliases and document.selection == {"HIL"}


def test_many_provinces_change_in_one_step(mode, panel, document):
    first = document.map
    document.select(["MID", "HIL", "DAL"])
    assert named(panel, "Supply centre").checkState() is Qt.CheckState.PartiallyChecked
    push(panel, "Supply centre")
    assert len(document.board.centres) == 5
    document.undo()
    assert document.map is first
    choose(named(panel, "Home"), "Blue")
    choose(named(panel, "Unit"), "Fleet")
    assert {str(unit) for unit in document.map.setup.units if unit.power == "BLUE"} == {
        *("A BLU", "F MID/NC", "F HIL", "F DAL")
    }
    choose(named(panel, "Unit"), "None")
    assert document.map.setup.units == first.setup.units


def test_a_fleet_is_refused_inland(mode, panel, document):
    document.select(["INN"])
    choose(named(panel, "Unit"), "Fleet")
    assert mode.view.toast.text() == "No fleet can stand in Innland."
    assert named(panel, "Unit").currentText() == "None"


def test_a_fleet_picks_its_coast_and_follows_it_through_a_new_name(mode, panel, document):
    document.select(["MID"])
    choose(named(panel, "Unit"), "Fleet")
    choose(named(panel, "Unit's coast"), "SC")
    choose(named(panel, "Unit's power"), "Blue")
    type_into(named(panel, "Name of coast SC"), "bay")
    assert Unit("BLUE", "F", "MID/BAY") in document.map.setup.units
    assert document.board.fleet_links["MID/BAY"] >= {"SOU"}


def test_dragged_places_can_be_forgotten(mode, panel, document):
    document.apply("Place", lambda map: edits.set_positions(map, "RED", unit=(300, 1300)), select=["RED"])
    push(panel, "Place Name, Unit and Centre Automatically")
    assert document.map.layouts["RED"].unit is None


class Grid:
    def __init__(self, table):
        self.table = table

    def column(self, title):
        model, column = self.table.model(), self._number(title)
        return [model.index(row, column).data() for row in range(model.rowCount())]

    def click(self, id, title, modifiers=PLAIN, how=QTest.mouseClick):
        box = self.table.visualRect(
            self.table.model().index(self.column("Abbreviation").index(id), self._number(title))
        )
        how(self.table.viewport(), LEFT, modifiers, QPoint(box.left() + 10, box.center().y()))

    def sort(self, title):
        header = self.table.horizontalHeader()
        QTest.mouseClick(
            header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(self._number(title)) + 20, 8)
        )

    def _number(self, title):
        return [fact.title for fact in FIELDS].index(title)


@pytest.fixture
def grid(mode, qtbot):
    Hand(mode.view).keys("Alt+6")
    qtbot.wait(1)
    return Grid(named(mode, "Provinces", QTableView))


def test_the_table_sorts_and_finds(mode, grid):
    assert grid.column("Abbreviation") == ["BLU", "DAL", "HIL", "INN", "MID", "NOR", "RED", "SOU"]
    grid.sort("Home")
    assert grid.column("Home")[:3] == ["Blue", "Red", ""]
    type_into(named(mode, "Find provinces"), "SEA", then=None)
    assert grid.column("Abbreviation") == ["NOR", "SOU"]


def test_a_column_grows_to_hold_a_powers_name(grid, document):
    document.apply("Rename", lambda map: edits.rename_power(map, "RED", "Austria-Hungary"))
    column = [fact.title for fact in FIELDS].index("Home")
    assert grid.table.columnWidth(column) >= grid.table.sizeHintForColumn(column) > 100


def test_the_table_and_the_map_share_a_selection(grid, document):
    grid.click("DAL", "Name")
    grid.click("HIL", "Name", CONTROL)
    assert document.selection == {"DAL", "HIL"}
    document.select(["BLU", "INN"])
    assert [index.row() for index in grid.table.selectionModel().selectedRows()] == [0, 3]


def test_a_cell_changes_every_selected_row(grid, document):
    document.select(["DAL", "HIL"])
    grid.click("DAL", "Fleets convoy here")
    assert {id for id, province in document.map.provinces.items() if province.convoys} == {"DAL", "HIL"}
    grid.click("HIL", "Terrain")
    grid.click("HIL", "Terrain", how=QTest.mouseDClick)
    choose(grid.table.findChild(QComboBox), "Impassable")
    assert {document.map.provinces[id].terrain for id in ("DAL", "HIL")} == {Terrain.IMPASSABLE}


def test_typing_in_a_cell_renames_and_the_row_stays_put(grid, document, qtbot):
    grid.click("DAL", "Name")
    QTest.keyClick(grid.table, "k")
    QTest.keyClicks(editor := grid.table.focusWidget(), "ent")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: grid.column("Name")[1] == "kent")
    assert document.selection == {"KEN"}


def test_the_table_follows_provinces_that_come_and_go(grid, document):
    document.apply("Merge", lambda map: edits.merge(map, ["BLU", "DAL"]))
    assert len(grid.column("Name")) == 7
    document.undo()
    assert "DAL" in grid.column("Abbreviation")
