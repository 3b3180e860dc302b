"""The share of mutmut's mutants of the method that the spec's tests kill (`tox -e mutation`).

mutmut makes the mutants, of every kind it has. They are run here, and not by `mutmut run`, which
starts pytest anew for each one and either hides a mutant behind a cached model or retrains them
all. Here a package's own spec modules are collected once, and each mutant gets a fork of that.
Only a failing test is a kill: a mutant that times out or crashes is listed, and counts as alive.
"""

import argparse
import functools
import importlib
import mmap
import multiprocessing
import os
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest import mock

import hypothesis
import pytest
from mutmut.mutation import trampoline
from mutmut.mutation.file_mutation import mutate_file_contents

ROOT = Path(__file__).resolve().parent.parent
FLOOR = 0.95
DOCUMENTS = {
    "imaging": (1, 2, 3, 4, 5, 6),
    "network": (7, 8, 9, 10, 11, 12, 14, 20, 23, 24),
    "bottle": (13, 21),
    "signature": (15, 16, 17, 18, 19, 22),
    "tabular": (25,),
}
OUTCOMES = {0: "survived", 1: "killed", -signal.SIGPROF: "timed out"}
MEMORY = 4 << 30  # bytes for each mutant, since an endless loop may also allocate
FORK = multiprocessing.get_context("fork")


def mutate(package):
    """Rewrite the package to hold its mutants. Gives {function: {mutant: the lines it changes}}."""
    functions = defaultdict(dict)
    for path in sorted(Path("refimpl", package).glob("*.py")):
        mutated = mutate_file_contents(str(path), path.read_text(encoding="utf-8"))
        path.write_text(mutated.code, encoding="utf-8")
        lines, spans = mutated.code.splitlines(), mutated.line_span_by_function_name
        text = {name: lines[span.start - 1 : span.end] for name, span in spans.items()}
        for name in mutated.mutant_names:
            function, module = name.partition("__mutmut_")[0], f"refimpl.{package}.{path.stem}"
            before = "\n".join(text[f"{function}__mutmut_orig"]).replace("_orig(", "(")
            after = "\n".join(text[name]).replace(name, f"{function}__mutmut")
            functions[f"{module}.{function}"][f"{module}.{name}"] = change(before, after)
    return functions


def change(before, after):
    old, new = ([line.strip() for line in text.splitlines()] for text in (before, after))
    gone, come = ([line for line in a if line not in b] for a, b in ((old, new), (new, old)))
    return f"{' '.join(gone)}  ->  {' '.join(come)}"


