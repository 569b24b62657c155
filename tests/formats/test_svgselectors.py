"""Selectors pick what cssselect's own search of the whole document does, in far fewer steps."""

from random import Random

import cssselect
import pytest
from lxml import etree

from marchland import limits
from marchland.formats.svgselectors import Selectors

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
    selectors, found = Selectors(root, "a.svg"), 0
    for _ in range(100):
        text = random.choice(PARTS)
        for _ in range(random.randrange(3)):
            text += f" {random.choice(' >+~')} {random.choice(PARTS)}"
        expected = set(root.xpath(cssselect.GenericTranslator().css_to_xpath(text)))
        assert picked(selectors, text) == expected, text
        found += bool(expected)
    assert found > 40


@pytest.mark.parametrize("text", ["g >", "g\\1 ", "g::before", "g:unheard-of", "g " * 5000], ids=len)
def test_what_cannot_be_read_or_is_no_element_picks_nothing(text):
    assert picked(Selectors(etree.fromstring("<svg><g/></svg>"), "a.svg"), text) == set()


@pytest.mark.parametrize("rule", ["path.p{}", "#all g > .p{}", ".g{} path", "g .g{0} .p{0}", ".g{} .same"])
def test_a_rule_for_each_shape_costs_a_few_steps_each(rule, monkeypatch):
    groups = "".join(f'<g class="g{n}"><path class="p{n} same"/></g>' for n in range(400))
    selectors = Selectors(etree.fromstring(f'<svg><g id="all">{groups}</g></svg>'), "a.svg")
    monkeypatch.setattr(limits, "STYLE_STEPS", 20 * 400)
    assert [len(picked(selectors, rule.format(n))) for n in range(400)] == [1] * 400
