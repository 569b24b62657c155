"""The data in a map file: one element a line, each holding one value as JSON."""

import dataclasses
import re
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
from marchland.atlas.derive import derive
from marchland.atlas.model import (
    Arc,
    Arrow,
    Artwork,
    Barrier,
    Canal,
    Cover,
    Georeference,
    Ground,
    Layout,
    Look,
    Map,
    Point,
    Strait,
)
from marchland.atlas.validate import MAX_PAGE_STEPS
from marchland.board import Power, Province, Setup, Unit, UnitKind
from marchland.decoding import mended
from marchland.errors import MarchlandError

NAMESPACE = "urn:marchland:map"
VERSION = 1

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


_TYPES: Mapping[str, Any] = {
    "page": _Page,
    "setup": Setup,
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
        json = msgspec.json.encode(_plain(value)).decode()
        legal = re.sub("[\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", json)
        yield f"<m:{tag}>{escape(legal, quote=False)}</m:{tag}>"
    yield "</m:map>"


def _items(map: Map) -> Iterator[tuple[str, object]]:
    yield "page", _Page(map.size, map.grid, map.wraps, map.georeference)
    yield "setup", replace(map.setup, powers=(), kinds=Setup().kinds, units=())
    yield "look", map.look
    board = derive(map)
    arcs = sorted(map.arcs, key=lambda arc: (arc.left, arc.right, arc.ends, arc.packed))
    layers = [
        _Layer(
            artwork_id(n), art.name, art.media_type, art.box, float(art.opacity), art.visible, art.reference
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
        ("army", [(start, sorted(ends)) for start, ends in sorted(board.army_links.items())]),
        ("fleet", [(start, sorted(ends)) for start, ends in sorted(board.fleet_links.items())]),
        ("arc", [_stepped(arc) for arc in arcs]),
    ):
        yield from ((tag, value) for value in values)


def _stepped(arc: Arc) -> _Arc:
    steps = np.diff(arc.points, axis=0, prepend=0).ravel().tolist()
    return _Arc(ground_name(arc.left), ground_name(arc.right), steps)


def _plain(value: object) -> object:
    """A value as JSON's own types, without the fields that have their default."""
    if isinstance(value, str):
        return mended(value)
    if dataclasses.is_dataclass(value):
        present = ((field, getattr(value, field.name)) for field in dataclasses.fields(value))
        return {field.name: _plain(part) for field, part in present if part not in (field.default, {})}
    if isinstance(value, Mapping):
        return dict(sorted(value.items()))
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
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
            Artwork(
                art.name, images[art.image], art.media_type, art.box, art.opacity, art.visible, art.reference
            )
            for art in items["artwork"]
            if art.image in images  # One that was deleted in another program stays deleted.
        ),
        look,
        page.georeference,
    )


def _check_size(data: etree._Element, source: str) -> None:
    """Before any value is made. The rest of the limits are `validate`'s."""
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
            items[tag].append(_arc(value) if tag == "arc" else value)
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
