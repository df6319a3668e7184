"""Figures, as tiles of SVG that reflow on a page and sit in a grid in a file."""
