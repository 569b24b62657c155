# PyInstaller freezes only Python and its standard library; bundle.py adds the rest, and says why.
import glob
import os
import sys

UNWANTED = """
    antigravity curses _curses _curses_panel dbm _dbm _gdbm distutils ensurepip idlelib lib2to3 nis pydoc_data
    readline setuptools sqlite3 _sqlite3 ssl _ssl test this tkinter _tkinter turtle turtledemo venv _crypt crypt
    aifc audioop cgi cgitb imaplib mailbox msilib nntplib ossaudiodev poplib smtpd smtplib sunau telnetlib
    shelve winsound wsgiref xmlrpc
""".split()
PACKAGES = "collections concurrent ctypes email http importlib json logging multiprocessing urllib xml".split()
# Qt needs these on X11, and many desktops lack them. The rest of X11, OpenGL and fonts must be the system's.
XCB = "cursor.so.0 icccm.so.4 image.so.0 keysyms.so.1 render-util.so.0 util.so.1".split()

standard = sorted(name for name in sys.stdlib_module_names if name not in UNWANTED and name[0] != "_")
for package in PACKAGES:
    folder = os.path.dirname(os.__file__)
    for path in glob.glob(f"{package}/**/[a-z]*.py", root_dir=folder, recursive=True):
        if "test" not in path and "macholib" not in path:
            standard.append(path.removesuffix(".py").replace(os.sep, "."))
standard += ["__future__", "unittest.mock"]

libraries = []
if sys.platform == "linux":
    from PyInstaller.depend.bindepend import resolve_library_path

    for name in XCB:
        if not (path := resolve_library_path(f"libxcb-{name}")):
            sys.exit(f"libxcb-{name} is not installed; `marchland play standard` names its package.")
        libraries.append((path, "."))

found = Analysis(["launcher.py"], binaries=libraries, hiddenimports=standard, excludes=UNWANTED)
systems_own = ("libxcb-render.", "libxcb-shm.", "libXau.", "libXdmcp.", "libbsd.", "libmd.", "libgcc_s.")
found.binaries = [entry for entry in found.binaries if not entry[0].startswith(systems_own)]

archive, icon = PYZ(found.pure), os.environ.get("MARCHLAND_ICON")
programs = [EXE(archive, found.scripts, exclude_binaries=True, name="marchland", icon=icon)]
if sys.platform == "win32":  # A second program, which opens no console.
    programs.append(
        EXE(archive, found.scripts, exclude_binaries=True, name="marchlandw", icon=icon, console=False)
    )
COLLECT(*programs, found.binaries, found.datas, name="marchland", strip=sys.platform == "linux")
