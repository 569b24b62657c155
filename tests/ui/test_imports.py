from graphlib import TopologicalSorter

import grimp


def test_no_modules_of_the_window_import_each_other_in_a_cycle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    graph = grimp.build_graph("marchland", cache_dir=None)
    modules = graph.find_descendants("marchland.ui")
    imports = {module: graph.find_modules_directly_imported_by(module) & modules for module in modules}
    order = list(TopologicalSorter(imports).static_order())  # Raises CycleError, which names the cycle.
    assert order.index("marchland.ui.canvas.tool") < order.index("marchland.ui.canvas.view")
