"""What the editor lays over the map: the selection, split coasts, and all the links."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import cycle

from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from marchland.mapmodel.coasts import Coast, CoastFinder
from marchland.mapmodel.index import Arcs
from marchland.mapmodel.shapes import outline_arcs
from marchland.render.primitives import padded, rect_of
from marchland.render.terrain import bounds_around, provinces_within
from marchland.ui.canvas import pen
from marchland.ui.editor import marks
from marchland.ui.editor.links import paint_links
from marchland.ui.editor.state import EditorState
from marchland.ui.widgets.colours import tinted

_COAST_COLOURS = ("#0f6fde", "#f07800", "#0a9a6b", "#d6338a")
_PEN_PIXELS = 4


class Overlays(QObject):
    """Each is drawn again only where an edit changed it."""

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._editor = editor
        self._selected: Mapping[str, Arcs] = {}
        self._split = self._split_coasts()
        self._coasts_shown, self._links_shown = True, False
        editor.document.changed.connect(self._follow)
        editor.document.selection_changed.connect(self._show_selection)
        self._show_selection()
        self.show_coasts(True)

    def show_coasts(self, shown: bool, changed: Iterable[QRectF] | None = None) -> None:
        self._coasts_shown = shown
        self._editor.view.set_overlay(
            "coasts", self._paint_coasts if shown and self._split else None, changed
        )

    def show_links(self, shown: bool) -> None:
        self._links_shown, view = shown, self._editor.view
        paint = partial(paint_links, view.drawing, self._editor.document.board)
        view.set_overlay("links", paint if shown else None)

    def _follow(self) -> None:
        before, self._split = self._split, self._split_coasts()
        changed = [id for id in before.keys() | self._split.keys() if before.get(id) != self._split.get(id)]
        coasts = (coast for id in changed for split in (before, self._split) for coast in split.get(id, ()))
        self.show_coasts(self._coasts_shown, self._boxes(coast.arcs for coast in coasts))
        self._announce(before, sorted(changed))
        self._show_selection()
        if self._links_shown:
            self.show_links(True)

    def _split_coasts(self) -> Mapping[str, tuple[Coast, ...]]:
        shores, provinces = CoastFinder(self._editor.map), self._editor.document.board.provinces
        return {id: shores.coasts(id) for id, province in provinces.items() if province.coasts}

    def _announce(self, before: Mapping[str, tuple[Coast, ...]], changed: list[str]) -> None:
        """Report coasts that were split or joined, as that changes the orders that players must write."""
        provinces, news = self._editor.map.provinces, []
        renamed = {tuple(c.nodes for c in coasts) for id, coasts in before.items() if id not in provinces}
        for id in changed:
            now = self._split.get(id, ())
            is_new = tuple(coast.nodes for coast in now) not in renamed
            if id in provinces and len(now) != len(before.get(id, ())) and is_new:
                state = f"coasts {', '.join(coast.name for coast in now)}" if now else "no separate coasts"
                news.append(f"{provinces[id].name} now has {state}.")
        if news:
            self._editor.view.notify(
                " ".join(news) if len(news) < 4 else f"{len(news)} provinces’ coasts changed."
            )

    def _show_selection(self) -> None:
        before, map = self._selected, self._editor.map
        selection = self._editor.document.selection
        self._selected = {
            id: outline_arcs(map, id) for id in selection if len(selection) > marks.FEW_SELECTED
        }
        changed = self._boxes(arcs for _, arcs in before.items() ^ self._selected.items())
        self._editor.view.set_overlay("selection", self._paint_selection if self._selected else None, changed)

    def _boxes(self, outlines: Iterable[Arcs]) -> list[QRectF]:
        view = self._editor.view
        margin = _PEN_PIXELS / min(view.viewport.scale, view.viewport.fit_zoom)
        return [padded(rect_of(bounds_around(arcs)), margin) for arcs in outlines]

    def _near(self, painter: QPainter, area: QRectF) -> set[str]:
        return provinces_within(self._editor.map, padded(area, _PEN_PIXELS * marks.pixel(painter)))

    def _paint_selection(self, painter: QPainter, area: QRectF) -> None:
        provinces = self._selected.keys() & self._near(painter, area)
        marks.selection(painter, self._editor.view.drawing, provinces)

    def _paint_coasts(self, painter: QPainter, area: QRectF) -> None:
        for id in sorted(self._split.keys() & self._near(painter, area)):
            # On the seaward side alone, which leaves the shore and the coasts' tags as they are.
            sea = QPainterPath(self._editor.view.drawing.province_path(id))
            sea.addRect(padded(sea.controlPointRect(), _PEN_PIXELS * marks.pixel(painter)))
            painter.save()
            painter.setClipPath(sea, Qt.ClipOperation.IntersectClip)
            for coast, colour in zip(self._split[id], cycle(_COAST_COLOURS)):
                painter.strokePath(marks.outline_path(coast.lines), pen(tinted(colour, 0.45), 5))
            painter.restore()
