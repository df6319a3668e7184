"""Compiled steps. One sample's work is too small for NumPy, whose calls would take all the time."""
