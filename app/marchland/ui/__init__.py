"""The window: widgets only."""

from marchland.ui.overrides import guard_all_overrides

guard_all_overrides()
