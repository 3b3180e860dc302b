import math
import sys
from importlib import import_module

import numpy as np

# PyTorch takes seconds to import, so the modules that do without it are asked first.
MODULES = ["imaging", "measures", "signature", "match", "network", "bottle"]


def read_array(words, precision):
    name, kind = next(words), next(words)
    shape = [int(next(words)) for _ in range(int(next(words)))]
    values = [float(next(words)) for _ in range(math.prod(shape))]
    array = np.array(values, np.int64 if kind == "int" else precision).reshape(shape)
    return name, array if shape else array.item()


def write_array(name, value):
    array = np.asarray(value)
    real = array.dtype.kind == "f"
    print(name, "real" if real else "int", array.ndim, *array.shape)
    print(*array.astype(float if real else int).ravel().tolist())


def main(precision, stage):
    tables = (import_module(f"{__package__}.{name}").ANSWERS for name in MODULES)
    answer = next(table[stage] for table in tables if stage in table)
    words = iter(sys.stdin.read().split())
    head = [next(words) for _ in range(4)]
    print(*head)
    for _ in range(int(head[3])):
        _, case, count = next(words), next(words), int(next(words))
        inputs = dict(read_array(words, precision) for _ in range(count))
        try:
            arrays = answer(np.dtype(precision), **inputs)
        except ValueError:
            arrays = {"refused": 1}
        print("case", case, len(arrays))
        for name, value in arrays.items():
            write_array(name, value)


main(*sys.argv[1:])
