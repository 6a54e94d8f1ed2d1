"""Captures matplotlib's figures without a display. Importing this does not import matplotlib."""

from markwell_plot.backend import discard, install, is_open, note, on_show, show, shown, start_cell
from markwell_plot.capture import Capture
from markwell_plot.figures import is_figure, png

__all__ = [
    "Capture",
    "discard",
    "install",
    "is_figure",
    "is_open",
    "note",
    "on_show",
    "png",
    "show",
    "shown",
    "start_cell",
]
