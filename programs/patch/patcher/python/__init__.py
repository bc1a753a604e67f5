"""Kernels that are written in Python, for Numba or Triton. Python's own parser reads them."""
