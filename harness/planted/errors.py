"""The exceptions that users raise and catch, and the wording that refusals share."""

from collections.abc import Iterable
from difflib import get_close_matches


class NotApplicable(Exception):
    """Raised, with the reason, by a method that does not suit a problem. The trial is skipped."""


class InputError(ValueError):
    """Bad input or set-up, found before anything ran."""


def unknown(kind: str, name: object, valid: Iterable[str]) -> str:
    """Say that `name` is no `kind`, and offer the nearest valid name or else all of them."""
    names = sorted(set(valid))
    if nearest := get_close_matches(str(name), names, n=1):
        hint = f"Did you mean '{nearest[0]}'?"
    else:
        hint = f"Choose from: {', '.join(names)}." if names else "There are none."
    return f"unknown {kind} '{name}'. {hint}"
