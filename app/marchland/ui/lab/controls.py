"""The bottom of the pane: the trial's settings, the Run button and the progress bar."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QSizePolicy, QSpinBox, QWidget

from marchland import lab
from marchland.bots.registry import installed_bots
from marchland.ui.app.preferences import settings
from marchland.ui.lab.model import LabModel
from marchland.ui.lab.searches import progress_bar
from marchland.ui.widgets.controls import button, label, named
from marchland.ui.widgets.icons import icon
from marchland.ui.widgets.layouts import column
from marchland.wording import counted

_NUMBERS = {"games": (1000, 1, lab.MOST_GAMES), "years": (20, 1, lab.MOST_YEARS), "seed": (1, 0, 999_999)}
"""Each one's first value, least and most."""
_FIRST_BOT = "quick"


class Controls(QWidget):
    def __init__(self, model: LabModel, run: QAction, stop: QAction) -> None:
        super().__init__()
        self._model, self._rules = model, ""
        self.games, self.years, self.seed = (_number(key) for key in _NUMBERS)
        for number in (self.games, self.years, self.seed):
            number.lineEdit().returnPressed.connect(run.trigger)
        self.games.setSingleStep(100)
        self.games.setToolTip("Four times as many games halve the confidence intervals")
        self.years.setToolTip("The survivors draw after this long")
        self.seed.setToolTip("The same seed gives the same games")
        self.bot = named(QComboBox(), "Bots")
        self.bot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.go = button("", lambda: (stop if model.runner.active else run).trigger(), kind="primary")
        self.go.setFixedWidth(self.fontMetrics().horizontalAdvance("Run Games") + 70)
        self.go.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.bar = progress_bar("Games played")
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
        model.changed.connect(self._follow)
        self._follow()

    def plan(self) -> lab.TrialSettings:
        """What is asked for, which is also what the fields will start from next time."""
        assert self._model.current
        numbers = {"games": self.games, "years": self.years, "seed": self.seed}
        for key, field in numbers.items():
            field.interpretText()
            settings().setValue(f"lab/{key}", field.value())
        games, years, seed = (field.value() for field in numbers.values())
        bot = self.bot.currentData() or _FIRST_BOT
        return lab.TrialSettings(self._model.current.board, games=games, seed=seed, years=years, bot=bot)

    def _follow(self) -> None:
        model, active = self._model, self._model.runner.active
        if model.current and model.current.board.setup.rules != self._rules:
            self._rules = model.current.board.setup.rules
            self.bot.clear()
            for name, bot in installed_bots(self._rules).items():
                self.bot.addItem(bot.title, name)
            self.bot.setCurrentIndex(max(self.bot.findData(_FIRST_BOT), 0))
        if model.survey:
            self._titles[self.years].setText("Years" if model.survey.has_units else "Turns")
        self.go.setText("Stop" if active else "Run Games")
        self.go.setIcon(icon("stop" if active else "play", "white"))
        self.go.setEnabled(bool(active or model.playable))
        self.bar.setVisible(bool(active))
        if active:
            self.bar.setRange(0, active.plan.games)
            self.bar.setValue(active.played)
        self.state.setText(state := self._state())
        self.state.setVisible(bool(state))

    def _state(self) -> str:
        runner, run = self._model.runner, self._model.run
        if active := runner.active:
            which = f"{active.source}: " if active.source else ""
            if not active.played:
                return f"{which}Starting on {counted(lab.cores(), 'core')}…"
            left = f"; {time_left(runner.seconds_left)} left" if runner.seconds_left is not None else ""
            return f"{which}{active.played:,} of {counted(active.plan.games, 'game')}{left}"
        if not run:
            return ""
        stopped = ", stopped early" * (run.played < run.plan.games)
        older = ", on an older version" * self._model.is_outdated(run)
        return f"{run.name}{stopped}{older}: {run.description}."


def time_left(seconds: float) -> str:
    """Rounded, since it is only an estimate."""
    if seconds < 55:
        return "a few seconds" if seconds < 8 else f"about {round(seconds / 5) * 5} seconds"
    minutes = round(seconds / 60)
    return f"about {counted(minutes, 'minute') if minutes < 100 else counted(round(minutes / 60), 'hour')}"


def _number(key: str) -> QSpinBox:
    first, least, most = _NUMBERS[key]
    made, stored = QSpinBox(minimum=least, maximum=most), str(settings().value(f"lab/{key}", ""))
    made.setValue(min(int(stored), most) if stored.isdecimal() else first)
    return named(made, key.title())
