"""Turns the less usual objects into those that the native module converts by itself."""

import importlib
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from benchdock.errors import Skipped


def numpy_type(name: str) -> Any:
    if name != "bfloat16":
        return np.dtype(name)
    try:
        return np.dtype(importlib.import_module("ml_dtypes").bfloat16)
    except ImportError:
        raise Skipped("NumPy has bfloat16 only with the package ml_dtypes; install that") from None


def compact(array: Any) -> Any:
    """Returns a copy that is row-major, aligned and in this machine's byte order."""
    dtype = array.dtype.newbyteorder("=") if array.dtype.byteorder == ">" else array.dtype
    return np.array(array, dtype=dtype, order="C")


def simplify(value: Any) -> Any:
    """Returns a DLPack capsule, a NumPy array, or a plain number, text or list."""
    if isinstance(value, np.generic):
        return np.asarray(value)
    if hasattr(value, "resolve_neg"):  # DLPack cannot say that PyTorch has put off a negation.
        value = value.resolve_neg()
    if hasattr(value, "__dlpack__"):
        try:
            return value.__dlpack__(max_version=(1, 0))
        except TypeError:  # The keyword came with DLPack 1.0.
            return value.__dlpack__()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, range):
        return list(value)
    array = np.asarray(value)
    if array.dtype == object:
        raise TypeError(f"a {type(value).__name__} is no number, text, tensor or list")
    return array


def map_arrays(convert: Callable[[Any], Any], value: Any) -> Any:
    """Applies `convert` to each array in an array, a list or a dict."""
    if isinstance(value, dict):
        return {name: map_arrays(convert, item) for name, item in value.items()}
    if isinstance(value, list):
        return [map_arrays(convert, item) for item in value]
    return convert(value) if isinstance(value, np.ndarray) else value


def read_only(array: Any) -> Any:
    array.flags.writeable = False
    return array


def shares_memory(array: Any, converted: Any) -> bool:
    """Tells whether another library's tensor sees the changes that are made to the array."""
    try:
        return array.size == 0 or bool(np.from_dlpack(converted).ctypes.data == array.ctypes.data)
    except (AttributeError, BufferError, RuntimeError, TypeError):
        return False
