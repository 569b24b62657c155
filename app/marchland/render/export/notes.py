"""A phase's report, or a seat's briefing, set under its picture."""

from collections.abc import Iterator, Sequence

from marchland.game.view import TextPanel
from marchland.render.ink import Ink
from marchland.render.lettering import Face, Label
from marchland.render.style import Style

# In units' widths.
_TEXT = 0.9
_LINE = 1.25
_INDENT = 0.8


def notes(texts: Sequence[TextPanel], style: Style, width: float, top: float) -> tuple[list[Ink], float]:
    """Each text under its title, and the height that they take."""
    unit, inks, y = style.unit, [], top
    for text in texts:
        y += 0.5 * _LINE * unit
        lines = [(0.0, line, Face.BOLD) for line in _wrapped(text.title, width, unit)]
        for paragraph in text.text.splitlines():
            wrapped = _wrapped(paragraph, width - 2 * _INDENT * unit, unit)
            lines += [(_INDENT * unit * bool(n), line, Face.ROMAN) for n, line in enumerate(wrapped)]
        for x, line, face in lines:
            label = Label((line,), _TEXT * unit, face).fitted(width - x)
            inks += label.starting(x, y + _LINE * unit / 2).inks(style.palette.ink)
            y += _LINE * unit
    return inks, y - top


def _wrapped(paragraph: str, width: float, unit: float) -> Iterator[str]:
    line = ""
    for word in paragraph.split():
        if line and Label((f"{line} {word}",), _TEXT * unit).extent[0] > width:
            yield line
            line = ""
        line = f"{line} {word}".lstrip()
    if line:
        yield line
