"""The window: widgets only."""

from marchland.render.qt import hasten_imports
from marchland.ui.overrides import guard_all_overrides

hasten_imports()
guard_all_overrides()
