"""Users' numeric arrays, and the blocks of them that serve as replicates."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

import planted


def read_array(path: Path | str, key: str | None = None) -> NDArray[Any]:
    """The finite, real array in a .npy, .npz or .mat file, with the type that it was saved in.

    `key` names the variable, and may be left out if the file holds only one. MATLAB has no 1-D
    arrays, so its row and column vectors come back as 1-D. No pickle is ever loaded.
    """
    path = Path(path)
    readers = {".npy": _read_numpy, ".npz": _read_numpy, ".mat": _read_matlab}
    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        if path.suffix.lower() not in readers:
            raise ValueError("an array must be in a .npy, .npz or .mat file")
        return _checked(readers[path.suffix.lower()](path, key))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    except MemoryError:
        raise
    except Exception as error:  # The readers fail in many ways on a damaged file.
        raise ValueError(f"{path}: cannot be read ({error})") from error


def block(array: NDArray[Any], blocks: int) -> NDArray[Any]:
    """This replicate's rows: one of `blocks` disjoint runs of equal length, as a view.

    The last `len(array) % blocks` rows are left out, so that all replicates are of one size.
    """
    if not 1 <= blocks <= len(array):
        raise ValueError(f"cannot cut {len(array)} rows into {blocks} blocks")
    index, length = planted.replicate(), len(array) // blocks
    if index >= blocks:
        raise ValueError(
            f"replicate {index} (counting from 0) has no block of its own, as `blocks` is "
            f"{blocks}: ask for no more replicates than blocks, or for more blocks"
        )
    return array[index * length : (index + 1) * length]


@contextmanager
def naming(*paths: Path, part: str = "") -> Iterator[None]:
    """Say which files, and which `part` of them, a ValueError is about."""
    try:
        yield
    except ValueError as error:
        files = " and ".join(dict.fromkeys(map(str, paths)))
        raise ValueError(f"{files}{part and f' ({part})'}: {error}") from error


def _read_numpy(path: Path, key: str | None) -> NDArray[Any]:
    with path.open("rb") as file:
        try:
            content = np.load(file, allow_pickle=False)
            if isinstance(content, np.ndarray):
                if key is not None:
                    raise ValueError(f"it holds one array without a name, so there is no '{key}'")
                return content
            return np.asarray(content[_chosen(content.files, key)])
        except ValueError as error:
            # numpy's own message advises loading the pickle.
            if "allow_pickle" in str(error):
                raise ValueError(
                    "it holds Python objects or is no numpy file; save an array of numbers"
                ) from None
            raise


def _read_matlab(path: Path, key: str | None) -> NDArray[Any]:
    if scipy.io.matlab.matfile_version(path)[0] == 2:
        raise ValueError(
            "MATLAB v7.3 files are not read; save it again with save('file.mat', ..., '-v7'), "
            "or as .npy if a variable is over 2 GB"
        )
    name = _chosen([name for name, _, _ in scipy.io.whosmat(path)], key)
    value: Any = scipy.io.loadmat(path, variable_names=[name])[name]
    array = np.asarray(value if isinstance(value, np.ndarray) else value.toarray())  # or sparse
    return array.ravel() if array.ndim == 2 and 1 in array.shape else array


def _chosen(names: list[str], key: str | None) -> str:
    if key is None and len(names) == 1:
        return names[0]
    if key in names:
        return str(key)
    if not names:
        raise ValueError("it holds no array")
    cause = "it holds several arrays" if key is None else f"it holds no '{key}'"
    raise ValueError(f"{cause}; give one of these as the key: {', '.join(names)}")


def _checked(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind not in "biuf":
        kinds = {"c": "complex numbers", "U": "text", "S": "text", "O": "cells", "V": "a struct"}
        raise ValueError(f"it holds {kinds.get(array.dtype.kind, array.dtype)}, not real numbers")
    if array.size == 0 or array.ndim == 0:
        raise ValueError("the array is empty" if array.ndim else "it holds a scalar, not an array")
    # The extremes show any NaN or infinity without a mask the size of the array.
    if not np.isfinite([array.min(), array.max()]).all():
        bad = ~np.isfinite(array)
        first = [int(index) for index in np.unravel_index(bad.argmax(), array.shape)]
        raise ValueError(f"it holds {bad.sum()} NaN or infinite values, the first at {first}")
    return array.astype(array.dtype.newbyteorder("="), copy=False)
