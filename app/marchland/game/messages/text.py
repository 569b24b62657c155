"""Stripping markup, bullets and comments from a line, and splitting it into words."""

import html
import re
import unicodedata
from functools import lru_cache

from marchland.limits import LINE_LENGTH

BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}")
COMMENTED_OUT = re.compile(r"\s*(?:#(?!\d)|//|%|;)")
"""The start of a line that is all comment."""

_STRUCK_OUT = re.compile(
    r"~~.*?~~|\[(s|strike)\].*?\[/\1\]|<(s|del|strike)>.*?</\2>|<!--.*?-->|/\*.*?\*/", re.IGNORECASE
)
_TAG_NAMES = (
    "b|i|u|p|li|ul|ol|br|em|tt|td|th|tr|div|pre|url|code|font|list|size|span|color|quote|table|center|"
    "strong|spoiler|blockquote"
)
_TAGS = re.compile(
    rf"\[/?(?:{_TAG_NAMES}|\*)(?:=[^\]]*)?\]|</?(?:{_TAG_NAMES}|h\d)(?: [\w-]+=[^<>]*| ?/)?>", re.IGNORECASE
)
_ANGLE_BRACKETS = re.compile(r"[<«]{1,2}(?![-=3<])((?:[-=]>|[^<>«»])+)(?<![-=])[>»]{1,2}")
_CHAT_CODES = re.compile(r"<a?:\w+:\d+>|<@[!&]?\d+>|:flag_\w+:|\x1b\[[\d;]*m")
_EMPHASIS = re.compile(r"[*`\"“”]+|\|\||(?<![^\W_])_+|_+(?![^\W_])")
_BULLETS = re.compile(r"^(?:#\d+|[^\w+(\[]|\(?\d{1,3}[.):\]]|\[[ xX]?\]|[a-z]\)\s)*")
# With only a few words after it, an arrow may be a move written backwards: "Gas S Bre <- A Par".
_COMMENT = re.compile(r"#|//|%|<-+(?=(?:\W*\b\w+\b){4})")


@lru_cache(maxsize=256)
def split_comment(line: str) -> tuple[str, str]:
    """Return a line's text and its trailing comment, without markup, bullet or anything struck out."""
    if len(line) > LINE_LENGTH:
        return line, ""
    line = html.unescape(_TAGS.sub(" ", _STRUCK_OUT.sub(" ", _CHAT_CODES.sub(" ", line))))
    if not line.isascii():
        line = "".join(c for c in line if unicodedata.category(c) != "Cf")
    line = _BULLETS.sub("", _EMPHASIS.sub(" ", _ANGLE_BRACKETS.sub(r"(\1)", line)))
    text, comment, *_ = *_COMMENT.split(line, maxsplit=1), ""
    return " ".join(text.split()), comment.strip()


def plain(line: str) -> str:
    """Return a line without its markup, bullet, comment or anything struck out."""
    return split_comment(line)[0]


def is_remark(line: str) -> bool:
    """Return whether a line is blank, all decoration or all comment."""
    return bool(COMMENTED_OUT.match(line)) or not any(letter.isalnum() for letter in plain(line))


def fold(text: str) -> str:
    """Return a text in lower case and without accents, for comparing names."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))
