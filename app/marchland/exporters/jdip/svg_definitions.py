"""The styles, symbols and sizes that jDip and the `diplomacy` package ask for by name."""

import copy
from collections.abc import Iterator

import numpy as np
from lxml import etree
from lxml.builder import ElementMaker

from marchland.board import NEUTRAL, Power
from marchland.bundled import resource
from marchland.exporters.reduced_map import ReducedMap, has_neutral_units
from marchland.formats import xmltree
from marchland.formats.xmltree import Element
from marchland.mapmodel.palette import Palette, mix_colours, theme_of
from marchland.mapmodel.shapes import unit_size

ARROWHEAD = "arrow"
NAMESPACES = {None: xmltree.SVG, "xlink": xmltree.XLINK, "jdipNS": "http://jdip.sourceforge.org/jdipNS"}
S = ElementMaker(namespace=xmltree.SVG, nsmap=NAMESPACES)
J = ElementMaker(namespace=NAMESPACES["jdipNS"], nsmap=NAMESPACES)

_RED = "#c0281e"
_UNITS = {f"{state}{kind}": 1.0 for state in ("", "Dislodged") for kind in ("Army", "Fleet", "Wing")}
_SIZES = _UNITS | {
    "BuildUnit": 1.6,
    "RemoveUnit": 1.2,
    "WaivedBuild": 1,
    "FailedOrder": 0.8,
    "SupplyCenter": 0.4,
}
"""In unit widths."""
_PACKAGE_SIZES = {"HoldUnit": 1.4, "SupportHoldUnit": 1.7, "ConvoyTriangle": 1.7}
_LINE, _SHADOW = 0.11, 0.18
"""The widths of an order's line and of its shadow, in unit widths."""


def number(value: float) -> str:
    return f"{value:.3f}".rstrip("0").rstrip(".")


def unit_width(reduced: ReducedMap) -> float:
    """The width of a unit, in page units."""
    return unit_size(reduced.map) / reduced.map.grid


def order_drawing(reduced: ReducedMap, for_package: bool) -> Element:
    def sizes(*parts: float) -> str:
        return ",".join(number(part * unit_width(reduced)) for part in parts)

    def stroke(style: str, shadow: str, reach: float) -> dict[str, str]:
        return {"deltaRadius": sizes(reach), "strokeCSSStyle": style, "hilightOffset": "0"} | {
            "hilightCSSClass": shadow
        }

    symbols = {name: (size, size) for name, size in _SIZES.items()}
    if for_package:
        symbols |= {name: (size, size) for name, size in _PACKAGE_SIZES.items()} | {
            "Stroke": (_LINE, _SHADOW)
        }
    supports = np.arange(4) * _LINE / 2
    graded = stroke("varwidthorder", "varwidthshadow", 0.1)
    graded |= {"widths": sizes(*supports + _LINE), "shadowWidths": sizes(*supports + _SHADOW)}
    return J.ORDERDRAWING(
        J.POWERCOLORS(*(J.POWERCOLOR(power=p.id.lower(), color=p.colour) for p in _sides(reduced))),
        *(J.SYMBOLSIZE(name=name, width=sizes(w), height=sizes(h)) for name, (w, h) in symbols.items()),
        *(J(order, deltaRadius="0") for order in ("BUILD", "REMOVE", "DISBAND", "WAIVE")),
        J.HOLD(graded),
        J.MOVE(graded, markerID=ARROWHEAD),
        J.RETREAT(stroke("retreatorder", "shadowdash", 0.1), markerID=ARROWHEAD),
        J.SUPPORT(stroke("supportorder", "shadowdash", 0.3), markerID=ARROWHEAD),
        J.CONVOY(stroke("convoyorder", "shadowdash", 0.3), markerID=ARROWHEAD),
    )


def definitions(reduced: ReducedMap, for_package: bool) -> Element:
    """The styles and the arrowhead, and for the `diplomacy` package the symbols. jDip has its own."""
    palette = theme_of(reduced.map.look).palette
    style = S.style(type="text/css")
    style.text = etree.CDATA("\n".join(["", *_styles(reduced), ""]))
    head = S.marker(
        S.path(d="M0 0L10 5L0 10L2 5z", fill=palette.ink),
        id=ARROWHEAD,
        viewBox="0 0 10 10",
        refX="5",
        refY="5",
        markerWidth="4",
        markerHeight="4",
        orient="auto",
    )
    return S.defs(style, head, *(_symbols(palette) if for_package else ()))


