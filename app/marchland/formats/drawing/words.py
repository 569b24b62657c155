"""What the ids, labels and classes in a drawing say."""

import re
import string
from functools import lru_cache

from marchland.formats.svgshapes import Node

_INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
_LABELS = (f"{_INKSCAPE}label", "data-name", "{http://www.serif.com/}id", "aria-label", "name")
_MADE_UP = re.compile(
    r"(path|rect(angle)?|polygon|polyline|line|circle|ellipse|oval|star|g|use|svg|text|tspan|image|shape|layer"
    r"|group|vector|fill|xmlid|svgid|(combined|compound)[ _-](shape|path)|ebene|calque|capa|livello)"
    r"(?<!^g$)([ _-]|\d|copy)*",
    re.IGNORECASE,
)
_LAYER = re.compile(r"(layer|ebene|calque|capa|livello)[\d_-]+|\w+Layer", re.IGNORECASE)
_REMEMBERED = 4096
_COMPASS = r"(?:[ns][ew]|[nsew])c"
_COAST = re.compile(
    rf"(.+?)(?:/(\w+)|[ _-]*[ _(-]({_COMPASS})\)?|[ _-]*\((north|south|east|west) coast\))", re.IGNORECASE
)

WATER = frozenset({"water", "waters", "sea", "seas", "seapoly", "ocean", "oceans", "lake", "lakes"})
LAND = frozenset({"land", "lands", "coast", "coastal", "inland", "nopower", "island", "islands"})
IMPASSABLE = frozenset(
    {"impassable", "impassables", "impassible", "unpassable", "unplayable", "inaccessible", "scenery", "shut"}
)
PROVINCES = frozenset(
    {"province", "provinces", "region", "regions", "territories", "spaces", "countries", "adjacencies"}
)
LETTERING = frozenset({"name", "names", "label", "labels", "title", "titles", "text"})
UNITS = frozenset({"unit", "units", "army", "armies", "fleet", "fleets"})
CENTRES = frozenset({"sc", "scs", "center", "centers", "centre", "centres", "supply", "dots"})
BACKDROP = frozenset({"background", "bg", "backdrop", "frame", "paper", "noise"})
ORNAMENT = frozenset(
    {"legend", "key", "logo", "compass", "banner", "banners", "cartouche", "decoration", "rings"}
)
SEA_NAMES = frozenset(
    {"sea", "ocean", "gulf", "bay", "channel", "strait", "straits", "bight", "sound"}
    | {"mare", "mer", "mar", "meer", "golfe", "golfo", "oceano", "ozean"}
    | {"atlantic", "pacific", "mediterranean", "skagerrak", "kattegat"}
)


@lru_cache(maxsize=_REMEMBERED)
def words(text: str) -> frozenset[str]:
    """The lower-case words of `Supply centres`, `supply-centres` or `SupplyCentres`."""
    return frozenset(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))


@lru_cache(maxsize=_REMEMBERED)
def key(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return re.sub(r"[\W_]+", "", text).casefold()


def given_id(node: Node) -> str:
    """The id, if a person chose it, without what Illustrator and jDip add."""
    id = re.sub(r"_x([0-9A-Fa-f]{2,4})_", lambda code: chr(int(code[1], 16)), node.element.get("id", ""))
    id = re.sub(r"_\d+_$|_\d{20,}_?$", "", id).lstrip("_")
    # Editors call only groups `g1`; on a shape, that is a square of a board.
    return id if node.is_shape and re.fullmatch(r"[gG]\d\d?|use|USE", id) else _chosen(id)


def given_label(node: Node) -> str:
    labels = (*map(node.element.get, _LABELS), node.element.findtext("{*}title"))
    return next((label for text in labels if text and (label := _chosen(text.lstrip("#")))), "")


def editors_label(node: Node) -> str:
    """What Inkscape lists it as, even if that is only `Layer 1`."""
    return " ".join(node.element.get(f"{_INKSCAPE}label", "").split())


def name_of(node: Node) -> str:
    return given_id(node) or given_label(node)


def node_words(node: Node) -> frozenset[str]:
    return words(f"{given_id(node)} {given_label(node)}")


def outlined_text(node: Node) -> str:
    """The words of a text that Inkscape turned into shapes, which keep them and its id."""
    was_text = node.tag != "text" and node.element.get("id", "").startswith(("text", "flowRoot"))
    return node.element.get("aria-label", "") if was_text else ""


def is_layer(node: Node) -> bool:
    """Saved as plain SVG, a layer keeps only its id."""
    marked = node.element.get(f"{_INKSCAPE}groupmode") == "layer"
    return marked or (node.tag == "g" and bool(_LAYER.fullmatch(node.element.get("id", ""))))


def split_coast(name: str) -> tuple[str, str]:
    """`spa/nc`, `spa-nc` and `Spain (north coast)` as the province and `NC`."""
    if not (match := _COAST.fullmatch(name)):
        return name, ""
    return match[1], (match[2] or match[3] or f"{match[4][0]}c").upper()


def is_abbreviation(text: str) -> bool:
    return len(text) <= 3 and text.isascii() and text.isalnum()


def capitalised(name: str) -> str:
    if not (name.isupper() or name.islower()):
        return name
    return re.sub(r" (Of|The|And)\b", lambda word: word[0].lower(), string.capwords(name))


def spelt_out(id: str) -> str:
    return " ".join(re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])", " ", id).split())


@lru_cache(maxsize=_REMEMBERED)
def _chosen(text: str) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return "" if _MADE_UP.fullmatch(text) or not key(text) else text
