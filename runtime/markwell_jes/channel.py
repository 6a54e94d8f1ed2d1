"""The connection to Markwell: events go out on the reply channel, and answers come in on stdin.

The message "ask" requests an answer, which is text, or None to end the dialogue. The message
"ready" requests the next dialogue. A file's name and checksum request that picture's pixels.
"""

import marshal
import os
import sys

from markwell_common import lines

MYPY = False
if MYPY:
    from typing import Any, BinaryIO, Callable, List, NoReturn, Set  # noqa: F401

MAX_EVENTS = 2000
# A bare `except:` in a loop catches every DialogueOver. After this many, the process exits.
MAX_STOPS = 5


class DialogueOver(BaseException):
    """Unwinds the student's program once its dialogue is over."""


def to_unicode(value):
    # type: (Any) -> Any
    """Any value as Unicode text."""
    if not isinstance(value, (bytes, type(b"".decode()))):
        value = str(value)
    if not isinstance(value, bytes):
        return value.encode("utf-8", "replace").decode("utf-8")
    try:
        return value.decode("utf-8")
    except UnicodeError:
        return value.decode("latin-1")


def to_native(text):
    # type: (Any) -> str
    """Unicode text as this interpreter's own `str`."""
    return str(text if sys.version_info[0] > 2 else text.encode("utf-8"))


class Channel(object):
    """The state of the dialogue that is being played."""

    def connect(self, reply, cpu):
        # type: (BinaryIO, Callable[[], float]) -> None
        self.reply, self.cpu = reply, cpu
        self.sent = 0
        # The unbuffered `sys.stdin` of CPython 2 reads one byte at a time. Jython can't open fd 0.
        self.answers = sys.stdin if os.name == "java" else os.fdopen(0, "rb")  # type: Any
        self.printed = []  # type: List[str]
        # Proves that the driver started, whatever the program does next.
        self.pending = ["started"]  # type: List[Any]
        self.flush()

    def request(self, message):
        # type: (Any) -> Any
        self.pending.append(message)
        self.flush(will_read=True)
        return lines.receive(self.answers)

    def begin(self, output_limit):
        # type: (int) -> None
        self.output_left = output_limit
        self.began = self.cpu()
        self.events = self.asked = self.stops = 0
        self.over = False
        # The first feature that was missing, and the last thing that was not exactly as in JES.
        self.lacked = self.approximated = ""
        self.identities = set()  # type: Set[str]
        # Set when this dialogue has changed state that the next one must not see.
        self.needs_restart = False

    def write(self, text):
        # type: (Any) -> None
        self.raise_if_over()
        self.printed.append(to_unicode(text))
        self.output_left -= len(self.printed[-1])
        if self.output_left < 0:
            self.stop("output-limit")

    def emit(self, kind, **fields):
        # type: (str, **Any) -> None
        self.raise_if_over()
        self.queue(dict(fields, kind=kind))
        self.events += 1
        self.output_left -= len(fields.get("text", ""))
        if self.events > MAX_EVENTS or self.output_left < 0:
            self.stop("output-limit")

    def emit_media(self, kind, media, identity, **fields):
        # type: (str, Any, str, **Any) -> None
        file, name = (media.file, media.name) if media else (None, None)
        self.identities.add(identity)
        if len(self.identities) > MAX_EVENTS // 2:
            self.lacked = "an animation of more than %d frames" % (MAX_EVENTS // 2)
        self.emit(kind, file=file, name=name, identity=identity, **fields)

    def note(self, text):
        # type: (Any) -> None
        """Adds a note to the timeline, unless it repeats the last event."""
        event = {"kind": "note", "text": to_unicode(text)}
        if self.printed or self.pending[-1:] != [event]:
            self.emit("note", text=event["text"])

    def ask(self, prompt, via):
        # type: (Any, str) -> str
        self.emit("prompt", text=to_unicode(prompt), via=via)
        self.asked += 1
        answer = self.request("ask")
        if answer is None:
            self.stop("stopped")
        return to_native(answer.rstrip("\r\n"))

    def end(self, how, detail=""):
        # type: (str, Any) -> None
        if not self.over:
            self.over = True
            millis = int(round(1000 * (self.cpu() - self.began)))
            texts = {"detail": detail, "lacked": self.lacked, "approximated": self.approximated}
            ending = {name: to_unicode(text) for name, text in texts.items()}
            self.queue(dict(ending, how=how, millis=millis))
            self.flush()

    def stop(self, how):
        # type: (str) -> NoReturn
        self.end(how)
        raise DialogueOver()

    def raise_if_over(self):
        # type: () -> None
        if self.over:
            self.stops += 1
            if self.stops > MAX_STOPS:
                os._exit(0)
            raise DialogueOver()

    def queue(self, event):
        # type: (Any) -> None
        if self.printed:
            self.pending.append({"kind": "text", "text": "".join(self.printed)})
            self.printed = []
        self.pending.append(event)

    def flush(self, will_read=False):
        # type: (bool) -> None
        # In later versions, Python 2 writes references to repeated strings. No message has a float,
        # so version 0 is otherwise the same.
        messages, self.pending = [marshal.dumps(message, 0) for message in self.pending], []
        self.sent += lines.send(self.reply, messages, will_read)


CHANNEL = Channel()
