"""The network alone, on a table of features (spec/25-table.md, docs/tables.md).

>>> rows = [[0, 0], [0, 1], [1, 0], [1, 1]]
>>> model = train(rows, {"xor": ["no", "yes", "yes", "no"]})
>>> predict(model, rows)["xor"].values
['no', 'yes', 'yes', 'no']
"""

from refimpl.tabular.evaluation import ClassResult, QuantityResult, evaluate
from refimpl.tabular.model import Model, Prediction, predict, train
from refimpl.tabular.settings import Settings

__all__ = [
    "ClassResult",
    "Model",
    "Prediction",
    "QuantityResult",
    "Settings",
    "evaluate",
    "predict",
    "train",
]
