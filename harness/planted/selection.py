"""Choosing what to show where there is too much, and saying so."""

import re
from collections.abc import Iterable, Sequence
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


def first_alike(messages: Iterable[str]) -> dict[str, str]:
    """For each message, the first one that differs from it in numbers only."""
    firsts: dict[str, str] = {}
    return {each: firsts.setdefault(re.sub(r"\b\d+\b", "0", each), each) for each in messages}


def sentences(*parts: str) -> str:
    """The parts that are not empty, as a paragraph."""
    return " ".join(filter(None, parts))
