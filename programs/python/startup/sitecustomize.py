"""Runs first in every Python that a program under `try` starts, so any version must parse it."""

import os
import sys

if sys.hexversion >= 0x03090000:
    _writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    import readpath_startup

    sys.dont_write_bytecode = _writes_none
    readpath_startup.install()

# The program finds its path as it would alone, and the sitecustomize that this one hides.
_folder = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _folder]
_this = sys.modules.pop(__name__)  # Python 2 clears a module that nothing holds
__import__(__name__)  # if there is none, `site` expects this very error
