"""The results of the decompositions. They unpack as TensorLy's do, so its functions take them."""

import importlib
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

Progress: TypeAlias = Callable[[int, float], object] | None

_OF_TENSORLY = (
    "rank",
    "shape",
    "norm",
    "to_tensor",
    "to_unfolded",
    "to_vec",
    "cp_copy",
    "tucker_copy",
)


class Decomposition:
    error: float
    """|X - model| / |X| in the Frobenius norm, over the entries that are not missing."""
    iterations: int
    converged: bool
    device: Literal["cpu", "gpu"]

    _IN_TENSORLY: tuple[str, str]

    def __getattr__(self, name: str) -> Any:
        """What TensorLy's own class tells of a model, such as `to_tensor()`. It needs TensorLy."""
        if name not in _OF_TENSORLY:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        module, kind = self._IN_TENSORLY
        return getattr(getattr(importlib.import_module(module), kind)(self), name)

    @property
    def fit(self) -> float:
        """1 - error."""
        return 1 - self.error


class CpResult(Decomposition, tuple[Any, list[Any]]):
    """(weights, factors). The weights fall, and each column has length 1."""

    _IN_TENSORLY = ("tensorly.cp_tensor", "CPTensor")

    @property
    def weights(self) -> Any:
        return self[0]

    @property
    def factors(self) -> list[Any]:
        return self[1]


class TuckerResult(Decomposition, tuple[Any, list[Any]]):
    """(core, factors). Each factor has orthonormal columns."""

    _IN_TENSORLY = ("tensorly.tucker_tensor", "TuckerTensor")

    @property
    def core(self) -> Any:
        return self[0]

    @property
    def factors(self) -> list[Any]:
        return self[1]


class TrainResult(Decomposition, list[Any]):
    """The cores, each of three axes."""

    _IN_TENSORLY = ("tensorly.tt_tensor", "TTTensor")

    @property
    def factors(self) -> list[Any]:
        return list(self)
