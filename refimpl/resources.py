"""Where `spec/` and `fixtures/` are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_HOME = _PACKAGE if (_PACKAGE / "spec").is_dir() else _PACKAGE.parent

SPEC = _HOME / "spec"
FIXTURES = _HOME / "fixtures"
