"""The data in a map file: one element a line, each holding one value as JSON."""

import dataclasses
import re
import typing
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from html import escape
from typing import Annotated, Any

import msgspec
import numpy as np
from lxml import etree

from marchland import limits
from marchland.board import Power, Province, Setup, Unit, UnitKind, Variant
from marchland.board.variant_json import variant_json, with_variant
from marchland.decoding import without_surrogates
from marchland.errors import MarchlandError, about
from marchland.mapmodel import decorations
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import (
    Arc,
    Arrow,
    Artwork,
    Barrier,
    Canal,
    Cover,
    Georeference,
    Ground,
    ImportGuess,
    Layout,
    Look,
    Map,
    Point,
    Strait,
)
from marchland.mapmodel.validate import MAX_PAGE_STEPS

NAMESPACE = "urn:marchland:map"
VERSION = 2
"""Version 2 adds keys that have defaults. It also states the opacity of artwork as it is drawn."""
ADDED_LAYER = "Added in another program"
GROUND_ATTRIBUTE = f"{{{NAMESPACE}}}ground"
"""On each shape of the picture: the province, or the part of one, that it shows."""

_Step = Annotated[int, msgspec.Meta(ge=-MAX_PAGE_STEPS, le=MAX_PAGE_STEPS)]
_GroundName = Annotated[str, msgspec.Meta(pattern=r"^[^/]*(/(water|land|off))?\Z")]


@dataclass(frozen=True)
class _Page:
    size: Point
    grid: int
    wraps: bool = False
    georeference: Georeference | None = None


@dataclass(frozen=True)
class _Arc:
    left: _GroundName
    right: _GroundName
    steps: Annotated[list[_Step], msgspec.Meta(min_length=4)]
    """The first point, then the step to each next one."""


@dataclass(frozen=True)
class _Layer:
    image: str
    """The id of the picture's element that holds the bytes."""
    name: str
    media_type: Annotated[str, msgspec.Meta(pattern=r"^image/[a-z+]+\Z")]
    box: tuple[int, int, int, int]
    opacity: float = 1.0
    visible: bool = True
    reference: bool = False
    above: bool = False


_DECORATIONS: Mapping[str, type] = {
    kind.__name__.lower(): kind for kind in typing.get_args(decorations.Decoration)
}
_TYPES: Mapping[str, Any] = {
    "page": _Page,
    "setup": Setup,
    "variant": dict[str, Any],
    "look": Look,
    "power": Power,
    "kind": UnitKind,
    "unit": Unit,
    "province": Province,
    "layout": tuple[str, Layout],
    "canal": Canal,
    "strait": Strait,
    "arrow": Arrow,
    "barrier": Barrier,
    "artwork": _Layer,
    "guess": ImportGuess,
    **_DECORATIONS,
    "symbol": decorations.Symbol,
    "power-flag": decorations.Symbol,
    "font": decorations.FontFile,
    "locked": str,
    "arc": _Arc,
}
_WRAPPED = re.compile(r"\n\s*")
_DERIVED = {"army", "fleet"}


def ground_name(ground: Ground) -> str:
    return f"{ground.province}/{ground.cover}" if ground.cover else ground.province


def artwork_id(number: int) -> str:
    return f"marchland-artwork-{number}"


def data_lines(map: Map) -> Iterator[str]:
    yield f'<m:map version="{VERSION}">'
    for tag, value in _items(map):
        json = msgspec.json.encode(_to_json(value)).decode()
        legal = re.sub("[\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", json)
        yield f"<m:{tag}>{escape(legal, quote=False)}</m:{tag}>"
    yield "</m:map>"


def _items(map: Map) -> Iterator[tuple[str, object]]:
    yield "page", _Page(map.size, map.grid, map.wraps, map.georeference)
    yield "setup", replace(map.setup, powers=(), kinds=Setup().kinds, units=(), variant=Variant())
    if map.setup.variant:
        yield "variant", variant_json(map.setup.variant)
    yield "look", map.look
    board = derive(map)
    arcs = sorted(map.arcs, key=lambda arc: (arc.left, arc.right, arc.ends, arc.packed))
    layers = [
        _Layer(
            artwork_id(n),
            art.name,
            art.media_type,
            art.box,
            float(art.opacity),
            art.visible,
            art.reference,
            art.above,
        )
        for n, art in enumerate(map.artwork, 1)
    ]
    for tag, values in (
        ("power", map.setup.powers),
        ("kind", map.setup.kinds),
        ("unit", map.setup.units),
        ("province", [map.provinces[id] for id in sorted(map.provinces)]),
        ("layout", sorted(map.layouts.items())),
        ("canal", map.canals),
        ("strait", map.straits),
        ("arrow", map.arrows),
        ("barrier", map.barriers),
        ("artwork", layers),
        ("guess", map.import_guesses),
        *((type(thing).__name__.lower(), [thing]) for thing in map.decorations),
        ("symbol", map.symbols),
        ("power-flag", map.flags),
        ("font", [map.font] if map.font else []),
        ("locked", sorted(map.locked & map.provinces.keys())),
        ("army", [(start, sorted(ends)) for start, ends in sorted(board.army_links.items())]),
        ("fleet", [(start, sorted(ends)) for start, ends in sorted(board.fleet_links.items())]),
        ("arc", [_as_steps(arc) for arc in arcs]),
    ):
        yield from ((tag, value) for value in values)


def _as_steps(arc: Arc) -> _Arc:
    steps = np.diff(arc.points, axis=0, prepend=0).ravel().tolist()
    return _Arc(ground_name(arc.left), ground_name(arc.right), steps)


