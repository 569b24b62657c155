from graphlib import TopologicalSorter

import grimp
import pytest


@pytest.mark.parametrize(("package", "annotations_count"), [("marchland.ui", True), ("marchland", False)])
def test_no_modules_import_each_other_in_a_cycle(package, annotations_count):
    """Imports inside functions count too."""
    graph = grimp.build_graph(
        "marchland", exclude_type_checking_imports=not annotations_count, cache_dir=None
    )
    modules = graph.find_descendants(package)
    imports = {module: graph.find_modules_directly_imported_by(module) & modules for module in modules}
    order = list(TopologicalSorter(imports).static_order())  # Raises CycleError, which names the cycle.
    assert order.index("marchland.ui.canvas.tool") < order.index("marchland.ui.canvas.view")
