"""Reads the data of NumPy's and pandas' objects. It never imports either library.

An instance of a subclass is first turned into one of the library's own class, so that a student's
methods can't change the result.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_instance(value: object, module: str, name: str) -> bool:
    """Unlike `isinstance`, this does not trust `__class__`."""
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and issubclass(type(value), kind)


def as_array(value: Any) -> Any:
    """The plain ndarray for an array of any kind or an Index, or else None."""
    numpy: Any = sys.modules.get("numpy")
    if is_instance(value, "numpy", "ndarray"):
        array = numpy.ndarray.view(value, numpy.ndarray)
        if is_instance(value, "numpy.ma", "MaskedArray") and not array.dtype.names:
            array = array.astype(object)
            array[numpy.ma.getmaskarray(value)] = None
        return array
    is_index = is_instance(value, "pandas", "Index")
    if is_index or is_instance(value, "pandas.api.extensions", "ExtensionArray"):
        return column(value)
    return None


def as_frame(value: Any) -> tuple[bool, list[Any], list[Any]] | None:
    """Whether it is a Series, and the name and cells of each index level and of each column."""
    pandas: Any = sys.modules.get("pandas")
    if is_series := is_instance(value, "pandas", "Series"):
        value = pandas.Series(value)
        columns = [(value.name, column(value))]
    elif is_instance(value, "pandas", "DataFrame"):
        value = pandas.DataFrame(value)
        columns = [(name, column(cells)) for name, cells in value.items()]
    else:
        return None
    names = enumerate(value.index.names)
    levels = [(name, column(value.index.get_level_values(at))) for at, name in names]
    return is_series, levels, columns


def column(cells: Any) -> Any:
    numpy: Any = sys.modules["numpy"]
    # NumPy would turn integers with a missing value into floats, and drop a time zone.
    is_plain = isinstance(cells.dtype, numpy.dtype)
    return numpy.asarray(cells if is_plain else cells.astype(object))


def is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return any(value is getattr(pandas, name, None) for name in ("NA", "NaT"))


def date_text(value: Any) -> str | None:
    """A date or a time in ISO form, or else None. A missing one is "NaT"."""
    if is_instance(value, "numpy", "datetime64"):
        return str(value)
    if is_instance(value, "datetime", "datetime"):
        return str(sys.modules["datetime"].datetime.isoformat(value))
    if is_instance(value, "datetime", "date"):
        return str(sys.modules["datetime"].date.isoformat(value))
    return None


def label_text(value: Any) -> str | None:
    """The text of a period, an interval, a duration, a time of day or a dtype, or else None."""
    pandas: Any = sys.modules.get("pandas")
    if is_instance(value, "numpy", "timedelta64") or is_instance(value, "datetime", "timedelta"):
        return str(pandas.Timedelta(value) if pandas else value)
    is_dtype = is_instance(value, "pandas.api.extensions", "ExtensionDtype")
    if is_dtype or is_instance(value, "numpy", "dtype"):
        return str(value)
    kinds = [("pandas", "Period"), ("pandas", "Interval"), ("datetime", "time")]
    is_label = any(type(value) is getattr(sys.modules.get(at), name, None) for at, name in kinds)
    return str(value) if is_label else None
