"""Loads the OpenBLAS of the scipy-openblas32 wheel, wherever pip has put it.

Importing that package would make its symbols global, and SciPy's own OpenBLAS has the same ones.
"""

import ctypes
from importlib.util import find_spec
from pathlib import Path

# A package that is built on a system's OpenBLAS does without.
_spec = find_spec("scipy_openblas32")
if _spec is not None and _spec.origin is not None:
    for _file in Path(_spec.origin).with_name("lib").glob("libscipy_openblas*"):
        if _file.suffix in (".so", ".dylib", ".dll"):
            ctypes.CDLL(str(_file))