class Runner:
    """A pytest plugin that takes over the loop of tests."""

    def __init__(self, functions, jobs):
        self.functions, self.jobs, self.outcomes = functions, jobs, Counter()
        self.reached, self.reach, self.seconds = set(), {}, {}
        self.memories, self.failure = [], None

    def cache(self, function):
        """`functools.cache`, which also knows the functions that each value was made with."""
        memory = {}
        self.memories.append(memory)

        @functools.wraps(function)
        def cached(*arguments):
            if arguments not in memory:
                outer, self.reached = self.reached, set()
                try:
                    memory[arguments] = function(*arguments), self.reached
                finally:
                    self.reached = outer
            value, makers = memory[arguments]
            self.reached |= makers
            return value

        return cached

    def forget(self, functions):
        for memory in self.memories:
            for key in [key for key, (_, makers) in memory.items() if makers & functions]:
                del memory[key]

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self):
        phases = hypothesis.Phase.explicit, hypothesis.Phase.generate  # no shrinking
        hypothesis.settings.register_profile("mutation", phases=phases, report_multiple_bugs=False)
        hypothesis.settings.load_profile("mutation")
        with mock.patch("functools.cache", self.cache):
            return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            self.failure = call.excinfo.value
            if trampoline.get_mutant_under_test() != "stats":
                os._exit(1)

    def run(self, test):
        importlib.import_module("refimpl.imaging.contour")._probes.cache_clear()
        test.ihook.pytest_runtest_protocol(item=test, nextitem=None)

    def survey(self, tests):
        """Which functions each test reaches, and how long it takes."""
        trampoline.record_trampoline_hit = lambda name, caller: self.reached.add(name)
        trampoline.set_mutant_under_test("stats")
        for test in tests:
            self.reached, start = set(), time.process_time()
            self.run(test)
            assert self.failure is None, f"{test.nodeid} fails unmutated: {self.failure!r}"
            self.reach[test], self.seconds[test] = self.reached, time.process_time() - start

    def trial(self, mutant, functions, tests, reload=None):
        """The outcome in a fork that has forgotten what `functions` made, and the last test run."""
        place = memoryview(mmap.mmap(-1, 4)).cast("i")
        if not (child := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
                self.forget(functions)
                trampoline.set_mutant_under_test(mutant)
                if reload:
                    self.reload(reload)
                for place[0], test in enumerate(tests):
                    signal.setitimer(signal.ITIMER_PROF, 3 + 5 * self.seconds[test])
                    self.run(test)
                os._exit(0)
            finally:
                os._exit(2)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return OUTCOMES.get(status, "crashed"), place[0]

    def reload(self, module):
        try:
            importlib.reload(sys.modules[module])
        except Exception:
            os._exit(1)

    def tests_of(self, functions):
        tests = [test for test, reached in self.reach.items() if functions & reached]
        return sorted(tests, key=self.seconds.get)

    def control(self, functions, tests, reload=None):
        """Unmutated code must survive the same path, or a kill would mean nothing."""
        outcome, last = self.trial("", functions, tests, reload)
        assert outcome == "survived", f"unmutated code {outcome} in {tests[last].nodeid}"

    def judge(self, function):
        """Each mutant's outcome. A test that has just killed one goes first for the next."""
        functions, reload, outcomes = {function}, None, {}
        if not self.tests_of(functions):  # it may build a table when its module is imported
            reload = function.rpartition(".")[0]
            reached = set().union(*self.reach.values())
            functions = {each for each in reached if each.startswith(f"{reload}.")}
            self.control(functions, self.tests_of(functions), reload)
        tests = self.tests_of(functions)
        for mutant in self.functions[function]:
            outcomes[mutant], last = self.trial(mutant, functions, tests, reload)
            if outcomes[mutant] == "killed" and last:
                tests.insert(0, tests.pop(last))
        return outcomes

    def pytest_runtestloop(self, session):
        global RUNNER
        RUNNER = self  # the pool's workers inherit it; it could not be pickled
        assert not session.testsfailed, "the tests cannot be collected"
        assert Path(sys.modules["refimpl"].__file__).is_relative_to(Path.cwd())
        self.survey(session.items)
        self.control(set(self.functions), session.items[::-1])
        with FORK.Pool(self.jobs) as pool:
            for function, outcomes in zip(
                self.functions, pool.imap(judge, self.functions), strict=True
            ):
                self.record(function, outcomes)
        return True

    def record(self, function, outcomes):
        self.outcomes.update(outcomes.values())
        for mutant, outcome in outcomes.items():
            if outcome != "killed":
                print(f"{outcome}: {mutant}: {self.functions[function][mutant]}", flush=True)

    def pytest_internalerror(self, excinfo):
        self.failure = excinfo.value


def judge(function):
    return RUNNER.judge(function)


def measure(package, jobs):
    """Count the outcomes, in a copy of the project. The real data is not beside it, so skips."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "project")
        for name in ("refimpl", "spec", "fixtures", "tests"):
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", copy)
        os.chdir(copy)
        sys.path.insert(0, str(copy))
        runner = Runner(mutate(package), jobs)
        modules = [str(next(Path("tests").glob(f"test_{n:02}_*"))) for n in DOCUMENTS[package]]
        if pytest.main([*modules, "-s", "-p", "no:terminal", "--assert=plain"], [runner]):
            raise RuntimeError(f"{package}: {runner.failure}")
        return runner.outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", default=DOCUMENTS, help=", ".join(DOCUMENTS))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    results = {}
    for package in options.packages:
        with ProcessPoolExecutor(1, FORK) as fresh:
            results[package] = fresh.submit(measure, package, options.jobs).result()
    results["all"] = total = sum(results.values(), Counter())
    for name, counts in results.items():
        killed = counts["killed"]
        others = ", ".join(f"{n} {outcome}" for outcome, n in counts.items() if outcome != "killed")
        print(f"{name:10}{killed:5}/{counts.total():<5}{killed / counts.total():6.1%}  {others}")
    return int(total["killed"] < FLOOR * total.total())


if __name__ == "__main__":
    sys.exit(main())
