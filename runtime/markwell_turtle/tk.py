"""What `turtle` uses of `tkinter`. There is no window, and no key or click ever arrives."""

from __future__ import annotations

import os
import sys

from .clock import CLOCK
from .colors import to_hex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

ROUND, SUNKEN, HORIZONTAL = "round", "sunken", "horizontal"
SCREEN = (1920, 1080)
# How long an update of the window is taken to last.
UPDATE_SECONDS = 0.001

# Every canvas that was made, in order.
canvases: list[Canvas] = []
# Why the drawing may not be what a person would see. `src/kinds/drawing/format.rs` lists these.
doubts: set[str] = set()


class TclError(Exception):
    pass


def do_nothing(*_: object, **__: object) -> None:
    pass


class Widget:
    """Any method that is not defined does nothing."""

    def __init__(self, master: Any = None, **options: Any) -> None:
        self.master = master
        self.tk = self._window = master._window if master else self
        self._options = options
        self._size = (1, 1)

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        if name.startswith("create_") or name in ("move", "scale"):
            doubts.add("canvas")
        return do_nothing

    def __getitem__(self, name: str) -> Any:
        return self._options.get(name, "")

    def winfo_toplevel(self) -> Any:
        return self._window

    def winfo_screenwidth(self) -> int:
        return SCREEN[0]

    def winfo_screenheight(self) -> int:
        return SCREEN[1]

    def winfo_width(self) -> int:
        return self._window._size[0]

    def winfo_height(self) -> int:
        return self._window._size[1]

    def winfo_rgb(self, color: str) -> tuple[int, ...]:
        return tuple(part * 257 for part in bytes.fromhex(checked_color(color)))

    def after(self, ms: float, function: Any = None, *arguments: object) -> int | None:
        if function is None:
            CLOCK.sleep(ms / 1000)
            return None
        return CLOCK.add_timer(float(ms) / 1000, lambda: function(*arguments))

    def after_idle(self, function: Any, *arguments: object) -> int | None:
        return self.after(0, function, *arguments)

    def after_cancel(self, timer: int) -> None:
        CLOCK.timers.pop(timer, None)

    def update(self) -> None:
        CLOCK.sleep(UPDATE_SECONDS)
        CLOCK.run_timers(CLOCK.skipped)

    def mainloop(self, *_: object) -> None:
        CLOCK.run_timers(float("inf"))


class Tk(Widget):
    def geometry(self, text: str = "") -> None:
        width, _, height = text.replace("-", "+").partition("+")[0].partition("x")
        if height:
            self._size = (int(width), int(height))

    def destroy(self) -> None:
        CLOCK.timers.clear()


Frame = Scrollbar = Widget


def mainloop(*_: object) -> None:
    CLOCK.run_timers(float("inf"))


def checked_color(color: object) -> str:
    digits = to_hex(color)
    if digits is None:
        raise TclError(f'unknown color name "{color}"')
    return digits


class PhotoImage:
    def __init__(self, file: str = "", **_: object) -> None:
        if file and not os.path.isfile(file):
            raise TclError(f'couldn\'t open "{file}": no such file or directory')
        self.name = os.path.basename(file)

    blank = do_nothing


class Item:
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.coordinates: list[float] = []
        self.options: dict[str, Any] = {}

    def font_words(self) -> list[str]:
        """The same for a font that is given as a string or as a tuple."""
        text = str(self.options.get("font") or "").lower()
        words = "".join(" " if letter in "()[]{},'\"" else letter for letter in text).split()
        return [word for word in words if word != "normal"]

    def font_size(self) -> float:
        """In pixels, roughly."""
        sizes = [int(word) for word in self.font_words() if word[word[0] == "-" :].isdecimal()]
        return max(sizes[0] * 4 / 3, -sizes[0]) if sizes else 12


