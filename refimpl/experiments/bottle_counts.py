"""The bottle paper's counts of multiplications, which depend on no data and must match."""

from collections.abc import Sequence
from typing import TypeAlias

from refimpl.experiments.results import Section
from refimpl.network.cost import classifying_count, coefficients, learning_count, paper_count
from refimpl.network.hierarchy import architecture, hidden_units

Row: TypeAlias = tuple[str, str, str]

KINDS, VIEWS, SIDE = 100, 13, 256
NETWORKS = architecture([10 * 10, 30 * 30, 50 * 50])
SINGLE = [(SIDE**2, hidden_units(SIDE**2))]


def count_sections() -> tuple[Section, ...]:
    """Tables 1 to 3, equations 1 to 3, and the counts that the paper leaves out."""
    return _tables(), _equations(), _true_counts()


def _tables() -> Section:
    small, middle, large, _ = NETWORKS
    lower = [small, middle, large]
    figures = [
        ("Table 1: learning, 10 x 10", 32_500, [small], VIEWS),
        ("Table 1: learning, 30 x 30", 2_632_500, [middle], VIEWS),
        ("Table 1: learning, 50 x 50", 20_312_500, [large], VIEWS),
        ("Table 1: learning, the three", 22_977_500, lower, VIEWS),
        ("Table 2: classifying, 10 x 10", 2_500, [small], 1),
        ("Table 2: classifying, 30 x 30", 202_500, [middle], 1),
        ("Table 2: classifying, 50 x 50", 1_562_500, [large], 1),
        ("Table 3: learning, hierarchy", 25_468_625, NETWORKS, VIEWS),
        ("Table 3: classifying, hierarchy", 1_959_125, NETWORKS, 1),
    ]
    rows = [
        (name, f"{paper:,}", f"{paper_count(networks, views):,}")
        for name, paper, networks, views in figures
    ]
    rows.append(("single MLP: learning", "1.4e+10", f"{paper_count(SINGLE, VIEWS):.1e}"))
    rows.append(("single MLP: classifying", "1.1e+09", f"{paper_count(SINGLE):.1e}"))
    return _must_match("Multiplications for each output node", rows, "")


def _equations() -> Section:
    single, lower, upper = coefficients([25, 20, 15])
    rows = [
        ("equation 1: single MLP", "0.25", f"{single:.3g}"),
        ("equation 2: lower networks", "7.14e-06", f"{lower:.3g}"),
        ("upper network", "1.14e-06", f"{upper:.3g}"),
        ("equation 3: their ratio", "3.31e-05", f"{(lower + upper) / single:.3g}"),
    ]
    saving = 1 - paper_count(NETWORKS) / paper_count(SINGLE)
    note = f'The sizes of the experiment save {saving:.2%}, not "over 99.9%" (COST-3).'
    return _must_match("Multiples of M N^4, to three figures", rows, note)


def _true_counts() -> Section:
    rows = tuple(
        (
            name,
            f"{learning_count(networks, KINDS, VIEWS):,}",
            f"{classifying_count(networks, KINDS):,}",
        )
        for name, networks in (("hierarchy", NETWORKS), ("single MLP", SINGLE))
    )
    note = "With the output layers and the backward pass, which the paper leaves out (COST-4)."
    return Section("True multiplications", ("", "learning", "classifying"), rows, note)


def _must_match(title: str, rows: Sequence[Row], note: str) -> Section:
    holds = all(paper == ours for _, paper, ours in rows)
    return Section(
        title, ("", "paper", "ours"), tuple(rows), f"These must match. {note}".strip(), holds
    )
