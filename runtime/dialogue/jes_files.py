"""JES's media paths and file pickers, mapped onto the files that were handed in."""

import os
import sys
import zlib

from markwell_link import LINK, native, readable

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, NoReturn, Optional, Tuple  # noqa: F401

__all__ = (
    "setMediaPath setMediaFolder getMediaPath getMediaFolder showMediaFolder setTestMediaFolder "
    "getShortPath pickAFile pickAFolder addLibPath setLibPath FileChooser"
).split()

PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".bmp")
SOUNDS = (".wav", ".au", ".aif", ".aiff")
PICKED = "picked at line "
REAL_OPEN, REAL_EXISTS = open, os.path.exists


class Unsupported(BaseException):
    """The program needs something of the real JES that is not here. That is no fault of its."""


class JavaObject(object):
    """Stands for an object that has many more methods in JES than here."""

    __slots__ = ()

    def __getattr__(self, member):
        # type: (str) -> Any
        if member.startswith("_"):
            raise AttributeError(member)
        raise Unsupported("%s.%s" % (type(self).__name__, member))


def refuse(message):
    # type: (str) -> NoReturn
    """Fails as JES does: the explanation is printed, and the error is bare."""
    LINK.write(message + "\n")
    raise ValueError()


def expect(value, kind, function):
    # type: (Any, Any, str) -> None
    if not isinstance(value, kind):
        refuse("%s: the input is not a %s" % (function, kind.__name__.lower()))


def is_text(value):
    # type: (Any) -> bool
    return isinstance(value, (str, type(b"".decode())))


def fingerprint(data):
    # type: (Any) -> str
    """A short name that is equal for equal data."""
    data = data if isinstance(data, bytes) else readable(data).encode("utf-8")
    return "%08x%08x" % (zlib.crc32(data) & 0xFFFFFFFF, zlib.adler32(data) & 0xFFFFFFFF)


def parts(path):
    # type: (Any) -> List[str]
    """The folders and name in a path of any system, last first and in lower case."""
    # An undoubled backslash, as in "media\tie.png", has become a control character by now.
    text = readable(path)
    for control, letter in zip("\a\b\f\n\r\t\v", "abfnrtv"):
        text = text.replace(control, "/" + letter)
    return [part for part in text.replace("\\", "/").lower().split("/") if part][::-1]


class Media(object):
    """A file that the program asked for. `data` is empty where it is missing."""

    def __init__(self, name, file, data, identity):
        # type: (Any, Optional[str], bytes, str) -> None
        self.name, self.file, self.data, self.identity = name, file, data, identity


class Folder(object):
    """The submitted files."""

    def __init__(self):
        # type: () -> None
        self.contents = {}  # type: Dict[str, Tuple[bytes, str]]

    def reset(self, files):
        # type: (List[str]) -> None
        self.files = files
        self.media_path = "." + os.sep
        self.picks = []  # type: List[str]
        self.written = {}  # type: Dict[str, Any]

    def find(self, path):
        # type: (Any) -> Optional[str]
        """The file of that name whose folders, and then letter case, agree best."""
        wanted = parts(path)

        def likeness(file):
            # type: (str) -> Tuple[int, bool, int]
            shared = len(os.path.commonprefix([parts(file), wanted]))
            return shared, readable(path).endswith(file.split("/")[-1]), -file.count("/")

        named = [file for file in self.files if parts(file)[:1] == wanted[:1]]
        return max(named, key=likeness) if named else None

    def load(self, path, extensions):
        # type: (Any, Tuple[str, ...]) -> Media
        name = readable(path)
        file = self.pick(name, extensions) if name.startswith(PICKED) else self.find(name)
        if file is None:
            LINK.emit("missing", name=name)
            return Media(name, None, b"", fingerprint("".join(parts(name)[:1])))
        if file not in self.contents:
            with REAL_OPEN(native(file), "rb") as stream:
                data = stream.read()
            self.contents[file] = data, fingerprint(data)
        data, identity = self.contents[file]
        return Media(name, file, data, fingerprint(name) if name.startswith(PICKED) else identity)

    def pick(self, name, extensions):
        # type: (str, Tuple[str, ...]) -> Optional[str]
        """Stands in for a person at the file dialog, who takes each fitting file in turn."""
        fitting = [file for file in self.files if file.lower().endswith(extensions)]
        turn = self.picks.index(name) if name in self.picks else 0
        return fitting[turn % len(fitting)] if fitting else None


FOLDER = Folder()


def open_file(path, mode="r", *rest, **options):
    # type: (Any, str, *Any, **Any) -> Any
    """`open`, with the author's own paths mapped as those of media are."""
    if set(mode) & set("wa+"):
        LINK.spoilt = True
    if is_text(path) and not REAL_EXISTS(path):
        path = native(FOLDER.find(path) or readable(path).replace("\\", "/").split("/")[-1])
    return REAL_OPEN(path, mode, *rest, **options)


def seeing_media(exists):
    # type: (Callable[[Any], bool]) -> Callable[[Any], bool]
    """Makes a test for a file agree with `makePicture`, which opens even a missing one."""

    def test(path):
        # type: (Any) -> bool
        if not (is_text(path) and path.lower().endswith(PICTURES + SOUNDS)):
            return exists(path)
        # A program that tries several extensions must still be told which one is there.
        stem = os.path.splitext(parts(path)[0])[0]
        kind = PICTURES if path.lower().endswith(PICTURES) else SOUNDS
        return bool(FOLDER.find(path)) or not any(FOLDER.find(stem + other) for other in kind)

    return test


def pickAFile():
    # type: () -> str
    """A name that stands for whatever a person would pick at this place in the program."""
    lines, frame = [], sys._getframe(1)  # type: Tuple[List[str], Any]
    while frame and not frame.f_code.co_filename.startswith("<markwell>"):
        lines.append(str(frame.f_lineno))
        frame = frame.f_back
    name = PICKED + " from ".join(lines)
    FOLDER.picks.append(name)
    return name


def pickAFolder():
    # type: () -> str
    return "." + os.sep


def setMediaPath(directory=None):
    # type: (Optional[str]) -> str
    FOLDER.media_path = (directory or ".").rstrip("/\\") + os.sep
    return FOLDER.media_path


def getMediaPath(name=""):
    # type: (str) -> str
    return FOLDER.media_path + name


def showMediaFolder():
    # type: () -> None
    LINK.write("The media path is now " + FOLDER.media_path + "\n")


def getShortPath(path):
    # type: (str) -> str
    return os.sep.join(path.replace("\\", "/").split("/")[-2:])


def addLibPath(directory=None):
    # type: (Optional[str]) -> str
    """The program's own folder is on the path already, and the author's is not here."""
    return directory or pickAFolder()


setMediaFolder = setTestMediaFolder = setMediaPath
getMediaFolder = getMediaPath
setLibPath = addLibPath


class FileChooser(object):
    setMediaPath = pickMediaPath = staticmethod(setMediaPath)
    getMediaPath = getMediaDirectory = staticmethod(getMediaPath)
    pickAFile = staticmethod(pickAFile)
    pickADirectory = staticmethod(pickAFolder)
