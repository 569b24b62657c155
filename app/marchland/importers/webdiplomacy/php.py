"""Parsing a PHP file into a syntax tree, with tree-sitter."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_php
from tree_sitter import Language, Node, Parser

from marchland import limits
from marchland.errors import MarchlandError
from marchland.importers.input_files import InputFile

_PHP = Language(tree_sitter_php.language_php())
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "$": "$"}


class NotData(MarchlandError):
    """Some PHP has a meaning that only running it would show."""


class Code(NamedTuple):
    """A node of a syntax tree, with the path of its file."""

    node: Node
    source: str

    @property
    def kind(self) -> str:
        return self.node.type

    @property
    def text(self) -> str:
        return (self.node.text or b"").decode()

    @property
    def where(self) -> str:
        return f"{self.source}, line {self.node.start_point[0] + 1}"

    @property
    def parts(self) -> list["Code"]:
        return [Code(child, self.source) for child in self.node.named_children if child.type != "comment"]

    def fields(self, name: str) -> list["Code"]:
        return [Code(child, self.source) for child in self.node.children_by_field_name(name)]

    def field(self, name: str) -> "Code":
        if found := self.fields(name):
            return found[0]
        raise self.not_data()

    def descendants(self, *kinds: str) -> Iterator["Code"]:
        """The nodes of those kinds, in the order of the text."""
        waiting = [self.node]
        while waiting:
            node = waiting.pop()
            if node.type in kinds:
                yield Code(node, self.source)
            waiting += reversed(node.named_children)

    def not_data(self) -> NotData:
        return NotData(f"{self.where}: `{_start_of(self.text)}` cannot be read as data, and PHP is never run")


def parse(file: InputFile) -> Code:
    text = file.text()
    limits.check(len(text), limits.PHP_CHARACTERS, "characters", file.source)
    # Editors count a lone CR as the end of a line, and tree-sitter does not.
    root = Code(Parser(_PHP).parse(re.sub(r"\r\n?", "\n", text).encode()).root_node, file.source)
    if root.node.has_error:
        node = root.node
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        fault = Code(node, file.source)
        what = f"`{node.type}` is missing" if node.is_missing else f"at `{_start_of(fault.text)}`"
        raise MarchlandError(f"{fault.where}: the PHP is broken: {what}")
    if not any(part.kind == "php_tag" for part in root.parts):
        raise MarchlandError(f"{file.source}, line 1: this is not PHP: it has no `<?php`")
    return root


def unescaped(text: str, quote: str) -> str:
    """What the text between single or double quotes stands for."""
    if "\\" not in text:
        return text
    if quote == "'":
        return re.sub(r"\\([\\'])", r"\1", text)
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)


def _start_of(text: str) -> str:
    words = " ".join(text[:200].split())
    return words if len(words) <= 50 else words[:50] + "…"
