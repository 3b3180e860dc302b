"""`python -m refimpl` is the `refimpl` command."""

from refimpl.cli.main import main

raise SystemExit(main())
