"""The `tracking` task."""

from planted_statistics.filters import metrics, picture, references

__all__ = ["metrics", "picture", "references"]
