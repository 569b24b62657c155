"""A line as players send it, without its markup, bullet and comment; and its words, as names are compared."""

import html
import re
import unicodedata

from marchland.limits import LINE_LENGTH

_STRUCK = re.compile(r"~~.*?~~|\[s\].*?\[/s\]|<(s|del|strike)>.*?</\1>|<!--.*?-->|/\*.*?\*/", re.IGNORECASE)
_TAG_NAMES = (
    "b|i|u|p|li|ul|ol|br|em|tt|td|th|tr|div|pre|url|code|font|list|size|span|color|quote|table|center|"
    "strong|spoiler|blockquote"
)
_TAGS = re.compile(rf"\[/?(?:{_TAG_NAMES}|\*)(?:=[^\]]*)?\]|</?(?:{_TAG_NAMES}|h\d)\b[^<>]*>", re.IGNORECASE)
_CHAT_CODES = re.compile(r"<a?:\w+:\d+>|<@[!&]?\d+>|:flag_\w+:|\x1b\[[\d;]*m")
_EMPHASIS = re.compile(r"[*`\"“”]+|\|\||(?<![^\W_])_+|_+(?![^\W_])")
_BULLETS = re.compile(r"^(?:#\d+|[^\w+(\[]|\(?\d{1,3}[.):\]]|\[[ xX]?\]|[a-z]\)\s)*")
# With only a few words after it, an arrow may be a move written backwards: "Gas S Bre <- A Par".
_COMMENT = re.compile(r"#|//|%|<-(?=(?:\W*\b\w+\b){4})")
ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}")
REMARK = re.compile(r"\s*(?:#(?!\d)|//|%|;)")
"""How a line starts that is all comment."""


def plain(line: str) -> str:
    """A line without its markup, bullet, comment and whatever is struck out."""
    if len(line) > LINE_LENGTH:
        return line
    line = _unmarked(line)
    return " ".join(_COMMENT.split(_BULLETS.sub("", line), maxsplit=1)[0].split())


def is_remark(line: str) -> bool:
    """Whether a line holds nothing to read."""
    return bool(REMARK.match(line)) or not any(letter.isalnum() for letter in plain(line))


def fold(text: str) -> str:
    """In lower case and without accents, as names are compared."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def _unmarked(line: str) -> str:
    line = _TAGS.sub(" ", _STRUCK.sub(" ", _CHAT_CODES.sub(" ", line)))
    visible = (c for c in html.unescape(line) if unicodedata.category(c) != "Cf")
    return _EMPHASIS.sub(" ", "".join(visible))
