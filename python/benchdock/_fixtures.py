"""Turns what a fixture's `make` returns into bytes, and those bytes into a view of the same kind.

The elements come first, so that they are aligned. A description follows, and then its size.
"""

import ast
from typing import Any

from benchdock.errors import Error

SIZE_BYTES = 8


def pieces_of(made: Any) -> list[Any]:
    elements: Any
    about: dict[str, Any]
    if isinstance(made, str):
        elements, about = made.encode(errors="surrogatepass"), {"is_text": True}
    elif hasattr(made, "__array_interface__"):
        import numpy as np

        array = np.asarray(made, order="C")
        if array.dtype.hasobject:
            raise Error("other processes map a fixture, so its array cannot hold Python objects")
        elements = array.reshape(-1).view(np.uint8).data
        about = {"dtype": np.lib.format.dtype_to_descr(array.dtype), "shape": array.shape}
    else:
        try:
            view = memoryview(made)
        except TypeError:
            raise Error(
                "a fixture is text, bytes, an array.array or a NumPy array, "
                f"and not a {type(made).__name__}"
            ) from None
        elements = view if view.c_contiguous else view.tobytes()
        about = {"format": view.format}
    description = repr(about).encode()
    return [elements, description, len(description).to_bytes(SIZE_BYTES, "little")]


def view_of(whole: memoryview) -> Any:
    end = -SIZE_BYTES - int.from_bytes(whole[-SIZE_BYTES:], "little")
    elements, about = whole[:end], ast.literal_eval(str(whole[end:-SIZE_BYTES], "utf-8"))
    if "is_text" in about:
        return str(elements, "utf-8", "surrogatepass")
    if "format" in about:
        return elements.cast(about["format"])
    import numpy as np

    return np.ndarray(about["shape"], np.lib.format.descr_to_dtype(about["dtype"]), elements)
