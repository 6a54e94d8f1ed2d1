"""Describes a figure as plain data: for each of its plots, the texts and the series."""

from __future__ import annotations

from .series import SeriesReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def describe(figure: Any) -> list[tuple[object, ...]]:
    """Axes in the same place, such as those of `twinx`, are one plot. A colour bar is none."""
    groups: dict[object, list[Any]] = {}
    for axes in figure.axes:
        if axes.get_visible() and not hasattr(axes, "_colorbar"):
            place = (id(axes.figure), axes.get_position(original=True).bounds)
            groups.setdefault(place, []).append(axes)
    return [plot(figure, group) for group in groups.values()]


def plot(figure: Any, group: list[Any]) -> tuple[object, ...]:
    # The second is another one only in a subfigure.
    figures = [group[0].figure, figure]
    legends = [axes.get_legend() for axes in group] + [it for at in figures for it in at.legends]
    legends = [it for it in dict.fromkeys(legends) if it and it.get_visible()]
    readers = [SeriesReader(axes, legends) for axes in group]
    titles = [axes.get_title(side) for axes in group for side in ("center", "left", "right")]
    others = [it for owner in group + figures for it in owner.texts]
    return (
        unique(titles + texts(getattr(it, "_suptitle", None) for it in figures)),
        axis_labels(group, figures, "x"),
        axis_labels(group, figures, "y"),
        unique(texts(text for legend in legends for text in legend.get_texts())),
        unique(texts(others))[:100],
        [series for reader in readers for series in reader.series],
        any(reader.has_unknown for reader in readers),
    )


def axis_labels(group: list[Any], figures: list[Any], name: str) -> list[str]:
    """The plot's own labels, or else those of the plots that share the axis, and the figure's."""
    own = texts(getattr(axes, f"{name}axis").label for axes in group)
    sharing = getattr(group[0], f"get_shared_{name}_axes")().get_siblings(group[0])
    shared = sorted(getattr(axes, f"get_{name}label")() for axes in sharing)
    whole = texts(getattr(it, f"_sup{name}label", None) for it in figures)
    return unique((unique(own) or shared) + whole)


def texts(artists: Any) -> list[str]:
    return [it.get_text() for it in artists if it is not None and it.get_visible()]


def unique(all_texts: list[str]) -> list[str]:
    return list(dict.fromkeys(text for text in all_texts if text.strip()))
