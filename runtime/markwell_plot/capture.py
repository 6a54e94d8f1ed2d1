"""Collects the figures of one case. `src/kinds/call/plot/drawn.rs` reads its messages."""

from __future__ import annotations

from . import backend
from .describe import describe
from .figures import figures_in, open_figures, png

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from markwell_call.channel import Channel

MAX_FIGURES = 60
MAX_PICTURES = 12
SPARE_BYTES = 256


class Capture:
    """Takes each figure as it is when it is saved or shown, and when the case ends."""

    def __init__(self, channel: Channel, request: dict[str, Any]) -> None:
        self.channel, self.request = channel, request
        self.resume, self.pause = request["markers"]
        # The plots of each figure, and whether a notebook showed it in another cell.
        self.taken: list[tuple[object, bool]] = []
        self.pictures: dict[int, bytes] = {}
        self.pictures_left = MAX_PICTURES if request["renders"] else 0
        self.is_complete = True
        # What was drawn while the file was loaded counts only if the call changes or returns it.
        self.earlier = [(figure, self.read(figure)) for figure in open_figures()]
        backend.discard()
        backend.watchers[:] = [self.take_now]

    def read(self, figure: Any) -> object:
        try:
            return describe(figure)
        except Exception:
            self.is_complete = False
            return []

    def take(self, figure: Any, is_elsewhere: bool = False) -> bool:
        """Says whether the figure is a new one."""
        if len(self.taken) >= MAX_FIGURES:
            self.is_complete = False
            return False
        plots = self.read(figure)
        if not plots or any(plots == other for other, _ in self.taken):
            return False
        self.taken.append((plots, is_elsewhere))
        return True

    def take_now(self, figure: Any) -> None:
        """The program may go on to change the figure, so its picture can't wait."""
        if self.take(figure) and self.pictures_left:
            # The sandbox does not count the time of a pause as the program's.
            self.channel.send("rendering", self.pause)
            self.render(len(self.taken) - 1, figure)
            self.channel.send("rendered", self.resume)

    def render(self, number: int, figure: Any) -> None:
        if self.pictures_left:
            self.pictures_left -= 1
            try:
                self.pictures[number] = png(figure)
            except Exception:
                pass

    def send(self, *message: object) -> bool:
        """Says whether the message fitted in the reply, with room left for the last ones."""
        self.channel.bytes_left -= SPARE_BYTES
        was_sent = self.channel.try_send(*message)
        self.channel.bytes_left += SPARE_BYTES
        return was_sent

    def finish(self, value: object) -> None:
        """Sends the figures. The returned value was sent before, so they can't take its room."""
        self.channel.send("reading figures", self.pause)
        own = figures_in(value) + open_figures()
        own += [figure for figure, plots in self.earlier if self.read(figure) != plots]
        source = self.request["shown"]
        figures = [(it, False) for it in own + (backend.shown_by_cell if source else [])]
        figures += [(it, source == "cell") for it in reversed(backend.shown) if source]
        waiting = [(len(self.taken) - 1, it) for it, where in figures if self.take(it, where)]
        for number, (plots, is_elsewhere) in enumerate(self.taken):
            self.is_complete &= self.send("figure", number, plots, is_elsewhere)
        if self.is_complete:
            self.channel.send("all figures")
        for position, (number, figure) in enumerate(waiting):
            # Of another cell's figures, only the latest is likely to be shown.
            if not (position and self.taken[number][1]):
                self.render(number, figure)
        for number, picture in self.pictures.items():
            self.send("picture", number, picture)
        self.channel.send("figures sent", self.resume)
