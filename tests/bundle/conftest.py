def pytest_collection_modifyitems(items):
    """The bundle's test is the longest, so it starts first, and the other workers share out the rest."""
    items.sort(key=lambda item: item.path.name != "test_bundle.py")
