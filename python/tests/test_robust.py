"""The estimator, and many robust fits at once."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gpulab

pd = pytest.importorskip("pandas")
pytest.importorskip("sklearn")

RANDOM = np.random.default_rng(565)


def spoiled(size, groups=1):
    """y = 1 + 2 a - 3 b and noise, with every tenth row wrong."""
    table = pd.DataFrame(RANDOM.random((size, 2)), columns=["a", "b"])
    table["y"] = 1 + 2 * table.a - 3 * table.b + RANDOM.uniform(-0.01, 0.01, size)
    table.loc[::10, "y"] += 5
    return table.assign(group=RANDOM.integers(0, groups, size))


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks():
    from sklearn.utils.estimator_checks import check_estimator

    results = check_estimator(gpulab.RobustRegressor())
    assert sum(result["status"] == "passed" for result in results) > 40


def test_the_estimator_finds_the_wrong_rows():
    table = spoiled(200)
    model = gpulab.RobustRegressor().fit(table[["a", "b"]], table.y)
    model = pickle.loads(pickle.dumps(model))
    assert_allclose([model.intercept_, *model.coef_], [1, 2, -3], 0, 0.01)
    assert_array_equal(np.flatnonzero(model.outliers_), np.arange(0, 200, 10))
    assert not model.weights_[::10].any()
    assert model.summary().splitlines()[3].startswith("b ")
    assert "20 outlier(s) in 200 rows" in model.summary()


def test_least_squares_has_the_textbooks_errors():
    table = spoiled(50)
    model = gpulab.RobustRegressor(method="ols").fit(table[["a", "b"]], table.y)
    design = np.column_stack((np.ones(50), table.a, table.b))
    variance = np.linalg.lstsq(design, table.y, rcond=None)[1][0] / 47
    errors = np.sqrt(variance * np.diag(np.linalg.inv(design.T @ design)))
    assert_allclose([model.intercept_stderr_, *model.stderr_], errors, 1e-10)


def test_what_is_masked_is_not_fitted():
    with pytest.raises(ValueError, match="NaN"):
        gpulab.RobustRegressor().fit(np.eye(5, 1), np.ma.masked_equal([0, 1, 2, 3, 999], 999))


def test_a_column_that_others_determine_is_left_out():
    table = spoiled(100)
    x = table[["a", "b"]].assign(twice=2 * table.b)
    with pytest.warns(UserWarning, match="determine twice"):
        model = gpulab.RobustRegressor().fit(x, table.y)
    assert_allclose(model.coef_, [2, -3, 0], 0, 0.01)


def test_each_group_is_fitted_as_if_alone(device):
    table = spoiled(900, 3)
    fits = gpulab.robust_groups(["a", "b"], "y", "group", data=table, device=device)
    assert_array_equal(fits.outliers, np.arange(0, 900, 10))
    frame = fits.to_frame()
    for label, rows in table.groupby("group"):
        alone = gpulab.RobustRegressor(device=device).fit(rows[["a", "b"]], rows.y)
        assert_allclose(frame.loc[label, ["a", "b"]].astype(float), alone.coef_, 1e-12)
        assert frame.b_stderr[label] == pytest.approx(alone.stderr_[1])
        assert frame.outlier_count[label] == alone.outliers_.sum()


def test_batches_of_groups_show_progress():
    x, steps = RANDOM.random(300_000), []
    groups = np.arange(300_000) % 100
    fits = gpulab.robust_groups(
        x,
        groups * x**2,
        groups,
        degree=2,
        method="ols",
        device="cpu",
        progress=lambda *step: steps.append(step),
    )
    assert fits.terms == ["intercept", "x", "x^2"]
    assert_allclose(fits.coefficients[:, 2], np.arange(100), 0, 1e-9)
    assert steps == [(44, 100), (88, 100), (100, 100)]


@pytest.mark.parametrize("fit", [gpulab.regress_groups, gpulab.robust_groups])
def test_missing_values_and_labels(fit):
    table = spoiled(60).assign(group=["p"] * 29 + [None] + ["q"] * 29 + ["r"])
    table.loc[3, "a"] = np.nan
    with pytest.raises(ValueError, match="missing label"):
        fit("a", "y", "group", data=table)
    frame = fit("a", "y", "group", data=table, drop_nan=True).to_frame()
    assert frame.n.to_dict() == {"p": 28, "q": 29, "r": 1}
    assert frame.error.isna().tolist() == [True, True, False]
    assert fit("a", "y", "group", data=table.dropna(subset="group")).error[0] == "a value is NaN"
    with pytest.raises(ValueError, match="no such column"):
        fit("c", "y", "group", data=table)
    assert len(fit([], [], []).to_frame()) == 0
