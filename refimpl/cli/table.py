"""`refimpl table`: the network alone, on a CSV."""

import csv
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

from refimpl import tabular
from refimpl.cli import common
from refimpl.errors import naming, printable, require
from refimpl.files.features import read_examples, read_for_training
from refimpl.files.models import load_model, require_replaceable, save_model
from refimpl.files.numerals import is_number
from refimpl.network.diagnostics import Diagnosis
from refimpl.network.mlp import layer_sizes
from refimpl.settings import changed
from refimpl.tabular import ClassResult, Model, QuantityResult
from refimpl.tabular.evaluation import Detection
from refimpl.tabular.targets import Target

Lines: TypeAlias = list[tuple[str, object]]


def define_table(parser: ArgumentParser) -> None:
    command = common.subcommands(parser)
    _define_train(command(train))
    predicting, evaluating = command(predict), command(evaluate)
    for each in (predicting, evaluating):
        each.add_argument("model", type=Path, metavar="MODEL")
        each.add_argument("table", type=Path, metavar="CSV")
        common.add_json(each)
    evaluating.add_argument(
        "--positive", metavar="LABEL", help="the class to detect; default: the second of two"
    )
    evaluating.add_argument(
        "--prevalence", type=float, metavar="P", help="0 to 1; default: the share in this table"
    )


def _define_train(parser: ArgumentParser) -> None:
    repeated: dict[str, Any] = {"action": "append", "default": [], "metavar": "COLUMN"}
    parser.add_argument("table", type=Path, metavar="CSV")
    parser.add_argument("--target", required=True, help="what to predict; may repeat", **repeated)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    parser.add_argument("--classes", action="store_true", help="numeric targets are class labels")
    parser.add_argument("--ignore", help="not a feature; may repeat", **repeated)
    parser.add_argument("--hidden", metavar="N,N", help="units in each hidden layer; default: 32")
    parser.add_argument("--rule", choices=["momentum", "rprop"], help="default: momentum")
    common.add_seed(parser)
    common.add_settings(parser, tabular.Settings(), literal=False)


def train(options: Namespace) -> int:
    """Learn the target columns from all the others."""
    given = {"hidden": options.hidden, "rule": options.rule}
    shortcuts = [f"{name}={value}" for name, value in given.items() if value is not None]
    settings = changed(tabular.Settings(), shortcuts + options.set)
    data = read_for_training(options.table, options.target, options.classes, options.ignore)
    require_replaceable(options.output)
    with naming(options.table):
        model = tabular.train(
            data.rows, data.targets, data.inputs, settings, options.seed, common.epoch_reporter()
        )
    save_model(options.output, model)

    fits = tabular.evaluate(model, data.rows, data.targets)
    shape = "-".join(map(str, layer_sizes(model.network)))
    lines: Lines = [("features", _some(model.inputs))]
    for target in model.targets:
        lines += [
            (f"target {target.name}", _task(target)),
            ("  on the training rows", _fit(fits[target.name])),
        ]
    lines.append(("network", f"{shape}, {len(model.errors)} epochs of {settings.rule}"))
    common.print_table([*lines, ("model", options.output)])
    return 0


def predict(options: Namespace) -> int:
    """Print each row's predicted targets, as CSV."""
    model = load_model(options.model, Model)
    data = read_examples(options.table, model.inputs)
    with naming(options.table):
        answers = tabular.predict(model, data.rows)
    if not options.json:
        columns = [data.lines, *(map(_inert, answer.values) for answer in answers.values())]
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerows([["row", *map(_inert, answers)], *zip(*columns, strict=True)])
        return 0
    for at, line in enumerate(data.lines):
        values = {name: answer.values[at] for name, answer in answers.items()}
        scores = {
            name: {label: column[at] for label, column in answer.scores.items()}
            for name, answer in answers.items()
            if answer.scores
        }
        common.print_json({"row": line, "predictions": values, "scores": scores})
    return 0


