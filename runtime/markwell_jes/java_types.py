"""How Jython presents Java's objects: argument types, properties and arrays."""

import sys

from .errors import lack, reject

MYPY = False
if MYPY:
    from typing import Any, Callable, Iterator, List, Optional  # noqa: F401

TEXTS = (str, type(b"".decode()))
INTEGERS = (int, type(2**64))
NUMBERS = INTEGERS + (float,)
# A reference solution may run on Python 3, where dividing two integers gives a float.
ACCEPTED_AS_INTEGERS = NUMBERS if sys.version_info[0] > 2 else INTEGERS
lazy_range = __import__("__builtin__").xrange if sys.version_info[0] == 2 else range  # type: Any


def is_text(value):
    # type: (Any) -> bool
    return isinstance(value, TEXTS)


def checked(value, kinds, noun):
    # type: (Any, Any, str) -> Any
    if not isinstance(value, kinds):
        reject(TypeError("JES needs %s here, not %.40r" % (noun, value)))
    return value


def integer(value):
    # type: (Any) -> int
    if value.__class__ is int:
        return value
    return int(checked(value, ACCEPTED_AS_INTEGERS, "an integer"))


def number(value):
    # type: (Any) -> Any
    return checked(value, NUMBERS, "a number")


def string(value):
    # type: (Any) -> Any
    return checked(value, TEXTS, "a string")


def no_overload(name, arguments):
    # type: (str, Any) -> None
    reject(TypeError("%s can't take these %d arguments" % (name, len(arguments))))


class JavaObject(object):
    """What every Java object has."""

    __slots__ = ()

    def toString(self):
        # type: () -> str
        return repr(self)

    def equals(self, other):
        # type: (Any) -> bool
        return self == other

    def hashCode(self):
        # type: () -> int
        return hash(self)

    def getClass(self):
        # type: () -> type
        return type(self)


class PartialObject(JavaObject):
    """Base class of the objects that have many more methods in Java than here."""

    def __getattr__(self, member):
        # type: (str) -> Any
        if member.startswith("_"):
            raise AttributeError(member)
        lack("%s.%s" % (type(self).__name__, member))


class Lacking(object):
    """A member that the Java class has and ours lacks."""

    def __init__(self, name):
        # type: (str) -> None
        self.name = name

    def __get__(self, instance, kind):
        # type: (Any, type) -> Any
        lack("%s.%s" % (kind.__name__, self.name))


def java_class(lacking=""):
    # type: (str) -> Callable[[Any], Any]
    """Adds the members that are lacking, and Jython's properties: `width` for `getWidth()`."""

    def complete(kind):
        # type: (Any) -> Any
        for name in lacking.split():
            setattr(kind, name, Lacking(name))
        members = dict(vars(kind))
        for name in members:
            stem = name[2:] if name[:2] == "is" else name[3:] if name[:3] in ("get", "set") else ""
            field = stem if stem[1:2].isupper() else stem[:1].lower() + stem[1:]
            if stem[:1].isupper() and field not in members:
                read = "is" + stem if "is" + stem in members else "get" + stem
                write = caller("set" + stem) if "set" + stem in members else None
                setattr(kind, field, property(caller(read), write))
        return kind

    return complete


def caller(method):
    # type: (str) -> Callable[..., Any]
    return lambda self, *arguments: getattr(self, method)(*arguments)


def getter(attribute):
    # type: (str) -> Callable[[Any], Any]
    """A method that returns an attribute, such as `getName`."""
    return lambda self: getattr(self, attribute)


def setter(attribute, convert):
    # type: (str, Callable[[Any], Any]) -> Callable[[Any, Any], None]
    return lambda self, value: setattr(self, attribute, convert(value))


class Array(object):
    """An array of pixels or samples. Each is made when it is used, which saves much memory.

    It becomes a list once the program uses it for more than reading its items.
    """

    def __init__(self, places, one, each):
        # type: (Any, Callable[[int], Any], Callable[[Any], Iterator[Any]]) -> None
        self.places, self.one, self.each = places, one, each
        self.items = None  # type: Optional[List[Any]]

    def __len__(self):
        # type: () -> int
        return len(self.places if self.items is None else self.items)

    def __iter__(self):
        # type: () -> Iterator[Any]
        return self.each(self.places) if self.items is None else iter(self.items)

    def __getitem__(self, index):
        # type: (Any) -> Any
        try:
            if self.items is not None:
                return self.items[index]
            if index.__class__ is slice:
                chosen = lazy_range(*index.indices(len(self.places)))
                return list(self.each(self.places[at] for at in chosen))
            return self.one(self.places[index])
        except (IndexError, TypeError) as error:
            reject(error)

    def __setitem__(self, index, item):
        # type: (Any, Any) -> None
        self.as_list()[index] = item

    def __delitem__(self, index):
        # type: (Any) -> None
        del self.as_list()[index]

    def __add__(self, other):
        # type: (Any) -> List[Any]
        return list(self) + list(other)

    def __radd__(self, other):
        # type: (Any) -> List[Any]
        return list(other) + list(self)

    def tolist(self):
        # type: () -> List[Any]
        return list(self)

    def as_list(self):
        # type: () -> List[Any]
        if self.items is None:
            self.items = list(self)
        return self.items

    def __getattr__(self, member):
        # type: (str) -> Any
        if member.startswith("_") or not hasattr(list, member):
            reject(AttributeError("an array has no attribute %r" % member))
        return getattr(self.as_list(), member)

    def __repr__(self):
        # type: () -> str
        return "array(%r)" % list(self)
