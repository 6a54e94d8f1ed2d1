"""Finds the series of one Axes: their kind, their label and their data."""

from __future__ import annotations

import sys

from markwell_common.tables import is_instance

from .axis import numbers, readings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A series with more values is sent without them.
MAX_VALUES = 20_000


def is_a(artist: object, name: str) -> bool:
    module, kind = name.split(".")
    return is_instance(artist, f"matplotlib.{module}", kind)


class SeriesReader:
    """Each series is its kind, its label or None, and the readings of its x and y values."""

    def __init__(self, axes: Any, legends: list[Any]) -> None:
        self.axes = axes
        self.series: list[tuple[object, ...]] = []
        drawn = [*axes.lines, *axes.patches, *axes.collections, *axes.images]
        self.unread = {id(it): it for it in drawn if it.get_visible()}
        self.legend = [
            (colour(handle), text.get_text())
            for legend in legends
            for handle, text in zip(handles(legend), legend.get_texts())
        ]
        if axes.name != "3d":
            self.read_all()
        self.has_unknown = bool(self.unread or axes.tables or axes.child_axes)

    def read_all(self) -> None:
        for result in vars(self.axes).get("_markwell", []):
            if isinstance(result, dict):
                self.read_boxes(result)
            else:
                self.read_histograms(*result)
        for container in self.axes.containers:
            if is_a(container, "container.BarContainer"):
                self.read_bars(container)
            elif is_a(container, "container.ErrorbarContainer"):
                self.claim([*container.lines[1], *container.lines[2]])
        self.read_pie(self.claim([it for it in self.axes.patches if is_a(it, "patches.Wedge")]))
        has_bars = bool(self.series)
        for artist in list(self.unread.values()):
            if self.read_artist(artist, has_bars):
                self.claim([artist])

    def claim(self, artists: Any) -> list[Any]:
        """Those of the artists that are drawn and that no other series has."""
        return [it for it in artists if self.unread.pop(id(it), None) is not None]

    def add(self, kind: str, artist: Any, x: list[Any], y: list[Any], label: str = "") -> None:
        if not y or len(y[0]) > MAX_VALUES:
            x = y = []
        if not y or any(value is not None for value in y[0]):
            self.series.append((kind, self.label(artist, label), x, y))

    def label(self, artist: Any, own: str = "") -> str | None:
        """A reader goes by the colour in the legend, which may be made apart from the series."""
        named = [text for it, text in self.legend if it and it == colour(artist)]
        own = own or str(artist.get_label() or "_")
        return named[0] if len(named) == 1 else None if own.startswith("_") else own

    def read_artist(self, artist: Any, has_bars: bool) -> bool:
        """Says whether the artist is of a known type."""
        if is_a(artist, "lines.Line2D"):
            x, y = artist.get_xydata().T
            is_error_bar = has_bars and (len(x) == 2 or None in numbers(x)) and is_upright(x, y)
            # `axhline` and `axvline` are drawn in other coordinates.
            if artist.get_transform() == self.axes.transData and not is_error_bar:
                has_line = artist.get_linestyle() != "None" and artist.get_linewidth() > 0
                has_marker = str(artist.get_marker()) not in ("None", "none", "", " ")
                if has_line or has_marker:
                    self.add_points("line" if has_line and len(x) > 1 else "scatter", artist, x, y)
        elif is_a(artist, "collections.PathCollection"):
            self.add_points("scatter", artist, *artist.get_offsets().reshape(-1, 2).T)
        elif is_a(artist, "patches.StepPatch"):
            counts, edges, _ = artist.get_data()
            self.add("histogram", artist, [numbers(edges)], [numbers(counts)])
        elif is_a(artist, "image.AxesImage") or is_a(artist, "collections.QuadMesh"):
            cells = artist.get_array()
            shape = (
                cells.shape if cells.ndim > 1 else [n - 1 for n in artist._coordinates.shape[:2]]
            )
            values = [numbers(cells)] if cells.size <= MAX_VALUES else []
            self.add("image", artist, [list(shape)], values)
        else:
            # seaborn adds empty rectangles for its legend.
            return is_a(artist, "patches.Rectangle") and not artist.get_width()
        return True

    def add_points(self, kind: str, artist: Any, x: Any, y: Any) -> None:
        if len(x) > MAX_VALUES:
            self.add(kind, artist, [], [])
            return
        # The ticks of a y axis seldom replace its numbers, unless they are categories.
        heights = readings(self.axes.yaxis, y)
        if not hasattr(self.axes.yaxis.units, "_mapping") and len(heights) > 1:
            heights = [numbers(y), *heights]
        self.add(kind, artist, readings(self.axes.xaxis, x), heights)

    def read_histograms(self, counts: Any, edges: Any, patches: Any) -> None:
        several = hasattr(counts[0], "__len__")
        for heights, artists in zip(counts, patches) if several else [(counts, patches)]:
            if drawn := self.claim(artists):
                self.add("histogram", drawn[0], [numbers(edges)], [numbers(heights)])

    def read_bars(self, container: Any) -> None:
        bars = self.claim(container.patches)
        if not bars:
            return
        is_horizontal = getattr(container, "orientation", None) == "horizontal"
        boxes = [(it.get_x(), it.get_width(), it.get_y(), it.get_height()) for it in bars]
        boxes = [box[2:] + box[:2] if is_horizontal else box for box in boxes]
        starts, widths, _, lengths = zip(*boxes)
        axis = self.axes.yaxis if is_horizontal else self.axes.xaxis
        centres = [start + width / 2 for start, width in zip(starts, widths)]
        places, label = readings(axis, centres, reach=0.5), str(container.get_label() or "")
        gaps = zip(starts, widths, starts[1:])
        touch = all(abs(start + width - after) <= abs(width) * 1e-6 for start, width, after in gaps)
        if touch and len(bars) > 1 and not isinstance(places[0][0], str):
            edges = numbers([*starts, starts[-1] + widths[-1]])
            self.add("histogram", bars[0], [edges], [numbers(lengths)], label)
            # It is equally a bar chart, with bars as wide as their steps.
            if any(abs(centre - round(centre)) > 1e-6 for centre in centres):
                return
        if is_horizontal:
            self.add("horizontal-bar", bars[0], [numbers(lengths)], places, label)
        else:
            self.add("bar", bars[0], places, [numbers(lengths)], label)

    def read_boxes(self, parts: dict[str, list[Any]]) -> None:
        medians = self.claim(parts["medians"])
        self.claim([artist for artists in parts.values() for artist in artists])
        for line in medians:
            (x, y), (xaxis, yaxis) = line.get_xydata().T, (self.axes.xaxis, self.axes.yaxis)
            across, value, axis = (x, y[:1], xaxis) if y[0] == y[-1] else (y, x[:1], yaxis)
            self.add("box", line, readings(axis, [across.mean()], 0.5), [numbers(value)], "_")

    def read_pie(self, wedges: list[Any]) -> None:
        if wedges:
            shares = numbers([(it.theta2 - it.theta1) / 360 for it in wedges])
            labels = [self.label(it) for it in wedges]
            self.series.append(("pie", None, [labels] if all(labels) else [], [shares]))


def is_upright(x: Any, y: Any) -> bool:
    """Whether a line is an error bar: its longer part runs along an axis."""
    points = [point for point in zip(numbers(x), numbers(y)) if None not in point]
    return len(points) < 2 or any(a == b for a, b in zip(*points[-2:]))


def handles(legend: Any) -> list[Any]:
    return list(getattr(legend, "legend_handles", None) or getattr(legend, "legendHandles", []))


def colour(artist: Any) -> object:
    """None unless the artist has exactly one colour."""
    if is_a(artist, "lines.Line2D"):
        is_drawn = artist.get_linestyle() != "None"
        chosen = artist.get_color() if is_drawn else artist.get_markerfacecolor()
    elif hasattr(artist, "get_facecolor"):
        chosen = artist.get_facecolor()
    else:
        return None
    colours = sys.modules["matplotlib.colors"].to_rgba_array(chosen)[:, :3].round(3).tolist()
    return colours[0] if colours and all(it == colours[0] for it in colours) else None
