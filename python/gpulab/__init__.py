"""Line fits, robust regression, sorting, graphs and tensors, on the CPU or an NVIDIA GPU.

>>> import gpulab
>>> gpulab.fit([0, 1, 2], [5, 7, 9])
(2.0, 5.0)
"""

from typing import TYPE_CHECKING, Any

from ._arrays import Data, Device
from ._fit import Accumulator, Fit, fit, gpu_available, regress
from ._graphs import connected_components
from ._groups import GroupFits, regress_groups
from ._lists import argsort, compact, scan, sort
from ._matrices import qr, svd
from ._models import CpResult, TrainResult, TuckerResult
from ._robust import RobustGroupFits, robust_groups
from ._tensors import core_consistency, cp, tt, tucker

if TYPE_CHECKING:
    from ._estimator import RobustRegressor as RobustRegressor

# RobustRegressor is public too. It needs scikit-learn, which `import *` should not.
__all__ = [
    "Accumulator",
    "CpResult",
    "Data",
    "Device",
    "Fit",
    "GroupFits",
    "RobustGroupFits",
    "TrainResult",
    "TuckerResult",
    "argsort",
    "compact",
    "connected_components",
    "core_consistency",
    "cp",
    "fit",
    "gpu_available",
    "qr",
    "regress",
    "regress_groups",
    "robust_groups",
    "scan",
    "sort",
    "svd",
    "tt",
    "tucker",
]
__version__ = "0.1.0"

# A pickle names a class by its module, so it must be this one, which stays.
for _class in (Accumulator, CpResult, Fit, GroupFits, RobustGroupFits, TrainResult, TuckerResult):
    _class.__module__ = __name__


def __getattr__(name: str) -> Any:
    if name != "RobustRegressor":
        raise AttributeError(f"module 'gpulab' has no attribute {name!r}")
    try:
        from ._estimator import RobustRegressor
    except ImportError as error:
        raise ImportError("RobustRegressor needs scikit-learn 1.6 or later; install it") from error
    return RobustRegressor
