"""The only code that reads or writes images, trajectories, tables and models (docs/files.md)."""
