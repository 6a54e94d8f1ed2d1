"""JES's media paths and file pickers, mapped onto the submitted files."""

import os
import sys
import types
import zlib

from .channel import CHANNEL, to_native, to_unicode
from .errors import reject
from .java_types import is_text, string

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional, Tuple  # noqa: F401

__all__ = (
    "setMediaPath setMediaFolder getMediaPath getMediaFolder showMediaFolder setTestMediaFolder "
    "getShortPath pickAFile pickAFolder addLibPath setLibPath FileChooser"
).split()

PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".bmp")
SOUNDS = (".wav", ".au", ".aif", ".aiff")
PICKED = "picked at line "
REAL_OPEN, REAL_EXISTS = open, os.path.exists
# The module that programs import. `library` fills it.
MEDIA = types.ModuleType("media")  # type: Any


def fingerprint(data):
    # type: (Any) -> str
    """A short name that is equal for equal data."""
    data = data if isinstance(data, bytes) else to_unicode(data).encode("utf-8")
    return "%08x%08x" % (zlib.crc32(data) & 0xFFFFFFFF, zlib.adler32(data) & 0xFFFFFFFF)


def path_parts(path):
    # type: (Any) -> List[str]
    """The folders and name in a path of any system, last first and in lower case."""
    # An undoubled backslash, as in "media\tie.png", has become a control character by now.
    text = to_unicode(path)
    for control, letter in zip("\a\b\f\n\r\t\v", "abfnrtv"):
        text = text.replace(control, "/" + letter)
    return [part for part in text.replace("\\", "/").lower().split("/") if part][::-1]


def file_key(path):
    # type: (Any) -> str
    """The file's name in lower case, without its folders."""
    return "".join(path_parts(path)[:1])


class Media(object):
    """A file that the program asked for. `data` is empty where it is missing."""

    def __init__(self, name, file, data, identity):
        # type: (Any, Optional[str], bytes, str) -> None
        self.name, self.file, self.data, self.identity = name, file, data, identity


class SubmittedFiles(object):
    def __init__(self):
        # type: () -> None
        self.contents = {}  # type: Dict[str, Tuple[bytes, str]]

    def reset(self, files):
        # type: (List[str]) -> None
        self.files = files
        self.media_path = MEDIA.mediaFolder = pickAFolder()
        self.picks = []  # type: List[str]
        self.written = {}  # type: Dict[str, Any]

    def find(self, path):
        # type: (Any) -> Optional[str]
        """The file of that name whose folders, and then letter case, match best."""
        requested = path_parts(path)

        def similarity(file):
            # type: (str) -> Tuple[int, bool, int]
            shared = len(os.path.commonprefix([path_parts(file), requested]))
            return shared, to_unicode(path).endswith(file.split("/")[-1]), -file.count("/")

        named = [file for file in self.files if path_parts(file)[:1] == requested[:1]]
        return max(named, key=similarity) if named else None

    def load(self, path, extensions):
        # type: (Any, Tuple[str, ...]) -> Media
        name = to_unicode(path)
        file = self.pick(name, extensions) if name.startswith(PICKED) else self.find(name)
        if file is None:
            CHANNEL.emit("missing", name=name)
            return Media(name, None, b"", fingerprint(file_key(name)))
        if file not in self.contents:
            with REAL_OPEN(to_native(file), "rb") as stream:
                data = stream.read()
            self.contents[file] = data, fingerprint(data)
        data, identity = self.contents[file]
        return Media(name, file, data, fingerprint(name) if name.startswith(PICKED) else identity)

    def pick(self, name, extensions):
        # type: (str, Tuple[str, ...]) -> Optional[str]
        """Simulates the file dialog: each call picks the next file of the right type."""
        matching = [file for file in self.files if file.lower().endswith(extensions)]
        turn = self.picks.index(name) if name in self.picks else 0
        return matching[turn % len(matching)] if matching else None


FILES = SubmittedFiles()


def open_file(path, mode="r", *rest, **options):
    # type: (Any, str, *Any, **Any) -> Any
    """`open`, with the student's paths mapped in the same way as media paths."""
    if set(mode) & set("wa+"):
        CHANNEL.needs_restart = True
    if is_text(path) and not REAL_EXISTS(path):
        path = to_native(FILES.find(path) or to_unicode(path).replace("\\", "/").split("/")[-1])
    try:
        return REAL_OPEN(path, mode, *rest, **options)
    except (IOError, TypeError, ValueError) as error:
        reject(error)


def wrap_exists(exists):
    # type: (Callable[[Any], bool]) -> Callable[[Any], bool]
    """Wraps an existence test to agree with `makePicture`, which opens even a missing file."""

    def test(path):
        # type: (Any) -> bool
        if not (is_text(path) and path.lower().endswith(PICTURES + SOUNDS)):
            return exists(path)
        # A program that tries several extensions must still find out which one exists.
        stem = os.path.splitext(path_parts(path)[0])[0]
        kind = PICTURES if path.lower().endswith(PICTURES) else SOUNDS
        return bool(FILES.find(path)) or not any(FILES.find(stem + other) for other in kind)

    return test


def pickAFile():
    # type: () -> str
    """A placeholder for the file that the user would pick at this line of the program."""
    lines, frame = [], sys._getframe(1)  # type: Tuple[List[str], Any]
    while frame and not frame.f_code.co_filename.startswith("<markwell>"):
        lines.append(str(frame.f_lineno))
        frame = frame.f_back
    name = PICKED + " from ".join(lines)
    FILES.picks.append(name)
    return name


def pickAFolder():
    # type: () -> str
    return "." + os.sep


def setMediaPath(file=None):
    # type: (Optional[str]) -> str
    FILES.media_path = MEDIA.mediaFolder = string(file or ".").rstrip("/\\") + os.sep
    return FILES.media_path


def setTestMediaFolder():
    # type: () -> None
    MEDIA.mediaFolder = pickAFolder()


def getMediaPath(filename=""):
    # type: (str) -> str
    return FILES.media_path + string(filename)


def showMediaFolder():
    # type: () -> None
    CHANNEL.write("The media path is now " + FILES.media_path + "\n")


def getShortPath(filename):
    # type: (str) -> str
    return os.sep.join(filename.replace("\\", "/").split("/")[-2:])


def addLibPath(directory=None):
    # type: (Optional[str]) -> str
    """Does nothing: the program's folder is on the path, and no other folder exists here."""
    return directory or pickAFolder()


setMediaFolder = setMediaPath
getMediaFolder = getMediaPath
setLibPath = addLibPath


class FileChooser(object):
    setMediaPath = pickMediaPath = staticmethod(setMediaPath)
    getMediaPath = staticmethod(getMediaPath)
    pickAFile = staticmethod(pickAFile)
    pickADirectory = staticmethod(pickAFolder)
