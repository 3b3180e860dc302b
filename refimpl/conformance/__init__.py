"""Checking a port against the reference, and naming its mistakes (spec/26-contract.md)."""

from refimpl.conformance.actions import answer, check, write_cases

__all__ = ["answer", "check", "write_cases"]
