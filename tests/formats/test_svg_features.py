"""One box, one colour and one name, each written in the many ways that SVG and CSS allow."""

import pytest
import shapely

from marchland import limits
from marchland.errors import MarchlandError
from marchland.formats import xmltree
from marchland.formats.svg import shapes
from marchland.formats.svg.calc import without_calc
from marchland.formats.svg.shapes import Drawing
from marchland.importers.svg.text import texts_of
from tests.importers.drawings import box, svg


def drawing(body):
    return Drawing(xmltree.parse(svg(body).encode(), "test.svg"), "test.svg")


def styled(style, *place):
    return box("oak", *(place or (0, 0, 100, 100)), more=f'style="{style}"')


def too_large(style):
    return styled(style, 150, 0, 150, 150)


WINDOW = '<rect id="window" x="200" width="100" height="100" fill="white"/>'
BOXES = {
    "translate": styled("translate: 200px 0"),
    "capitals": styled("TRANSFORM: TRANSLATE(200PX)"),
    "calc": "<style>:root {--a: 50px}</style>" + styled("transform: translateX(calc(var(--a) * (1 + 3)))"),
    "em": styled("font-size: 20px; transform: translate(10em)"),
    "clamp": styled("transform: translate(clamp(0px, max(1px, 900px), min(200px, 300px)))"),
    "prefixed": too_large("-webkit-clip-path: inset(0 0 50px 50px)"),
    "inverted mask": '<filter id="f"><feColorMatrix values="-1 0 0 0 1 0 -1 0 0 1 0 0 -1 0 1 0 0 0 1 0"/>'
    f'</filter><mask id="m"><g filter="url(#f)">{WINDOW.replace("white", "black")}</g></mask>'
    + too_large("mask: url(#m)"),
    "3d": styled("transform: matrix3d(1,0,0,0,0,1,0,0,0,0,1,0,200,0,0,1)"),
    "origin": styled("transform: rotate(.5turn); transform-origin: 150px 50px"),
    "fill box": styled("scale: 2; transform-origin: center; transform-box: fill-box", 225, 25, 50, 50),
    "geometry": styled("x: 200px"),
    "inset": too_large("clip-path: inset(0 0 50px 50px)"),
    "xywh": too_large("clip-path: xywh(50px 0 100px 100px)"),
    "rect": too_large("clip-path: rect(0 auto 100px 50px)"),
    "clip of a use": f'<defs>{WINDOW}</defs><clipPath id="c"><use href="#window"/></clipPath>'
    + too_large("clip-path: url(#c)"),
    "mask": f'<mask id="m">{WINDOW}</mask><g mask="url(#m)">{too_large("")}</g>',
    "alpha mask": f'<mask id="m" style="mask-type:alpha">{WINDOW.replace("white", "black")}</mask>'
    + too_large("mask: url(#m)"),
    "viewport": f'<svg x="200" width="100" height="100" viewBox="0 0 5 5">{styled("", -5, 0, 20, 20)}</svg>',
    "symbol": f'<symbol id="s" viewBox="0 0 100 100">{styled("")}</symbol>'
    '<use href="#s" x="200" width="100" height="100"/>',
}


@pytest.mark.parametrize("way", BOXES)
def test_a_box_is_placed_and_clipped(way):
    (shape,) = drawing(BOXES[way]).shapes()
    assert shape.area.symmetric_difference(shapely.box(200, 0, 300, 100)).area < 1


@pytest.mark.parametrize(
    "css",
    [
        "rect {fill: oklch(0.817 0.062 243)}",
        "rect {fill: hsl(207deg 61% 77% / 100%)}",
        "rect {fill: #a0c8e8; fill: unheard-of(1)}",
        "rect {fill: color-mix(in srgb, #4191d1, white 50%)}",
        "svg {color: #a0c8e8} rect {fill: currentColor}",
        "rect {fill: #a0c8e8 !important} #oak {fill: tan}",
        "@layer a, b; @layer b {rect {fill: #a0c8e8}} @layer a {#oak {fill: tan}}",
        "svg {&amp; :is(rect) {fill: #a0c8e8}} @media print {#oak {fill: tan}}",
        "rect {fill: #a0c8e8} @media (width >= 5000px) {#oak {fill: tan}} #oak:hover {fill: tan}",
        "@supports not (fill: no(1)) {rect {fill: #a0c8e8}} @supports (fill: no(1)) {#oak {fill: tan}}",
        "@scope (svg) {rect {fill: #a0c8e8}}",
        "@namespace s url(http://www.w3.org/2000/svg); s|rect {fill: #a0c8e8}",
    ],
)
def test_the_cascade_gives_a_colour(css):
    (shape,) = drawing(f"<style>{css}</style>{styled('')}").shapes()
    assert shape.paint().colour == pytest.approx((160, 200, 232), abs=2)


