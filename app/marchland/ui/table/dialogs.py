"""The small dialogs of Play mode. Each acts when it is accepted, and stays open if that is refused."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit, QSpinBox, QWidget

from marchland.errors import MarchlandError
from marchland.formats import game as game_format
from marchland.game import MASTER, PUBLIC, Mode, Session
from marchland.prose import capitalised
from marchland.ui.shell.actions import literal
from marchland.ui.shell.preferences import working_folder
from marchland.ui.shell.questions import FormDialog
from marchland.ui.shell.saving import file_stem
from marchland.ui.shell.widgets import label, label_for
from marchland.ui.table.seats import SeatsEditor
from marchland.ui.table.sitting import Sitting
from marchland.ui.tones import WARY, swatch_of, tone


class _Dialog(FormDialog):
    def __init__(self, parent: QWidget, sitting: Sitting, title: str, verb: str, text: str) -> None:
        super().__init__(parent, title, verb)
        self.sitting = sitting
        self.form.addRow(label(text))

    def accept(self) -> None:
        try:
            if self.do():
                super().accept()
        except MarchlandError as error:
            self.object_to(capitalised(str(error)))

    def do(self) -> bool:
        raise NotImplementedError

    def change(self, name: str, change: Callable[[Session], object]) -> bool:
        """Tried first, so that a refusal is shown here and not behind the dialog."""
        with self.sitting.rehearsal() as session:
            change(session)
        return self.sitting.change(name, change)


class EndDialog(_Dialog):
    def __init__(self, parent: QWidget, sitting: Sitting) -> None:
        text = "Tick the powers that share the draw. If only one is ticked, the others concede to it."
        super().__init__(parent, sitting, "Draw or concession", "End the Game", text)
        self.powers: dict[str, QCheckBox] = {}
        view = sitting.session.view(PUBLIC)
        for power, score in view.scores.items():
            name = f"{sitting.name(power)} ({score})" if view.ranked else sitting.with_player(power)
            box = self.powers[power] = QCheckBox(literal(name))
            box.setChecked(True)
            box.setIcon(swatch_of(sitting.board, power))
            self.form.addRow(box)

    def do(self) -> bool:
        sharing = [power for power, box in self.powers.items() if box.isChecked()]
        if not sharing:
            raise MarchlandError("tick at least one power")
        return self.change("Draw" if sharing[1:] else "Concession", lambda session: session.draw(sharing))


class ClockDialog(_Dialog):
    def __init__(self, parent: QWidget, sitting: Sitting) -> None:
        text = "Each power has this long for each phase. When its time is up, the orders given so far stand."
        super().__init__(parent, sitting, "Clock", "Set", text)
        minutes, seconds = divmod(sitting.session.table.clock or 0, 60)
        self.minutes, self.seconds = QSpinBox(maximum=999, value=minutes), QSpinBox(maximum=59, value=seconds)
        self.form.addRow("&Minutes", self.minutes)
        self.form.addRow("&Seconds", self.seconds)
        self.form.addRow(label("Leave both at 0 to play without a clock.", quiet=True))

    def do(self) -> bool:
        clock = self.minutes.value() * 60 + self.seconds.value() or None
        self.sitting.set_table(replace(self.sitting.session.table, mode=Mode.HOT_SEAT, clock=clock))
        return True


class SeatsDialog(_Dialog):
    def __init__(self, parent: QWidget, sitting: Sitting) -> None:
        text = "A seat that changes hands loses the orders given for it in this phase. Bots do not negotiate."
        super().__init__(parent, sitting, "Players and bots", "Seat Them", text)
        session = sitting.session
        self.editor = SeatsEditor(session.board, session.record.rules, session.bots)
        self.form.addRow(self.editor)
        self.caution = label()
        self.caution.setStyleSheet(f"color: {tone(WARY).name()}")
        self.form.addRow(self.caution)
        self.editor.changed.connect(self._caution)
        self._caution()

    def _caution(self) -> None:
        """An open table is the game master's, until there is one person left at it."""
        sitting, bots, text = self.sitting, self.editor.bots, ""
        people = [power for power in sitting.session.board.powers if power not in bots]
        if sitting.way is Mode.OPEN and bots and people and sitting.hides_from(people[0]):
            if people[1:]:
                text = "With several people, an open table shows every power's secrets. Hot seat does not."
            elif sitting.viewer == MASTER:
                text = (
                    "The open table has shown you every power's secrets. File > New Game deals unseen ones."
                )
        self.caution.setText(text)
        self.caution.setVisible(bool(text))
        self.resize(self.width(), self.heightForWidth(self.width()))

    def do(self) -> bool:
        def seat(session: Session) -> None:
            for power in session.board.powers:
                if (bot := self.editor.bots.get(power)) != session.bots.get(power):
                    session.set_bot(power, bot)

        return self.change("Change players", seat)


class BranchDialog(_Dialog):
    def __init__(self, parent: QWidget, sitting: Sitting) -> None:
        self._branch = sitting.session.record.branch
        super().__init__(parent, sitting, "Rename branch", "Rename", f"A new name for “{self._branch}”.")
        self.name = QLineEdit(self._branch, maxLength=60)
        self.name.selectAll()
        self.form.addRow("&Name", self.name)

    def do(self) -> bool:
        return self.change(
            "Rename branch", lambda session: session.rename_branch(self._branch, self.name.text())
        )


class DiceDialog(_Dialog):
    def __init__(self, parent: QWidget, sitting: Sitting, throws: tuple[str, ...]) -> None:
        text = "Type what was thrown at the table. A throw left at “From the seed” is made for you."
        super().__init__(parent, sitting, "Throws", "Resolve", text)
        self.throws = {name: QSpinBox(maximum=9999) for name in throws}
        for name, box in self.throws.items():
            box.setSpecialValueText("From the seed")
            self.form.addRow(label_for(box, sitting.name(name)), box)

    def do(self) -> bool:
        dice = {name: box.value() for name, box in self.throws.items() if box.value()}
        with self.sitting.rehearsal() as session:
            session.resolve(dice)
        self.sitting.resolve(dice)
        return True


class CopyDialog(_Dialog):
    def __init__(self, parent: QWidget, sitting: Sitting) -> None:
        text = "A copy holds this branch, without the seed or anyone else's secrets and unresolved orders."
        super().__init__(parent, sitting, "Save a player's copy", "Save…", text)
        self.viewer = QComboBox()
        for power in sitting.board.powers:
            if sitting.viewer in (MASTER, power):
                self.viewer.addItem(swatch_of(sitting.board, power), sitting.name(power), power)
        self.viewer.addItem("The public", PUBLIC)
        self.form.addRow("&For", self.viewer)

    def do(self) -> bool:
        document, viewer = self.sitting.document, self.viewer.currentData()
        whose = "".join(filter(str.isalnum, viewer)).lower() or "public"
        suggested = (document.path.parent if document.path else working_folder()) / (
            f"{file_stem(document)} {whose}{document.suffix}"
        )
        kinds = f"Marchland games (*{document.suffix})"
        name, _ = QFileDialog.getSaveFileName(self, "Save a player's copy", str(suggested), kinds)
        if not name:
            return False
        path = Path(name)
        if document.path and path.resolve() == document.path.resolve():
            raise MarchlandError(f"{path.name} is the game itself: give the copy another name")
        game_format.write(document.session, path, viewer)
        self.sitting.said.emit(f"Saved {path.name}.")
        return True
