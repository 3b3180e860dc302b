"""Held-out scores of `refimpl table` beside scikit-learn's MLP. Run with -s to see them."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.metrics import accuracy_score, root_mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.support import run

SPLITS = range(5)


def split(name, seed):
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return train_test_split(x, y, random_state=seed, stratify=None if name == "diabetes" else y)


def ours(folder, data, key, *options):
    x_train, x_test, y_train, y_test = data
    header = ",".join([*(f"f{k}" for k in range(x_train.shape[1])), "target"])
    for name, columns in (("train.csv", [x_train, y_train]), ("test.csv", [x_test, y_test])):
        np.savetxt(folder / name, np.column_stack(columns), "%.17g", ",", header=header)
    model = folder / "model.npz"
    trained = run(
        "table", "train", folder / "train.csv", "--target", "target", "-o", model, *options
    )
    assert trained.status == 0
    return run("table", "evaluate", model, folder / "test.csv", "--json").objects[0][key]


def theirs(network, data, measure):
    x_train, x_test, y_train, y_test = data
    pipeline = make_pipeline(StandardScaler(), network).fit(x_train, y_train)
    return measure(y_test, pipeline.predict(x_test))


def means(name, rows):
    print(f"\n{name}: refimpl, then scikit-learn, for each split\n{np.round(rows, 4)}")
    print("mean", np.round(np.mean(rows, axis=0), 4))
    return np.mean(rows, axis=0)


@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
def test_accuracy_is_within_three_points(tmp_path, name):
    def scores(seed):
        data, rival = split(name, seed), MLPClassifier(max_iter=2000, random_state=seed)
        return ours(tmp_path, data, "accuracy", "--classes"), theirs(rival, data, accuracy_score)

    refimpl, rival = means(name, list(map(scores, SPLITS)))
    assert refimpl >= rival - 0.03


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_rmse_is_within_five_percent_of_the_better_rival(tmp_path):
    def scores(seed):
        data = split("diabetes", seed)
        stopped = MLPRegressor(max_iter=2000, early_stopping=True, random_state=seed)
        rivals = [
            MLPRegressor(max_iter=2000, random_state=seed),
            TransformedTargetRegressor(stopped, transformer=StandardScaler()),
        ]
        errors = [theirs(rival, data, root_mean_squared_error) for rival in rivals]
        return ours(tmp_path, data, "rmse"), *errors

    refimpl, *rivals = means("diabetes", list(map(scores, SPLITS)))
    assert refimpl <= 1.05 * min(rivals)