class Canvas(Widget):
    def __init__(self, master: Any = None, **options: Any) -> None:
        super().__init__(master, **{"width": 378, "height": 265, "bg": "white", **options})
        # From the bottom to the top.
        self._items: dict[int, Item] = {}
        self._count = 0
        canvases.append(self)

    def _create(self, kind: str, coordinates: Any, options: dict[str, Any]) -> int:
        self._count += 1
        self._items[self._count] = Item(kind)
        self.coords(self._count, *coordinates)
        self.itemconfigure(self._count, **options)
        return self._count

    def create_line(self, *coordinates: Any, **options: Any) -> int:
        return self._create("line", coordinates, {"fill": "black", **options})

    def create_polygon(self, *coordinates: Any, **options: Any) -> int:
        return self._create("polygon", coordinates, {"fill": "black", **options})

    def create_text(self, *coordinates: Any, **options: Any) -> int:
        return self._create("text", coordinates, {"fill": "black", **options})

    def create_image(self, *coordinates: Any, **options: Any) -> int:
        return self._create("image", coordinates, options)

    def coords(self, number: int, *values: Any) -> list[float]:
        item = self._items.get(number)
        if item and values:
            try:
                flat = values[0] if len(values) == 1 else values
                if isinstance(flat[0], (tuple, list)):
                    flat = [value for point in flat for value in point]
                item.coordinates = list(map(float, flat))
            except (TypeError, ValueError) as error:
                raise TclError(f"bad screen distance: {error}") from None
        return list(item.coordinates) if item else []

    def itemconfigure(self, number: int, **options: Any) -> None:
        if "width" in options:
            try:
                options["width"] = float(options["width"])
            except (TypeError, ValueError):
                raise TclError(f'bad screen distance "{options["width"]}"') from None
            if options["width"] < 0:
                raise TclError(f'bad screen distance "{options["width"]}"')
        for name in ("fill", "outline"):
            if options.get(name):
                options[name] = checked_color(options[name])
        if number in self._items:
            self._items[number].options.update(options)

    itemconfig = itemconfigure

    def config(self, **options: Any) -> None:
        if options.get("bg") is not None:
            checked_color(options["bg"])
        self._options.update({name: it for name, it in options.items() if it is not None})

    configure = config

    def cget(self, name: str) -> Any:
        return self[name]

    def tag_raise(self, number: int) -> None:
        if number in self._items:
            self._items[number] = self._items.pop(number)

    def tag_lower(self, number: int) -> None:
        if number in self._items:
            self._items = {number: self._items[number], **self._items}

    def delete(self, number: Any) -> None:
        if number == "all":
            self._items.clear()
        self._items.pop(number, None)

    def type(self, number: int) -> str | None:
        return self._items[number].kind if number in self._items else None

    def find_all(self) -> tuple[int, ...]:
        return tuple(self._items)

    def bbox(self, number: Any) -> tuple[int, int, int, int]:
        """An estimate for a text, since there are no fonts."""
        item = self._items.get(number)
        if item is None:
            return (0, 0, 0, 0)
        (x, y), size = item.coordinates[:2], item.font_size()
        width = 0.55 * size * max(map(len, str(item.options.get("text", "")).split("\n")))
        left = x - width * {"sw": 0, "se": 1}.get(item.options.get("anchor", ""), 0.5)
        return (round(left), round(y - size), round(left + width), round(y))

    def bind(self, *_: object, **__: object) -> None:
        doubts.add("events")

    tag_bind = bind

    def postscript(self, file: str = "", **_: object) -> str:
        """An empty page, for a program that saves its picture."""
        page = "%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n"
        if file:
            with open(file, "w") as out:
                out.write(page)
        return page


class simpledialog:
    """Each dialog reads a line of standard input."""

    @staticmethod
    def askstring(title: str, prompt: str, **_: object) -> str:
        # A dialog is not output, but a dialogue case needs the question in order to answer it.
        return input(prompt) if "markwell_dialogue" in sys.modules else input()

    @staticmethod
    def askfloat(title: str, prompt: str, **options: Any) -> float:
        """Asks until the number is valid. An empty line accepts the default."""
        low, high = options.get("minvalue"), options.get("maxvalue")
        while True:
            try:
                line = simpledialog.askstring(title, prompt).strip()
                number = float(line or str(options.get("initialvalue")))
            except ValueError:
                continue
            if (low is None or number >= low) and (high is None or number <= high):
                return number
