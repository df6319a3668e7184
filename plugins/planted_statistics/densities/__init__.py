"""The `density` task."""

from planted_statistics.densities import metrics, picture, references

__all__ = ["metrics", "picture", "references"]
