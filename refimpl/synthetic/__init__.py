"""Seeded generators of bottles, signatures and depth frames, in place of the papers' own data."""
