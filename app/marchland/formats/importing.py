"""`import_map` and its types, under the module name that programs import them from."""

from marchland.importers.dispatch import import_map
from marchland.importers.result import Imported, ImportOptions, Note, Source
from marchland.mapgen.inputs import GeneratorOptions
from marchland.mapmodel.model import Projection

__all__ = ["GeneratorOptions", "ImportOptions", "Imported", "Note", "Projection", "Source", "import_map"]
