"""Reading names and keywords from a drawing's ids, labels and classes."""

import re
import string
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote
from weakref import WeakKeyDictionary

from marchland.formats.svg.shapes import Node

_INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
_SOURCES_OF_ID = ("data-name", "{http://www.serif.com/}id")
"""Where Illustrator and Affinity keep the name that they made an id from."""
_CODES = ("data-code", "data-id", "data-abbr", "data-province", "data-territory")
"""Where a web page keeps the `PAR` of an id such as `province-PAR`."""
_TITLES = ("title", "data-title", "data-label", "{http://www.w3.org/1999/xlink}title")
_LABELS = (
    f"{_INKSCAPE}label",
    *_SOURCES_OF_ID,
    "{http://vectornator.io}layerName",
    "aria-label",
    "name",
    *_TITLES,
)
_NAME_PROPERTY = re.compile(r"data-(name|nom|nombre|region|state|country)(?:[_-]\w+)?", re.IGNORECASE)
_GENERATED_ID = re.compile(
    r"<?(path|rect(angle)?|polygon|polyline|line|circle|ellipse|oval|star|g|use|svg|text|tspan|image|shape"
    r"|layer|group|vector|fill|xmlid|svgid|(combined|compound)[ _-](shape|path)|ebene|calque|capa|livello"
    r"|(mask|clip[ _-]path)[ _-]group|(frame|artboard|page|patch|arrow|id|surface)(?=[ _-]?\d)|curves?"
    r"|subtract|intersect|exclude|pfad|gruppe|rechteck|tracé|groupe|trazado|grupo|tracciato|gruppo"
    r"|パス|контур)(?<!^g$)>?([ _-]|\d|copy|\(stroke\))*"
    r"|(\w+-)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{8,}",
    re.IGNORECASE,
)
_LAYER = re.compile(r"(layer|ebene|calque|capa|livello)[\d_-]+|\w+Layer", re.IGNORECASE)
_CACHE_SIZE = 4096
_COASTS: WeakKeyDictionary[Node, dict[str, set[str]]] = WeakKeyDictionary()
_WORDS_AROUND: WeakKeyDictionary[Node, frozenset[str]] = WeakKeyDictionary()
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
LABELS = frozenset({"name", "names", "label", "labels", "title", "titles", "text"})
UNITS = frozenset({"unit", "units", "army", "armies", "fleet", "fleets"})
CENTRES = frozenset({"sc", "scs", "center", "centers", "centre", "centres", "supply", "dots"})
BACKGROUND = frozenset({"background", "bg", "backdrop", "frame", "paper", "noise"})
LAKES = frozenset({"lake", "loch", "lough", "lac", "lago", "lagoon", "reservoir"})
ISLANDS = frozenset({"island", "islands", "isle", "isles", "archipelago"})
ARROWS = frozenset({"arrow", "arrows", "bridge", "bridges", "crossing", "crossings", "links", "connections"})
DECORATION = frozenset(
    {"legend", "key", "logo", "compass", "banner", "banners", "cartouche", "decoration", "rings"}
)
NOT_PROVINCES = LABELS | UNITS | CENTRES | DECORATION
SEA_NAMES = frozenset(
    {"sea", "ocean", "gulf", "bay", "channel", "strait", "straits", "bight", "sound"}
    | {"mare", "mer", "mar", "meer", "golfe", "golfo", "oceano", "ozean"}
    | {"atlantic", "pacific", "mediterranean", "skagerrak", "kattegat"}
)


@lru_cache(maxsize=_CACHE_SIZE)
def words(text: str) -> frozenset[str]:
    """Split `Supply centres`, `supply-centres` or `SupplyCentres` into lower-case words."""
    return frozenset(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))


@lru_cache(maxsize=_CACHE_SIZE)
def key(text: str) -> str:
    """Normalise a name, so that two spellings of it compare equal."""
    return re.sub(r"[\W_]+", "", text).casefold()


def given_id(node: Node) -> str:
    """Return a node's id if a person chose it, without the escapes and suffixes of Illustrator and jDip."""
    element = node.element
    id = re.sub(r"_x([0-9A-Fa-f]{2,4})_", lambda code: chr(int(code[1], 16)), element.get("id", ""))
    id = re.sub(r"_\d+_$|_\d{20,}_?$", "", id).lstrip("_")
    # Figma, which gives the page no fill, numbers layers of one name, and calls joined shapes Union.
    stem = re.sub(r"_\d+$", "", id)
    if node.drawing.root.element.get("fill") == "none":
        id = "" if stem == "Union" else id if node.drawing.target(f"#{stem}") is None else stem
    id = next(
        (code for code in codes_of(node) if re.search(rf"[ _-]{re.escape(code)}$", id, re.IGNORECASE)), id
    )
    id = id if _unless_generated(id) or not node.is_shape else next(iter(codes_of(node)), id)
    source = next(filter(None, map(element.get, _SOURCES_OF_ID)), "")
    if source and _ascii_key(source) in (_ascii_key(id), _ascii_key(id).rstrip(string.digits)):
        id = id if key(id) == key(source) else source
    # Drawing programs generate `g1` only for groups. On a shape, it names a square of a board.
    return id if node.is_shape and re.fullmatch(r"[gG]\d\d?|use|USE", id) else _unless_generated(id)


