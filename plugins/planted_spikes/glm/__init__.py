"""Penalised Poisson regression of many cells on one design."""
