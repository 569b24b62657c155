"""Traces vDiplomacy's pictures as a player sees them, and compares each with its true board.

Arguments: CHECKOUT [tuned|held-out|others]. CHECKOUT is a copy of Sleepcap/vDiplomacy.
The default is held-out.

The hash of a variant's name puts it in order. The tracer is tuned on the first 24. The next 16 are held out:
do not look at their pictures or their errors, and score them only when the tuning is over. Once they have
guided a change they count as tuned, and the next of the others take their place.

Names are compared with install.php, in full and then allowing short forms. Where a picture prints another
spelling, a right reading counts as wrong. Links that no picture shows count as missed.
"""

import hashlib
import html
import re
import sys
import tempfile
import time
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from PIL import Image

from marchland.board import Terrain
from marchland.errors import MarchlandError
from marchland.formats.importing import import_map
from marchland.mapmodel.derive import derive
from marchland.mapmodel.shapes import ground_at
from tools.benchmarks.truth import Comparison

_TERRITORY = re.compile(
    r"""array\(\s*(['"])(.+?)\1\s*,\s*['"](Land|Coast|Sea)['"]\s*,\s*['"](Yes|No)['"]\s*,(.*?)\)"""
)
_BORDER = re.compile(
    r"""array\(\s*(['"])(.+?)\1\s*,\s*(['"])(.+?)\3\s*,\s*['"](\w+)['"]\s*,\s*['"](\w+)['"]\s*\)"""
)
_COLOUR = re.compile(r"(\d+)\s*=>\s*array\(\s*(\d+)\s*,\s*(\d+)\s*,\s*(\d+)\s*\)")
_COAST = re.compile(r" \(.*Coast\)$")
_NAMED = "Hussite", "Modern2", "Hundred"
_TUNED, _HELD_OUT = 24, 16


@dataclass(frozen=True)
class Territory:
    is_sea: bool
    is_centre: bool
    at: tuple[int, int]
    owner: int


@dataclass(frozen=True)
class Variant:
    folder: Path
    territories: dict[str, Territory]
    borders: set[tuple[str, str]]

    def picture(self):
        """`mapNames.png` over `map.png`, in the owners' colours."""
        image = Image.open(self.folder / "resources" / "map.png")
        colours, palette = _colours(self.folder), image.getpalette()
        for each in self.territories.values():
            if not each.is_sea and each.owner in colours:
                index = 3 * image.getpixel(each.at)
                palette[index : index + 3] = colours[each.owner]
        image.putpalette(palette)
        image.info.pop("transparency", None)
        names = Image.open(self.folder / "resources" / "mapNames.png").convert("RGBA")
        names.putdata([(0, 0, 0, 0) if p[:3] == (255, 255, 255) else p for p in names.get_flattened_data()])
        return Image.alpha_composite(image.convert("RGBA"), names).convert("RGB")


def _php(path):
    text = path.read_bytes().decode("utf-8", "replace")
    return re.sub(r"(?s)/\*.*?\*/|//[^\n]*", "", text)


def _colours(folder):
    table = re.search(r"\$countryColors\s*=([^;]*)", _php(folder / "classes" / "drawMap.php"))
    return {int(n): [*map(int, rgb)] for n, *rgb in _COLOUR.findall(table[1] if table else "")}


def _name(text):
    return html.unescape(text.replace("\\", ""))


def read_variant(folder):
    install, territories = _php(folder / "install.php"), {}
    countries = re.findall(r"""['"](.+?)['"]""", _php(folder / "variant.php").partition("$countries")[2])
    for _, name, kind, supply, rest in _TERRITORY.findall(install):
        fields = [field.strip(" \t'\"") for field in rest.split(",")]
        if not fields[-1].isdigit():
            fields.insert(0, countries.index(fields[-1]) + 1 if fields[-1] in countries else 0)
        if not _COAST.search(name):
            owner, x, y = map(int, fields[:3])
            territories[_name(name)] = Territory(kind == "Sea", supply == "Yes", (x, y), owner)
    pairs = (
        sorted(_COAST.sub("", _name(end)) for end in (start, end))
        for _, start, _, end, *ways in _BORDER.findall(install)
        if "Yes" in ways
    )
    return Variant(folder, territories, {(a, b) for a, b in pairs if a != b and {a, b} <= territories.keys()})


