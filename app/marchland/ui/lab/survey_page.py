"""What the board alone tells."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Signal

from marchland import lab
from marchland.game import seat_name
from marchland.prose import counted
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.figures import TableFigure
from marchland.ui.lab.lenses import CHOKEPOINTS, PROSPECTS, SPHERES, hindered, names_of, way_round
from marchland.ui.lab.listing import Cell, Rows
from marchland.ui.lab.page import Notice, Page
from marchland.ui.lab.study import Study
from marchland.ui.shell.widgets import label
from marchland.ui.tones import swatch_of

_NONE = Cell("–")
_COLUMNS = {
    "Centres": "Those that it starts with",
    "First year,\nalone": "Neutral centres that it can reach in the first year, and no other power can",
    "First year,\ncontested": "Neutral centres that it can reach in the first year, and so can another",
    "Neighbours": "The powers whose spheres touch its own",
    "Centres\nin sphere": "The centres that it reaches before any other power, its own included",
    "Moves\nto win": "From home to each of the nearest centres that make up a winning count, added up",
}


class SurveyPage(Page):
    title, icon_name, lens = "&Survey", "compass-outline", SPHERES

    lens_wanted = Signal(object)

    def __init__(self, study: Study, exporter: Exporter) -> None:
        super().__init__(study)
        self._filled: lab.Survey | None = None
        self.summary, self.detail = label(), Notice("The picked power")
        self.powers = TableFigure("Powers", exporter, partial(self._table, "prospects"), most_rows=12)
        self.prizes = TableFigure("Neutral centres", exporter, partial(self._table, "prizes"), most_rows=8)
        self.chokepoints = TableFigure("Chokepoints", exporter, partial(self._table, "chokepoints"), 8)
        self.powers.explain("Pick one, here or on the map, to see its prospects.")
        self.add(self.summary, self.powers, self.detail, self.prizes, self.chokepoints, None)
        self.powers.listing.picked.connect(study.pick)
        for figure, lens in ((self.prizes, PROSPECTS), (self.chokepoints, CHOKEPOINTS)):
            figure.listing.picked.connect(lambda province: study.pick(province=province))
            figure.listing.picked.connect(lambda _, lens=lens: self.lens_wanted.emit(lens))

    def _table(self, key: str) -> lab.Table:
        assert self._filled
        return lab.survey_tables(self._filled)[key]

    def fill(self) -> bool:
        study = self.study
        if not (survey := study.survey):
            self.blank.say("Nothing to survey yet" if study.now else "Surveying the map…")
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
                figure.listing.fill(rows)
                figure.setVisible(key in tables and bool(rows.cells))
        self.powers.listing.show_key(study.power)
        self.prizes.listing.show_key(study.province)
        self.chokepoints.listing.show_key(study.province)
        if study.power in survey.powers:
            self.detail.say(seat_name(survey.board, study.power), _told(survey, survey.powers[study.power]))
        else:
            self.detail.say("")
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
    comers: dict[str, dict[str, int]] = {id: {} for id in survey.neutral_centres}
    for power, prospects in survey.powers.items():
        for prize in prospects.prizes:
            comers.setdefault(prize.centre, {})[power] = prize.moves

    def within(centre: str, moves: int) -> Cell:
        return Cell(", ".join(seat_name(board, power) for power, n in comers[centre].items() if n == moves))

    return Rows(
        ("Centre", "In one move", "In two"),
        {
            id: [Cell(board.provinces[id].name), within(id, 1), within(id, 2)]
            for id in sorted(comers, key=lambda id: -len(comers[id]))
        },
    )


def _chokepoints(survey: lab.Survey) -> Rows:
    return Rows(
        ("Province", "For", "If it is closed", "Routes through it"),
        {
            point.province: [
                Cell(survey.board.provinces[point.province].name),
                Cell(hindered(point)),
                Cell(way_round(point)),
                Cell(f"{point.traffic:.0%}", point.traffic),
            ]
            for point in survey.chokepoints
        },
    )


def _told(survey: lab.Survey, prospects: lab.Prospects) -> Iterator[str]:
    board = survey.board
    if not survey.has_units:
        yield f"It borders {names_of(board, prospects.neighbours)}."
        return
    names = {prize: board.provinces[prize.centre].name for prize in prospects.prizes}
    alone = [name for prize, name in names.items() if not prize.rivals]
    contested = [f"{name} (with {names_of(board, p.rivals)})" for p, name in names.items() if p.rivals]
    yield f"First year, alone: {', '.join(alone) or 'no centre'}."
    yield f"Contested: {', '.join(contested) or 'none'}."
    yield f"Neighbours: {names_of(board, prospects.neighbours)}."
    if not (road := prospects.road):
        yield "It cannot reach enough centres to win."
        return
    taken = ", ".join(f"{count} from {seat_name(board, power)}" for power, count in road.crosses.items())
    way = f"{counted(len(road.centres), 'more centre')} in {counted(road.moves, 'move')}"
    yield f"To win: {way}, the farthest {road.farthest} off{f'; it takes {taken}' if taken else ''}."
