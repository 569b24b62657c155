"""The dialog that answers "can these powers hold a line from here?"."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QWidget

from marchland.stalemates import Hold, best_hold
from marchland.stalemates.holding import MOST_MOVES
from marchland.standard import Standard, State
from marchland.standard.state import MOVEMENT
from marchland.ui.canvas import MapView
from marchland.ui.line_picture import line_scene, line_shading, orders_text, without_styling
from marchland.ui.play.model import PlayModel
from marchland.ui.tasks import TaskBar
from marchland.ui.widgets.colours import swatch_of
from marchland.ui.widgets.controls import button, label, named
from marchland.ui.widgets.layouts import column, row, widget_of
from marchland.wording import counted, listed

_SECONDS = 30
_SIDE = 320


class HoldDialog(QDialog):
    """It knows only what the viewer sees."""

    def __init__(self, parent: QWidget, model: PlayModel) -> None:
        super().__init__(parent)
        self.setWindowTitle("Can they hold a line?")
        self._model, self._shown, states = model, model.snapshot, model.controller.session.states
        assert isinstance(states.rules, Standard)
        self._rules, board = states.rules, self._shown.board
        self._state: State = self._rules.load(board, states.options, self._shown.position)
        self.hold: Hold | None = None
        self.powers = named(QListWidget(), "Powers that hold the line")
        for power in (power for power, units in self._state.forces.items() if units):
            item = QListWidgetItem(swatch_of(board, power), self._shown.name(power), self.powers)
            item.setData(Qt.ItemDataRole.UserRole, power)
            item.setCheckState(Qt.CheckState.Checked if power == model.active else Qt.CheckState.Unchecked)
        self.heading, self.answer = label(bold=True), label()
        self.orders = label(quiet=True, selectable=True)
        self.bar, self.view = TaskBar(self._stop), MapView()
        self.give = button("Give These Orders", self._give, kind="primary")
        self._lay_out()
        self.powers.itemChanged.connect(self._schedule_search)
        self.bar.due.connect(self._start_search)
        self.bar.done.connect(self._show_result)
        self.bar.failed.connect(partial(self._show, "The search failed"))
        self.finished.connect(self._close)
        self._schedule_search()

    def _lay_out(self) -> None:
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.addButton(self.give, QDialogButtonBox.ButtonRole.ActionRole)
        buttons.rejected.connect(self.reject)
        text = label("Tick the powers that stand together against all the others.", quiet=True)
        side = widget_of(column(text, self.powers, self.heading, self.answer, self.orders, None, spacing=8))
        side.setFixedWidth(_SIDE)
        self.setLayout(column((row(side, (self.view, 1)), 1), row(self.bar, None, buttons), margin=12))
        self.resize(1060, 700)

    def _ticked(self) -> list[str]:
        items = (self.powers.item(number) for number in range(self.powers.count()))
        return [i.data(Qt.ItemDataRole.UserRole) for i in items if i.checkState() is Qt.CheckState.Checked]

    def _schedule_search(self) -> None:
        self.bar.stop()
        if not self._ticked():
            self._show("Tick at least one power", "")
        elif self._rules.scores(self._state).keys() <= {*self._ticked()} and not self._state.fog:
            self._show("Nobody is left to attack them", "")
        else:
            self._show("", "")
            self.bar.show()
            self.bar.await_changes()

    def _start_search(self) -> None:
        self.bar.start(partial(_search, self._rules, self._state, self._ticked()))

    def _stop(self) -> None:
        self.bar.stop()
        self._show("Stopped", "Change the powers to ask again.")

    def _show_result(self, hold: Hold | None) -> None:
        if not hold:
            text = (
                f"No line was found that they could form within {counted(MOST_MOVES, 'move')}, with the "
                "units that they have and without a convoy. That does not show that there is none."
            )
            self._show("None found", text + " What is in fog may hold an enemy." * bool(self._state.fog))
            return
        line = hold.line
        size = f"{counted(len(line.centres), 'centre')} with {counted(len(line.units), 'unit')}"
        blocks = "That blocks a victory." if line.blocks_victory else "That is too few to block a victory."
        if hold.moves:
            heading = f"In {counted(hold.moves, 'move')}, unless the others interfere"
            self._show(
                heading, f"Once it is formed, the line keeps {size} against any attack. {blocks}", hold
            )
        else:
            self._show(
                "Yes, where they stand", f"These orders keep {size} against any attack. {blocks}", hold
            )

    def _show(self, heading: str, text: str, hold: Hold | None = None) -> None:
        self.hold, board = hold, self._shown.board
        self.bar.hide()
        self.heading.setText(heading)
        self.answer.setText(text)
        orders = {power: own for power in self._ticked() if hold and (own := hold.orders(power))}
        self.orders.setText(
            "\n".join(f"{self._shown.name(power)}: {orders_text(own)}" for power, own in orders.items())
        )
        scene = line_scene(board, self._state.units.values(), (o for own in orders.values() for o in own))
        shading = line_shading(board, hold.line) if hold else None
        self.view.show_map(without_styling(self._model.map), scene, shading=shading)
        self.give.setEnabled(bool(self._seats()))

    def _seats(self) -> list[str]:
        """The powers of the line that the viewer may order now."""
        shown = self._model.snapshot
        if not self.hold or self._state.phase.kind != MOVEMENT or shown.position != self._shown.position:
            return []
        return [seat for seat in shown.seats if not shown.showing.ahead and self.hold.orders(seat)]

    def _give(self) -> None:
        hold, seats, model = self.hold, self._seats(), self._model
        for seat in seats:
            assert hold
            model.give(seat, "\n".join(map(str, hold.orders(seat))), run=hold)
        if seats:
            model.said.emit(f"Gave the line's orders for {listed([*map(self._shown.name, seats)])}.")
        self.accept()

    def _close(self) -> None:
        self.bar.stop()
        self.view.free_tiles()
        self.deleteLater()


def _search(
    rules: Standard, state: State, powers: list[str], report: Callable[[float, str], object]
) -> Hold | None:
    def progress(moves: int) -> None:
        step = f"Trying lines {counted(moves, 'move')} away" if moves else "Trying where they stand"
        report(moves / (MOST_MOVES + 1), step)

    return best_hold(rules, state, powers, _SECONDS, progress)
