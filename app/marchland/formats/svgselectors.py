"""The elements that CSS selectors pick.

Illustrator writes a rule for each of thousands of classes, and XPath would search the whole document for
each. So a search starts from the elements that have the class or id, and what selectors share is found once.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import cssselect
from cssselect.parser import Class, CombinedSelector, Hash
from lxml import etree

from marchland import limits
from marchland.errors import MarchlandError
from marchland.formats.xmltree import Element

Specificity = tuple[int, int, int]
_Walk = Callable[[Element], Iterable[Element]]

_FEW = 100
"""Of a commoner class, it is quicker to look only inside what the rest of the selector picks."""
_BACK_AND_ON: Mapping[str, tuple[_Walk, _Walk]] = {
    " ": (lambda at: at.iterancestors(), lambda at: at.iterdescendants("{*}*")),
    ">": (lambda at: islice(at.iterancestors(), 1), lambda at: at.iterchildren("{*}*")),
    "~": (lambda at: at.itersiblings("{*}*", preceding=True), lambda at: at.itersiblings("{*}*")),
    "+": (
        lambda at: islice(at.itersiblings("{*}*", preceding=True), 1),
        lambda at: islice(at.itersiblings("{*}*"), 1),
    ),
}
"""For each combinator, where its left side may be, seen from its right; and the other way."""


class _AnyNamespace(cssselect.GenericTranslator):
    def xpath_element(self, selector: Any) -> Any:
        path = self.xpathexpr_cls()
        if selector.element:
            path.add_condition(f"local-name() = {self.xpath_literal(selector.element)}")
        return path


class Selectors:
    def __init__(self, root: Element, source: str) -> None:
        self._root, self._source = root, source
        self._known: dict[str, set[Element]] = {}
        self._steps = 0
        self._named: dict[str, list[Element]] = defaultdict(list)
        for element in root.iter("{*}*"):
            self._named[f"#{element.get('id', '')}"].append(element)
            for name in element.get("class", "").split():
                self._named[f".{name}"].append(element)

    def select(self, selectors: str) -> list[tuple[Specificity, Collection[Element]]]:
        """What each of a rule's selectors picks."""
        try:
            return [
                (selector.specificity(), list(self._counted(self._matching(selector.parsed_tree))))
                for selector in cssselect.parse(selectors)
                if not selector.pseudo_element
            ]
        except (cssselect.SelectorError, etree.XPathError, RecursionError, ValueError):
            return []  # A browser skips a rule that it cannot read, too.

    def _matching(self, tree: Any) -> set[Element]:
        if (key := repr(tree)) not in self._known:
            last = tree.subselector if isinstance(tree, CombinedSelector) else tree
            fits = etree.XPath(f"self::{_AnyNamespace().xpath(last)}", regexp=False)
            self._known[key] = set(filter(fits, self._counted(self._candidates(tree, _name(last)))))
        return self._known[key]

    def _candidates(self, tree: Any, name: str | None) -> Iterable[Element]:
        """Those in the right place for a selector's last part, whose class or id is `name`."""
        named = self._named.get(name, []) if name else self._root.iter("{*}*")
        if not isinstance(tree, CombinedSelector):
            return named
        before, (back, on) = self._matching(tree.selector), _BACK_AND_ON[tree.combinator]
        if name and len(self._named.get(name, [])) <= max(len(before), _FEW):
            return (element for element in named if not before.isdisjoint(self._counted(back(element))))
        return {element for start in self._counted(before) for element in self._counted(on(start))}

    def _counted(self, elements: Iterable[Element]) -> Iterator[Element]:
        for element in elements:
            self._steps += 1
            if self._steps > limits.STYLE_STEPS:
                what = f"more than the limit of {limits.STYLE_STEPS:,} elements"
                raise MarchlandError(f"{self._source}: its CSS rules must be tried on {what}")
            yield element


def _name(compound: Any) -> str | None:
    """A class or id that whatever it picks must have."""
    if isinstance(compound, Hash):
        return f"#{compound.id}"
    if isinstance(compound, Class):
        return f".{compound.class_name}"
    return _name(compound.selector) if hasattr(compound, "selector") else None
