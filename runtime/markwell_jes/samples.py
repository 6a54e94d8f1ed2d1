"""The samples of a sound. Programs call these functions millions of times, as they do pixels'."""

from array import array

from .channel import CHANNEL
from .colors import new
from .deferred import DeferredModule
from .errors import fail, wrong_kind
from .files import fingerprint
from .java_types import Array, JavaObject, integer, java_class, lazy_range, number
from .timer import WORK

MYPY = False
if MYPY:
    from typing import Any, Iterator, Optional  # noqa: F401

    from .files import Media  # noqa: F401

__all__ = (
    "Sample getSampleValue getSample setSampleValue setSample getSampleValueAt setSampleValueAt "
    "getSampleObjectAt getSound getIndex"
).split()

WAV = DeferredModule("wav")
RATE = 22050
LOWEST, HIGHEST = -32768, 32767
# The index of the last sample that was used, by which the timer sees progress.
cursor = 0


class Audio(object):
    """The contents of a sound. A file's samples are decoded only if the program uses them."""

    def __init__(self, length, rate, media=None):
        # type: (int, int, Optional[Media]) -> None
        self.rate, self.channels, self.media = rate, 1, media
        self.values = None  # type: Any
        # Stays 0 until `read`, so that one comparison checks both an index and that it was called.
        self.length, self.silence = 0, length
        self.edited = self.is_unknown = False

    def read(self):
        # type: () -> Audio
        """Decodes the samples. A file that can't be decoded reads as a second of silence."""
        if self.values is None:
            decoded = self.media and WAV.decode(self.media.data)
            if decoded:
                self.rate, self.channels, self.values = decoded
            else:
                self.values = array("h", [0]) * self.silence
                self.is_unknown = bool(self.media)
                if self.media and self.media.file:
                    CHANNEL.approximated = "the samples of " + self.media.file
            self.length = len(self.values)
            WORK.items += self.length
        return self

    def has(self, index):
        # type: (int) -> bool
        return 0 <= index < self.read().length

    def identity(self):
        # type: () -> str
        if self.edited:
            values = self.values
            return fingerprint((getattr(values, "tobytes", None) or values.tostring)())
        return self.media.identity if self.media else repr(self.silence)

    def copy(self):
        # type: () -> Audio
        duplicate = new(Audio)
        vars(duplicate).update(vars(self))
        duplicate.values = self.values and self.values[:]
        WORK.items += self.length
        return duplicate


def valid_index(sound, index, function):
    # type: (Any, Any, str) -> int
    """The slow way to check a sound and an index, which also decodes the sound."""
    if not hasattr(sound, "_audio"):
        wrong_kind(function, "sound")
    if sound._audio.has(integer(index)):
        return integer(index)
    if not sound._audio.is_unknown:
        fail("There is no sample at index %s of this sound" % index)
    return 0


def getSampleValueAt(sound, index):
    # type: (Any, Any) -> Any
    global cursor
    try:
        if index.__class__ is int and index >= 0:
            cursor = index
            return sound._audio.values[index]
    except (AttributeError, IndexError, TypeError):
        pass
    cursor = valid_index(sound, index, "getSampleValueAt(sound, index)")
    return sound._audio.values[cursor]


def setSampleValueAt(sound, index, value):
    # type: (Any, Any, Any) -> None
    """A value that is out of range wraps around, as in JES."""
    global cursor
    try:
        audio = sound._audio
    except AttributeError:
        wrong_kind("setSampleValueAt(sound, index, value)", "sound")
    if not (index.__class__ is int and 0 <= index < audio.length):
        index = valid_index(sound, index, "setSampleValueAt(sound, index, value)")
    if value.__class__ is not int:
        value = int(value if value.__class__ is float else number(value))
    cursor = index
    audio.values[index] = (value + 32768 & 65535) - 32768
    audio.edited = True


def getSampleObjectAt(sound, index):
    # type: (Any, int) -> Sample
    return Sample(sound, valid_index(sound, index, "getSampleObjectAt(sound, index)"))


def getSampleValue(sample):
    # type: (Any) -> Any
    global cursor
    try:
        cursor = sample._index
        return sample._source.values[cursor]
    except AttributeError:
        wrong_kind("getSampleValue(sample)", "sample")


def setSampleValue(sample, value):
    # type: (Any, Any) -> None
    """A value that is out of range is clipped, as in JES."""
    global cursor
    if value.__class__ is not int:
        value = int(value if value.__class__ is float else number(value))
    try:
        audio, cursor = sample._source, sample._index
    except AttributeError:
        wrong_kind("setSampleValue(sample, value)", "sample")
    audio.values[cursor] = LOWEST if value < LOWEST else HIGHEST if value > HIGHEST else value
    audio.edited = True


getSample, setSample = getSampleValue, setSampleValue


def getSound(sample):
    # type: (Any) -> Any
    if not isinstance(sample, Sample):
        wrong_kind("getSound(sample)", "sample")
    return sample._sound


def getIndex(sample):
    # type: (Any) -> int
    if not isinstance(sample, Sample):
        wrong_kind("getIndex(sample)", "sample")
    return sample._index


def sample_array(sound):
    # type: (Any) -> Array
    audio = sound._audio.read()

    def one(index):
        # type: (int) -> Sample
        sample = new(Sample)
        sample._sound, sample._source, sample._index = sound, audio, index
        return sample

    def each(indices):
        # type: (Any) -> Iterator[Sample]
        for index in indices:
            sample = new(Sample)
            sample._sound, sample._source, sample._index = sound, audio, index
            yield sample

    return Array(lazy_range(audio.length), one, each)


@java_class()
class Sample(JavaObject):
    """A live view of one sample of a sound."""

    __slots__ = ("_index", "_sound", "_source")

    def __init__(self, sound, index):
        # type: (Any, int) -> None
        self._sound, self._source, self._index = sound, sound._audio.read(), integer(index)

    getSound, getValue = getSound, getSampleValue

    def setValue(self, value):
        # type: (float) -> None
        setSampleValueAt(self._sound, self._index, value)

    def __repr__(self):
        # type: () -> str
        return "Sample at %d with value %d" % (self._index, getSampleValue(self))
