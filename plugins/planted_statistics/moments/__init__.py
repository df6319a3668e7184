"""The `cumulants` task."""

from planted_statistics.moments import metrics, picture, references

__all__ = ["metrics", "picture", "references"]
