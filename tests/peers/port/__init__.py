"""Both methods on OpenCV, SciPy and PyTorch, written from the spec. It imports nothing of refimpl.

Functions work in the precision of the arrays that they are given. Each module's `ANSWERS` connects
them to the contract, and `python -m tests.peers.port PRECISION STAGE` is the port.
"""