def codes_of(node: Node) -> list[str]:
    """Return the ids by which a web page's script would know a node's province."""
    return list(filter(None, map(node.element.get, _CODES)))


def _ascii_key(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text.lower())


def given_label(node: Node) -> str:
    element = node.element
    labels = [*map(element.get, _LABELS), element.findtext("{*}title")]
    labels += [value for name, value in element.items() if _NAME_PROPERTY.fullmatch(name)]
    if (classes := element.get("class", "")).istitle() and _has_named_sibling(node):
        labels.append(classes)  # As Simplemaps names each island of a country.
    return next((label for text in labels if text and (label := _unless_generated(text.lstrip("#")))), "")


def _has_named_sibling(node: Node) -> bool:
    beside = (
        node.parent.children[:20] if node.parent and not node.drawing.sheet.declared(node.element) else []
    )
    return any("name" in other.element.attrib for other in beside)


def inkscape_label(node: Node) -> str:
    """Return a node's Inkscape label, even if that is only `Layer 1`."""
    return " ".join(node.element.get(f"{_INKSCAPE}label", "").split())


def name_of(node: Node) -> str:
    return given_id(node) or given_label(node)


def node_words(node: Node) -> frozenset[str]:
    """Return the words of a node's names. In `Spain (sc)` the coast is left out, or it would be a centre."""
    found = words(re.sub(r"\(sc\)|/sc\b", "", f"{given_id(node)} {given_label(node)}", flags=re.IGNORECASE))
    return found - {"sc"} if "sc" in found and is_coast(node) else found


def words_around(node: Node) -> frozenset[str]:
    """Return the words of a node's names, and of its groups' and layers'."""
    if node.parent and node not in _WORDS_AROUND:
        _WORDS_AROUND[node] = node_words(node) | words_around(node.parent)
    return _WORDS_AROUND.get(node, frozenset())


def is_coast(node: Node) -> bool:
    """Whether its name ends in a coast, and a node beside it names another coast of the same province."""
    province, coast = split_coast(name_of(node))
    return bool(coast and node.parent and _coasts_in(node.parent)[province] - {coast})


def _coasts_in(group: Node) -> dict[str, set[str]]:
    if group not in _COASTS:
        _COASTS[group] = defaultdict(set)
        for province, coast in map(split_coast, map(name_of, group.children)):
            _COASTS[group][province] |= {coast} - {""}
    return _COASTS[group]


def outlined_text(node: Node) -> str:
    """Return the words of a text that Inkscape converted to paths, which keep them in `aria-label`."""
    was_text = node.tag != "text" and node.element.get("id", "").startswith(("text", "flowRoot"))
    return node.element.get("aria-label", "") if was_text else ""


def is_layer(node: Node) -> bool:
    """Whether a node is a layer. In a file saved as plain SVG, only its id shows that."""
    marked = node.element.get(f"{_INKSCAPE}groupmode") == "layer"
    return marked or (node.tag == "g" and bool(_LAYER.fullmatch(node.element.get("id", ""))))


def split_coast(name: str) -> tuple[str, str]:
    """Split `spa/nc`, `spa-nc` or `Spain (north coast)` into the province and `NC`."""
    if not (match := _COAST.fullmatch(name)):
        return name, ""
    return match[1], (match[2] or match[3] or f"{match[4][0]}c").upper()


def is_abbreviation(text: str) -> bool:
    return len(text) <= 3 and text.isascii() and text.isalnum()


def capitalised(name: str) -> str:
    if not (name.isupper() or name.islower()):
        return name
    name = re.sub(r"(?<![\w'’])\w|(?<=\b[dlo]['’])\w", lambda first: first[0].upper(), name.lower())
    return re.sub(r" (Of\b|The\b|And\b|D['’])", lambda word: word[0].lower(), " ".join(name.split()))


def id_to_words(id: str, has_real_hyphens: bool = False) -> str:
    if " " in id and "_" not in id:
        return id  # It is as a person typed it.
    id = id if has_real_hyphens and not id.islower() else id.replace("-", " ")
    return " ".join(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", id).split())


def tidied(text: str) -> str:
    with suppress(
        UnicodeError
    ):  # Figma, and converters of shapefiles, write each byte of UTF-8 as a character.
        text = text.encode("latin-1").decode()
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


@lru_cache(maxsize=_CACHE_SIZE)
def _unless_generated(text: str) -> str:
    """Tidy a name, or return nothing if a drawing program generated it."""
    text = tidied(unquote(text))
    return "" if _GENERATED_ID.fullmatch(text) or not key(text) else text
