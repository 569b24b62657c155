"""Charts and coloured maps as pictures that stand alone: with a title, a legend and what they rest on."""

from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QImage, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from marchland.atlas.model import Map
from marchland.render.drawing import Drawing
from marchland.ui.lab.legend import Legend
from marchland.ui.lab.lenses import Colouring, Key, undressed
from marchland.ui.lab.plots import Plot
from marchland.ui.lab.pointing import paint_tags
from marchland.ui.layouts import column
from marchland.ui.shell.widgets import label

_RATIO = 2
_MARGIN = 20
_CHART_WIDTH, _MAP_SIDE = 760, 1160


def chart_picture(plot: Plot, power: str, source: str) -> bytes:
    from marchland.ui.lab.chart import Chart

    chart = Chart(_RATIO)
    chart.setFixedWidth(_CHART_WIDTH)
    chart.draw(plot, power)
    return _picture(plot.title, plot.note, chart, list(plot.keys), source)


def map_picture(title: str, map: Map, colouring: Colouring, source: str) -> bytes:
    drawing = Drawing(undressed(map), colouring.scene, washes=colouring.washes)
    width = max(round(_MAP_SIDE * min(1, map.size[0] / map.size[1])), 1)
    image = drawing.image(width * _RATIO)
    image.setDevicePixelRatio(_RATIO)
    with QPainter(image) as painter:
        painter.scale(scale := width / drawing.page.width(), scale)
        paint_tags(drawing, colouring.tags, painter, drawing.page)
    holder = QLabel(pixmap=QPixmap.fromImage(image))
    holder.setFixedWidth(max(width, _CHART_WIDTH // 2))
    return _picture(title, colouring.title, holder, list(colouring.keys), source)


def _picture(title: str, note: str, body: QWidget, keys: list[Key], source: str) -> bytes:
    sheet, legend = QWidget(), Legend()
    legend.show_keys(keys)
    heads = [label(title, scale=1.3, bold=True), *([label(note)] if note else [])]
    sheet.setLayout(
        column(*heads, legend, body, label(source, quiet=True, scale=0.9), margin=_MARGIN, spacing=8)
    )
    sheet.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    width = body.width() + 2 * _MARGIN
    sheet.setFixedSize(width, sheet.heightForWidth(width))
    sheet.show()
    image = QImage(sheet.size() * _RATIO, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_RATIO)
    image.fill(QApplication.palette().color(QPalette.ColorRole.Window))
    sheet.render(image, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    sheet.hide()
    sheet.deleteLater()
    file = QBuffer()
    QPixmap.fromImage(image).save(file, "PNG")
    return bytes(file.data().data())
