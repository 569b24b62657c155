"""Writing inks as PDF.

Qt's own writer repeats the whole map on every page, so that a game of forty phases takes over 100 MB.
Here whatever is drawn again is stored once.
"""

import zlib
from collections.abc import Iterable, Iterator

import numpy as np
from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainterPath, QTransform

from marchland.render.ink import Ink, Item, Picture, Stamp, elements_of

_CATALOGUE, _PAGES, _RESOURCES, _OPACITIES, _INFO = range(1, 6)
_POINTS = np.array([f"%.10g %.10g {operator}" for operator in ("m", "l", "", "", "c")], dtype=object)
_LONG_STREAM = 4_000_000
_WORTH_SHARING = 400
"""The length of a drawing's operators from which an object of its own is smaller than repeating it."""


class PdfFile:
    """Pages are measured in points from the top left. With one page there is nothing to `share`."""

    def __init__(self, title: str, share: bool) -> None:
        self._title, self._share = title, share
        self._objects: list[bytes] = [b""] * _INFO
        self._pages: list[int] = []
        self._opacities: set[int] = set()
        self._named: dict[str | int, int] = {}
        # By identity. Each entry holds its path, so that the identity stays its own.
        self._shapes: dict[int, tuple[QPainterPath, str]] = {}

    def drawn(self, items: Iterable[Item], transform: QTransform, clip: QPainterPath | None = None) -> str:
        """Operators for a page."""
        t = transform
        matrix = " ".join(f"{value:.8f}" for value in (t.m11(), t.m12(), t.m21(), t.m22(), t.dx(), t.dy()))
        return "\n".join([f"q {matrix} cm", self._clip(clip), *self._items(items, 1), "Q"])

    def add_page(self, size: QSizeF, drawings: Iterable[str]) -> None:
        width, height = size.width(), size.height()
        content = self._stream("", "\n".join([f"1 0 0 -1 0 {height:g} cm", *drawings]).encode())
        links = f"/Parent {_PAGES} 0 R /Resources {_RESOURCES} 0 R /Contents {content} 0 R"
        self._pages.append(
            self._add(f"<< /Type /Page {links} /MediaBox [0 0 {width:g} {height:g}] >>".encode())
        )

    def finished(self) -> bytes:
        kids = " ".join(f"{page} 0 R" for page in self._pages)
        named = " ".join(f"/X{number} {number} 0 R" for number in self._named.values())
        opacities = " ".join(f"/A{n} << /ca {n / 100:g} /CA {n / 100:g} >>" for n in sorted(self._opacities))
        title = self._title.encode("utf-16-be", errors="replace").hex()
        self._objects[:_INFO] = (
            f"<< {entries} >>".encode()
            for entries in (
                f"/Type /Catalog /Pages {_PAGES} 0 R",
                f"/Type /Pages /Count {len(self._pages)} /Kids [{kids}]",
                f"/ExtGState {_OPACITIES} 0 R /XObject << {named} >>",
                opacities,
                f"/Title <feff{title}> /Creator (Marchland)",
            )
        )
        file, offsets = bytearray(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"), []
        for number, body in enumerate(self._objects, 1):
            offsets.append(len(file))
            file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
        table, count = "".join(f"{offset:010} 00000 n \n" for offset in offsets), len(offsets) + 1
        trailer = f"<< /Size {count} /Root {_CATALOGUE} 0 R /Info {_INFO} 0 R >>"
        ending = f"xref\n0 {count}\n0000000000 65535 f \n{table}"
        ending += f"trailer\n{trailer}\nstartxref\n{len(file)}\n%%EOF\n"
        return bytes(file) + ending.encode()

    def _items(self, items: Iterable[Item], opacity: float) -> Iterator[str]:
        for item in items:
            if isinstance(item, Stamp):
                yield f"q 1 0 0 1 {item.at[0]:.2f} {item.at[1]:.2f} cm"
                yield from self._items(item.figure.inks, opacity * item.opacity)
                yield "Q"
            elif isinstance(item, Picture):
                box = item.bounds
                place = f"{box.width():.2f} 0 0 {-box.height():.2f} {box.left():.2f} {box.bottom():.2f} cm"
                yield f"q {self._opacity(item.opacity)} {place} /X{self._image(item.image)} Do Q"
            elif not item.path.isEmpty():
                yield self._shared(self._ink(item, opacity), item)

    def _ink(self, ink: Ink, opacity: float) -> str:
        """It states all of its own paint, as some readers let a shared drawing inherit none."""
        shape, parts = self._shape(ink.path), ["q", self._clip(ink.clip)]
        if ink.fill:
            parts += [self._colour(ink.fill, opacity), "rg", shape, f"f{_rule(ink.path)}"]
        if ink.stroke:
            parts += [self._colour(ink.stroke, opacity), f"RG 1 J 1 j {ink.width:.3f} w", shape, "S"]
        return " ".join([*parts, "Q"])

    def _shared(self, operators: str, ink: Ink) -> str:
        if not self._share or len(operators) < _WORTH_SHARING:
            return operators
        if operators not in self._named:
            box = ink.bounds.toAlignedRect().adjusted(-2, -2, 2, 2)
            bounds = f"/BBox [{box.left()} {box.top()} {box.right()} {box.bottom()}]"
            entries = f"/Subtype /Form {bounds} /Resources << /ExtGState {_OPACITIES} 0 R >>"
            self._named[operators] = self._stream(entries, operators.encode())
        return f"/X{self._named[operators]} Do"

    def _colour(self, name: str, opacity: float) -> str:
        c = QColor(name)
        return f"{self._opacity(opacity * c.alphaF())} {c.redF():.3f} {c.greenF():.3f} {c.blueF():.3f}"

    def _opacity(self, opacity: float) -> str:
        self._opacities.add(percent := round(100 * opacity))
        return f"/A{percent} gs"

    def _clip(self, path: QPainterPath | None) -> str:
        return "" if path is None else f"{self._shape(path)} W{_rule(path)} n"

    def _shape(self, path: QPainterPath) -> str:
        if id(path) not in self._shapes:
            elements = np.array(elements_of(path)).reshape(-1, 3)
            kinds = elements[:, 0].astype(int)
            kinds[1:][(kinds[1:] == 3) & (kinds[:-1] == 3)] = 4  # The last point of a curve.
            template = " ".join(_POINTS[kinds].tolist())
            self._shapes[id(path)] = path, template % tuple(elements[:, 1:].round(1).ravel().tolist())
        return self._shapes[id(path)][1]

    def _image(self, image: QImage) -> int:
        if (key := image.cacheKey()) not in self._named:
            plain = image.convertToFormat(QImage.Format.Format_RGBA8888)
            pixels = np.frombuffer(plain.constBits(), np.uint8).reshape(-1, 4)
            entries = f"/Subtype /Image /Width {image.width()} /Height {image.height()} /BitsPerComponent 8"
            mask = self._stream(f"{entries} /ColorSpace /DeviceGray", pixels[:, 3].tobytes())
            entries += f" /ColorSpace /DeviceRGB /SMask {mask} 0 R"
            self._named[key] = self._stream(entries, pixels[:, :3].tobytes())
        return self._named[key]

    def _stream(self, entries: str, data: bytes) -> int:
        packed = zlib.compress(data, 4 if len(data) > _LONG_STREAM else 6)
        heading = f"<< {entries} /Filter /FlateDecode /Length {len(packed)} >>"
        return self._add(heading.encode() + b"\nstream\n" + packed + b"\nendstream")

    def _add(self, body: bytes) -> int:
        self._objects.append(body)
        return len(self._objects)


def _rule(path: QPainterPath) -> str:
    return "*" if path.fillRule() is Qt.FillRule.OddEvenFill else ""
