"""The contents of a picture. Its pixels are decoded and drawn only if the program uses them."""

import zlib

from .bmp import bmp_pixels
from .channel import CHANNEL
from .deferred import DeferredModule
from .files import fingerprint
from .timer import WORK

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple  # noqa: F401

    from .files import Media  # noqa: F401

RASTER = DeferredModule("raster")
UNDECODED_NOTE = "the pixels of %s can't be decoded, and read as white"
# Bounds the memory that shapes take while they wait to be drawn.
MAX_PENDING = 20000
# `pixels` is the suite's `max_pixels`. Where that is set, no mark depends on a pixel.
SETTINGS = {"pixels": 0}
DECODED = {}  # type: Dict[str, Optional[bytes]]
# The last shape, by which the timer sees progress.
cursor = None  # type: Any


class Canvas(object):
    def __init__(self, width, height, background, media=None):
        # type: (int, int, Any, Optional[Media]) -> None
        self.width, self.height = width, height
        self.data = None  # type: Any
        self.counted = self.is_read = False
        self.start_from(background, media)

    def start_from(self, background, media):
        # type: (Any, Optional[Media]) -> None
        self.background, self.media = background, media
        self.history = media.identity if media else repr((self.width, self.height, background))
        self.pending = []  # type: List[Tuple[str, Any]]
        self.captions = []  # type: List[str]
        self.edited = False
        # What was drawn whose pixels may differ from Java's.
        self.inexact = ""

    def fill(self, levels):
        # type: (Any) -> None
        self.start_from(levels, None)
        if self.data:
            self.data[:] = self.blank()

    def blank(self):
        # type: () -> bytearray
        return bytearray(self.background) * (self.width * self.height)

    def pixels(self):
        # type: () -> bytearray
        """Red, green and blue, row by row. It stays the same array, which each pixel refers to."""
        self.count()
        if self.data is None:
            self.data = bytearray(self.decode() or self.blank())
            with WORK:
                while self.pending:
                    self.paint(*self.pending.pop(0))
        return self.data

    def read(self):
        # type: () -> bytearray
        """The pixels, for the program itself."""
        data, self.is_read = self.pixels(), True
        self.approximate(self.inexact)
        return data

    def count(self):
        # type: () -> None
        if not self.counted:
            self.counted = True
            WORK.items += self.width * self.height

    def decode(self):
        # type: () -> Optional[bytes]
        if not (self.media and self.media.file):
            return None
        file, data = self.media.file, self.media.data
        is_skipped = SETTINGS["pixels"] and data.startswith(b"\xff\xd8")
        if file not in DECODED and not is_skipped:
            request = {"file": file, "crc32": "%08x" % (zlib.crc32(data) & 0xFFFFFFFF)}
            with WORK:
                DECODED[file] = bmp_pixels(data) if data[:2] == b"BM" else CHANNEL.request(request)
        if len(DECODED.get(file) or b"") != 3 * self.width * self.height:
            CHANNEL.note(UNDECODED_NOTE % file)
            self.approximate("the pixels of " + file)
            return None
        return DECODED[file]

    def record(self, what):
        # type: (Any) -> None
        """Makes a change part of the identity."""
        global cursor
        cursor = what
        self.count()
        self.history = fingerprint(self.history + repr(what))

    def draw(self, shape, *arguments):
        # type: (str, *Any) -> None
        """Calls a function of `raster`, now or when the pixels are first used."""
        self.record((shape, arguments))
        self.schedule(shape, arguments)

    def place(self, source, *position):
        # type: (Canvas, *float) -> None
        """Draws another canvas as it is now. `position` is as for `raster.paste`."""
        self.record((source.identity(), position))
        self.captions.extend(source.captions)
        if SETTINGS["pixels"]:
            return
        # Only a canvas that is untouched is cheap to keep, and can't lead to further canvases.
        if source.data or source.pending:
            source.pixels()
            self.pixels()
        self.schedule("paste", (source.copy(),) + position)

    def schedule(self, shape, arguments):
        # type: (str, Any) -> None
        if self.data is None and len(self.pending) < MAX_PENDING:
            self.pending.append((shape, arguments))
        else:
            self.pixels()
            self.paint(shape, arguments)

    def paint(self, shape, arguments):
        # type: (str, Any) -> None
        getattr(RASTER, shape)(self, *arguments)
        if shape == "paste" and arguments[0].inexact:
            self.approximate(arguments[0].inexact)

    def approximate(self, what):
        # type: (str) -> None
        """Records that pixels may differ from Java's, which matters once the program has any."""
        self.inexact = what
        if what and self.is_read and not SETTINGS["pixels"]:
            CHANNEL.approximated = what

    def is_missing(self):
        # type: () -> bool
        return bool(self.media and not self.media.file)

    def identity(self):
        # type: () -> str
        return fingerprint(self.history + (fingerprint(bytes(self.data)) if self.edited else ""))

    def copy(self):
        # type: () -> Canvas
        # Jython's `copy.copy` fails on some systems.
        duplicate = object.__new__(Canvas)
        vars(duplicate).update(vars(self))
        duplicate.captions, duplicate.pending = list(self.captions), list(self.pending)
        duplicate.data = self.data and bytearray(self.data)
        duplicate.counted = duplicate.is_read = False
        return duplicate
