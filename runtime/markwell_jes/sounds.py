"""JES's sounds. Nothing is played: each call to play records an event."""

import copy
import random

from .channel import CHANNEL
from .files import FILES, SOUNDS, JavaObject, expect, fail, file_key, fingerprint, getter, is_text
from .formats import wave

MYPY = False
if MYPY:
    from typing import Any, List, Optional  # noqa: F401

    from .files import Media  # noqa: F401

__all__ = (
    "Sound Sample Samples makeSound makeEmptySound makeEmptySoundBySeconds duplicateSound "
    "writeSoundTo playNote samplesToSound randomSamples"
).split()

RATE = 22050
MAX_SECONDS = 600
SOUND_HEADERS = (b"RIFF", b".snd", b"FORM")


class Sound(JavaObject):
    def __init__(self, samples, rate=RATE, media=None):
        # type: (Optional[List[int]], int, Optional[Media]) -> None
        self.samples, self.rate, self.media = samples, rate, media
        self.edited = False

    def values(self):
        # type: () -> List[int]
        """The samples, decoded on first use; a second of silence if decoding fails."""
        if self.samples is None:
            decoded = wave(self.media.data) if self.media else None
            self.rate, self.samples = decoded or (RATE, [0] * RATE)
        return self.samples

    def play(self, *options):
        # type: (*float) -> None
        """`options` is the rate or the range, which make it count as a different sound."""
        is_file = self.media and not self.edited
        content = self.media.identity if self.media and is_file else repr(self.values())
        CHANNEL.emit_media("sound", self.media, fingerprint(content + repr(options)))

    blockingPlay = playAtRate = playAtRateDur = playInRange = blockingPlayInRange = play
    playAtRateInRange = blockingPlayAtRateInRange = play

    def stopPlaying(self):
        # type: () -> None
        """A sound takes no time here, so it has stopped already."""

    explore = stopPlaying

    def getLength(self):
        # type: () -> int
        return len(self.values())

    getNumSamples = getLength

    def getSamplingRate(self):
        # type: () -> float
        self.values()
        return float(self.rate)

    def getDuration(self):
        # type: () -> float
        return self.getLength() / self.getSamplingRate()

    def getSamples(self):
        # type: () -> List[Sample]
        return [Sample(self, index) for index in range(self.getLength())]

    def getSampleObjectAt(self, index):
        # type: (int) -> Sample
        if not 0 <= index < self.getLength():
            if not self.media or self.media.file:
                fail("There is no sample at index %s of this sound" % index)
            index = 0
        return Sample(self, int(index))

    def getSampleValueAt(self, index):
        # type: (int) -> int
        return self.getSampleObjectAt(index).getSampleValue()

    def setSampleValueAt(self, index, value):
        # type: (int, float) -> None
        self.getSampleObjectAt(index).setSampleValue(value)

    def __repr__(self):
        # type: () -> str
        name = self.media.name if self.media else None
        return "Sound file: %s number of samples: %d" % (name, self.getLength())


class Sample(JavaObject):
    """A live view of one sample of a sound."""

    __slots__ = ("index", "sound")

    def __init__(self, sound, index):
        # type: (Sound, int) -> None
        self.sound, self.index = sound, index

    def getSampleValue(self):
        # type: () -> int
        return self.sound.values()[self.index]

    def setSampleValue(self, value):
        # type: (float) -> None
        self.sound.values()[self.index] = max(-32768, min(32767, int(value)))
        self.sound.edited = True

    getSample = getValue = getSampleValue
    setSample = setValue = setSampleValue
    getSound, getIndex = getter("sound"), getter("index")

    def __repr__(self):
        # type: () -> str
        return "Sample at %d with value %d" % (self.index, self.getSampleValue())


Samples = list

# The methods that JES also offers as functions.
METHODS = {
    Sound: (
        "play blockingPlay playAtRate playAtRateDur playInRange blockingPlayInRange "
        "playAtRateInRange blockingPlayAtRateInRange stopPlaying getLength getNumSamples "
        "getSamplingRate getDuration getSamples getSampleObjectAt getSampleValueAt setSampleValueAt"
    ).split(),
    Sample: "getSampleValue getSample setSampleValue setSample getSound getIndex".split(),
}


def makeSound(path):
    # type: (Any) -> Sound
    if not is_text(path):
        return samplesToSound(path)
    written = FILES.written.get(file_key(path))
    if isinstance(written, Sound):
        return duplicateSound(written)
    media = FILES.load(path, SOUNDS)
    if media.file and not (media.file.lower().endswith(SOUNDS) and media.data[:4] in SOUND_HEADERS):
        CHANNEL.note("JES can't open %s" % media.file)
    return Sound(None, RATE, media)


def makeEmptySound(count, rate=RATE):
    # type: (int, int) -> Sound
    if count <= 0 or rate <= 0 or count > MAX_SECONDS * rate:
        fail("makeEmptySound: the length must be above 0 and at most %d seconds" % MAX_SECONDS)
    return Sound([0] * int(count), rate)


def makeEmptySoundBySeconds(seconds, rate=RATE):
    # type: (float, int) -> Sound
    return makeEmptySound(int(seconds * rate), rate)


def duplicateSound(sound):
    # type: (Sound) -> Sound
    expect(sound, Sound, "duplicateSound(sound)")
    duplicate = copy.copy(sound)
    duplicate.samples = sound.samples and list(sound.samples)
    return duplicate


def writeSoundTo(sound, path):
    # type: (Sound, str) -> None
    FILES.written[file_key(path)] = duplicateSound(sound)


def playNote(note, duration, intensity=64):
    # type: (int, int, int) -> None
    if not (0 <= note <= 127 and 0 <= intensity <= 127):
        fail("playNote(note, duration, intensity): note and intensity must be from 0 to 127")
    identity = fingerprint("note %d %d" % (note, duration))
    CHANNEL.emit("sound", file=None, name="note %d" % note, identity=identity)


def samplesToSound(samples):
    # type: (List[Sample]) -> Sound
    if not isinstance(samples, (list, tuple)):
        fail("makeSound(filename): the input is not a file name")
    sound = makeEmptySound(max(sample.index for sample in samples) + 1)
    for sample in samples:
        sound.setSampleValueAt(sample.index, sample.getSampleValue())
    return sound


def randomSamples(sound, count):
    # type: (Sound, int) -> Sound
    return samplesToSound(random.sample(sound.getSamples(), count))