def _to_json(value: object) -> object:
    """A value as JSON's own types, without the fields that have their default."""
    if isinstance(value, int):
        return value
    if isinstance(value, str):
        return without_surrogates(value)
    if dataclasses.is_dataclass(value):
        present = ((field, getattr(value, field.name)) for field in dataclasses.fields(value))
        return {
            field.name: _to_json(part)
            for field, part in present
            if part not in (field.default, {}, Variant())
        }
    if isinstance(value, Mapping):
        return dict(sorted(value.items()))
    if isinstance(value, tuple):
        return [_to_json(part) for part in value]
    return str(value) if isinstance(value, Fraction) else value


def _fraction(_: type, value: object) -> Fraction:
    if not isinstance(value, str) or not re.fullmatch(r"\d{1,6}(/[1-9]\d{0,5})?", value):
        raise ValueError('Expected a strength such as "1" or "1/2"')
    return Fraction(value)


def read_data(data: etree._Element, source: str, images: Mapping[str, bytes]) -> Map:
    version = data.get("version", "")
    if not re.fullmatch(r"[1-9]\d{0,8}", version):
        raise MarchlandError(f"{source}, line {data.sourceline}: the map has no valid format version")
    if int(version) > VERSION:
        raise MarchlandError(
            f"{source}: saved by a newer Marchland (map format {version}; this one reads up to {VERSION})"
        )
    _check_size(data, source)
    items = _decoded(data, source)
    for tag in ("page", "setup", "look"):
        if len(items[tag]) != 1:
            raise MarchlandError(f"{source}, line {data.sourceline}: a map needs exactly one <{tag}>")
    provinces = {province.id: province for province in items["province"]}
    if len(provinces) < len(items["province"]):
        twice = next(province for province in items["province"] if provinces[province.id] is not province)
        raise MarchlandError(f"{source}: the province {twice.id} is given twice")
    (page,), (setup,), (look,) = items["page"], items["setup"], items["look"]
    for element, rules in zip(data.iterchildren("{*}variant"), items["variant"], strict=True):
        with about(f"{source}, line {element.sourceline}"):
            setup = with_variant(setup, rules)
    return Map(
        page.size,
        frozenset(items["arc"]),
        provinces,
        replace(setup, powers=tuple(items["power"]), kinds=tuple(items["kind"]), units=tuple(items["unit"])),
        page.grid,
        page.wraps,
        tuple(items["canal"]),
        tuple(items["strait"]),
        tuple(items["arrow"]),
        tuple(items["barrier"]),
        dict(items["layout"]),
        tuple(
            _artwork(art, images[art.image], int(version))
            for art in items["artwork"]
            if art.image in images  # One that was deleted in another program stays deleted.
        ),
        look,
        page.georeference,
        import_guesses=tuple(items["guess"]),
        decorations=tuple(items["decorations"]),
        symbols=tuple(items["symbol"]),
        flags=tuple(items["power-flag"]),
        font=next(iter(items["font"]), None),
        locked=frozenset(items["locked"]),
    )


def _artwork(art: _Layer, data: bytes, version: int) -> Artwork:
    """Version 1 drew all but a picture to trace at half of its opacity, which keeps its look."""
    halved = version == 1 and not art.reference and art.name != ADDED_LAYER and 0 <= art.opacity <= 1
    opacity = art.opacity / 2 if halved else art.opacity
    return Artwork(art.name, data, art.media_type, art.box, opacity, art.visible, art.reference, art.above)


def _check_size(data: etree._Element, source: str) -> None:
    """Check the limits before decoding anything. `validate` checks the others."""
    limits.check(len(data.findall("{*}province")), limits.PROVINCES, "provinces", source)
    numbers = sum((element.text or "").count(",") for element in data.iterchildren("{*}arc"))
    limits.check((numbers - len(data.findall("{*}arc"))) // 2, limits.POINTS, "points", source)
    others = (element for element in data.iterchildren("{*}*") if etree.QName(element).localname != "arc")
    limits.check(sum((e.text or "").count(",") for e in others), limits.POINTS, "values", source)


def _decoded(data: etree._Element, source: str) -> dict[str, list[Any]]:
    decoders = {tag: msgspec.json.Decoder(type, dec_hook=_fraction) for tag, type in _TYPES.items()}
    items = defaultdict(list)
    for element in data.iterchildren("{*}*"):
        tag = etree.QName(element).localname
        if tag in _DERIVED:
            continue
        try:
            if tag not in decoders:
                raise ValueError("not a part of a map")
            # Editors that wrap or indent long lines may do so inside a value, where JSON has no line breaks.
            value = decoders[tag].decode(_WRAPPED.sub(" ", element.text or ""))
            items["decorations" if tag in _DECORATIONS else tag].append(
                _arc(value) if tag == "arc" else value
            )
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise MarchlandError(f"{source}, line {element.sourceline}: bad <{tag}>: {error}") from None
    return items


def _arc(stored: _Arc) -> Arc:
    if len(stored.steps) % 2:
        raise ValueError("an x has no y")
    points = np.cumsum(np.array(stored.steps, dtype=np.int64).reshape(-1, 2), axis=0)
    if np.abs(points).max() > MAX_PAGE_STEPS:
        raise ValueError("it leaves the page")
    left, right = (name.partition("/") for name in (stored.left, stored.right))
    return Arc.between(points, Ground(left[0], Cover(left[2])), Ground(right[0], Cover(right[2])))
