"""The signature paper: depth frames -> hand -> strokes -> 30 statistics -> name and verdict."""

from refimpl.signature.decision import Classification, classify, verify
from refimpl.signature.evaluation import Evaluation, evaluate
from refimpl.signature.hand import Hand, find_hand
from refimpl.signature.measurement import Measurement, features, measure
from refimpl.signature.model import Model, add, train
from refimpl.signature.settings import LITERAL, Settings
from refimpl.signature.strokes import Recording, Stroke, StrokeCutter, record, track

__all__ = [
    "LITERAL",
    "Classification",
    "Evaluation",
    "Hand",
    "Measurement",
    "Model",
    "Recording",
    "Settings",
    "Stroke",
    "StrokeCutter",
    "add",
    "classify",
    "evaluate",
    "features",
    "find_hand",
    "measure",
    "record",
    "track",
    "train",
    "verify",
]
