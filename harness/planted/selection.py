"""Choosing what to show where there is too much, and saying so."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def spread(items: Sequence[Item], limit: int) -> list[Item]:
    """At most `limit` of the items, evenly spaced from the first to the last."""
    shown = min(len(items), max(limit, 1))
    return [items[round(i * (len(items) - 1) / max(shown - 1, 1))] for i in range(shown)]


def shown_of(shown: int, total: int, plural: str) -> str:
    """A sentence that owns up to what was left out, if anything was."""
    return f"Shown: {shown:,} of {total:,} {plural}." * (shown < total)


def listed(names: Sequence[str], limit: int = 6, separator: str = ", ") -> str:
    """`a, b, c`, or `a, b and 7 more`."""
    more = f" and {len(names) - limit:,} more" * (len(names) > limit)
    return separator.join(names[:limit]) + more


def sentences(*parts: str) -> str:
    """The parts that are not empty, as a paragraph."""
    return " ".join(filter(None, parts))
