"""The one kind of error that is shown to people instead of a traceback."""


class MarchlandError(Exception):
    """Bad input or a refused action. The message is one line that names the file, place and cause."""
