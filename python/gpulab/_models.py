"""The results of the decompositions. They unpack as TensorLy's do, so its functions take them."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

Progress: TypeAlias = Callable[[int, float], object] | None


class Decomposition:
    error: float
    """|X - model| / |X| in the Frobenius norm, over the entries that are not missing."""
    iterations: int
    converged: bool
    device: Literal["cpu", "gpu"]

    @property
    def fit(self) -> float:
        """1 - error."""
        return 1 - self.error


class CpResult(Decomposition, tuple[Any, list[Any]]):
    """(weights, factors). The weights fall, and each column has length 1."""

    @property
    def weights(self) -> Any:
        return self[0]

    @property
    def factors(self) -> list[Any]:
        return self[1]


class TuckerResult(Decomposition, tuple[Any, list[Any]]):
    """(core, factors). Each factor has orthonormal columns."""

    @property
    def core(self) -> Any:
        return self[0]

    @property
    def factors(self) -> list[Any]:
        return self[1]


class TrainResult(Decomposition, list[Any]):
    """The cores, each of three axes."""

    @property
    def factors(self) -> list[Any]:
        return list(self)
