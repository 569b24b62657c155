"""The pages that show the results of the bots' games."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from marchland import lab
from marchland.game import Fate
from marchland.game.rules import seat_name
from marchland.lab import Measure
from marchland.ui.lab import plots
from marchland.ui.lab.colourings import FIGHTING, SPHERES, USE
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.figures import ChartFigure, TableFigure
from marchland.ui.lab.model import LabModel
from marchland.ui.lab.page import Notice, Page
from marchland.ui.widgets.colours import swatch_of
from marchland.ui.widgets.controls import button
from marchland.ui.widgets.layouts import row
from marchland.ui.widgets.tables import Cell, Rows
from marchland.wording import counted

_FEW_GAMES = 30


class MeasureBox(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setAccessibleName(name)

    def offer(self, results: lab.TrialResults) -> Measure:
        """List what this game has, and give the one that is chosen."""
        measures = plots.measures(results)
        if [*measures.values()] != [self.itemText(n) for n in range(self.count())]:
            self.clear()
            self.addItems([*measures.values()])
        return [*measures][self.currentIndex()]


class ResultPage(Page):
    preview: str
    """What the page will show once there are games."""

    def __init__(self, model: LabModel, exporter: Exporter) -> None:
        super().__init__(model)
        self._exporter = exporter

    def show_results(self, results: lab.TrialResults) -> None:
        raise NotImplementedError

    def fill(self) -> bool:
        model = self.model
        if model.results:
            self.show_results(model.results)
        elif model.runner.active:
            self.placeholder.show_text("The first games are being played…", self.preview)
        else:
            how = "Press Run Games, below." if model.playable else "The map must be playable first."
            self.placeholder.show_text("No games yet", f"{self.preview} {how}")
        return model.results is not None

    def table(self, key: str) -> lab.Table:
        assert self.model.results
        return lab.trial_tables(self.model.results)[key]

    def chart(self, title: str, key: str, choice: QComboBox | None = None) -> ChartFigure:
        made = ChartFigure(title, self._exporter, partial(self.table, key), choice)
        made.picked.connect(self.model.toggle)
        return made


class OutcomesPage(ResultPage):
    title, icon_name, layer = "&Outcomes", "scale-balance", FIGHTING
    preview = "Bots play the map many times, to see who wins, who is eliminated, and how sure that is."

    def __init__(self, model: LabModel, exporter: Exporter) -> None:
        super().__init__(model, exporter)
        self.verdict, self.measure = Notice("Verdict"), MeasureBox("Figure to chart")
        self.intervals = self.chart("Each power", "results", self.measure)
        self.outcomes = self.chart(plots.OUTCOMES, "results")
        self.add(self.verdict, self.intervals, self.outcomes, None)
        self.measure.activated.connect(self.refresh)

    def show_results(self, results: lab.TrialResults) -> None:
        uneven = any(own.edge for own in results.powers.values())
        heading = "The powers do not have equal chances" if uneven else "No favourite stands out"
        if not uneven and len(results.games) < _FEW_GAMES:
            heading = "Too few games to tell"
        so_far = self.model.run in self.model.runner.pending
        self.verdict.show_text(heading + ", so far" * so_far, [" ".join(results.verdict)])
        self.intervals.draw(plots.intervals(results, self.measure.offer(results)), self.model.power)
        self.outcomes.draw(plots.outcomes(results), self.model.power)


class TimelinePage(ResultPage):
    title, icon_name, layer = "&Timeline", "chart-line", FIGHTING
    preview = "This page shows how each power grows, when it is eliminated, and how long the games last."

    def __init__(self, model: LabModel, exporter: Exporter) -> None:
        super().__init__(model, exporter)
        self.centres = self.chart(plots.CENTRES, "centres")
        self.lengths = self.chart(plots.LENGTHS, "lengths")
        self.eliminations = self.chart(plots.ELIMINATIONS, "eliminations")
        self.add(self.centres, self.lengths, self.eliminations, None)

    def show_results(self, results: lab.TrialResults) -> None:
        self.centres.setVisible(results.has_centres)
        if results.has_centres:
            self.centres.draw(plots.by_year(results, eliminated=False), self.model.power)
        self.lengths.draw(plots.lengths(results))
        self.eliminations.draw(plots.by_year(results, eliminated=True), self.model.power)


class ConflictPage(ResultPage):
    title, icon_name, layer = "Con&flict", "sword-cross", FIGHTING
    preview = "This page shows who attacks whom, where they fight, and which provinces nobody uses."

    layer_wanted = Signal(object)

    def __init__(self, model: LabModel, exporter: Exporter) -> None:
        super().__init__(model, exporter)
        self.attacks = self.chart(plots.ATTACKS, "attacks")
        self.fought = TableFigure("Most fought over", exporter, partial(self.table, "provinces"), most_rows=6)
        self.unused = TableFigure("Least used", exporter, partial(self.table, "provinces"), most_rows=6)
        self.add(self.attacks, row(self.fought, self.unused, spacing=16), None)
        for figure, layer in ((self.fought, FIGHTING), (self.unused, USE)):
            figure.table.picked.connect(lambda province: model.pick(model.power, province))
            figure.table.picked.connect(lambda _, layer=layer: self.layer_wanted.emit(layer))

    def show_results(self, results: lab.TrialResults) -> None:
        provinces, fighting, use = results.board.provinces, results.fighting, results.use
        self.attacks.draw(plots.attacks(results), self.model.power)
        fought = sorted(fighting, key=lambda id: -fighting[id])
        cells = {id: [Cell(provinces[id].name), Cell(f"{fighting[id]:.2f}", fighting[id])] for id in fought}
        self.fought.table.fill(Rows(("Province", "Fights in a game"), cells))
        emptiest = sorted(use, key=lambda id: use[id])
        cells = {id: [Cell(provinces[id].name), Cell(f"{use[id]:.1%}", use[id])] for id in emptiest}
        self.unused.table.fill(Rows(("Province", "Time in use"), cells))
        self.unused.setVisible(bool(use))
        self.fought.table.show_key(self.model.province)
        self.unused.table.show_key(self.model.province)


class GamesPage(ResultPage):
    title, icon_name, layer = "&Games", "format-list-numbered", SPHERES
    preview = "Every game is listed here, and any of them opens on the board."

    opened = Signal(int)

    def __init__(self, model: LabModel, exporter: Exporter) -> None:
        super().__init__(model, exporter)
        self._filled: tuple[lab.TrialResults, str] | None = None
        self.games = TableFigure("The games", exporter, partial(self.table, "games"), most_rows=None)
        self.games.explain("Click a heading to sort. Select a power on the map to list its results.")
        self.open = button("Open on the Board", self.open_picked, icon_name="chess-rook")
        self.open.setEnabled(False)
        self.games.body.addLayout(row(None, self.open))
        self.add(self.games)
        self.games.table.picked.connect(lambda key: self.open.setEnabled(bool(key)))
        self.games.table.opened.connect(self.open_picked)

    def open_picked(self) -> None:
        if key := self.games.table.key:
            self.opened.emit(int(key))

    def show_results(self, results: lab.TrialResults) -> None:
        power = self.model.power if self.model.power in results.powers else ""
        if not (self._filled and self._filled[0] is results and self._filled[1] == power):
            self._filled = results, power
            self.games.table.fill(_games(results, power))
            self.open.setEnabled(bool(self.games.table.key))


def _holding(centres: int) -> str:
    """Some rules keep a power in the game that has money or units, and no centre."""
    return f" with {counted(centres, 'centre')}" if centres else ", in exile with no centre"


def _games(results: lab.TrialResults, power: str) -> Rows:
    """The last column is about the picked power, or else about who was eliminated."""
    board = results.board
    names = {id: seat_name(board, id) for id in results.powers}
    swatches, cells, icons = {id: swatch_of(board, id) for id in names}, {}, {}
    for game in results.games:
        key, leader = str(game.number), max(game.winners or names, key=game.centres.__getitem__)
        won = game.fates[leader] is Fate.WON
        result = f"{names[leader]} won" if won else f"Draw among {len(game.winners)}"
        if results.has_centres and not won:
            result += f", led by {names[leader]}"
        if won or results.has_centres:
            icons[key, 1] = swatches[leader]
        if not power:
            last = ", ".join(names[id] for id in sorted(game.eliminated, key=game.eliminated.__getitem__))
        elif power in game.eliminated:
            last = f"eliminated in {results.steps[game.eliminated[power]]}"
        else:
            last = f"{game.fates[power]}{_holding(game.centres[power]) if results.has_centres else ''}"
        cells[key] = [Cell(key, game.number), Cell(result), Cell(last), Cell(str(game.length), game.length)]
    return Rows(
        ("Game", "Result", names.get(power, "Eliminated"), f"{results.period.title()}s"), cells, icons
    )
