"""The Survey page: each power's prospects, the neutral centres and the chokepoints."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Signal

from marchland import lab
from marchland.game.rules import seat_name
from marchland.ui.lab.colourings import CHOKEPOINTS, PROSPECTS, SPHERES, blocked_units, detour_text, names_of
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.figures import TableFigure
from marchland.ui.lab.model import LabModel
from marchland.ui.lab.page import Notice, Page
from marchland.ui.widgets.colours import swatch_of
from marchland.ui.widgets.controls import label
from marchland.ui.widgets.tables import Cell, Rows
from marchland.wording import counted

_NONE = Cell("–")
_COLUMNS = {
    "Centres": "The centres that it starts with",
    "First year,\nuncontested": "Neutral centres that it can reach in the first year, and no other power can",
    "First year,\ncontested": "Neutral centres that it can reach in the first year, and so can another",
    "Neighbours": "The powers whose spheres touch its own",
    "Centres\nin sphere": "The centres that it reaches before any other power, its own included",
    "Moves\nto win": "The total of the moves from home to each of the nearest centres that it needs to win",
}


class SurveyPage(Page):
    title, icon_name, layer = "&Survey", "compass-outline", SPHERES

    layer_wanted = Signal(object)

    def __init__(self, model: LabModel, exporter: Exporter) -> None:
        super().__init__(model)
        self._filled: lab.Survey | None = None
        self.summary, self.detail = label(), Notice("The selected power")
        self.powers = TableFigure("Powers", exporter, partial(self._table, "prospects"), most_rows=12)
        self.prizes = TableFigure("Neutral centres", exporter, partial(self._table, "prizes"), most_rows=8)
        self.chokepoints = TableFigure("Chokepoints", exporter, partial(self._table, "chokepoints"), 8)
        self.powers.explain("Select a power, here or on the map, to see its prospects.")
        self.add(self.summary, self.powers, self.detail, self.prizes, self.chokepoints, None)
        self.powers.table.picked.connect(model.pick)
        for figure, layer in ((self.prizes, PROSPECTS), (self.chokepoints, CHOKEPOINTS)):
            figure.table.picked.connect(lambda province: model.pick(province=province))
            figure.table.picked.connect(lambda _, layer=layer: self.layer_wanted.emit(layer))

    def _table(self, key: str) -> lab.Table:
        assert self._filled
        return lab.survey_tables(self._filled)[key]

    def fill(self) -> bool:
        model = self.model
        if not (survey := model.survey):
            self.placeholder.show_text("Nothing to survey yet" if model.current else "Surveying the map…")
            return False
        if survey is not self._filled:
            self._filled = survey
            self.summary.setText(" ".join(lab.survey_summary(survey)))
            tables = lab.survey_tables(survey)
            for figure, key, rows in (
                (self.powers, "prospects", _powers(survey)),
                (self.prizes, "prizes", _prizes(survey)),
                (self.chokepoints, "chokepoints", _chokepoints(survey)),
            ):
                figure.table.fill(rows)
                figure.setVisible(key in tables and bool(rows.cells))
        self.powers.table.show_key(model.power)
        self.prizes.table.show_key(model.province)
        self.chokepoints.table.show_key(model.province)
        if model.power in survey.powers:
            self.detail.show_text(
                seat_name(survey.board, model.power), _describe(survey, survey.powers[model.power])
            )
        else:
            self.detail.show_text("")
        return True


def _count(number: int) -> Cell:
    return Cell(f"{number:,}", number)


def _powers(survey: lab.Survey) -> Rows:
    board = survey.board

    def cells(power: str, of: lab.Prospects) -> list[Cell]:
        name, contested = Cell(seat_name(board, power)), sum(bool(prize.rivals) for prize in of.prizes)
        if not survey.has_units:
            return [name, Cell(names_of(board, of.neighbours)), _count(len(of.neighbours))]
        counts = (of.centres, len(of.prizes) - contested, contested, len(of.neighbours), of.sphere)
        return [name, *map(_count, counts), _count(of.road.moves) if of.road else _NONE]

    return Rows(
        ("Power", *(_COLUMNS if survey.has_units else ("Borders", "Neighbours"))),
        {power: cells(power, of) for power, of in survey.powers.items()},
        {(power, 0): swatch_of(board, power) for power in survey.powers},
        _COLUMNS,
    )


def _prizes(survey: lab.Survey) -> Rows:
    board = survey.board
    contenders: dict[str, dict[str, int]] = {id: {} for id in survey.neutral_centres}
    for power, prospects in survey.powers.items():
        for prize in prospects.prizes:
            contenders.setdefault(prize.centre, {})[power] = prize.moves

    def within(centre: str, moves: int) -> Cell:
        return Cell(
            ", ".join(seat_name(board, power) for power, n in contenders[centre].items() if n == moves)
        )

    return Rows(
        ("Centre", "In one move", "In two moves"),
        {
            id: [Cell(board.provinces[id].name), within(id, 1), within(id, 2)]
            for id in sorted(contenders, key=lambda id: -len(contenders[id]))
        },
    )


def _chokepoints(survey: lab.Survey) -> Rows:
    return Rows(
        ("Province", "For", "If it is closed", "Routes through it"),
        {
            point.province: [
                Cell(survey.board.provinces[point.province].name),
                Cell(blocked_units(point)),
                Cell(detour_text(point)),
                Cell(f"{point.traffic:.0%}", point.traffic),
            ]
            for point in survey.chokepoints
        },
    )


def _describe(survey: lab.Survey, prospects: lab.Prospects) -> Iterator[str]:
    board = survey.board
    if not survey.has_units:
        yield f"It borders {names_of(board, prospects.neighbours)}."
        return
    names = {prize: board.provinces[prize.centre].name for prize in prospects.prizes}
    alone = [name for prize, name in names.items() if not prize.rivals]
    contested = [f"{name} (with {names_of(board, p.rivals)})" for p, name in names.items() if p.rivals]
    yield f"Uncontested in the first year: {', '.join(alone) or 'no centre'}."
    yield f"Contested: {', '.join(contested) or 'none'}."
    yield f"Neighbours: {names_of(board, prospects.neighbours)}."
    if not (road := prospects.road):
        yield "It cannot reach enough centres to win."
        return
    taken = ", ".join(f"{count} from {seat_name(board, power)}" for power, count in road.crosses.items())
    way = f"{counted(len(road.centres), 'more centre')} in {counted(road.moves, 'move')}"
    yield f"To win: {way}, the farthest {road.farthest} away{f'; it must take {taken}' if taken else ''}."
