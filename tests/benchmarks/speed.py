"""Time refimpl and its rivals in turns: `python -m tests.benchmarks.speed [ROW...]`."""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from tests.benchmarks.races import RACES, prepare

ALONE = """
import pathlib, sys
from tests.benchmarks.races import RACES
RACES[int(sys.argv[1])].sides(pathlib.Path(sys.argv[2]))[sys.argv[3]]()
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def seconds(side):
    time.sleep(0.2)  # the last side's idle threads spin for a while before they sleep
    start = time.perf_counter()
    side()
    return time.perf_counter() - start


def peak_memory(row, folder, name):
    """Of a process that loads the inputs and runs this side once. Only Linux reports it."""
    if sys.platform != "linux" or "process" in RACES[row].work:
        return "-"
    command = [sys.executable, "-c", ALONE, str(row), folder, name]
    return f"{int(subprocess.check_output(command)) / 1024:.0f}"


def duration(value):
    unit, scale = ("s", 1) if value > 1 else ("ms", 1e3) if value > 1e-3 else ("µs", 1e6)
    return f"{value * scale:.3g} {unit}"


def run(row, folder):
    race = RACES[row]
    sides = race.sides(folder)
    expected, *answers = (side() for side in sides.values())
    for name, answer in zip(list(sides)[1:], answers, strict=True):
        if not name.endswith("*"):
            np.testing.assert_allclose(answer, expected, rtol=1e-6, atol=1e-8, err_msg=name)
    ours, *theirs = np.array([list(map(seconds, sides.values())) for _ in range(race.rounds)]).T
    memory, *others = (peak_memory(row, folder, name) for name in sides)
    for name, times, other in zip(list(sides)[1:], theirs, others, strict=True):
        ratio = np.median(times / ours)
        each = [duration(np.median(side) / race.jobs) for side in (ours, times)]
        floor = f"{race.floor:.2g}{'' if ratio >= race.floor else ', MISSED'}"
        cells = [
            race.work,
            name,
            *each,
            f"{ratio:.2f}",
            floor if race.floor else "none",
            f"{memory} / {other}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def main():
    from threadpoolctl import threadpool_info

    for pool in threadpool_info():
        print(pool["internal_api"], pool.get("architecture"), pool["num_threads"], "threads")
    print(
        "| Work | Rival | refimpl | Rival's time | Times faster | Floor | Peak MB, ours / theirs |"
    )
    print("| --- " * 7 + "|")
    # A new process for each race, which no earlier race's threads or heap can slow.
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as new,
    ):
        prepare(Path(folder))
        for row in map(int, sys.argv[1:] or range(len(RACES))):
            new.submit(run, row, Path(folder)).result()


if __name__ == "__main__":
    main()
