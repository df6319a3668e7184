"""Compiled loops that scatter samples into cells, which NumPy does only in several passes."""
