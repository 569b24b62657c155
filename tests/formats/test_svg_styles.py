"""The index finds what cssselect2's search of the whole document does, in far fewer steps."""

from random import Random

import cssselect2
import pytest
from lxml import etree

from marchland import limits
from marchland.errors import MarchlandError
from marchland.formats.svg.styles import ElementIndex, StyleSheet

TAGS = ("g", "path", "rect")
PARTS = (*TAGS, "*", ".a", "g.b", ".a.c", ".rare", "#n7", "[class]", ".b:first-child", "path:not(.a)")


def picked(selectors, text):
    return {element for _, elements in selectors.select(text) for element in elements}


@pytest.mark.parametrize("seed", range(3))
def test_any_selector_picks_what_a_full_search_does(seed):
    random = Random(seed)
    elements = [root := etree.Element("svg")]
    for number in range(300):
        classes = " ".join(random.sample("abcd", 2)) + " rare" * (number % 40 == 0)
        parent = random.choice(elements[:60])
        parent.append(etree.Comment("between"))
        elements.append(etree.SubElement(parent, random.choice(TAGS), {"id": f"n{number}", "class": classes}))
    selectors, found = ElementIndex(root, "a.svg"), 0
    for _ in range(100):
        text = random.choice(PARTS)
        for _ in range(random.randrange(3)):
            text += f" {random.choice(' >+~')} {random.choice(PARTS)}"
        expected = {
            each.etree_element for each in cssselect2.ElementWrapper.from_xml_root(root).query_all(text)
        }
        assert picked(selectors, text) == expected, text
        found += bool(expected)
    assert found > 40


@pytest.mark.parametrize("text", ["g >", "g\\1 ", "g::before", "g:unheard-of", "g " * 1500], ids=len)
def test_what_cannot_be_read_or_is_no_element_picks_nothing(text):
    assert picked(ElementIndex(etree.fromstring("<svg><g/></svg>"), "a.svg"), text) == set()


@pytest.mark.parametrize("rule", ["path.p{}", "#all g > .p{}", ".g{} path", "g .g{0} .p{0}", ".g{} .same"])
def test_a_rule_for_each_shape_costs_a_few_steps_each(rule, monkeypatch):
    groups = "".join(f'<g class="g{n}"><path class="p{n} same"/></g>' for n in range(400))
    selectors = ElementIndex(etree.fromstring(f'<svg><g id="all">{groups}</g></svg>'), "a.svg")
    monkeypatch.setattr(limits, "STYLE_STEPS", 20 * 400)
    assert [len(picked(selectors, rule.format(n))) for n in range(400)] == [1] * 400


@pytest.mark.parametrize(
    ("selector", "body"),
    [
        ("rect g g g g g g g g", "<g>" * 60 + "</g>" * 60),
        ("rect ~ g", "<g/>" * 400),
        ("g:has(~ rect)", "<g/>" * 400),
        ("g:nth-last-of-type(2)", "<g/>" * 1000),
    ],
    ids=["backtracking", "earlier siblings", "later siblings", "counting siblings"],
)
def test_one_slow_selector_is_refused(selector, body, monkeypatch):
    monkeypatch.setattr(limits, "STYLE_STEPS", 10_000)
    with pytest.raises(MarchlandError, match="limit of 10,000 elements"):
        ElementIndex(etree.fromstring(f"<svg>{body}</svg>"), "a.svg").select(selector)


def fill(css, style=""):
    root = etree.fromstring(f"<svg><style>{css}</style><path class='a' style='{style}'/></svg>")
    return StyleSheet(root, "a.svg").style(root[1], {}).get("fill")


@pytest.mark.parametrize(
    ("css", "style", "expected"),
    [
        ("path {fill: red !important} .a {fill: blue}", "fill: tan", "red"),
        ("path {fill: red !important}", "fill: tan ! important", "tan"),
        (".a {fill: red} @media print {g {fill: none} .a {fill: white}}", "", "red"),
        ('.a {font-family: "}"; FILL: red}', "", "red"),
        ("", "/* fill: red; */ fill: /* x */ url(#sea)", "url(#sea)"),
        ("@import url(a.css); .a {fill: #1e3", "", "#1e3"),
        (".a {fill: red; fill: " + "(" * 5000, "", "red"),
        ("path:not(" * 300 + "g" + ")" * 300 + "{fill: red}", "", None),
    ],
    ids=range(8),
)
def test_css_is_read_as_a_browser_reads_it(css, style, expected):
    assert fill(css, style) == expected


def test_quotes_in_a_selector_stay_text():
    """cssselect2 compiles each selector to a Python expression."""
    root = etree.fromstring("<svg><g/><g/></svg>")
    root[1].set("id", "' or True or '")
    assert picked(ElementIndex(root, "a.svg"), """[id="' or True or '"]""") == {root[1]}


def test_an_embedded_font_does_not_count_towards_the_limit_on_css(monkeypatch):
    monkeypatch.setattr(limits, "STYLE_CHARACTERS", 100)
    assert fill(f"@font-face {{src: url(data:font/woff;base64,{'A' * 500})}} .a {{fill: red}}") == "red"
    with pytest.raises(MarchlandError, match="characters of CSS, and the limit is 100"):
        fill(".a {fill: red}" * 10)
