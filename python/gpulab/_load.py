"""Loads the compiled part of Project 5 when it is first needed."""

import ctypes
import functools
import importlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any


@functools.cache
def dense() -> Any:
    """First the OpenBLAS of the scipy-openblas32 wheel, wherever pip has put it. Importing that
    package would make its symbols global, and SciPy's own OpenBLAS has the same ones."""
    wheel = find_spec("scipy_openblas32")  # A build on the system's OpenBLAS does without.
    if wheel is not None and wheel.origin is not None:
        for file in Path(wheel.origin).with_name("lib").glob("libscipy_openblas*"):
            if file.suffix in (".so", ".dylib", ".dll"):
                ctypes.CDLL(str(file))
    return importlib.import_module("._dense", __package__)
