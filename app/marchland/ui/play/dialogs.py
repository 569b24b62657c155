"""The small dialogs of Play mode. Each acts when it is accepted, and stays open if that is refused."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from marchland.errors import MarchlandError
from marchland.formats import game as game_format
from marchland.game import MASTER, PUBLIC
from marchland.game.hot_seat import pins_needed
from marchland.ui.app.file_dialogs import choose_save_path
from marchland.ui.app.saving import file_stem, folder_of
from marchland.ui.overrides import qt_override
from marchland.ui.play.model import PlayModel
from marchland.ui.play.seats import SeatsEditor
from marchland.ui.widgets.actions import literal
from marchland.ui.widgets.colours import swatch_of
from marchland.ui.widgets.controls import label, label_for
from marchland.ui.widgets.message_boxes import FormDialog
from marchland.wording import capitalised

_Unlock = Callable[[Mapping[str, str]], object]


class PlayDialog(FormDialog):
    def __init__(self, parent: QWidget, model: PlayModel, title: str, verb: str, text: str) -> None:
        super().__init__(parent, title, verb)
        self.model = model
        self.form.addRow(label(text))

    @qt_override
    def accept(self) -> None:
        try:
            if self.act() is not False:
                super().accept()
        except MarchlandError as error:
            self.show_error(capitalised(str(error)))

    def act(self) -> bool | None:
        """Returning False keeps the dialog open."""
        raise NotImplementedError


class EndDialog(PlayDialog):
    def __init__(self, parent: QWidget, model: PlayModel) -> None:
        text = "Tick the powers that share the draw. If only one is ticked, the others concede to it."
        super().__init__(parent, model, "Draw or concession", "End the Game", text)
        self.powers: dict[str, QCheckBox] = {}
        shown = model.snapshot
        for power, score in shown.public.scores.items():
            name = f"{shown.name(power)} ({score})" if shown.public.ranked else shown.with_player(power)
            box = self.powers[power] = QCheckBox(literal(name))
            box.setChecked(True)
            box.setIcon(swatch_of(shown.board, power))
            self.form.addRow(box)

    def act(self) -> None:
        if not (sharing := [power for power, box in self.powers.items() if box.isChecked()]):
            raise MarchlandError("tick at least one power")
        self.model.controller.end_game(self.model.snapshot.viewer, sharing)


class ClockDialog(PlayDialog):
    def __init__(self, parent: QWidget, model: PlayModel) -> None:
        who = "The table" if model.screen.hosting else "Each power"
        text = f"{who} has this long for each phase. When its time is up, the orders given so far stand."
        super().__init__(parent, model, "Clock", "Set", text)
        minutes, seconds = divmod(model.snapshot.clock or 0, 60)
        self.minutes, self.seconds = QSpinBox(maximum=999, value=minutes), QSpinBox(maximum=59, value=seconds)
        self.form.addRow("&Minutes", self.minutes)
        self.form.addRow("&Seconds", self.seconds)
        self.form.addRow(label("Leave both at 0 to play without a clock.", quiet=True))

    def act(self) -> None:
        seconds = self.minutes.value() * 60 + self.seconds.value()
        self.model.controller.set_clock(self.model.snapshot.viewer, seconds or None)


class DeadlineDialog(PlayDialog):
    def __init__(self, parent: QWidget, model: PlayModel) -> None:
        text = f"When are the orders for {model.snapshot.public.title} due? The report ends with it."
        super().__init__(parent, model, "Deadline", "Set", text)
        self.when = QLineEdit(model.snapshot.deadline, placeholderText="Friday, 20:00 UTC", maxLength=200)
        self.form.addRow("&Deadline", self.when)

    def act(self) -> None:
        self.model.controller.set_deadline(self.model.snapshot.viewer, self.when.text())


class SetPinDialog(PlayDialog):
    def __init__(self, parent: QWidget, model: PlayModel) -> None:
        self._seat = model.snapshot.viewer
        text = (
            f"{model.snapshot.name(self._seat)}'s view will open only with this PIN. Leave it empty for none."
        )
        super().__init__(parent, model, "Set a PIN", "Set", text)
        self.pin, self.again = _pin_field(), _pin_field()
        self.form.addRow("&PIN", self.pin)
        self.form.addRow("&Again", self.again)

    def act(self) -> None:
        if self.pin.text() != self.again.text():
            raise MarchlandError("the two are not the same")
        self.model.controller.set_pin(self._seat, self.pin.text())


class PinDialog(PlayDialog):
    def __init__(self, parent: QWidget, model: PlayModel, seats: Sequence[str], then: _Unlock) -> None:
        text = "A wrong PIN is shown to everyone on the curtain."
        super().__init__(parent, model, "PIN", "Open", text)
        self._then, self.pins = then, {seat: _pin_field() for seat in seats}
        for seat, field in self.pins.items():
            self.form.addRow(label_for(field, f"{model.snapshot.name(seat)}'s PIN"), field)

    def act(self) -> None:
        typed = {seat: field.text() for seat, field in self.pins.items()}
        for field in self.pins.values():
            field.clear()
        self._then(typed)


def with_pins(parent: QWidget, model: PlayModel, seat: str | None, then: _Unlock) -> None:
    """Ask for the PINs that a seat's view takes, if any, and go on with them."""
    if seat and (needed := pins_needed(model.controller.session.record, seat)):
        PinDialog(parent, model, needed, then).open()
    else:
        then({})


