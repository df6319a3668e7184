"""A scikit-learn estimator class as a method."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from numpy.random import Generator

from planted.errors import InputError, unknown


@dataclass
class Fit:
    """The method that builds an estimator, seeds it, and hands it to the task's adapter."""

    adapter: Callable[[Any, Any], Any]
    estimator: type

    def __call__(self, data: Any, rng: Generator, /, **params: Any) -> Any:
        """Fit a new estimator with these parameters."""
        estimator = self.estimator(**params)
        unseeded = [
            name
            for name, value in estimator.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]
        estimator.set_params(**{name: int(rng.integers(2**31)) for name in unseeded})
        return self.adapter(estimator, data)


def estimator_class(path: str) -> type:
    """The installed estimator class at a path such as `sklearn.decomposition.NMF`."""
    refusal = f"'{path}' is not a scikit-learn estimator class"
    parts = path.split(".")
    # Importing runs code, so nothing is imported that could be a program or part of Python.
    plain = all(part.isidentifier() and not part.startswith("__") for part in parts)
    if len(parts) < 2 or not plain or parts[0] in sys.stdlib_module_names:
        raise InputError(refusal)
    if find_spec(parts[0]) is None:
        raise InputError(f"{refusal}: no package '{parts[0]}' is installed")
    try:
        module = import_module(".".join(parts[:-1]))
    except (Exception, SystemExit) as error:
        raise InputError(f"{refusal}: {error}") from error
    if not hasattr(module, parts[-1]):
        classes = [name for name in dir(module) if name[0].isupper()]
        raise InputError(f"{refusal}: {unknown('class', parts[-1], classes)}")
    found = getattr(module, parts[-1])
    protocol = ("fit", "get_params", "set_params")
    if not isinstance(found, type) or not all(hasattr(found, name) for name in protocol):
        raise InputError(f"{refusal}: it must be a class with fit, get_params and set_params")
    return found
