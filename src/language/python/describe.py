"""Prints where this Python is, and what it needs in order to find its packages from another home folder."""

import os
import site
import sys

print("program", sys.executable)
for prefix in (sys.prefix, sys.base_prefix):
    print("prefix", prefix)

folders = [folder for folder in sys.path if os.path.isabs(folder)]
if site.ENABLE_USER_SITE and site.getusersitepackages() in folders:
    print(f"variable PYTHONUSERBASE={site.getuserbase()}")
chosen = [folder for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep) if os.path.isabs(folder)]
if chosen:
    print(f"variable PYTHONPATH={os.pathsep.join(chosen)}")

# An environment is all its own. Any other prefix may be `~/.local`, whose `share` is private.
if any(os.path.exists(f"{sys.prefix}/{mark}") for mark in ("pyvenv.cfg", "conda-meta")):
    folders += [f"{sys.prefix}/{part}" for part in ("pyvenv.cfg", "share", "etc", "ssl", "fonts")]

# `pip install -e` leaves a module that maps each package to its place in the project.
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        folders += [path + end for path in getattr(module, "MAPPING", {}).values() for end in ("", ".py")]
for folder in folders:
    print("readable", folder)
