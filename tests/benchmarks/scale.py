"""Every command at its usual size and at ten times it: `python -m tests.benchmarks.scale`."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from refimpl.files.depth import write_depth
from refimpl.files.images import write_image
from refimpl.network.random import SplitMix64
from refimpl.synthetic import bottles, depth, signatures

REFIMPL = [sys.executable, "-Pm", "refimpl"]

# A child's peak memory starts from its parent's, so a small process stands between.
MEASURED = """
import resource, subprocess, sys
done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
assert done.returncode in (0, 1), done.stderr
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(*arguments):
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", MEASURED, *REFIMPL, *map(str, arguments)])
    return f"{time.perf_counter() - start:.2f} s, {int(peak) / 1024:.0f} MB"


def row(work, sizes, command):
    """`command(size)` prepares the inputs and gives the arguments."""
    cells = [f"{size:,}: {measure(*command(size))}" for size in sizes]
    print(f"| {work} | {' | '.join(cells)} |", flush=True)


def photograph(megapixels, specks=0):
    side = round((megapixels * 1e6 / 12) ** 0.5)
    image = bottles.photograph(bottles.catalogue(1)[0], 2, 0, (4 * side, 3 * side))
    random = np.random.default_rng(0)
    for y, x in random.integers(8, np.array(image.shape[:2]) - 16, (specks, 2)):
        image[y : y + 6, x : x + 6] = 255
    write_image(name := f"{megapixels}-{specks}.jpg", image)
    return name


def frames(count):
    """The same few seconds of writing over and over, as links."""
    if not Path("loop").exists():
        for i, frame in enumerate(depth.sequence(signatures.study(0).one_each(), SplitMix64(0))):
            write_depth(f"loop/{i:04}.png", frame)
    loop, folder = sorted(Path("loop").resolve().iterdir()), Path(f"frames-{count}")
    folder.mkdir()
    for i in range(count):
        (folder / f"{i}.png").symlink_to(loop[i % len(loop)])
    return folder


def writers(count):
    """Folders of paths, 60 to a label."""
    for seed in range(count // 300):
        measure("signature", "synth", f"paths-{count}-{seed}", "--seed", seed)
        for label in Path(f"paths-{count}-{seed}", "train").iterdir():
            shutil.move(label, f"paths-{count}/{label.name}{seed or ''}")
    return f"paths-{count}"


def table(rows):
    x = np.random.default_rng(0).normal(size=(rows, 3))
    data = np.column_stack([x, np.sin(x).sum(axis=1)])
    np.savetxt(name := f"{rows}.csv", data, "%.5f", ",", header="a,b,c,y", comments="")
    return name


def bottle_rows():
    kinds = (100, 1000)
    row("`bottle synth`, kinds", kinds, lambda n: ["bottle", "synth", f"b{n}", "--kinds", n])
    row(
        "`bottle train`, kinds",
        kinds,
        lambda n: ["bottle", "train", f"b{n}/train", "-o", f"b{n}.npz"],
    )
    measure("bottle", "synth", "more", "--kinds", 1, "--seed", 1)
    row(
        "`bottle add` one kind, kinds",
        kinds[:1],  # it trains again, so ten times is the row above
        lambda n: ["bottle", "add", f"b{n}.npz", "more/train", "-o", "m.npz"],
    )
    row(
        "`bottle evaluate`, kinds",
        kinds,
        lambda n: ["bottle", "evaluate", f"b{n}.npz", f"b{n}/test"],
    )
    label = bottles.catalogue(1)[0].name
    row(
        "`bottle verify`, kinds",
        kinds,
        lambda n: ["bottle", "verify", f"b{n}.npz", label, photograph(0.3)],
    )
    classify = ["bottle", "classify", "b100.npz"]
    row("`bottle classify`, megapixels", (1.6, 16), lambda n: [*classify, photograph(n)])
    row(
        "the same at 16 megapixels, specks",
        (2000, 20_000),
        lambda n: [*classify, photograph(16, n)],
    )
    row("`bottle classify`, files", (100, 1000), lambda n: [*classify, *[photograph(0.3)] * n])
    row(
        "`explain`, megapixels",
        (1.6, 16),
        lambda n: ["explain", "b100.npz", photograph(n), "-o", "page.html"],
    )


def other_rows():
    samples = (300, 3000)
    for count in samples:
        Path(f"paths-{count}").mkdir()
    row(
        "`signature train`, paths",
        samples,
        lambda n: ["signature", "train", writers(n), "-o", f"s{n}.npz"],
    )
    path = min(Path("paths-300-0/test/zi").iterdir())
    row(
        "`signature verify`, paths enrolled",
        samples,
        lambda n: ["signature", "verify", f"s{n}.npz", "zi", path],
    )
    row(
        "`signature add` 150, paths enrolled",
        samples,
        lambda n: ["signature", "add", f"s{n}.npz", "paths-300-0/test", "-o", "m.npz"],
    )
    row(
        "`signature track`, frames",
        (10_800, 108_000),
        lambda n: ["signature", "track", frames(n), "-o", f"t{n}"],
    )
    row(
        "`table train`, rows",
        (1000, 10_000),
        lambda n: ["table", "train", table(n), "--target", "y", "-o", "t.npz"],
    )
    print(f"| `conform`, the reference | {measure('conform', '--', *REFIMPL, 'answer')} | |")


def main():
    print("| Command, and what is counted | Usual | Ten times |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        other_rows()
        bottle_rows()


if __name__ == "__main__":
    main()
