"""Finished trials, stored under everything that they depend on."""
