"""JES's movies, which are lists of file names. Playing one shows each frame."""

import re

from .errors import expect, fail
from .files import FILES, file_key
from .java_types import is_text
from .picture_class import Picture

MYPY = False
if MYPY:
    from typing import Any, List, Optional  # noqa: F401

__all__ = (
    "Movie makeMovie makeMovieFromInitialFile addFrameToMovie playMovie openFrameSequencerTool "
    "writeAVI writeQuicktime writeFramesToDirectory"
).split()


class Movie(object):
    def __init__(self):
        # type: () -> None
        self.frames = []  # type: List[str]
        self.dir = None  # type: Optional[str]

    def addFrame(self, frame):
        # type: (str) -> None
        self.frames.append(frame)

    def play(self):
        # type: () -> None
        for frame in self.frames:
            Picture(frame).show()

    def writeFramesToDirectory(self, directory):
        # type: (Optional[str]) -> None
        self.dir = directory

    def writeAVI(self, destPath, framesPerSec=16):
        # type: (str, int) -> None
        """No file is made: nothing could open it afterwards."""
        if framesPerSec <= 0 or not self.frames:
            fail("A movie needs frames and a frame rate above 0 to be written")

    writeQuicktime = writeAVI

    def __len__(self):
        # type: () -> int
        return len(self.frames)

    def __getitem__(self, item):
        # type: (int) -> str
        return self.frames[item]

    def __repr__(self):
        # type: () -> str
        return "Movie, frames: %d" % len(self)


def makeMovie():
    # type: () -> Movie
    return Movie()


def makeMovieFromInitialFile(filename):
    # type: (str) -> Movie
    """The frames are the files, submitted or written, whose names differ only in their numbers."""
    pattern = re.sub("[0-9]+", ".*", re.escape(file_key(filename)))
    names = set(map(file_key, FILES.files)) | set(FILES.written)
    movie = Movie()
    movie.frames = sorted(name for name in names if re.match(pattern, name)) or [filename]
    return movie


def addFrameToMovie(a, b):
    # type: (Any, Any) -> None
    movie, frame = (a, b) if isinstance(a, Movie) else (b, a)
    if not (isinstance(movie, Movie) and is_text(frame)):
        fail("addFrameToMovie(frame, movie): the inputs are not a file name and a movie")
    movie.addFrame(frame)


def playMovie(movie):
    # type: (Movie) -> None
    expect(movie, Movie, "playMovie(movie)")
    movie.play()


def writeAVI(movie, destPath, framesPerSec=16):
    # type: (Movie, str, int) -> None
    expect(movie, Movie, "writeAVI(movie, destPath)")
    movie.writeAVI(destPath, framesPerSec)


def writeFramesToDirectory(movie, directory=None):
    # type: (Movie, Optional[str]) -> None
    expect(movie, Movie, "writeFramesToDirectory(movie)")
    movie.writeFramesToDirectory(directory)


openFrameSequencerTool, writeQuicktime = playMovie, writeAVI
