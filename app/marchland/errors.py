"""The one kind of error that is shown to people instead of a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class MarchlandError(Exception):
    """Bad input or a refused action. The message is one line that names the file, place and cause."""


@contextmanager
def about(source: object) -> Iterator[None]:
    """Names the file in a refusal from code that does not know it."""
    try:
        yield
    except MarchlandError as error:
        raise MarchlandError(f"{source}: {error}") from None
