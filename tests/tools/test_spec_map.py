"""The spec and the tests stay one to one, and the documents keep their form."""

import ast
import re

import pytest

from refimpl.clauses import clauses, documents, listing_source
from refimpl.resources import SPEC
from tests.rebuild import spec_index
from tests.support import ROOT

each_document = pytest.mark.parametrize("document", documents().values(), ids=documents())
SECTIONS = ["In and out", "Clauses", "Listing", "Worked example", "Tolerance"]


def module_of(document):
    return ROOT / "tests" / f"test_{document.name.replace('-', '_')}.py"


def pins_by_test(module):
    return {
        node.name: {
            argument.value
            for decorator in node.decorator_list
            if isinstance(decorator, ast.Call) and ast.unparse(decorator.func) == "pins"
            for argument in decorator.args
        }
        for node in ast.walk(ast.parse(module.read_text(encoding="utf-8")))
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test_")
    }


def test_documents_and_modules_are_one_to_one():
    assert set((ROOT / "tests").glob("test_*.py")) == set(map(module_of, documents().values()))


@each_document
def test_every_clause_has_a_test_and_every_test_a_clause(document):
    pinned = pins_by_test(module_of(document))
    assert [test for test, names in pinned.items() if not names] == []
    named = set().union(*pinned.values())
    assert {clause.name for clause in document.clauses} <= named <= set(clauses())


@each_document
def test_the_module_runs_the_worked_example(document):
    source = module_of(document).read_text(encoding="utf-8")
    assert f'assert_example_holds("{document.name}")' in source


@each_document
def test_the_document_has_its_five_parts(document):
    text = (SPEC / f"{document.name}.md").read_text(encoding="utf-8")
    assert [part for part in re.findall(r"^## (.+)", text, re.M) if part in SECTIONS] == SECTIONS
    assert document.listing
    assert "numpy" not in document.listing
    assert len(re.findall(r"^\*\*[A-Z]+-\d+\*\*", text, re.M)) == len(document.clauses)


@each_document
def test_clauses_are_numbered_in_order_and_cite_the_paper(document):
    prefix = document.clauses[0].name.partition("-")[0]
    for number, clause in enumerate(document.clauses, 1):
        assert clause.name == f"{prefix}-{number}"
        assert clauses()[clause.name] is clause
        assert clause.source or clause.mark in ("chosen", "extension")


def test_no_listing_redefines_another():
    names = re.findall(r"^def (\w+)", listing_source(), re.M)
    assert sorted(names) == sorted(set(names))


def test_every_clause_that_is_cited_exists():
    prefixes = "|".join({name.partition("-")[0] for name in clauses()})
    files = [*(ROOT / "refimpl").rglob("*.py"), *SPEC.glob("*.md"), *(ROOT / "docs").glob("*.md")]
    for file in files:
        cited = re.findall(rf"\b(?:{prefixes})-\d+\b", file.read_text(encoding="utf-8"))
        assert set(cited) <= set(clauses()), file


def test_the_index_is_current():
    assert (SPEC / "README.md").read_text(encoding="utf-8") == spec_index()
