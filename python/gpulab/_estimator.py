"""The robust fit as a scikit-learn estimator."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _arrays, _core
from ._arrays import Data, Device
from ._robust import Method, doubles, options_of


class RobustRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A linear model of data of which almost half may be wrong: by default, an MM-estimate.

    Attributes:
        coef_, intercept_: A column that the others determine gets 0, and a warning.
        stderr_, intercept_stderr_, p_values_, intercept_p_value_, r2_: NaN unless the method is
            "auto" or "ols".
        scale_: The standard deviation of the inliers' noise.
        outliers_: True for each row that is too far from the fit.
        weights_: The say that each row had, from 0 to 1.
        warning_: None, or why the fit may not be the one that is wanted.
    """

    __module__ = "gpulab"  # For pickles.

    def __init__(
        self,
        *,
        method: Method = "auto",
        fit_intercept: bool = True,
        seed: int = 565,
        device: Device = "auto",
    ) -> None:
        self.method = method
        self.fit_intercept = fit_intercept
        self.seed = seed
        self.device = device

    def fit(self, X: Any, y: Data, *, weights: Data | None = None) -> "RobustRegressor":  # noqa: N803
        """`weights` are inverse variances, and not counts as scikit-learn's `sample_weight` is."""
        options = options_of(self.method, 1, self.seed, self.fit_intercept, self.device)
        x, y = validate_data(
            self, _on_host(X), _on_host(y), dtype=np.float64, y_numeric=True, ensure_min_samples=2
        )
        y, weights = doubles(y, "y"), doubles(weights, "weights")
        used = list(range(x.shape[1]))
        while True:
            found = _core.fit_robustly(
                np.ascontiguousarray(x.T[used]),
                y,
                weights,
                np.zeros(len(x), np.uint32),
                1,
                *options,
            )
            if found["status"][0] != _core.COLLINEAR or found["culprit"][0] == 0 or len(used) == 1:
                break
            name = self._names()[used.pop(found["culprit"][0] - 1)]
            warnings.warn(f"the other columns determine {name}, so it is left out", stacklevel=2)
        if found["status"][0] != 0:
            raise ValueError(
                f"{_core.describe_robust(found['status'][0])} "
                f"(n_samples = {len(x)}, n_features = {x.shape[1]})"
            )

        def split(figures: NDArray[Any], unused: float) -> tuple[float, NDArray[np.float64]]:
            each = np.full(x.shape[1], unused)
            each[used] = figures[0, 1:]
            return float(figures[0, 0]), each

        self.intercept_, self.coef_ = split(found["coefficients"], 0.0)
        self.intercept_stderr_, self.stderr_ = split(found["stderr"], np.nan)
        self.intercept_p_value_, self.p_values_ = split(found["p_values"], np.nan)
        self.r2_, self.scale_ = float(found["r2"][0]), float(found["scale"][0])
        self.outliers_ = np.isin(np.arange(len(x)), found["outliers"])
        self.weights_ = found["robustness_weights"]
        self.warning_ = _core.describe_doubt(found["doubt"][0]) if found["doubt"][0] else None
        if self.warning_:
            warnings.warn(self.warning_, stacklevel=2)
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:  # noqa: N803
        check_is_fitted(self)
        x = validate_data(self, _on_host(X), dtype=np.float64, reset=False)
        fitted: NDArray[np.float64] = x @ self.coef_ + self.intercept_
        return fitted

    def summary(self) -> str:
        """A table of the terms, and a line about the fit."""
        check_is_fitted(self)
        terms = list(zip(self._names(), self.coef_, self.stderr_, self.p_values_, strict=True))
        if self.fit_intercept:
            terms.insert(
                0, ("intercept", self.intercept_, self.intercept_stderr_, self.intercept_p_value_)
            )
        width = max(len("term"), *(len(term[0]) for term in terms))
        lines = [f"{'term':<{width}}  {'estimate':>12}  {'std. error':>12}  {'p':>9}"]
        lines += [
            f"{name:<{width}}  {b:>12.6g}  {error:>12.6g}  {p:>9.3g}" for name, b, error, p in terms
        ]
        lines.append(
            f"scale {self.scale_:.4g}, R^2 {self.r2_:.4f}, "
            f"{self.outliers_.sum()} outlier(s) in {len(self.outliers_)} rows"
        )
        return "\n".join(lines + ([f"warning: {self.warning_}"] if self.warning_ else []))

    def _names(self) -> list[str]:
        return list(
            getattr(self, "feature_names_in_", [f"x{i}" for i in range(self.n_features_in_)])
        )


def _on_host(values: Any) -> Any:
    if isinstance(values, np.ma.MaskedArray):  # scikit-learn would read what is under the mask.
        return _arrays.numbers(values, "a masked array")
    return values if _arrays.library_of(values) is np else _arrays.to_numpy(values, "an array")
