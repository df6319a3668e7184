"""Files that plugin code opens without a `Path` parameter or an import statement that names them.

A module may keep what it read, so a file counts for every later trial of the package that opened
it. A module imported by a computed name is shared through `sys.modules`, so it counts for all.
"""

import hashlib
import os
import site
import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

import planted

_EVERYONE = ""


def digest(path: str | Path) -> str:
    """A hash of a file's content, or of the names and contents in a folder."""
    path = Path(path)
    try:
        if path.is_dir():
            entries = sorted((each.name, digest(each)) for each in path.iterdir())
            return hashlib.sha256(repr(entries).encode()).hexdigest()
        if not path.is_file():
            return "missing"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


class Reads:
    """Watches `open` for the life of the worker."""

    def __init__(self, known: Iterable[str]) -> None:
        self.package: str | None = None
        self._known = set(known)
        installed = (*site.getsitepackages(), site.getusersitepackages(), *planted.__path__)
        python = (Path(os.__file__).parent, Path(sys.prefix, "share"), *installed)
        system = ("/proc", "/sys", "/dev", "/etc", "/usr/share")
        self._ignored = tuple(f"{each}{os.sep}" for each in (*python, *system, *self._known))
        self._opened: set[tuple[str, str]] = set()
        self._digests: dict[str, dict[str, str]] = defaultdict(dict)
        sys.addaudithook(self._audit)

    def of(self, packages: Iterable[str]) -> dict[str, str]:
        """The digest of each file that these packages may depend on."""
        self.package = None
        while self._opened:
            package, path = self._opened.pop()
            if path.endswith(".pyc") or path.endswith(".py"):
                with suppress(ValueError):
                    path = source_from_cache(path)
                package = _EVERYONE
            if path not in self._digests[package] and not self._is_ignored(path):
                self._digests[package][path] = digest(path)
        return {
            path: value
            for package in (_EVERYONE, *packages)
            for path, value in self._digests[package].items()
            if path not in self._known
        }

    def _is_ignored(self, path: str) -> bool:
        compiled = path.endswith((".nbi", ".nbc", ".pyc")) or ".dist-info" in path
        return (
            compiled or path in self._known or path.startswith(self._ignored) or Path(path).is_dir()
        )

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or self.package is None or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
        if arguments[2] & (os.O_WRONLY | os.O_CREAT):
            self._known.add(path)  # the plugin's own output or scratch file
        else:
            self._opened.add((self.package, path))
