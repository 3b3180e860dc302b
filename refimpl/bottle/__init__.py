"""The bottle paper: photograph -> label -> vectors -> hierarchy -> kind and verdict."""

from refimpl.bottle.decision import Classification, classify, verify
from refimpl.bottle.evaluation import Evaluation, Review, evaluate, review
from refimpl.bottle.features import Features, extract
from refimpl.bottle.model import Model
from refimpl.bottle.recognition import Recognition, recognise, recognise_all, recognise_files
from refimpl.bottle.settings import LITERAL, Settings
from refimpl.bottle.training import add, train

__all__ = [
    "LITERAL",
    "Classification",
    "Evaluation",
    "Features",
    "Model",
    "Recognition",
    "Review",
    "Settings",
    "add",
    "classify",
    "evaluate",
    "extract",
    "recognise",
    "recognise_all",
    "recognise_files",
    "review",
    "train",
    "verify",
]
