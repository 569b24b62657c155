"""What a drawing shows and the import could not read is listed among the map's problems."""

import pytest

from marchland.formats.importing import import_map
from marchland.mapmodel.check import check
from tests.importers.drawings import LAND, LANDS, SEA, SEAS, box, boxes, plain, svg, text

ALL_BUT_OAK = boxes(SEAS, SEA) + box("ash", 0, 0, 100, 100) + box("elm", 100, 0, 100, 100)
SHIFT = '<filter id="f" x="0" y="0" width="2" height="1"><feOffset dx="50"/></filter>'
FADE = (
    '<linearGradient id="g"><stop offset=".33"/><stop offset=".34" stop-color="white"/></linearGradient>'
    '<mask id="m"><rect x="150" width="150" height="100" fill="url(#g)"/></mask>'
)
EDGED = plain(more='stroke="black"')
CASES = {
    "shows something outside": ALL_BUT_OAK + SHIFT + box("oak", 150, 0, 100, 100, more='filter="url(#f)"'),
    "shows something in Oak": ALL_BUT_OAK + FADE + box("oak", 150, 0, 150, 150, more='mask="url(#m)"'),
    "shows something in Wes": boxes(SEAS, more='style="filter: hue-rotate(170deg)"') + boxes(LANDS),
    "“fill: rgb(from blue r g b)” on line 1": boxes(SEAS, "rgb(from blue r g b)") + boxes(LANDS),
    "“clip-path: shape(from 0 0)”": plain(more='style="clip-path: shape(from 0 0)"'),
    "style rule “@container (width > 1px)”": "<style>@container (width > 1px) {}</style>" + plain(),
    "“offset-path: ray(0deg)”": plain(more='style="offset-path: ray(0deg)"'),
    "style sheet in another file": "<style>@import 'colours.css';</style>" + plain(),
    "a picture that is in another file": '<image href="back.png" width="300" height="200"/>' + plain(),
    "an animation on line 1,": plain() + '<set href="#oak" attributeName="display" to="none"/>',
    "an animation on line 1 and": "<style>rect {animation: slide 1s forwards}</style>" + plain(),
    "Wes is a sea with a supply centre": boxes(SEAS, SEA, more='class="sea"')
    + boxes(LANDS)
    + '<g id="centres"><circle cx="50" cy="103" r="4"/></g>',
    "oak is a thick line": ALL_BUT_OAK
    + f'<path id="oak" d="M200 50h100" stroke="{LAND}" stroke-width="100"/>',
    "A line like a border divides Ash": EDGED + '<path d="M50 0V100" fill="none" stroke="black"/>',
    "is also in Ash": plain() + text("Ashford", 50, 15) + text("Thorn", 50, 90),
}


def problems(tmp_path, body):
    (path := tmp_path / "woods.svg").write_text(svg(body), encoding="utf-8")
    return [problem.message for problem in check(import_map(path).map) if problem.code != "no-powers"]


@pytest.mark.parametrize("warning", CASES)
def test_a_disagreement_is_a_problem(tmp_path, warning):
    assert warning in " ".join(problems(tmp_path, CASES[warning]))


def test_an_animation_that_waits_for_the_pointer_is_no_problem(tmp_path):
    hover = '<set href="#oak" attributeName="fill" to="red" begin="mouseover"/>'
    assert problems(tmp_path, plain() + hover) == []


def test_shadows_and_gradients_are_no_problem(tmp_path):
    shade = f'<radialGradient id="g"><stop stop-color="{SEA}"/>'
    shade += '<stop offset="1" stop-color="#70a0e0"/></radialGradient>'
    lands = boxes(LANDS, more='stroke="black" style="filter: drop-shadow(2px 2px 2px black)"')
    assert problems(tmp_path, shade + boxes(SEAS, "url(#g)") + lands) == []
