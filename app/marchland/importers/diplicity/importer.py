"""Finding a Diplicity variant's two files, and making a map of them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from marchland.board import Terrain
from marchland.errors import MarchlandError, about
from marchland.formats import json_limits
from marchland.formats.file_types import is_diplicity, is_own_export
from marchland.formats.svg.shapes import Drawing
from marchland.formats.xmltree import Element
from marchland.importers.diplicity import schema
from marchland.importers.diplicity.board import BoardReader
from marchland.importers.diplicity.rules import read_rules
from marchland.importers.input_files import SVG_SUFFIXES, InputFile, InputFiles
from marchland.importers.result import Imported, ImportOptions, Note, Source
from marchland.importers.svg.importer import DrawingImporter, import_shapes
from marchland.importers.svg.regions import Region
from marchland.importers.variant.colours import tone_down
from marchland.importers.variant.definition import Variant, choose_variant
from marchland.importers.variant.extras import apply_extras, read_extras
from marchland.importers.variant.importer import VariantImporter
from marchland.importers.variant.links import lost_links
from marchland.mapgen.inputs import Progress
from marchland.mapmodel.derive import derive
from marchland.mapmodel.model import Map

_PICTURES = (".dsvg", *SVG_SUFFIXES)


def find_variants(files: InputFiles) -> list[InputFile]:
    """The JSON files among those named, or beside a `.dsvg` that was named alone, or in a folder or zip."""
    if len(files.given) == 1 and (picture := files.given[0]).name.endswith(".dsvg"):
        files.add_folder_of(picture)
        stem = picture.name.removesuffix(".dsvg")
        for suffix in (".dvar", ".dvar.json", ".json"):
            if partner := files.named(stem + suffix, (suffix,)):
                return [partner]
        files.nearby = []
    return [*filter(_is_variant, files.given)] or [*filter(_is_variant, files.nearby)]


def _is_variant(file: InputFile) -> bool:
    return file.name.endswith(".dvar") or (file.name.endswith(".json") and is_diplicity(file.read()))


def import_diplicity(
    found: Sequence[InputFile], files: InputFiles, options: ImportOptions, progress: Progress
) -> Imported:
    if unused := [f for f in files.given if f.source != found[0].source and not f.name.endswith(_PICTURES)]:
        unused[0].read()  # If it is missing, that is the better message.
        raise MarchlandError(f"{unused[0].source}: a Diplicity variant is one JSON file and one SVG file")
    documents = [_read(file) for file in found]
    choices = [document.name for document in documents]
    number = choices.index(choose_variant(choices, options.variant, found[0].source))
    main, document = found[number], documents[number]
    reader = BoardReader(document, main.source)
    read_rules(document, variant := reader.variant)
    if not options.variant:
        variant.note_others(document.name, choices)

    files.add_folder_of(main)
    stem = main.name.rpartition(".")[0].removesuffix(".dvar")  # The site's download ends in .dvar.json.
    picture = files.require(main, "picture", [f"{stem}.d.svg", f"{stem}.svg", f"{stem}.dsvg"], _PICTURES)
    root = picture.xml()
    if own := is_own_export(root):
        _restore_extras(root, variant, picture.source)
    else:
        colours = tone_down([power.colour for power in variant.setup.powers])
        powers = (replace(p, colour=c) for p, c in zip(variant.setup.powers, colours, strict=True))
        variant.set_up(powers=tuple(powers))
    if _label_provinces(root, reader.places) and not options.layers:
        options = replace(options, layers=("provinces",))
    drawing = Drawing(root, picture.source)
    importer = _LinkedImporter if any(variant.links.values()) else _UnlinkedImporter
    imported = import_shapes(drawing, options, progress, importer(variant, drawing))
    if own:
        # The map draws for itself all that its own export shows, and its arrows and barriers are no news.
        notes = (*variant.notes, *lost_links(imported.map, variant))
        imported = replace(imported, map=replace(imported.map, artwork=()), notes=notes)
    return replace(imported, kind=Source.VARIANT, variants=tuple(choices))


def _read(file: InputFile) -> schema.Document:
    json_limits.check_size(data := file.text().encode(), file.source)
    with about(file.source):
        try:
            return schema.decode(data)
        except msgspec.DecodeError as error:
            cause = re.sub(
                r"byte (\d+)", lambda at: f"line {len(data[: int(at[1]) + 1].splitlines())}", str(error)
            )
            raise MarchlandError(f"not a whole Diplicity variant: {cause}") from None


def _restore_extras(root: Element, variant: Variant, source: str) -> None:
    if text := root.findtext(f"{{*}}metadata[@id='{schema.EXTRAS}']"):
        apply_extras(variant, read_extras(text, source), source)
        if (layer := root.find("{*}g[@id='provinces']")) is not None:
            layer.extend(root.findall(f".//{{*}}g[@id='{schema.IMPASSABLE}']/*"))


def _label_provinces(root: Element, places: dict[str, str]) -> bool:
    """Give the picture's provinces our ids. Returns whether it has the layer that the format asks for."""
    paths = root.findall("{*}g[@id='provinces']//{*}path")
    for path in paths:
        if (id := places.get(path.get("id", ""))) and id != path.get("id", "").upper():
            path.set("id", id)
    return bool(paths)


class _LinkedImporter(VariantImporter):
    def finish(self, map: Map, regions: Sequence[Region], typical: float) -> tuple[Map, list[Note]]:
        """The picture has no owners, so those that the JSON gave stay."""
        map, notes = super().finish(map, regions, typical)
        stated = self._variant.provinces
        provinces = {id: replace(p, owner=stated[id].owner) for id, p in map.provinces.items()}
        return replace(map, provinces=provinces), notes


class _UnlinkedImporter(VariantImporter):
    """For a JSON file that lists no links, which then come from the picture."""

    def finish(self, map: Map, regions: Sequence[Region], typical: float) -> tuple[Map, list[Note]]:
        variant = self._variant
        stated = {id: variant.provinces[id] for id in map.provinces}
        provinces = {
            id: replace(p, terrain=Terrain.SEA if p.terrain is Terrain.SEA else Terrain.LAND, coasts=())
            for id, p in stated.items()
        }
        map, notes = DrawingImporter.finish(self, replace(map, provinces=provinces), regions, typical)
        board = derive(map)
        stands = {unit: unit.at in board.links(board.kinds[unit.kind].moves) for unit in variant.setup.units}
        notes += [
            Note(f"The unit {unit} cannot stand there, so it was left out.")
            for unit in stands
            if not stands[unit]
        ]
        notes += [
            Note(f"The picture has no shape for {p.name}.")
            for id, p in variant.provinces.items()
            if id not in stated
        ]
        setup = replace(variant.setup, units=tuple(unit for unit in stands if stands[unit]))
        warning = Note(
            "This JSON file lists no links or rules, so the links are the picture's. "
            "The variant's .dvar file has them all."
        )
        return replace(map, setup=setup), [warning, *variant.notes, *notes]
