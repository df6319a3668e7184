"""Importing a plugin that is named by its file or its module."""

import hashlib
import importlib
import importlib.util
import site
import sys
import traceback
from pathlib import Path
from types import ModuleType

from planted.errors import InputError


class Importer:
    """Imports plugins, and on `close` forgets the files, so that the next run reads them anew."""

    def __init__(self) -> None:
        self.folders: list[Path] = []
        self._added: list[str] = []
        self._before = set(sys.modules)

    def load(self, name: str | Path) -> ModuleType:
        """Import a file, a package's folder, or a module by name."""
        path = Path(name)
        is_file = path.suffix == ".py" or len(path.parts) > 1 or (path / "__init__.py").is_file()
        if is_file and not path.exists():
            raise InputError(f"plugin {name}: no such file")
        # Bytecode is checked by size and whole seconds, so it can hide a quick edit.
        writes, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            if is_file:
                return self._load_file(path.resolve())
            top = str(name).partition(".")[0]
            if top not in sys.modules and importlib.util.find_spec(top) is None:
                self._search(Path.cwd())
            return importlib.import_module(str(name))
        except (Exception, SystemExit) as error:
            raise InputError(f"plugin {name} failed to import: {explain(error)}") from error
        finally:
            sys.dont_write_bytecode = writes

    def close(self) -> None:
        """Undo what `load` did to `sys.path` and `sys.modules`."""
        names = set(sys.modules) - self._before
        local = {n for n in names if "." not in n and _folder_of(sys.modules[n]) in self.folders}
        for name in names:
            if name.partition(".")[0] in local:
                del sys.modules[name]
        sys.path[:] = [entry for entry in sys.path if entry not in self._added]

    def _load_file(self, file: Path) -> ModuleType:
        if file.is_dir():
            file = file / "__init__.py"
        top = file.parent if file.stem == "__init__" else file.with_suffix("")
        root = top.parent
        while (root / "__init__.py").is_file():
            root = root.parent
        self._search(top.parent)
        self._search(root)
        parts = top.relative_to(root).parts
        if all(map(str.isidentifier, parts)) and _resolves_to(parts[0], root):
            return importlib.import_module(".".join(parts))
        # The file's own name is taken, as by `statistics.py`, or is no module name.
        alias = f"plugin_{hashlib.sha256(bytes(file)).hexdigest()[:8]}"
        if alias not in sys.modules:
            spec = importlib.util.spec_from_file_location(alias, file)
            if spec is None or spec.loader is None:
                raise ImportError("it is not a Python file")
            sys.modules[alias] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules[alias])
        return sys.modules[alias]

    def _search(self, folder: Path) -> None:
        """Let the plugin's neighbours win over installed packages, but not the standard library."""
        installed = [i for i, entry in enumerate(sys.path) if entry in site.getsitepackages()]
        if folder not in self.folders and str(folder) not in site.getsitepackages():
            self.folders.append(folder)
        if str(folder) not in sys.path:
            sys.path.insert(min(installed, default=len(sys.path)), str(folder))
            self._added.append(str(folder))
        importlib.invalidate_caches()


def explain(error: BaseException) -> str:
    """An import's exception in one line, with the place that raised it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.name == "<module>"]
    place = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def _resolves_to(name: str, folder: Path) -> bool:
    if name in sys.modules:
        return _folder_of(sys.modules[name]) == folder
    spec = importlib.util.find_spec(name)
    return spec is not None and _folder_of(importlib.util.module_from_spec(spec)) == folder


def _folder_of(module: object) -> Path | None:
    """The folder on the import path in which a top-level module was found."""
    spec = getattr(module, "__spec__", None)
    places = spec and (spec.submodule_search_locations or (spec.has_location and [spec.origin]))
    return Path(next(iter(places))).parent.resolve() if places else None
