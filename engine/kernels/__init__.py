"""Numba kernels: the only place where speed outranks clarity. Costs 100 MB to import."""