@pytest.mark.parametrize("sum", ["1px + 1%", "1px * 1px", "1 / 0", "1 +", "", "red", "(" * 200 + "1" + " 2"])
def test_a_sum_that_cannot_be_worked_out_is_not_guessed(sum):
    assert without_calc(f"calc({sum})") is None


def pieces(*parts):
    return "".join(f'<text transform="translate({x} 50)">{words}</text>' for x, words in parts)


FRAME = '<defs><rect id="r" x="10" y="20" width="80" height="40"/></defs>'
NAMES = {
    "kerned": '<text y="50"><tspan x="30">A</tspan><tspan x="35.5">sh Vale</tspan></text>',
    "no space": '<text y="50" x="20 25.5 29.5 36.5 42 46 48">AshVale</text>',
    "lines": '<text y="45"><tspan x="50">Ash</tspan><tspan x="50" dy="1.2em">Vale</tspan></text>',
    "on a path": '<path id="p" d="M10 60Q50 30 290 60"/><text><textPath href="#p">Ash Vale</textPath></text>',
    "on its own path": '<text><textPath path="M10 60Q50 30 90 60">Ash Vale</textPath></text>',
    "along a measured path": '<path id="p" pathLength="1" d="M-300 50H300"/>'
    '<text><textPath href="#p" startOffset=".55">Ash Vale</textPath></text>',
    "squeezed": '<text x="20" y="50" font-size="40" textLength="50">Ash Vale</text>',
    "right to left": '<text x="88" y="50" direction="rtl">Ash Vale</text>',
    "kept line break": '<text x="50" y="40" style="font-size: 20px; white-space: pre">Ash\nVale</text>',
    "flowed": FRAME + '<text style="shape-inside: url(#r)">Ash Vale</text>',
    "halo": '<defs><text id="t" x="20" y="50">Ash Vale</text>'
    '</defs><use href="#t" stroke="white"/><use href="#t"/>',
    "html": '<foreignObject x="10" y="40" width="80" height="20">'
    '<div xmlns="http://www.w3.org/1999/xhtml">Ash<br/>Vale</div></foreignObject>',
    "fallback": '<switch><foreignObject width="100%"/><text x="20" y="50">Ash Vale</text></switch>',
    "letters": pieces(*zip((20, 25.5, 29.5, 34, 36.5, 42, 46, 48), "Ash Vale", strict=True)),
    "pieces": pieces((20, "A"), (25.5, "sh V"), (41.5, "ale")),
    "unseen characters": '<text x="20" y="50">As&#173;h&#160;Va&#8203;le</text>',
    "stretched": '<text x="20" y="50" xml:space="preserve">A s h   V a l e</text>',
}


@pytest.mark.parametrize("way", NAMES)
def test_a_name_is_read_whole_and_in_its_place(way):
    (text,) = texts_of(drawing(f'<g font-size="8">{NAMES[way]}</g>'), 1)
    assert text.words == "Ash Vale"
    assert shapely.box(10, 20, 90, 60).contains(shapely.Point(text.middle))


def test_each_path_of_one_text_has_its_own_name():
    runs = '<textPath path="M0 9H90">Shef\ufb01eld</textPath><textPath path="M0 99H90">York</textPath>'
    assert [text.words for text in texts_of(drawing(f"<text>{runs}</text>"), 1)] == ["Sheffield", "York"]


def test_a_clone_may_take_the_fill_of_its_use():
    body = f'<defs>{box("a", 0, 0, 9, 9, "context-fill")}</defs><use href="#a" fill="blue"/>'
    assert [shape.paint().colour for shape in drawing(body).shapes()] == [(0, 0, 255)]


def test_a_coastline_that_clips_every_province_counts_once_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "POINTS", 1000)
    coast = " ".join(f"{x},{50 + x % 2}" for x in range(301))
    clip = f'<clipPath id="c"><polygon points="{coast} 300,0 0,0"/></clipPath>'
    provinces = "".join(styled("clip-path: url(#c)", x, 0, 30, 100) for x in range(0, 300, 30))
    assert [round(shape.area.area) for shape in drawing(clip + provinces).shapes()] == [1515] * 10


def test_masks_that_multiply_are_refused(monkeypatch):
    monkeypatch.setattr(shapes, "_MAX_NESTED_PARTS", 100)
    parts = "".join(
        f'<rect width="9" height="9" transform="scale(1.{n})" mask="url(#NEXT)"/>' for n in range(9)
    )
    masks = "".join(f'<mask id="m{n}">{parts.replace("NEXT", f"m{n + 1}")}</mask>' for n in range(5))
    with pytest.raises(MarchlandError, match="nested too deep"):
        _ = drawing(masks + styled("mask: url(#m0)")).root.area