def _pin_field() -> QLineEdit:
    return QLineEdit(echoMode=QLineEdit.EchoMode.Password, maxLength=64)


class SeatsDialog(PlayDialog):
    def __init__(self, parent: QWidget, model: PlayModel) -> None:
        text = "A bot keeps the orders already given for its seat, and adds the rest."
        super().__init__(parent, model, "Players and bots", "Seat Them", text)
        session = model.controller.session
        self.editor = SeatsEditor(
            session.board, session.record.rules, session.bots, session.record.table.deals
        )
        self.form.addRow(self.editor)

    def act(self) -> None:
        bots = {power: self.editor.bots.get(power) for power in self.editor.seats}
        self.model.controller.allow_deals(self.model.snapshot.viewer, self.editor.deals.isChecked())
        self.model.controller.set_bots(self.model.snapshot.viewer, bots)


class BranchDialog(PlayDialog):
    def __init__(self, parent: QWidget, model: PlayModel) -> None:
        self._branch = model.snapshot.branch
        super().__init__(parent, model, "Rename branch", "Rename", f"A new name for “{self._branch}”.")
        self.name = QLineEdit(self._branch, maxLength=60)
        self.name.selectAll()
        self.form.addRow("&Name", self.name)

    def act(self) -> None:
        self.model.change("Rename branch", lambda game: game.rename_branch(self._branch, self.name.text()))


class DiceDialog(PlayDialog):
    def __init__(self, parent: QWidget, model: PlayModel, throws: Sequence[str], branch: str | None) -> None:
        text = "Type what was thrown at the table. A throw left at “From the seed” is made for you."
        super().__init__(parent, model, "Throws", "Resolve", text)
        self._branch, self.throws = branch, {name: QSpinBox(maximum=9999) for name in throws}
        for name, box in self.throws.items():
            box.setSpecialValueText("From the seed")
            self.form.addRow(label_for(box, model.snapshot.name(name)), box)

    def act(self) -> None:
        self.model.resolve(
            {name: box.value() for name, box in self.throws.items() if box.value()}, self._branch
        )


class CopyDialog(PlayDialog):
    def __init__(self, parent: QWidget, model: PlayModel) -> None:
        text = "A copy holds the real game, without the seed or anyone else's secrets and unresolved orders."
        super().__init__(parent, model, "Save a player's copy", "Save…", text)
        self.viewer = QComboBox()
        for power in model.snapshot.board.powers:
            if model.snapshot.viewer in (MASTER, power):
                self.viewer.addItem(swatch_of(model.snapshot.board, power), model.snapshot.name(power), power)
        self.viewer.addItem("The public", PUBLIC)
        self.form.addRow("&For", self.viewer)

    def act(self) -> bool:
        document, viewer = self.model.document, self.viewer.currentData()
        whose = "".join(filter(str.isalnum, viewer)).lower() or "public"
        suggested = folder_of(document) / f"{file_stem(document)} {whose}{document.suffix}"
        path = choose_save_path(self, "Save a player's copy", suggested, "Marchland games", document.suffix)
        if not path:
            return False
        if document.path and path.resolve() == document.path.resolve():
            raise MarchlandError(f"{path.name} is the game itself: give the copy another name")
        game_format.write(document.session, path, viewer, force=True)
        self.model.said.emit(f"Saved {path.name}.")
        return True
