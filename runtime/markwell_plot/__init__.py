"""Captures matplotlib's figures without a display. It never imports matplotlib itself."""

from __future__ import annotations

import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

BACKEND = "markwell_plot_backend"
MAX_PIXELS = 1200

# Every figure that was shown, in order.
shown: list[Any] = []
listeners: list[Callable[[Any], None]] = []


def install() -> None:
    """Makes `pyplot.show` call `show`, whether or not matplotlib is loaded already."""
    backend = sys.modules[BACKEND] = type(sys)(BACKEND)

    def from_agg(name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(__import__("matplotlib.backends.backend_agg", fromlist=["*"]), name)

    vars(backend).update(__getattr__=from_agg, show=lambda *_, **__: show())
    os.environ["MPLBACKEND"] = f"module://{BACKEND}"
    if "matplotlib" in sys.modules:
        sys.modules["matplotlib"].use(f"module://{BACKEND}")


def on_show(listener: Callable[[Any], None] | None) -> None:
    listeners[:] = [listener] if listener else []


def open_figures() -> list[Any]:
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    managers = helpers.Gcf.get_all_fig_managers() if helpers else []
    return [manager.canvas.figure for manager in sorted(managers, key=lambda it: it.num)]


def is_open(value: object) -> bool:
    return any(value is figure for figure in open_figures())


def is_figure(value: object) -> bool:
    module = sys.modules.get("matplotlib.figure")
    return module is not None and isinstance(value, module.Figure)


def discard() -> None:
    """Closes the open figures."""
    if open_figures():
        sys.modules["matplotlib._pylab_helpers"].Gcf.destroy_all()


def show() -> None:
    """Adds the open figures to `shown` and closes them, as the end of a notebook's cell does."""
    figures = [figure for figure in open_figures() if figure.axes or figure.images]
    discard()
    shown.extend(figures)
    for figure in figures:
        for listener in listeners:
            listener(figure)


def png(figure: Any) -> bytes:
    out = io.BytesIO()
    dpi = min(80, MAX_PIXELS / max(figure.get_size_inches()))
    figure.savefig(out, format="png", dpi=dpi, bbox_inches="tight")
    return out.getvalue()
