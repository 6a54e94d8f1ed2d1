"""JES's functions for sounds. Their parameters have JES's names, which programs may use."""

import random

from .channel import CHANNEL
from .errors import expect, fail
from .files import fingerprint
from .java_types import Array, integer, is_text
from .samples import RATE, Sample, getIndex, getSampleValue, getSound, setSampleValueAt
from .sound_class import Samples, Sound  # noqa: F401

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

__all__ = (
    "Sound Samples makeSound makeEmptySound makeEmptySoundBySeconds duplicateSound writeSoundTo "
    "play blockingPlay stopPlaying playAtRate playAtRateDur playInRange blockingPlayInRange "
    "playAtRateInRange blockingPlayAtRateInRange getLength getNumSamples getSamplingRate "
    "getDuration getSamples openSoundTool playNote samplesToSound randomSamples"
).split()

MAX_SECONDS = 600


def makeSound(filename, maxIndex=100):
    # type: (Any, int) -> Sound
    return Sound(filename) if is_text(filename) else samplesToSound(filename)


def makeEmptySound(numSamples, samplingRate=RATE):
    # type: (int, int) -> Sound
    if integer(numSamples) <= 0 or samplingRate <= 0 or numSamples // samplingRate > MAX_SECONDS:
        fail("makeEmptySound: the length must be above 0 and at most %d seconds" % MAX_SECONDS)
    return Sound(numSamples, samplingRate)


def makeEmptySoundBySeconds(seconds, samplingRate=RATE):
    # type: (float, int) -> Sound
    return makeEmptySound(int(seconds * samplingRate), samplingRate)


def valid(sound, function):
    # type: (Sound, str) -> Sound
    expect(sound, Sound, function)
    return sound


def duplicateSound(sound):
    # type: (Sound) -> Sound
    return Sound(valid(sound, "duplicateSound"))


def writeSoundTo(sound, filename):
    # type: (Sound, str) -> None
    valid(sound, "writeSoundTo").writeToFile(filename)


def play(sound):
    # type: (Sound) -> None
    valid(sound, "play").play()


def blockingPlay(sound):
    # type: (Sound) -> None
    valid(sound, "blockingPlay").blockingPlay()


def stopPlaying(sound):
    # type: (Sound) -> None
    valid(sound, "stopPlaying").stopPlaying()


def openSoundTool(sound):
    # type: (Sound) -> None
    valid(sound, "openSoundTool").explore()


def playAtRate(sound, rate):
    # type: (Sound, float) -> None
    valid(sound, "playAtRate").playAtRateDur(rate, sound.getLength())


def playAtRateDur(sound, rate, dur):
    # type: (Sound, float, float) -> None
    valid(sound, "playAtRateDur").playAtRateDur(rate, dur)


def playInRange(sound, start, stop):
    # type: (Sound, int, int) -> None
    valid(sound, "playInRange").playAtRateInRange(1, start, stop)


def playAtRateInRange(sound, rate, start, stop):
    # type: (Sound, float, int, int) -> None
    valid(sound, "playAtRateInRange").playAtRateInRange(rate, start, stop)


blockingPlayInRange, blockingPlayAtRateInRange = playInRange, playAtRateInRange


def getLength(sound):
    # type: (Sound) -> int
    return valid(sound, "getLength").getLength()


getNumSamples = getLength


def getSamplingRate(sound):
    # type: (Sound) -> float
    return valid(sound, "getSamplingRate").getSamplingRate()


def getDuration(sound):
    # type: (Sound) -> float
    return valid(sound, "getDuration").getLength() / sound.getSamplingRate()


def getSamples(sound):
    # type: (Sound) -> Array
    return valid(sound, "getSamples").getSamples()


def playNote(note, duration, intensity=64):
    # type: (int, int, int) -> None
    note, duration, _ = map(integer, (note, duration, intensity))
    identity = fingerprint("note %d %d" % (note, duration))
    CHANNEL.emit("sound", file=None, name="note %d" % note, identity=identity)


def samplesToSound(samples, maxIndex=100):
    # type: (Any, int) -> Sound
    """JES ignores `maxIndex`."""
    if not (
        isinstance(samples, (list, tuple, Array)) and samples and isinstance(samples[0], Sample)
    ):
        fail("makeSound(filename): the input is not a file name or a list of samples")
    sound = Sound(max(map(getIndex, samples)) + 1, int(getSamplingRate(getSound(samples[0]))))
    for sample in samples:
        setSampleValueAt(sound, getIndex(sample), getSampleValue(sample))
    return sound


def randomSamples(someSound, number):
    # type: (Sound, int) -> None
    samples = getSamples(someSound)  # type: Any
    samplesToSound([random.choice(samples) for _ in range(number)]).explore()
