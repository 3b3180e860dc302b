"""The papers' experiments, run on synthetic data."""
