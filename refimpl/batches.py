"""Many inputs, of which some may be unusable."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from refimpl.errors import InputError, naming

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = min(4, os.cpu_count() or 1)


def attempt(work: Callable[[Item], Result], file: Item) -> Result | InputError:
    """The result, or the refusal with the file's name in front, so that other files can go on."""
    try:
        with naming(file):
            return work(file)
    except InputError as error:
        return error


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map`, a few items ahead. `Executor.map` would hold every decoded image at once."""
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
