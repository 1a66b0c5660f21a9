"""Fast and accurate least-squares line fits, on the CPU or an NVIDIA GPU.

>>> import cudalinreg
>>> cudalinreg.fit([0, 1, 2], [5, 7, 9])
(2.0, 5.0)
"""

from ._arrays import Data, Device
from ._fit import Accumulator, Fit, fit, gpu_available, regress
from ._groups import GroupFits, regress_groups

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
__version__ = "0.1.0"

# A pickle names a class by its module, so it must be this one, which stays.
for _class in (Accumulator, Fit, GroupFits):
    _class.__module__ = __name__