def evaluate(options: Namespace) -> int:
    """Compare the predictions with the table's own targets."""
    prevalence = options.prevalence
    require(prevalence is None or 0 <= prevalence <= 1, "--prevalence is from 0 to 1, as in 0.44")
    model = load_model(options.model, Model)
    kinds = {target.name: bool(target.classes) for target in model.targets}
    data = read_examples(options.table, model.inputs, kinds)
    with naming(options.table):
        results = tabular.evaluate(model, data.rows, data.targets, options.positive)
    for target in model.targets:
        result = results[target.name]
        if isinstance(result, ClassResult) and (new := result.confusion.keys() - target.classes):
            common.tell(f"not among the model's classes, so counted wrong: {_some(sorted(new))}")
        fields, lines = _report(result, prevalence)
        if options.json:
            common.print_json({"target": target.name, "rows": len(data.rows), **fields})
        else:
            common.print_table([("target", target.name), *lines])
    return 0


def _report(
    result: ClassResult | QuantityResult, prevalence: float | None
) -> tuple[dict[str, Any], Lines]:
    if isinstance(result, QuantityResult):
        return vars(result), [("error", _fit(result))]
    fields = {"accuracy": result.accuracy.value, "confusion": result.confusion}
    lines: Lines = [("accuracy", result.accuracy), *common.confusion_rows(result.confusion)]
    if result.detection is None:
        return fields, lines
    found = _detection_fields(result.detection, prevalence)
    return fields | found, [
        *lines,
        ("positive class", found["positive"]),
        *_diagnosis_lines(found),
        ("ROC area", f"{found['auc']:.4f}"),
        ("best cut-off on these rows", f"score of {found['best_cut']['score']:.6g} or more"),
        *((f"  {name}", text) for name, text in _diagnosis_lines(found["best_cut"])),
    ]


def _detection_fields(detection: Detection, prevalence: float | None) -> dict[str, Any]:
    roc, best = detection.roc, _diagnosis_fields(detection.at_best_cut, prevalence)
    return {
        "positive": detection.positive,
        **_diagnosis_fields(detection.as_labelled, prevalence),
        "auc": roc.area,
        "best_cut": {"score": roc.best_cut, **best},
        "roc": {
            "cuts": [None, *roc.cuts[1:]],
            "true_positive_rates": roc.true_positives / roc.true_positives[-1],
            "false_positive_rates": roc.false_positives / roc.false_positives[-1],
        },
    }


def _diagnosis_fields(diagnosis: Diagnosis, prevalence: float | None) -> dict[str, Any]:
    share = diagnosis.prevalence if prevalence is None else prevalence
    ppv, npv = diagnosis.predictive_values(share)
    return {**vars(diagnosis), "prevalence": share, "ppv": ppv, "npv": npv}


def _diagnosis_lines(fields: dict[str, Any]) -> Lines:
    ppv, npv = ("none" if fields[key] is None else f"{fields[key]:.1%}" for key in ("ppv", "npv"))
    values = f"{ppv} positive, {npv} negative, at a prevalence of {fields['prevalence']:.1%}"
    return [
        *((key, fields[key]) for key in ("sensitivity", "specificity")),
        ("predictive values", values),
    ]


def _task(target: Target) -> str:
    if target.classes:
        return f"classification into {len(target.classes)} classes: {_some(target.classes)}"
    return "regression (give --classes if its numbers are labels)"


def _fit(result: ClassResult | QuantityResult) -> str:
    if isinstance(result, ClassResult):
        return f"accuracy {result.accuracy}"
    return f"RMSE {result.rmse:.4g}, where the values' deviation is {result.deviation:.4g}"


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:8]) + f" and {len(names) - 8} more" * (len(names) > 8)


def _inert(value: str | float) -> str:
    """A cell that a spreadsheet will not run as a formula, nor a terminal as a command."""
    text = printable(str(value))
    is_formula = len(text) > 1 and text[0] in "=+-@" and not is_number(text)
    return "'" * is_formula + text
