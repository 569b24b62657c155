"""The Linux bundle is built, moved, and used with no Python in reach."""

import ast
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"
LICENCES = ("LGPL-3.0.txt", "OFL-1.1.txt", "Python/LICENSE.txt", "shapely/LICENSE_GEOS", "numpy/LICENSE.txt")


@pytest.fixture
def bundle(tmp_path):
    if sys.platform != "linux":
        pytest.skip("only the Linux bundle is tested")
    if not (shutil.which("Xvfb") and shutil.which("objdump")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the packages xvfb and binutils")
    built = subprocess.run(
        [sys.executable, PACKAGING / "bundle.py", tmp_path], capture_output=True, text=True
    )
    if not os.environ.get("CI") and "is not installed" in built.stderr:
        pytest.skip(built.stderr)
    assert built.returncode == 0, built.stderr
    yield (folder := (tmp_path / "marchland").rename(tmp_path / "moved, à part"))
    shutil.rmtree(folder)


def import_statements():
    sources = [path for folder in ("app", "plugins") for path in (PACKAGING.parent / folder).rglob("*.py")]
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_bytes())))
    return sorted({ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)})


def test_the_bundle_plays_exports_and_shows_the_board(bundle, tmp_path):
    """One test, so that it is built once however the tests are shared out."""
    trial = runpy.run_path(str(PACKAGING / "trial.py"))
    (home := tmp_path / "home").mkdir()
    subprocess.run([bundle / "install.sh"], env={"HOME": str(home), "PATH": os.defpath}, check=True)
    program = home / ".local" / "bin" / "marchland"
    assert f'Exec="{program}" open %f' in (home / ".local/share/applications/marchland.desktop").read_text()

    trial["try_out"](program)

    shutil.copy(Path(__file__).with_name("probe.py"), bundle / "plugins")
    left_out = ("__future__", "onnxruntime", "rapidocr")  # The bundle lacks the extra `ocr`.
    statements = [line for line in import_statements() if not any(name in line for name in left_out)]
    (bundle / "plugins" / "all_imports.py").write_text("\n".join(statements))
    assert trial["Trial"](program, home).run("-P", "-m", "probe").endswith("[]\n")
    assert (home / "traced.svg").exists()
    assert [name for name in LICENCES if not (bundle / "licences" / name).is_file()] == []
    for plug_in in bundle.glob("_internal/PySide6/Qt/plugins/*/*.so"):
        needs = subprocess.run(["ldd", plug_in], capture_output=True, text=True).stdout.splitlines()
        assert [line for line in needs if "libQt" in line and "not found" in line] == [], plug_in.name
