"""Where the maps and resources that come with Marchland are."""

from pathlib import Path

from marchland.files import is_file

_PACKAGE = Path(__file__).parent


def _folder(name: str) -> Path:
    """Inside the package when it is installed from a wheel, at the repository's root in a checkout."""
    packaged = _PACKAGE / name
    return packaged if packaged.is_dir() else _PACKAGE.parent.parent / name


def resource(*parts: str) -> Path:
    return _folder("resources").joinpath(*parts)


def bundled_maps() -> dict[str, Path]:
    """The bundled maps by name, the standard one first."""
    paths = sorted(_folder("maps").glob("*.svg"), key=lambda path: (path.stem != "standard", path.stem))
    return {path.stem: path for path in paths}


def map_path(name_or_path: str | Path) -> Path:
    """The path for a command's MAP argument. A file of that name wins over a bundled map."""
    path = Path(name_or_path)
    return path if is_file(path) else bundled_maps().get(str(name_or_path).lower(), path)


def is_bundled(path: Path) -> bool:
    return path.resolve().parent == _folder("maps").resolve()
