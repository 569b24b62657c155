import math

import pytest

from marchland import limits
from marchland.errors import MarchlandError
from marchland.formats import xmltree
from marchland.formats.svg.shapes import Drawing

SPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


def drawing(body, page='viewBox="0 0 100 100"'):
    return Drawing(xmltree.parse(f"<svg {SPACES} {page}>{body}</svg>".encode(), "a.svg"), "a.svg")


def only(body, **page):
    (shape,) = drawing(body, **page).shapes()
    return shape


@pytest.mark.parametrize(
    ("body", "area", "bounds"),
    [
        ('<rect x="1" y="2" width="10" height="20"/>', 200, (1, 2, 11, 22)),
        ('<rect width="50%" height="25.4mm"/>', 50 * 96, (0, 0, 50, 96)),
        ('<rect width="40" height="40" rx="10"/>', 1200 + 100 * math.pi, (0, 0, 40, 40)),
        ('<circle cx="50" cy="50" r="20"/>', 400 * math.pi, (30, 30, 70, 70)),
        ('<ellipse cx="50" cy="50" rx="20" ry="10"/>', 200 * math.pi, (30, 40, 70, 60)),
        ('<polygon points="0,0 10,0 10,10 7"/>', 50, (0, 0, 10, 10)),
        ('<polyline points="0 0,10 0,10 10"/>', 50, (0, 0, 10, 10)),
        ('<path d="m10 10 10 0v10H10z m20 0h1e1v10h-10z"/>', 200, (10, 10, 40, 20)),
        ('<path d="M0,0l10-0-.0.5e1L0 5"/>', 50, (0, 0, 10, 5)),
        ('<path d="M0. 0.H10.V5.H0z"/>', 50, (0, 0, 10, 5)),
        ('<path d="M0 0H10V10zV10H-10z"/>', 100, (-10, 0, 10, 10)),
        ('<path d="M0 0H10V10H0L3"/>', 100, (0, 0, 10, 10)),
        ('<path d="M0 0H10V10H0H"/>', 100, (0, 0, 10, 10)),
        ('<path d="M0 0H10A0 5 0 0 1 10 10H0z"/>', 100, (0, 0, 10, 10)),
        ('<path d="M0 0Q5 0 10 0S10 5 10 10H0z"/>', 100, (0, 0, 10, 10)),
        ('<path d="M0 0C2 0 5 0 10 0T10 10H0z"/>', 100, (0, 0, 10, 10)),
        ('<path d="M0 0Q30 60 60 0z"/>', 1200, (0, 0, 60, 30)),
        ('<path d="M0 30q15 30 30 0t30 0z"/>', 600, (0, 15, 60, 45)),
        ('<path d="M0 30c0 20 30 20 30 0s30-20 30 0z"/>', 720, (0, 15, 60, 45)),
        ('<path d="M10 50a20 20 0 0140 0z"/>', 200 * math.pi, (10, 30, 50, 50)),
        ('<path d="M0 0H30V30H0zM10 10H20V20H10z"/>', 900, (0, 0, 30, 30)),
        ('<path d="M0 0H30V30H0zM10 10V20H20V10z"/>', 800, (0, 0, 30, 30)),
        ('<g fill-rule="evenodd"><path d="M0 0H30V30H0zM10 10H20V20H10z"/></g>', 800, (0, 0, 30, 30)),
        ('<path d="M0 0L20 20V0L0 20z"/>', 200, (0, 0, 20, 20)),
        (
            '<g transform="translate(50) scale(2,-1)">'
            '<rect transform="rotate(-90)" width="10" height="5"/></g>',
            100,
            (50, 0, 60, 10),
        ),
        ('<rect transform="skewX(45)" width="10" height="10"/>', 100, (0, 0, 20, 10)),
        ('<rect transform="matrix(1 2)" width="10" height="10"/>', 100, (0, 0, 10, 10)),
        (
            '<defs><rect id="a" width="5" height="5"/></defs>'
            '<use xlink:href="#a" x="5" transform="scale(2)"/>',
            100,
            (10, 0, 20, 10),
        ),
        (
            '<symbol id="a" viewBox="-1 -1 2 2"><rect x="-1" y="-1" width="2" height="2"/></symbol>'
            '<use href="#a" x="10" width="40" height="20"/>',
            400,
            (20, 0, 40, 20),
        ),
        (
            '<clipPath id="c"><rect width="5" height="50"/></clipPath>'
            '<g clip-path="url(#c)" transform="translate(1)"><rect width="10" height="10"/></g>',
            50,
            (1, 0, 6, 10),
        ),
        ('<switch><foreignObject/><rect width="2" height="2"/><circle r="9"/></switch>', 4, (0, 0, 2, 2)),
    ],
)
def test_shapes(body, area, bounds):
    shape = only(body).area
    assert shape.area == pytest.approx(area, rel=0.005)
    assert shape.bounds == pytest.approx(bounds, abs=0.02)


@pytest.mark.parametrize(
    ("page", "size", "corner"),
    [
        ('viewBox="-10,5,210,297" width="210mm" height="297mm"', (210, 297), (20, 5)),
        ('width="2in" height="72pt"', (192, 96), (10, 10)),
        ('width="100%" height="100%"', (30, 40), (10, 10)),
        ("", (30, 40), (10, 10)),
    ],
)
def test_pages(page, size, corner):
    shape = only('<rect x="10" y="10" width="20" height="30"/>', page=page)
    assert (shape.drawing.size, shape.area.bounds[:2]) == (size, corner)


def test_hidden_layers_are_walked():
    shape = only('<g style="display: none"><rect width="2" height="2"/></g>')
    assert (shape.hidden, shape.area.area) == (True, 4)


def test_the_cascade():
    sheet = "<style>/* } */ #b, .x {fill: blue} g > rect {fill: red} ?? {fill: grey}</style>"
    body = '<g fill="green"><rect fill="tan"/><rect id="b"/><rect class="x" style="fill:pink"/><path/></g>'
    assert [shape.style["fill"] for shape in drawing(sheet + body).shapes()] == [
        "red",
        "blue",
        "pink",
        "green",
    ]


@pytest.mark.parametrize(
    "body",
    [
        '<path d="M0 0L1e999 5 5 5z"/>',
        '<path d="M0 0C1e308 0 -1e308 5 5 5z"/>',
        '<path d="nonsense"/>',
        '<path d="H5V5z"/>',
        '<path d="M0 0A1e-200 1e200 0 0 1 5 0"/>',
        '<path d="M0 0A5 5 1e999 0 1 5 0"/>',
        '<polygon points="3"/>',
        '<circle r="-4"/>',
        '<rect width="-4" height="4"/>',
        '<rect width="4" height="4" transform="scale(0)"/>',
        '<g id="a"><use href="#a"/></g>',
        '<use href="other.svg#a"/>',
    ],
)
def test_what_a_browser_would_not_draw_is_empty(body):
    assert drawing(body).root.area.is_empty


def test_a_use_that_multiplies_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "DRAWING_PARTS", 500)
    levels = "".join(f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(12))
    with pytest.raises(MarchlandError, match="more than 500 parts"):
        drawing(f'<rect id="g0"/>{levels}')


def test_too_many_points_are_refused_before_any_path_is_parsed(monkeypatch):
    monkeypatch.setattr(limits, "POINTS", 100)
    with pytest.raises(MarchlandError, match="points, and the limit is 100"):
        drawing(f'<path d="M{"1 2 " * 60}"/>' * 2)


def test_deep_nesting_is_refused():
    with pytest.raises(MarchlandError, match="nested"):
        drawing("<g>" * 1500 + "</g>" * 1500)
