"""JES's `Sound` and `Samples` classes. Nothing is played: each call to play records an event."""

from .channel import CHANNEL, to_native, to_unicode
from .errors import SoundException, reject
from .files import FILES, SOUNDS, file_key, fingerprint
from .java_types import (
    JavaObject,
    checked,
    getter,
    integer,
    is_text,
    java_class,
    no_overload,
    number,
    string,
)
from .samples import (
    HIGHEST,
    LOWEST,
    RATE,
    Audio,
    Sample,
    getSampleValueAt,
    sample_array,
    setSampleValueAt,
)

MYPY = False
if MYPY:
    from typing import Any, Optional  # noqa: F401

    from .java_types import Array  # noqa: F401

SOUND_HEADERS = (b"RIFF", b".snd", b"FORM")


@java_class(
    lacking="getBuffer setBuffer asArray getAudioFileFormat setAudioFileFormat makeAIS getFrame "
    "setFrame getLengthInBytes getRightSample setRightSample getPlaybacks removePlayback "
    "getSoundExplorer setSoundExplorer printError convert playNote _audio"
)
class Sound(JavaObject):
    """A program may extend it, as it may `Picture`, and `_audio` is lacking in the same case."""

    MAX_NEG, MAX_POS, SAMPLE_RATE, _SoundIndexOffset = LOWEST, HIGHEST, RATE, 0
    _name = None  # type: Optional[str]

    def __init__(self, *arguments):
        # type: (*Any) -> None
        if len(arguments) not in (1, 2):
            no_overload("Sound", arguments)
        source = arguments[0] if len(arguments) == 1 else None
        if isinstance(source, Sound):
            self._audio, self._name = source._audio.copy(), source._name  # type: Audio, Any
        elif is_text(source):
            Sound.loadFromFile(self, arguments[0])
        else:
            length, rate = map(integer, (arguments + (RATE,))[:2])
            if length < 0:
                reject(ValueError("a sound's length can't be negative"))
            self._audio = Audio(length, rate)

    def loadFromFile(self, fileName):
        # type: (str) -> None
        self._name, written = fileName, FILES.written.get(file_key(string(fileName)))
        if isinstance(written, Sound):
            self._audio = written._audio.copy()
            return
        media = FILES.load(fileName, SOUNDS)
        file = media.file
        if file and not (file.lower().endswith(SOUNDS) and media.data[:4] in SOUND_HEADERS):
            CHANNEL.note("JES can't open %s" % file)
        self._audio = Audio(RATE, RATE, media)

    def write(self, fileName):
        # type: (str) -> None
        FILES.written[file_key(string(fileName))] = Sound(self)
        self._name = fileName

    writeToFile = write
    getFileName = getter("_name")

    def _play(self, *options):
        # type: (*float) -> None
        """`options` is the rate and the range, which make it count as a different sound."""
        identity = fingerprint(self._audio.identity() + repr(options))
        CHANNEL.emit_media("sound", self._audio.media, identity)

    def play(self):
        # type: () -> None
        self._play()

    blockingPlay = blockingPlayOld = play

    def playAtRateInRange(self, rate, startFrame, endFrame, isBlocking=True):
        # type: (float, int, int, bool) -> None
        first, last = self._index(startFrame), self._index(endFrame)
        if last < first and not self._audio.is_unknown:
            reject(SoundException("the range to play ends before it starts"))
        self._play(float(number(rate)), integer(startFrame), integer(endFrame))

    blockingPlayAtRateInRange = playAtRateInRange

    def playAtRateDur(self, rate, durInFrames):
        # type: (float, float) -> None
        self.playAtRateInRange(rate, 0, int(number(durInFrames)) - 1)

    blockingPlayAtRateDur = playAtRateDur

    def stopPlaying(self):
        # type: () -> None
        """A sound takes no time here, so it has stopped already."""

    explore = stopPlaying

    def getLength(self):
        # type: () -> int
        return self._audio.length or self._audio.read().length

    getNumSamples = getLengthInFrames = getLength

    def getSamplingRate(self):
        # type: () -> float
        return float(self._audio.read().rate)

    def getChannels(self):
        # type: () -> int
        return self._audio.read().channels

    def isStereo(self):
        # type: () -> bool
        return self.getChannels() > 1

    def _index(self, index):
        # type: (int) -> int
        if self._audio.has(integer(index)):
            return integer(index)
        if not self._audio.is_unknown:
            reject(SoundException("there is no sample at index %s of this sound" % index))
        return 0

    def getSamples(self):
        # type: () -> Array
        return sample_array(self)

    def getSample(self, frameNum):
        # type: (int) -> Sample
        return Sample(self, frameNum)

    def getSampleValue(self, frameNum):
        # type: (int) -> Any
        return getSampleValueAt(self, self._index(frameNum))

    def setSampleValue(self, frameNum, sample):
        # type: (int, int) -> None
        setSampleValueAt(self, self._index(frameNum), integer(sample))

    getLeftSample, setLeftSample = getSampleValue, setSampleValue

    def getSampleValueAt(self, index):
        # type: (int) -> Any
        """Unlike the function, this and `setSampleValueAt` go on after a wrong index."""
        return getSampleValueAt(self, index) if self._audio.has(integer(index)) else 0

    def setSampleValueAt(self, index, value):
        # type: (int, int) -> None
        if self._audio.has(integer(index)):
            setSampleValueAt(self, index, integer(value))

    def copySoundInto(self, dest, startIndex):
        # type: (Sound, int) -> None
        room = checked(dest, Sound, "a sound").getLength() - integer(startIndex)
        for index in range(min(self.getLength(), room)):
            dest.setSampleValueAt(startIndex + index, self.getSampleValueAt(index))

    def cropSound(self, startIndex, numSamples):
        # type: (int, int) -> Sound
        """Where the part ends inside the sound, JES adds `startIndex` to its length."""
        end = integer(startIndex) + integer(numSamples)
        part = Sound(end if end < self.getLength() else self.getLength() - startIndex)
        for index in range(part.getLength()):
            part.setSampleValueAt(index, self.getSampleValueAt(startIndex + index))
        return part

    def __repr__(self):
        # type: () -> str
        file = " file: " + to_native(to_unicode(self._name)) if self._name else ""
        return "Sound%s number of samples: %d" % (file, self.getLength())


@java_class()
class Samples(JavaObject):
    def __init__(self, aSound):
        # type: (Sound) -> None
        self._sound = checked(aSound, Sound, "a sound")

    getSamples, getSound = staticmethod(sample_array), getter("_sound")

    def getSample(self, index):
        # type: (int) -> Any
        return sample_array(self._sound)[index]

    def setSample(self, index, value):
        # type: (int, float) -> None
        self.getSample(index).setValue(value)

    def __repr__(self):
        # type: () -> str
        return "Samples, length %d" % self._sound.getLength()
