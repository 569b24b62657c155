"""Running Marchland in a child process that meets real trouble as it saves."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

_RUN = """
import sys
sys.path.insert(0, {root!r})
from tests.failures.subprocesses import {trouble} as trouble
from marchland.cli import main
from marchland.decoding import decode_text

decode_text(b"Loads chardet and its models, while their files can be read.", "")

def watch(event, arguments):
    if event == "open" and ".marchland-" in str(arguments[0]) and not begun:
        begun.append(True)
        trouble()

begun = []
sys.addaudithook(watch)
main(sys.argv[1:])
"""


def full_disk():
    """No file may grow past 200 bytes."""
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (200, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


def kill():
    """The system ends the process in the middle of a write, with no chance to clear up."""
    import resource
    import signal

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    full_disk()


def no_rights():
    """Root may write anywhere, so it becomes nobody."""
    import os

    if os.getuid() == 0:
        os.setuid(65534)


def troubled(trouble, *args, folder):
    """Runs a command. The trouble starts with its first save, when all that it needs has been loaded."""
    command = [sys.executable, "-c", _RUN.format(root=str(ROOT), trouble=trouble.__name__), *map(str, args)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
