"""The editor's tools. Each turns gestures into one undoable edit."""
