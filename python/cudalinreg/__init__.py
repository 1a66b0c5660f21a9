"""The line fits of `gpulab`, under the name that programs and pickles also know them by."""

from gpulab import (
    Accumulator,
    Data,
    Device,
    Fit,
    GroupFits,
    fit,
    gpu_available,
    regress,
    regress_groups,
)
from gpulab import __version__ as __version__

__all__ = [
    "Accumulator",
    "Data",
    "Device",
    "Fit",
    "GroupFits",
    "fit",
    "gpu_available",
    "regress",
    "regress_groups",
]
