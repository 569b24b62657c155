"""What came of the bots' games."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from marchland import lab
from marchland.game import Fate, seat_name
from marchland.lab import Measure
from marchland.prose import counted
from marchland.ui.lab import plots
from marchland.ui.lab.exporting import Exporter
from marchland.ui.lab.figures import ChartFigure, TableFigure
from marchland.ui.lab.lenses import FIGHTING, SPHERES, USE
from marchland.ui.lab.listing import Cell, Rows
from marchland.ui.lab.page import Notice, Page
from marchland.ui.lab.study import Study
from marchland.ui.layouts import row
from marchland.ui.shell.widgets import button
from marchland.ui.tones import swatch_of

_FEW_GAMES = 30


class MeasureBox(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setAccessibleName(name)

    def offer(self, findings: lab.Findings) -> Measure:
        """List what this game has, and give the one that is chosen."""
        measures = plots.measures(findings)
        if [*measures.values()] != [self.itemText(n) for n in range(self.count())]:
            self.clear()
            self.addItems([*measures.values()])
        return [*measures][self.currentIndex()]


class ResultPage(Page):
    promise: str
    """What the page will show once there are games."""

    def __init__(self, study: Study, exporter: Exporter) -> None:
        super().__init__(study)
        self._exporter = exporter

    def show_findings(self, findings: lab.Findings) -> None:
        raise NotImplementedError

    def fill(self) -> bool:
        study = self.study
        if study.findings:
            self.show_findings(study.findings)
        elif study.runner.active:
            self.blank.say("The first games are being played…", self.promise)
        else:
            how = "Press Run Games, below." if study.playable else "The map must be playable first."
            self.blank.say("No games yet", f"{self.promise} {how}")
        return study.findings is not None

    def table(self, key: str) -> lab.Table:
        assert self.study.findings
        return lab.trial_tables(self.study.findings)[key]

    def chart(self, title: str, key: str, choice: QComboBox | None = None) -> ChartFigure:
        made = ChartFigure(title, self._exporter, partial(self.table, key), choice)
        made.picked.connect(self.study.toggle)
        return made


class OutcomesPage(ResultPage):
    title, icon_name, lens = "&Outcomes", "scale-balance", FIGHTING
    promise = "Bots play the map many times, to see who wins, who is wiped out, and how sure that is."

    def __init__(self, study: Study, exporter: Exporter) -> None:
        super().__init__(study, exporter)
        self.verdict, self.measure = Notice("Verdict"), MeasureBox("Figure to chart")
        self.intervals = self.chart("Each power", "results", self.measure)
        self.outcomes = self.chart(plots.OUTCOMES, "results")
        self.add(self.verdict, self.intervals, self.outcomes, None)
        self.measure.activated.connect(self.refresh)

    def show_findings(self, findings: lab.Findings) -> None:
        uneven = any(fortunes.edge for fortunes in findings.powers.values())
        heading = "The powers do not stand an equal chance" if uneven else "No favourite stands out"
        if not uneven and len(findings.games) < _FEW_GAMES:
            heading = "Too few games to tell"
        so_far = self.study.run in self.study.runner.pending
        self.verdict.say(heading + ", so far" * so_far, [" ".join(findings.verdict)])
        self.intervals.draw(plots.intervals(findings, self.measure.offer(findings)), self.study.power)
        self.outcomes.draw(plots.outcomes(findings), self.study.power)


class CoursePage(ResultPage):
    title, icon_name, lens = "&Course", "chart-line", FIGHTING
    promise = "This page shows how each power grows, when it is wiped out, and how long the games last."

    def __init__(self, study: Study, exporter: Exporter) -> None:
        super().__init__(study, exporter)
        self.centres = self.chart(plots.CENTRES, "centres")
        self.lengths = self.chart(plots.LENGTHS, "lengths")
        self.eliminations = self.chart(plots.ELIMINATIONS, "eliminations")
        self.add(self.centres, self.lengths, self.eliminations, None)

    def show_findings(self, findings: lab.Findings) -> None:
        self.centres.setVisible(findings.has_centres)
        if findings.has_centres:
            self.centres.draw(plots.by_year(findings, wiped_out=False), self.study.power)
        self.lengths.draw(plots.lengths(findings))
        self.eliminations.draw(plots.by_year(findings, wiped_out=True), self.study.power)


class ConflictPage(ResultPage):
    title, icon_name, lens = "Con&flict", "sword-cross", FIGHTING
    promise = "This page shows who attacks whom, where they fight, and which provinces nobody uses."

    lens_wanted = Signal(object)

    def __init__(self, study: Study, exporter: Exporter) -> None:
        super().__init__(study, exporter)
        self.attacks = self.chart(plots.ATTACKS, "attacks")
        self.fought = TableFigure("Most fought over", exporter, partial(self.table, "provinces"), most_rows=6)
        self.unused = TableFigure("Least used", exporter, partial(self.table, "provinces"), most_rows=6)
        self.add(self.attacks)
        self.body.addLayout(row(self.fought, self.unused, spacing=16))
        self.add(None)
        for figure, lens in ((self.fought, FIGHTING), (self.unused, USE)):
            figure.listing.picked.connect(lambda province: study.pick(study.power, province))
            figure.listing.picked.connect(lambda _, lens=lens: self.lens_wanted.emit(lens))

    def show_findings(self, findings: lab.Findings) -> None:
        provinces, fighting, use = findings.board.provinces, findings.fighting, findings.use
        self.attacks.draw(plots.attacks(findings), self.study.power)
        fought = sorted(fighting, key=lambda id: -fighting[id])
        cells = {id: [Cell(provinces[id].name), Cell(f"{fighting[id]:.2f}", fighting[id])] for id in fought}
        self.fought.listing.fill(Rows(("Province", "Fights in a game"), cells))
        emptiest = sorted(use, key=lambda id: use[id])
        cells = {id: [Cell(provinces[id].name), Cell(f"{use[id]:.1%}", use[id])] for id in emptiest}
        self.unused.listing.fill(Rows(("Province", "Time in use"), cells))
        self.unused.setVisible(bool(use))
        self.fought.listing.show_key(self.study.province)
        self.unused.listing.show_key(self.study.province)


class GamesPage(ResultPage):
    title, icon_name, lens = "&Games", "format-list-numbered", SPHERES
    promise = "Every game is listed here, and any of them opens on the board."

    opened = Signal(int)

    def __init__(self, study: Study, exporter: Exporter) -> None:
        super().__init__(study, exporter)
        self._filled: tuple[lab.Findings, str] | None = None
        self.games = TableFigure("The games", exporter, partial(self.table, "games"), most_rows=None)
        self.games.explain("Click a heading to sort. Pick a power on the map to list how it fared.")
        self.open = button("Open on the Board", self.open_picked, icon_name="chess-rook")
        self.open.setEnabled(False)
        self.games.body.addLayout(row(None, self.open))
        self.add(self.games)
        self.games.listing.picked.connect(lambda key: self.open.setEnabled(bool(key)))
        self.games.listing.opened.connect(self.open_picked)

    def open_picked(self) -> None:
        if key := self.games.listing.key:
            self.opened.emit(int(key))

    def show_findings(self, findings: lab.Findings) -> None:
        power = self.study.power if self.study.power in findings.powers else ""
        if not (self._filled and self._filled[0] is findings and self._filled[1] == power):
            self._filled = findings, power
            self.games.listing.fill(_games(findings, power))
            self.open.setEnabled(bool(self.games.listing.key))


def _holding(centres: int) -> str:
    """Some rules keep a power in the game that has money or units, and no centre."""
    return f" with {counted(centres, 'centre')}" if centres else ", in exile with no centre"


def _games(findings: lab.Findings, power: str) -> Rows:
    """The last column is about the picked power, or else about who was wiped out."""
    board = findings.board
    names = {id: seat_name(board, id) for id in findings.powers}
    swatches, cells, icons = {id: swatch_of(board, id) for id in names}, {}, {}
    for game in findings.games:
        key, leader = str(game.number), max(game.winners or names, key=game.centres.__getitem__)
        won = game.fates[leader] is Fate.WON
        result = f"{names[leader]} won" if won else f"Draw among {len(game.winners)}"
        if findings.has_centres and not won:
            result += f", led by {names[leader]}"
        if won or findings.has_centres:
            icons[key, 1] = swatches[leader]
        if not power:
            last = ", ".join(names[id] for id in sorted(game.eliminated, key=game.eliminated.__getitem__))
        elif power in game.eliminated:
            last = f"wiped out in {findings.steps[game.eliminated[power]]}"
        else:
            last = f"{game.fates[power]}{_holding(game.centres[power]) if findings.has_centres else ''}"
        cells[key] = [Cell(key, game.number), Cell(result), Cell(last), Cell(str(game.length), game.length)]
    return Rows(
        ("Game", "Result", names.get(power, "Wiped out"), f"{findings.period.title()}s"), cells, icons
    )
