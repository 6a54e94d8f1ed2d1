"""A matplotlib backend that keeps the figures that are shown, and draws with Agg."""

from __future__ import annotations

import os
import sys

from .figures import is_figure, open_figures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

BACKEND = "markwell_plot_backend"

# Every figure that was shown, in order.
shown: list[Any] = []
# Those of them that the current cell of a notebook showed.
shown_by_cell: list[Any] = []
listeners: list[Callable[[Any], None]] = []
# These are also told of a figure that stays open: one that is saved, or shown without blocking.
watchers: list[Callable[[Any], None]] = []


def install() -> None:
    """Makes `pyplot.show` call `show`, whether or not matplotlib is loaded already."""
    backend = sys.modules[BACKEND] = type(sys)(BACKEND)

    def from_agg(name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        agg = __import__("matplotlib.backends.backend_agg", fromlist=["*"])
        # pyplot copies the module's variables.
        vars(backend).update(FigureCanvas=agg.FigureCanvas, FigureManager=agg.FigureManager)
        add_hooks()
        return getattr(agg, name)

    vars(backend).update(__getattr__=from_agg, show=pyplot_show)
    os.environ["MPLBACKEND"] = f"module://{BACKEND}"
    if "matplotlib" in sys.modules:
        sys.modules["matplotlib"].use(f"module://{BACKEND}")


def add_hooks() -> None:
    figure = __import__("matplotlib.figure").figure.Figure
    axes = __import__("matplotlib.axes").axes.Axes
    if hasattr(figure.savefig, "is_hook"):
        return
    hook(figure, "savefig", lambda it, _: tell(watchers, it))
    figure.show = lambda it, *_, **__: tell(watchers, it)
    # The artists alone do not say that they are a histogram or a box plot.
    for name in ("hist", "bxp"):
        hook(axes, name, lambda it, result: vars(it).setdefault("_markwell", []).append(result))
    # A program may ask for a backend that needs a display.
    vars(sys.modules["matplotlib"]).update(use=lambda *_, **__: None)


def hook(kind: Any, name: str, after: Callable[[Any, Any], None]) -> None:
    """Calls `after` with the object and the result of each call of a method."""
    method = getattr(kind, name)

    def wrapper(self: object, *arguments: object, **named: object) -> object:
        result = method(self, *arguments, **named)
        after(self, result)
        return result

    vars(wrapper).update(is_hook=True)
    setattr(kind, name, __import__("functools").wraps(method)(wrapper))


def tell(functions: list[Callable[[Any], None]], figure: Any) -> None:
    for function in functions:
        function(figure)


def on_show(listener: Callable[[Any], None] | None) -> None:
    listeners[:] = [listener] if listener else []


def is_open(value: object) -> bool:
    return any(value is figure for figure in open_figures())


def discard() -> None:
    """Closes the open figures."""
    if open_figures():
        sys.modules["matplotlib._pylab_helpers"].Gcf.destroy_all()


def start_cell() -> None:
    shown_by_cell.clear()


def note(value: object) -> None:
    """Adds a value that a notebook displays to `shown`, if it is a figure."""
    if is_figure(value) and value not in shown_by_cell:
        shown.append(value)
        shown_by_cell.append(value)


def pyplot_show(*_: object, block: bool | None = None, **__: object) -> None:
    """As with a real window, a program's figures stay open unless it waits for them."""
    is_interactive = sys.modules["matplotlib"].is_interactive()
    if watchers and (is_interactive if block is None else not block):
        for figure in open_figures():
            tell(watchers, figure)
    else:
        show()


def show() -> None:
    """Adds the open figures to `shown` and closes them, as the end of a notebook's cell does."""
    figures = [figure for figure in open_figures() if figure.axes or figure.images]
    discard()
    for figure in figures:
        note(figure)
    for figure in figures:
        tell(watchers + listeners, figure)
