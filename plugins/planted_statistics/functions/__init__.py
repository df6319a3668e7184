"""The `regression` task."""

from planted_statistics.functions import metrics, picture, references

__all__ = ["metrics", "picture", "references"]