def _sides(reduced: ReducedMap) -> list[Power]:
    """The powers, and the one that jDip needs for neutral units."""
    neutral = [Power(NEUTRAL, "Neutral")] if has_neutral_units(reduced.board) else []
    return [*reduced.board.setup.powers, *neutral]


def _styles(reduced: ReducedMap) -> Iterator[str]:
    """Ground is drawn in grid steps, and orders on the page."""
    theme, unit = theme_of(reduced.map.look), unit_width(reduced)
    palette, edge = theme.palette, f"stroke-width:{number(unit_size(reduced.map) / 25)}"
    land, line = f"stroke:{palette.border};{edge}", f"fill:none;stroke-width:{number(unit * _LINE)}"
    yield f".water {{fill:{palette.sea};stroke:{palette.sea_border};{edge}}}"
    yield f".nopower {{fill:{palette.land};{land}}}"
    yield f".map-scenery {{fill:{palette.scenery};stroke:{palette.shore};{edge}}}"
    yield f".map-impassable {{fill:{palette.impassable};{land}}}"
    yield ".invisible {fill:#000000;fill-opacity:0;opacity:0}"
    yield f".unordered {{fill:{_RED}}}"
    yield f".scnopower {{fill:{palette.paper};stroke:{palette.ink}}}"
    yield ".varwidthorder {fill:none}"
    yield f".varwidthshadow {{fill:none;stroke:{palette.ink}}}"
    yield f".retreatorder {{{line}}}"
    yield f".supportorder {{{line};stroke-dasharray:{number(unit / 4)},{number(unit / 7)}}}"
    yield f".convoyorder {{{line};stroke-dasharray:{number(unit / 9)},{number(unit / 9)}}}"
    yield f".shadowdash {{fill:none;stroke:{palette.ink};stroke-width:{number(unit * _SHADOW)};opacity:0.3}}"
    for power in _sides(reduced):
        yield f".{power.id.lower()} {{fill:{mix_colours(palette.land, power.colour, theme.tint)};{land}}}"
        yield f".unit{power.id.lower()} {{fill:{power.colour}}}"
        yield f".sc{power.id.lower()} {{fill:{power.colour};stroke:{palette.ink}}}"


def _symbols(palette: Palette) -> Iterator[Element]:
    def symbol(id: str, *parts: Element) -> Element:
        return S.symbol(
            *parts, {"stroke-linejoin": "round"}, id=id, viewBox="-60 -60 120 120", overflow="visible"
        )

    def ring(**more: str) -> Element:
        return S.circle({"stroke-width": "7", "fill": "none"} | more, r="55")

    for kind in ("Army", "Fleet"):
        yield symbol(kind, figure := _figure(kind.lower(), palette))
        yield symbol(f"Dislodged{kind}", ring(stroke=_RED, fill=palette.paper), copy.deepcopy(figure))
    yield symbol("HoldUnit", ring())
    yield symbol("SupportHoldUnit", ring(**{"stroke-dasharray": "14,8"}))
    yield symbol("ConvoyTriangle", S.path({"stroke-width": "6"}, d="M0 -52L58 50H-58z", fill="none"))
    yield symbol("BuildUnit", ring(stroke=palette.ink, **{"stroke-dasharray": "5,7"}))
    yield symbol("RemoveUnit", S.path({"stroke-width": "13"}, d="M-45 -45L45 45M45 -45L-45 45", stroke=_RED))


def _figure(name: str, palette: Palette) -> Element:
    """One of our own units. Its body takes the fill of the power that it is drawn for."""
    fills = {"light": palette.paper, "dark": palette.ink, "line": "none"}
    figure = S.g({"stroke-width": "5"}, stroke=palette.ink)
    for part in xmltree.parse(resource("units", f"{name}.svg").read_bytes(), name).iterfind("*[@class]"):
        shape = dict(part.attrib)
        fill = fills.get(shape.pop("class"))
        figure.append(S(xmltree.local_name(part), shape, {"fill": fill} if fill else {}))
    return figure
