"""`refimpl reproduce`"""

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from refimpl.cli import common
from refimpl.experiments import bottle, signature
from refimpl.experiments.results import Section
from refimpl.files.atomic import write_atomically


def define_reproduce(parser: ArgumentParser) -> None:
    parser.add_argument("paper", nargs="?", choices=("bottle", "signature"), help="default: both")
    parser.add_argument("--report", metavar="PAGE", help="also draw the results on an HTML page")
    common.add_seed(parser)
    parser.set_defaults(run=reproduce)


def reproduce(options: Namespace) -> int:
    """Exit status 1 means that a figure which must equal the paper's does not."""
    bottles = signatures = None
    holds = True
    if options.paper != "signature":
        bottles = bottle.reproduce(options.seed, common.tell)
        holds &= _show("Medicine bottles", bottles.sections)
    if options.paper != "bottle":
        signatures = signature.reproduce(options.seed, common.tell)
        holds &= _show("In-air signatures", signatures.sections)
    if options.report:
        from refimpl.report.reproduction import reproduction_page

        write_atomically(options.report, reproduction_page(bottles, signatures))
    return 0 if holds else 1


def _show(paper: str, sections: Sequence[Section]) -> bool:
    print(f"# {paper}\n")
    for section in sections:
        print(f"## {section.title}{'' if section.holds else ': DOES NOT MATCH THE PAPER'}\n")
        common.print_table([section.header, *section.rows])
        print(f"\n{textwrap.fill(section.note, 100)}\n" if section.note else "")
    return all(section.holds for section in sections)
