"""The foot of the pane: what to play, the button that starts and stops it, and how far it has come."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QProgressBar, QSizePolicy, QSpinBox, QWidget

from marchland import lab
from marchland.bots import bots
from marchland.prose import counted
from marchland.ui.lab.study import Study
from marchland.ui.layouts import column
from marchland.ui.shell.actions import icon
from marchland.ui.shell.preferences import settings
from marchland.ui.shell.widgets import button, label

_NUMBERS = {"games": (1000, 1, lab.MOST_GAMES), "years": (20, 1, lab.MOST_YEARS), "seed": (1, 0, 999_999)}
"""Each one's first value, least and most."""
_FIRST_BOT = "quick"
_BAR = """
QProgressBar { border: none; border-radius: 3px; background: palette(mid); }
QProgressBar::chunk { border-radius: 3px; background: palette(highlight); }
"""


class Controls(QWidget):
    def __init__(self, study: Study, run: QAction, stop: QAction) -> None:
        super().__init__()
        self._study, self._rules = study, ""
        self.games, self.years, self.seed = (_number(key) for key in _NUMBERS)
        for number in (self.games, self.years, self.seed):
            number.lineEdit().returnPressed.connect(run.trigger)
        self.games.setSingleStep(100)
        self.games.setToolTip("Four times the games halve the intervals")
        self.years.setToolTip("Those who are left after this long share a draw")
        self.seed.setToolTip("The same seed gives the same games")
        self.bot = QComboBox()
        self.bot.setAccessibleName("Bots")
        self.bot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.go = button("", lambda: (stop if study.runner.active else run).trigger(), kind="primary")
        self.go.setFixedWidth(self.fontMetrics().horizontalAdvance("Run Games") + 70)
        self.go.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setStyleSheet(_BAR)
        self.bar.setFixedHeight(6)
        self.bar.setAccessibleName("Games played")
        self.state, self.caveat = label(), label(lab.CAVEAT, quiet=True, scale=0.9)
        self._titles: dict[QWidget, QLabel] = {}
        grid = QGridLayout()
        grid.setHorizontalSpacing(6)
        grid.setVerticalSpacing(1)
        for across, field in enumerate((self.games, self.years, self.seed, self.bot)):
            self._titles[field] = label(field.accessibleName(), quiet=True, scale=0.9)
            self._titles[field].setBuddy(field)
            grid.addWidget(self._titles[field], 0, across)
            grid.addWidget(field, 1, across)
        grid.setColumnStretch(3, 1)
        grid.addWidget(self.go, 0, 4, 2, 1)
        self.setLayout(column(grid, self.bar, self.state, self.caveat, margin=10, spacing=5))
        study.changed.connect(self._follow)
        self._follow()

    def plan(self) -> lab.Plan:
        """What is asked for, which is also what the fields will start from next time."""
        assert self._study.now
        numbers = {"games": self.games, "years": self.years, "seed": self.seed}
        for key, field in numbers.items():
            field.interpretText()
            settings().setValue(f"lab/{key}", field.value())
        games, years, seed = (field.value() for field in numbers.values())
        bot = self.bot.currentData() or _FIRST_BOT
        return lab.Plan(self._study.now.board, games=games, seed=seed, years=years, bot=bot)

    def _follow(self) -> None:
        study, active = self._study, self._study.runner.active
        if study.now and study.now.board.setup.rules != self._rules:
            self._rules = study.now.board.setup.rules
            self.bot.clear()
            for name, bot in bots(self._rules).items():
                self.bot.addItem(bot.title, name)
            self.bot.setCurrentIndex(max(self.bot.findData(_FIRST_BOT), 0))
        if study.survey:
            self._titles[self.years].setText("Years" if study.survey.has_units else "Turns")
        self.go.setText("Stop" if active else "Run Games")
        self.go.setIcon(icon("stop" if active else "play", "white"))
        self.go.setEnabled(bool(active or study.playable))
        self.bar.setVisible(bool(active))
        if active:
            self.bar.setRange(0, active.plan.games)
            self.bar.setValue(active.played)
        self.state.setText(state := self._state())
        self.state.setVisible(bool(state))

    def _state(self) -> str:
        runner, run = self._study.runner, self._study.run
        if active := runner.active:
            which = f"{active.source}: " if active.source else ""
            if not active.played:
                return f"{which}Starting on {counted(lab.cores(), 'core')}…"
            left = f"; {time_left(runner.seconds_left)} left" if runner.seconds_left is not None else ""
            return f"{which}{active.played:,} of {counted(active.plan.games, 'game')}{left}"
        if not run:
            return ""
        stopped = ", stopped early" * (run.played < run.plan.games)
        older = ", on an older version" * self._study.is_outdated(run)
        return f"{run.name}{stopped}{older}: {run.description}."


def time_left(seconds: float) -> str:
    """No more exact than a guess can be."""
    if seconds < 55:
        return "a few seconds" if seconds < 8 else f"about {round(seconds / 5) * 5} seconds"
    minutes = round(seconds / 60)
    return f"about {counted(minutes, 'minute') if minutes < 100 else counted(round(minutes / 60), 'hour')}"


def _number(key: str) -> QSpinBox:
    first, least, most = _NUMBERS[key]
    made, stored = QSpinBox(minimum=least, maximum=most), str(settings().value(f"lab/{key}", ""))
    made.setValue(min(int(stored), most) if stored.isdecimal() else first)
    made.setAccessibleName(key.title())
    return made
