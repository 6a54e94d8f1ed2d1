"""Turns positions on an axis back into what a reader sees there: numbers, dates or categories.

A reading is a list with one value for each position. The first reading is the best one.
"""

from __future__ import annotations

import sys

from markwell_common.tables import is_instance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def numbers(values: Any) -> list[float | None]:
    """None stands for a value that is not drawn."""
    numpy: Any = sys.modules["numpy"]
    plain = numpy.ma.filled(numpy.ma.asarray(values).astype(float), numpy.nan).ravel().tolist()
    return [value if abs(value) < float("inf") else None for value in plain]


def readings(axis: Any, values: Any, reach: float = 1e-6) -> list[list[Any]]:
    """A position has the label of a tick within `reach` of it, or "" if its label is unknown."""
    positions = numbers(values)
    if dates := date_readings(axis, positions):
        return dates
    ticks = tick_labels(axis)
    if not ticks:
        return [positions]
    if reach > 1e-6 and len(ticks) > 1:
        places = sorted(ticks)
        reach = min(b - a for a, b in zip(places, places[1:])) / 2
    nearest = {at: min(ticks, key=lambda it: abs(it - at)) for at in positions if at is not None}
    found = {at: ticks[tick] for at, tick in nearest.items() if abs(tick - at) <= reach}
    labels = [None if at is None else found.get(at, "") for at in positions]
    if not found:
        return [positions]
    if len(found) < len(nearest) and positions != list(range(len(positions))):
        # Only some positions have a label, and the others are real numbers.
        return [positions, [label or at for label, at in zip(labels, positions)]]
    are_numbers = all(number(label) is not None for label in found.values())
    return [labels] if are_numbers else [labels, positions]


def tick_labels(axis: Any) -> dict[float, str]:
    """The labels that the program chose, unless they just give their positions."""
    if mapping := getattr(axis.units, "_mapping", None):
        return {place: label for label, place in mapping.items()}
    formatter = axis.get_major_formatter()
    is_fixed = type(axis.get_major_locator()).__name__ == "FixedLocator"
    if not is_fixed or type(formatter).__name__ not in ("FixedFormatter", "FuncFormatter"):
        return {}
    places = [float(place) for place in axis.get_majorticklocs()]
    labels = {at: str(it) for at, it in zip(places, formatter.format_ticks(places)) if it != ""}
    return labels if any(number(label) != at for at, label in labels.items()) else {}


def number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def date_readings(axis: Any, positions: list[float | None]) -> list[list[Any]]:
    converter = axis.get_converter() if hasattr(axis, "get_converter") else axis.converter
    frequency = getattr(axis.axes, "freq", None)
    if type(converter).__name__ == "PeriodConverter" and frequency is not None:
        # pandas draws regular dates as periods, which don't say which of their days was meant.
        period: Any = sys.modules["pandas"].Period
        periods = [
            it if it is None else period(ordinal=int(it), freq=frequency) for it in positions
        ]
        starts = [it and it.start_time.isoformat() for it in periods]
        ends = [it and it.end_time.date().isoformat() for it in periods]
        return [starts, ends, [it and str(it) for it in periods]]
    kinds = ("DateConverter", "_SwitchableDateConverter")
    if not any(is_instance(converter, "matplotlib.dates", kind) for kind in kinds):
        return []
    dates: Any = sys.modules["matplotlib.dates"]
    # A float holds a date to about a microsecond, so half a millisecond is added to round it.
    times = [it if it is None else dates.num2date(it + 0.0005 / 86400) for it in positions]
    return [[it and it.replace(tzinfo=None).isoformat(timespec="milliseconds") for it in times]]
