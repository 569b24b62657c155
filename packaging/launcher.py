"""Where a bundle starts. It stands in for Python too, as Marchland starts children with `sys.executable`."""

import importlib
import multiprocessing
import runpy
import sys
from pathlib import Path

sys.path.append(str(Path(sys.executable).resolve().parent / "plugins"))
multiprocessing.freeze_support()

if sys.argv[1:3] == ["-P", "-m"]:
    del sys.argv[:3]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
elif sys.argv[1:2] == ["-P"]:
    del sys.argv[:2]
    runpy.run_path(sys.argv[0], run_name="__main__")
else:
    importlib.import_module("marchland.cli").main()