def halves(checkout):
    """Return the variants to tune on, those to report on, and the rest. The hash of a name decides.

    A variant may be chosen if it has 30 to 200 provinces on one paletted picture, with its own names and
    colours, is no copy of Classic or of an earlier variant, and has few enough borders to be drawn on a page.
    """
    folders = sorted(
        (path.parents[1] for path in checkout.glob("variants/*/resources/mapNames.png")),
        key=lambda folder: (folder.name not in _NAMED, hashlib.sha256(folder.name.encode()).digest()),
    )
    chosen = []
    for folder in folders:
        pictures = [folder / "resources" / name for name in ("map.png", "mapNames.png")]
        needed = *pictures, folder / "install.php", folder / "classes" / "drawMap.php"
        if "Classic" in folder.name or not all(path.exists() for path in needed) or not _colours(folder):
            continue
        variant, (ground, names) = read_variant(folder), map(Image.open, pictures)
        own, count = variant.territories.keys(), len(variant.territories)
        if folder.name in _NAMED or (
            30 <= count <= 200
            and count < len(variant.borders) <= 3 * count - 6
            and (ground.mode, ground.size) == ("P", names.size)
            and all(
                x < ground.width and y < ground.height
                for x, y in (t.at for t in variant.territories.values())
            )
            and all(len(own & other.territories.keys()) < 0.8 * count for other in chosen)
        ):
            chosen.append(variant)
    return chosen[:_TUNED], chosen[_TUNED : _TUNED + _HELD_OUT], chosen[_TUNED + _HELD_OUT :]


class Traced(NamedTuple):
    """What the tracer made of a picture, by its own ids."""

    holders: dict[str, str]
    """For each true territory, the province in which its point lies."""
    names: dict[str, str]
    centres: set[str]
    borders: set[tuple[str, str]]


def _letters(name):
    plain = unicodedata.normalize("NFKD", re.sub(r"\(.*\)", "", name)).casefold()
    return re.findall(r"[a-z0-9]+", re.sub(r"[^\x00-\x7f]|'", "", plain))


def is_same_name(read, true):
    """Case, accents, punctuation and anything in brackets aside."""
    return "".join(_letters(read)) == "".join(_letters(true))


def is_short_for(read, true):
    """Many pictures print `Wal` or `Western Med`: words may be cut short, and a code may skip letters."""
    words, whole = _letters(read), _letters(true)
    if len(words) == 1 and len(words[0]) in (3, 4):
        return bool(re.match(".*".join(words[0]), "".join(whole)))
    if whole[-1:] in (["sea"], ["ocean"]) and len(words) < len(whole):
        whole = whole[:-1]
    return len(words) == len(whole) and all(b.startswith(a) for a, b in zip(words, whole, strict=True))


class Score(NamedTuple):
    borders: Comparison
    centres: Comparison
    exact_names: float
    names: float


def score(variant, traced):
    """A province with several territories stands for one. The borders of one with none are false."""
    true_of = {id: f"?{id}" for id in traced.names}
    for name, id in sorted(
        traced.holders.items(), key=lambda p: is_same_name(traced.names.get(p[1], ""), p[0])
    ):
        if id in true_of:
            true_of[id] = name
    # A key's swatches are territories too, so that they take the powers' colours, but they have no borders.
    played = {name for border in variant.borders for name in border}
    read = [(traced.names[id], name) for id, name in true_of.items() if name in played]
    return Score(
        Comparison({tuple(sorted((true_of[a], true_of[b]))) for a, b in traced.borders}, variant.borders),
        Comparison(
            {true_of[id] for id in traced.centres},
            {name for name, each in variant.territories.items() if each.is_centre},
        ),
        sum(is_same_name(*pair) for pair in read) / len(played),
        sum(is_same_name(*pair) or is_short_for(*pair) for pair in read) / len(played),
    )


def as_traced(variant, map):
    """Impassable ground is left out."""
    ids = {id for id, province in map.provinces.items() if province.terrain is not Terrain.IMPASSABLE}
    return Traced(
        {
            name: ground_at(map, [(part + 0.5) * map.grid for part in each.at]).province
            for name, each in variant.territories.items()
        },
        {id: map.provinces[id].name for id in ids},
        {id for id in ids if map.provinces[id].supply_centre},
        {(a, b) for a, others in derive(map).borders.items() for b in others if {a, b} <= ids},
    )


def main():
    if len(sys.argv) < 2:
        print("Skipped: it needs the path of a checkout of vDiplomacy.")
        return
    parts = dict(zip(("tuned", "held-out", "others"), halves(Path(sys.argv[1])), strict=True))
    print(f"{'':20}{'borders':>9}{'centres':>9}{'names':>9}{'or short':>9}{'CPU s':>9}")
    rows = []
    for variant in parts[sys.argv[2] if sys.argv[2:] else "held-out"]:
        with tempfile.TemporaryDirectory() as scratch:
            variant.picture().save(path := Path(scratch) / "map.png")
            start = time.process_time()
            try:
                map = import_map(path).map
            except MarchlandError as error:
                print(f"{variant.folder.name:20}refused, and left out of the mean: {error}")
                continue
            seconds = time.process_time() - start
        found = score(variant, as_traced(variant, map))
        rows.append((found.borders.f1, found.centres.f1, found.exact_names, found.names, seconds))
        _print_row(variant.folder.name, rows[-1])
    _print_row("mean", [fmean(column) for column in zip(*rows, strict=True)])


def _print_row(name, figures):
    print(f"{name:20}{''.join(f'{figure:9.3f}' for figure in figures)}", flush=True)


if __name__ == "__main__":
    main()
