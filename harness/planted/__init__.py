"""Plant a truth in simulated data, let methods look for it, and say who found it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from planted.context import elapsed, note, replicate
from planted.errors import InputError, NotApplicable
from planted.pictures import Curves, Images, Panel, Points
from planted.task import Problem, Task

if TYPE_CHECKING:
    from planted.api import run
    from planted.benchmarking import asv_suite
    from planted.comparison.gate import compare
    from planted.comparison.tolerances import Tolerances
    from planted.conformance import check
    from planted.folder.format import load
    from planted.hookspecs import hookimpl
    from planted.results import Run
    from planted.saving import report

__version__ = "0.1.0"
__all__ = [
    "Curves",
    "Images",
    "InputError",
    "NotApplicable",
    "Panel",
    "Points",
    "Problem",
    "Run",
    "Task",
    "Tolerances",
    "asv_suite",
    "check",
    "compare",
    "elapsed",
    "hookimpl",
    "load",
    "note",
    "replicate",
    "report",
    "run",
]

# Loaded on first use, so that a plugin's `import planted` costs no pandas or pydantic.
_LAZY = {
    "Run": "results",
    "Tolerances": "comparison.tolerances",
    "asv_suite": "benchmarking",
    "check": "conformance",
    "compare": "comparison.gate",
    "hookimpl": "hookspecs",
    "load": "folder.format",
    "report": "saving",
    "run": "api",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module 'planted' has no attribute {name!r}")
        return getattr(import_module(f"planted.{_LAZY[name]}"), name)
