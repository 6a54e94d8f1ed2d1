"""Finds matplotlib's figures, and renders them."""

from __future__ import annotations

import io
import sys

from markwell_common.tables import is_instance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_PIXELS = 1200
# How many items of a returned collection are searched for figures.
MAX_ITEMS = 50


def open_figures() -> list[Any]:
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    managers = helpers.Gcf.get_all_fig_managers() if helpers else []
    return [manager.canvas.figure for manager in sorted(managers, key=lambda it: it.num)]


def is_figure(value: object) -> bool:
    return is_instance(value, "matplotlib.figure", "Figure")


def figures_in(value: Any, depth: int = 3) -> list[Any]:
    """The figures of a returned figure, axes, artist or seaborn grid, or of several of them."""
    if is_figure(value):
        return [value]
    if not depth:
        return []
    if is_instance(value, "matplotlib.artist", "Artist"):
        items = [value.figure]
    elif type(value).__module__.startswith("seaborn."):
        items = [vars(value).get(name) for name in ("_figure", "fig")]
    elif is_instance(value, "numpy", "ndarray"):
        items = list(value.flat[:MAX_ITEMS])
    elif isinstance(value, (list, tuple, dict)):
        items = list(value.values() if isinstance(value, dict) else value)[:MAX_ITEMS]
    else:
        return []
    return [figure for item in items for figure in figures_in(item, depth - 1)]


def png(figure: Any) -> bytes:
    """The picture is kept until the figure changes, since a notebook's cases show it again."""
    if figure.stale or "_markwell_png" not in vars(figure):
        out = io.BytesIO()
        dpi = min(80, MAX_PIXELS / max(figure.get_size_inches()))
        # `savefig` would count as the program's own.
        figure.canvas.print_figure(out, format="png", dpi=dpi, bbox_inches="tight")
        figure._markwell_png, figure.stale = out.getvalue(), False
    return bytes(figure._markwell_png)
