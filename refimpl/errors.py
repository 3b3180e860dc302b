"""The one error that a user is meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """An input, file or setting that cannot be used. The message is one line and says why."""


def require(condition: object, message: str) -> None:
    """Refuse the input, with `message`, unless `condition` holds."""
    if not condition:
        raise InputError(message)


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the name of a file or sample in front of any refusal, or failure of the disk, inside."""
    try:
        yield
    except (InputError, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"{source}: {cause.removeprefix(f'{source}: ')}") from error


def printable(text: str) -> str:
    """Text on one line, with no control character from a label or file name left to act."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
