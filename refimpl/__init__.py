"""Reference implementation of two papers: medicine bottles and in-air signatures.

Start from `refimpl.bottle`, `refimpl.signature` or `refimpl.tabular`; `refimpl.files` reads and
writes for them. Names such as GRAY-2 in docstrings are clauses of the documents in `spec/`.
"""

__version__ = "0.1.0"
